package rules

import (
	"slices"
	"time"

	"petlore/shared/memory"
)

// The slot reader gives a slot and a value to words that came with neither: a clause of a
// chat, a note or an import. It says nothing when unsure. The files slot_*.go hold its parts.

// ReadSlot returns the slot that content fills and the value it gives it. said
// is when it was written, in the owner's zone. The value has a name only if the
// text names exactly one thing; [Things] parts a text that names several.
//
// Without a hint, only a plain statement fills a slot; a mention such as
// 打完疫苗没精神 does not. A hint is trusted unless content cannot fill that slot:
// a weight with no amount, something yet to be done, or "I don't know". The
// denial of one particular risk is Stopped: neither a risk nor "no allergies".
func ReadSlot(hint memory.Slot, content string, said time.Time) (memory.Slot, memory.Value) {
	t := parse(hint, content, said)
	readers := t.slotReaders()
	if len(readers) == 0 {
		return t.hint, memory.Value{}
	}
	for _, r := range readers {
		if value, ok := t.read(r); ok {
			return r.slot, value
		}
	}
	return "", memory.Value{}
}

// isVague reports whether text speaks of a kind of risk but of no particular one, as 又过敏了 does.
func isVague(text string) bool {
	return nameWords().Has(text, "general") && !slices.ContainsFunc(clausesOf(text), func(c slotClause) bool {
		for _, m := range c.words("flare") {
			c.mask(m.Start, m.End)
		}
		return !c.bare(0, len(c.text)) || c.has("broad") || slices.ContainsFunc(c.names, c.particular)
	})
}

// plainPrescription reports whether text gives a medicine's dose, schedule and end in words
// that can be read only one way, or gives none of them.
func plainPrescription(text string, said time.Time) bool {
	clauses := clausesOf(text)
	at := slices.IndexFunc(clauses, func(c slotClause) bool { return len(c.named("medication"))+len(c.doses()) > 0 })
	if at >= 0 {
		if _, whole := (parsed{clauses: clauses, said: said}).prescription(at); !whole {
			return false
		}
	}
	doses := dosesIn(clauses)
	if len(doses) == 0 && courseDays(clauses) == 0 && !endsOnPattern().MatchString(text) {
		return true
	}
	return len(doses) <= 1 && !slices.ContainsFunc(clauses, func(c slotClause) bool {
		from, to := len(c.text), len(c.text)
		if at := endsOnPattern().FindStringIndex(c.text); at != nil {
			to = at[0]
		}
		for _, a := range c.doses() {
			from = min(from, a.Start)
		}
		for _, m := range c.named("medication") {
			from = min(from, m.Start)
		}
		return !c.bare(from, to)
	})
}

// newDose returns the dose in a clause that sets one but names no medicine: "halved it to 50 mg".
func newDose(text string) string {
	c := clauseAt(text, 0, len(text))
	doses := c.doses()
	if len(c.medicines()) > 0 || len(c.negations) > 0 || len(doses) != 1 || doses[0].Unit == "ml" || !newestPattern().MatchString(text[:doses[0].Start]) {
		return ""
	}
	return c.dose()
}

// namesSlot reports whether text has any word that the lists know.
func namesSlot(text string) bool {
	return len(nameWords().Find(text))+len(slotWords().Find(text))+len(commonAllergens(text)) > 0
}
