package rules

import (
	"slices"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// overreaches reports whether e, read from c, says of a whole prescription what its sentence says of a part.
func (t *turn) overreaches(c clause, e passage.Entry) bool {
	switch v := e.Value; {
	case e.Slot != memory.Medication:
		return false
	case v.Stopped, v.None:
		return t.forAWhile(c)
	case !t.takes(c, v.Name): // a new medicine is kept, and [medicineValue] leaves out its doses
		return false
	default:
		doses, oneTime := len(t.dosesOf(v.Name, c.sentence)), len(hoursOf(c.text)) == 1 || len(hoursOf(t.Text)) == 1
		return doses > 1 || doses == 1 && oneTime && max(v.PerDay, len(v.Times.List())) > 1
	}
}

// takes reports whether a pet that c is about has a medicine on record.
func (t *turn) takes(c clause, name string) bool {
	return slices.ContainsFunc(c.pets, func(pet int) bool {
		return slices.ContainsFunc(t.known(pet), func(k memory.Fact) bool { return k.Slot == memory.Medication && NamesMedicine(name, k.Value.Name) })
	})
}

var (
	// oncePattern matches the words for one dose, and for a pause.
	oncePattern = anyCase(`[这這那本一]一?[次顿頓针針回]|[暂暫先]|\b(?:dose|once|this time|for now)\b`)
	// onwardsPattern matches what makes a time the start of something.
	onwardsPattern = anyCase(`[从從].+(?:起|[开開]始)|以[后後]|\b(?:since|ago|as of|from|for good)\b`)
)

// forAWhile reports whether the sentence of c may be about only some doses or days. A stop
// on a day that is past is not, nor is the day of a visit that of the vet's order.
func (t *turn) forAWhile(c clause) bool {
	return slices.ContainsFunc(t.clauses, func(o clause) bool {
		if o.sentence != c.sentence || c.vet && (o.end <= c.start || o.start >= c.end) {
			return false
		}
		words := clauseAt(o.text, 0, len(o.text))
		lasts := slices.ContainsFunc(words.amounts, func(a language.Amount) bool { return a.Hours() > 0 || a.Unit == "times" })
		dated := o.ownDate && (o.date >= civil.DateOf(t.Time) || len(words.negations) > 0)
		return oncePattern().MatchString(o.text) || (lasts || dated || hoursOf(o.text) != nil) && !onwardsPattern().MatchString(o.text)
	})
}
