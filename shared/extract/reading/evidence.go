package reading

import (
	"cmp"
	"slices"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// evidence is what the owner's words can be taken to say at one quotation.
type evidence struct {
	*reader
	*turn
	category memory.Category
	clauses  []clause // the quoted ones that may be believed
	around   []clause // those and their neighbours, believed or not
	context  string   // what else a fact may draw on: the question answered, the fact revised
	before   string   // what the quote left out of its first clause
	reply    language.Answer
	leans    bool // it is a short answer, which makes sense only with its question
}

func (r *reader) evidence(q quotation, category memory.Category, content string, target *memory.Fact) (evidence, error) {
	e := evidence{reader: r, turn: q.turn, category: category, before: q.before}
	e.around = q.clauses[max(q.from-reach, 0):min(q.to+reach, len(q.clauses))]
	var refusal error
	for _, c := range q.clauses[q.from:q.to] {
		if err := r.refuses(c, category, content); err != nil {
			refusal = cmp.Or(refusal, err)
		} else {
			e.clauses = append(e.clauses, c)
		}
	}
	if q.from == 0 {
		e.reply = q.reply
	}
	switch {
	case e.clauses == nil || refusal != nil && language.IsFiller(join(e.clauses)):
		return e, refusal
	case e.reply == language.DontKnow && q.to == 1:
		return e, errHedge
	case e.reply == language.NoAnswer && language.IsFiller(join(e.clauses)):
		return e, errUnsupported
	}
	// A neighbour in the sentence may supply a word: 一吃牛肉就起疹子，医生说是过敏.
	for _, c := range e.around {
		if c.sentence == e.clauses[0].sentence && c.informs(category) {
			e.context += c.text + " "
		}
	}
	e.leans = q.from == 0 && q.question.text != "" && q.short
	if e.leans || e.reply == language.Yes || e.reply == language.No {
		e.context += q.question.text + " "
	}
	if target != nil {
		e.context += target.Content
	}
	return e, nil
}

// reach is how many clauses on either side bear on a quote.
const reach = 3

// reports tells whether the evidence passes on another person's word or wish.
func (e evidence) reports(group string) bool {
	return slices.ContainsFunc(e.clauses, func(c clause) bool { return c.about == otherPerson && stanceWords.has(c.text, group) })
}

// closest returns the clause that has most in common with text.
func (e evidence) closest(text string) clause {
	want := terms(text)
	return slices.MaxFunc(e.clauses, func(a, b clause) int { return shared(want, terms(a.text)) - shared(want, terms(b.text)) })
}

// supports reports whether the owner's words could be about a slot at all.
func (e evidence) supports(slot memory.Slot) bool {
	return slot == e.question.slot || hintWords.has(join(e.clauses)+" "+e.context, string(slot)) ||
		slices.ContainsFunc(e.clauses, func(c clause) bool { return e.fills(c.text) == slot })
}

// slot returns the slot that content fills. A hint counts only where the rules
// see none, and the owner's words allow it.
func (e evidence) slot(content string, hint memory.Slot) memory.Slot {
	if plain := e.fills(content); plain != "" || hint.Category() == "" {
		return plain
	}
	asked := hint == e.question.slot && e.answer.contents != nil
	// A vet's word makes a condition, and a food with a symptom an allergy.
	grounded := hint == memory.ChronicDisease && e.closest(content).vet ||
		hint == memory.Allergy && grammarWords.has(content, "allergen") && unwell(content)
	procedure := hint == memory.Spayed || hint == memory.VaccineDate || hint == memory.DewormDate
	if !asked && !grounded && (!hintWords.has(content, string(hint)) || procedure) && !slices.ContainsFunc(e.clauses, func(c clause) bool { return e.fills(c.text) == hint }) {
		return ""
	}
	slot, _ := memory.ReadSlot(hint, content, e.Time)
	return slot
}
