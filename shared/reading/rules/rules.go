// Package rules reads an owner's words without a model. It would rather miss a
// fact than store a wrong one, and it keeps whole clauses in the owner's words.
//
// A message is parted into clauses (clause.go), and each is given its subject
// (subject.go). A clause that is sure and is about a pet or the owner becomes an
// entry (statement.go). A short reply is read against the question before it (answer.go).
//
// The rules only add. An entry that would change or end a known fact (revise.go), whose
// dose is not plainly stated or whose pet is in doubt is a proposal.
package rules

import (
	"slices"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// How sure the rules are of a slot stated outright, and of any other clause.
const slotConfidence, topicConfidence = 90, 75

// Read returns everything that the rules are sure of in p, answers included, in
// the order of the messages. Each entry holds one thing about one subject.
func Read(p passage.Passage) []passage.Entry {
	var entries []passage.Entry
	for _, t := range turns(p) {
		answers, _ := t.answer()
		entries = slices.Concat(entries, answers, t.confirmed(), t.swapped(), t.statements())
	}
	return entries
}

// Answers returns what the short replies to questions about a pet's profile
// say. whole[i] reports that message i is such a reply and nothing else.
func Answers(p passage.Passage) (entries []passage.Entry, whole []bool) {
	for _, t := range turns(p) {
		answers, nothingElse := t.answer()
		entries, whole = append(entries, answers...), append(whole, nothingElse)
	}
	return entries, whole
}

// HasPriority reports whether m should be read at once rather than when the
// conversation ends: it corrects something, touches on a risk or a death, asks
// to be remembered or reminded, or answers a question about the pet's profile.
func HasPriority(m passage.Message) bool {
	if language.Correction.In(m.Text) || language.Remember.In(m.Text) || stanceWords.has(m.Text, "reminder") || matterWords.has(m.Text, "death", "off") ||
		questionWords.has(m.Text, string(memory.Allergy), string(memory.ChronicDisease), string(memory.Medication)) {
		return true
	}
	if slices.ContainsFunc(pieces(m.Text), func(text string) bool { return slotOf(text).Safety() }) {
		return true
	}
	q := questionOf(m)
	return q.slot != "" && (q.reply(m.Text) != language.NoAnswer || !language.IsFiller(m.Text) && !language.IsQuestion(m.Text))
}

// A turn is a message taken apart.
type turn struct {
	passage.Message
	passage  *passage.Passage
	index    int
	clauses  []clause
	question question
	corrects bool
	asked    []int // the pets that the question is about
}

// turns takes the messages of p apart, following the subject on from the earlier ones.
func turns(p passage.Passage) []*turn {
	talk := newTalk(&p)
	var all []*turn
	for i, m := range slices.Concat(p.Earlier, p.Messages) {
		t := &turn{Message: m, passage: &p, index: i - len(p.Earlier), clauses: talk.split(m.Text), question: questionOf(m)}
		t.corrects = language.Correction.In(m.Text)
		t.asked = talk.ask(t.question.text, m)
		talk.attribute(t.clauses)
		t.judge()
		all = append(all, t)
	}
	return all[len(p.Earlier):]
}

// forEach returns e once for each of the pets.
func (t *turn) forEach(pets []int, e passage.Entry) []passage.Entry {
	var entries []passage.Entry
	for _, pet := range pets {
		if e.Pet = ""; pet != noPet {
			e.Pet = t.passage.Pets[pet].Name
		}
		e.Message = t.index
		entries = append(entries, t.revise(e, t.known(pet))...)
	}
	return entries
}

// about returns e for the pets of s. If those are in doubt it is proposed for each
// that may be meant, unless it is known of one of them already.
func (t *turn) about(s subject, e passage.Entry) []passage.Entry {
	if s.candidates == nil {
		return t.forEach(s.pets, e)
	}
	for _, pet := range s.candidates {
		if slices.ContainsFunc(t.known(pet), func(k memory.Fact) bool { return repeats(e, k) }) {
			return nil
		}
	}
	e.Proposed = true
	return t.forEach(s.candidates, e)
}

// known returns the facts of a pet that hold.
func (t *turn) known(pet int) []memory.Fact {
	if pet == noPet {
		return nil
	}
	return t.holding(t.passage.Pets[pet].Known)
}

func (t *turn) holding(facts []memory.Fact) []memory.Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f memory.Fact) bool { return !f.Holds(t.Time) })
}
