// Package reading turns an owner's words into checked claims. It does no I/O.
//
// A [Passage] is the part of a conversation that has not been read yet. With a
// model, send it [Passage.Prompt] and give the reply to [Passage.Read]; without
// one, call [Passage.Rules]. Either way every fact goes through
// [Passage.Check], which trusts nothing but what the owner wrote.
package reading

import (
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Message is one turn of the owner's.
type Message struct {
	Text   string
	Time   time.Time   // in the owner's zone
	Before string      // what the assistant said just before, if anything
	Asked  memory.Slot // of an open follow-up; "" to work it out from Before
}

// Passage is a run of messages and what is needed to understand them.
type Passage struct {
	PetName, Species string   // both "" when there is no pet: only owner facts are kept
	OtherPets        []string // the names of the owner's other pets
	Messages         []Message
	Known            []memory.Fact // related facts of the pet and the owner
}

// Finding is a claim that has passed the checks.
type Finding struct {
	Claim   memory.Claim
	Message int // the index of the message that holds its quote
}

// Skip is something that was not kept, and why.
type Skip struct {
	Content string `json:"content"`
	Reason  string `json:"reason"`
}

// Result is what a passage yields. Findings are in the order of their messages.
type Result struct {
	Findings []Finding
	Skipped  []Skip
}

// Pressing reports whether m should be read at once rather than when the
// conversation ends: it corrects something, touches on a risk, asks to be
// remembered, or answers a question about the pet's profile.
func Pressing(m Message) bool {
	if language.Correction.In(m.Text) || language.Remember.In(m.Text) {
		return true
	}
	if slices.ContainsFunc(slotWords.Find(m.Text), func(w language.Match) bool { return memory.Slot(w.Group).Safety() }) {
		return true
	}
	if slices.ContainsFunc(pieces(m.Text), func(text string) bool { return plainSlot(text, m.Time).Safety() }) {
		return true
	}
	q := questionOf(m)
	return q.slot != "" && (q.reply(m.Text) != language.NoAnswer || !language.IsFiller(m.Text) && !language.IsQuestion(m.Text))
}

// NeedsModel reports whether a model could find anything that [Passage.Rules]
// cannot. It is false for filler and for bare answers about the profile.
func (p Passage) NeedsModel() bool {
	r := p.reader()
	return slices.ContainsFunc(r.turns, func(t turn) bool { return !t.filler() && !t.answer.complete })
}

func (p Passage) hasPet() bool { return p.PetName != "" || p.Species != "" }

// add records f, as one finding for each kind of care if it tells of several,
// since each has a reminder of its own.
func (r *Result) add(f Finding) {
	kinds, said := f.Claim.JointKinds(), f.Claim.Content
	if kinds == nil {
		r.Findings = append(r.Findings, f)
	}
	for _, kind := range kinds {
		f.Claim.Content = answerWordings().Kinds[kind].in(said, "")
		r.Findings = append(r.Findings, f)
	}
}

// skip records why content was not kept.
func (r *Result) skip(content string, reason error) {
	const longest = 100
	r.Skipped = append(r.Skipped, Skip{language.Clip(content, longest), reason.Error()})
}

// settle puts the findings in order and drops those that are there twice.
func (r *Result) settle() {
	type identity struct {
		message int
		date    civil.Date
		key     string
	}
	seen := map[identity]bool{}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		id := identity{f.Message, f.Claim.Date, language.Key(f.Claim.Content)}
		again := seen[id]
		seen[id] = true
		return again
	})
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Message - b.Message })
}
