package chat

import (
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	followUpChance = 0.3
	followUpRest   = 14 * 24 * time.Hour
)

// followUp chooses the question that ends the reply, if any: first about a
// challenged risk, then, by chance, about the weightiest gap in the profile.
func (t *turn) followUp() *store.FollowUp {
	state := language.StateOf(t.Message)
	if t.pet == nil || t.access.Pet.Deceased || !t.access.Consents() || t.conversation.FollowUpTurn > 0 ||
		t.triage.Urgent != nil || state == language.StateEmotionSupport || state == language.StateFarewell {
		return nil
	}
	rested := func(about string) bool { return t.now.Sub(t.access.Asked[t.access.Pet.ID][about]) >= followUpRest }

	for _, f := range t.pet.Select(func(f *memory.Fact) bool { return f.Status == memory.Pending }) {
		if risk, ok := t.pet.Get(f.Replaces); ok && risk.Risk() && risk.Holds(t.now) && rested(f.ID) {
			question := t.fill(t.phrases().AskPending, "{old}", risk.Content, "{new}", f.Content)
			return &store.FollowUp{Slot: risk.Slot, Question: question, MemoryID: f.ID}
		}
	}
	// Words not yet extracted may already fill the gap.
	unread := t.conversation.Pressing > t.conversation.ExtractedThrough || t.pressing
	if unread || t.Chance() >= followUpChance {
		return nil
	}
	for _, slot := range t.pet.Missing(t.now) {
		if rested(string(slot)) {
			return &store.FollowUp{Slot: slot, Question: t.fill(t.phrases().AskSlot[slot])}
		}
	}
	return nil
}
