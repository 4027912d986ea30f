package chat

import (
	"slices"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	followUpChance = 0.3
	followUpRest   = 14 * 24 * time.Hour
	planTrial      = 3 * 24 * time.Hour // before a plan is asked after
)

// followUp chooses the question that ends the reply, if any: first what a receipt
// asks, then about a challenged risk, then about a plan, then, by chance, about the weightiest gap in
// the profile. topic is the id or slot under which the question then rests.
func (t *turn) followUp() (_ *store.FollowUp, topic string) {
	if question, asks := t.receiptsQuestion(); question != nil {
		return question, question.MemoryID
	} else if asks {
		return nil, ""
	}
	if t.retried.FollowUp != nil {
		return t.retried.FollowUp, "" // a later turn may have answered it
	}
	if !t.mayAsk() || t.recording.turn > 0 { // what was loaded may no longer hold
		return nil, ""
	}
	p := t.about[0]
	rested := func(about string) bool { return t.now.Sub(t.access.Asked[p.ID][about]) >= followUpRest }

	for _, f := range p.facts(func(f *memory.Fact) bool { return f.Status == memory.Pending }) {
		if risk, ok := p.memory.Get(f.Replaces); ok && risk.Risk() && risk.Holds(t.now) && rested(f.ID) {
			question := phrases().AskPending.In(t.lang, "{pet}", p.Name, "{old}", risk.Content, "{new}", f.Content)
			return &store.FollowUp{PetID: p.ID, Slot: risk.Slot, Question: question, MemoryID: f.ID}, f.ID
		}
	}
	// Words not yet extracted may already hold the answer.
	if t.priority || t.conversation.Pressing > t.conversation.ExtractedThrough {
		return nil, ""
	}
	for _, f := range p.facts(func(f *memory.Fact) bool { return f.Slot == memory.Plan && f.Holds(t.now) }) {
		// The time for asking is no longer than the rest, so each plan is asked after once.
		if tried := t.now.Sub(f.CreatedAt) - planTrial; tried >= 0 && tried < followUpRest && rested(f.ID) && !t.matched(f) {
			return &store.FollowUp{PetID: p.ID, Slot: memory.Plan, Question: phrases().AskPlan.In(t.lang, "{pet}", p.Name, "{plan}", f.Content)}, f.ID
		}
	}
	if t.Chance() >= followUpChance {
		return nil, ""
	}
	for _, slot := range p.memory.Missing(t.now) {
		if rested(string(slot)) {
			return &store.FollowUp{PetID: p.ID, Slot: slot, Question: phrases().AskSlot[slot].In(t.lang, "{pet}", p.Name)}, string(slot)
		}
	}
	return nil, ""
}

// mayAsk reports whether this is a time for a question of ours: the reply is the
// conversation's last, the message is about one living pet, and the owner is at ease.
func (t *turn) mayAsk() bool {
	state := language.StateOf(t.Message)
	last := t.retried.N == 0 || t.retried.N == t.conversation.Turns
	return last && !t.cutShort && t.access.Consents() && t.conversation.FollowUpTurn == 0 &&
		len(t.about) == 1 && !t.about[0].Deceased && t.about[0].Allows(store.Care) == nil &&
		!slices.ContainsFunc(append(t.earlierWords(), t.Message), speaksOfDeath) &&
		t.result.Urgent == nil && t.result.Caution == nil && t.result.urgency() != Soon &&
		state != language.StateEmotionSupport && state != language.StateFarewell
}

func speaksOfDeath(message string) bool {
	return slices.ContainsFunc(language.Topics(message), func(topic language.Topic) bool { return topic.Name == "loss" })
}

// matched reports whether the message is itself about f.
func (t *turn) matched(f memory.Fact) bool {
	for _, match := range t.matches() {
		if match.ID == f.ID {
			return true
		}
	}
	return false
}
