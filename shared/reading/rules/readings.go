package rules

import (
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// fromPattern matches where a change began, whose day is not that of its end: 从昨天的18|掉到2.1.
var fromPattern = anyCase(`(?:[从從]|\bfrom ).*?\d.*?(.到|\bto )`)

// Readings returns the figures that p gives for a pet on the day of their message. They are for
// warnings, which cannot wait. So unlike [Read] it takes them from a question or a guess too,
// past words that it does not know, and from the clauses after the one that has their name.
func Readings(p passage.Passage) (values []memory.Value) {
	for _, t := range turns(p) {
		var name string  // of the measurement that is being spoken of
		var awaited bool // it has just been named, and nothing more said
		for _, c := range t.clauses {
			if c.party != ourPets && c.party != theOwner || c.party == theOwner && ownMedicinePattern().MatchString(strings.ToLower(c.text)) {
				name = ""
				continue
			}
			if c.ownDate {
				c.date = dateIn(fromPattern().ReplaceAllString(c.text, "$1"), t.Time)
			}
			note := func(f figure) {
				if c.doubt != unreal && (c.date == "" || c.date == civil.DateOf(t.Time)) {
					values = append(values, memory.Value{Name: name, Amount: f.Value, Unit: f.Unit, Bound: f.bound})
				}
			}
			if name != "" {
				for _, f := range further(name, c.text) {
					if awaited || !f.mayBeOfAnother(c.text) {
						note(f)
					}
				}
			}
			words := clauseAt(c.text, 0, len(c.text))
			for _, m := range words.names {
				if m.Group == "measurement" {
					name = c.text[m.Start:m.End]
					for _, f := range words.figures(span{m.Start, m.End}) {
						note(f)
					}
				} else if words.numbers(m) {
					name = ""
				}
			}
			awaited = words.awaited() != ""
		}
	}
	return values
}

// numbers reports whether c gives a bare number to what m names, so that later ones are its too.
func (c slotClause) numbers(m language.Match) bool {
	return !c.has("setting") && len(c.figures(span{m.Start, m.End})) > 0
}

// mayBeOfAnother reports whether the unknown words of a further clause may name what else f is of: 剂量2.5, 室温28度.
func (f figure) mayBeOfAnother(text string) bool {
	return f.unknown > 0 && (f.Unit != "" || f.unknown > 1 && !grammarWords.has(text, "present") || len(language.Topics(f.lead)) > 0)
}
