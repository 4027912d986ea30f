// Package slottext reads a slot and its value out of a fact's words, by word lists.
// It serves where neither a model nor a form gave them: an old client, an import, or
// a server with no model. It says nothing when unsure.
//
// Its slots and values are named as those of package memory, which is its only user.
package slottext

import (
	"embed"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed words
var wordFiles embed.FS

var (
	nameWords    = language.NewLexicon(embedded.File(wordFiles, "words/names.txt"))
	grammarWords = language.NewLexicon(embedded.File(wordFiles, "words/grammar.txt"))
)

// Slot is the name of a slot.
type Slot string

// The slots that can be read.
const (
	allergy        Slot = "allergy"
	chronicDisease Slot = "chronic_disease"
	medication     Slot = "medication"
	spayed         Slot = "spayed"
	vaccineDate    Slot = "vaccine_date"
	dewormDate     Slot = "deworm_date"
	measurement    Slot = "measurement"
	weight         Slot = "weight"
	dietBrand      Slot = "diet_brand"
)

func (s Slot) risk() bool { return s == allergy || s == chronicDisease || s == medication }

// Value is as much of a slot's value as words can give.
type Value struct {
	Name, Kind, Dose, Unit string
	Bound                  string
	None, Stopped          bool
	Date, Due, Until       civil.Date
	PerDay, EveryDays      int
	CourseDays             int // if Until was counted from a length
	Kg, Amount, Low, High  float64
}

// Read returns the slot that text states and the value that it gives it, or nothing.
// said is when it was written, in the owner's zone.
//
// Given a hint, it looks for that slot alone and takes a mention for a statement. A
// hint that it has no words for is returned with no value.
func Read(hint Slot, text string, said time.Time) (Slot, Value) {
	t := parse(hint, text, said)
	readers := t.readers()
	if len(readers) == 0 {
		return hint, Value{}
	}
	for _, r := range readers {
		if value, ok := t.read(r); ok {
			return r.slot, value
		}
	}
	return "", Value{}
}

// A Statement is a text that says one thing of a slot.
type Statement struct {
	Slot Slot
	Text string
}

// Split returns a statement for each thing that text names, in the writer's own words.
// Given a hint, it looks for things of that slot alone.
func Split(hint Slot, text string, said time.Time) []Statement {
	return parse(hint, text, said).statements(text)
}

// Vague reports whether text speaks of a kind of risk but of no particular one, as 又过敏了 does.
func Vague(text string) bool {
	return nameWords.Has(text, "general") && !slices.ContainsFunc(clausesOf(text), func(c clause) bool {
		for _, m := range c.words("flare") {
			c.mask(m.Start, m.End)
		}
		return !c.bare(0, len(c.text)) || c.has("broad") || slices.ContainsFunc(c.names, c.particular)
	})
}

// PlainPrescription reports whether text gives a medicine's dose and end in words that
// can be read only one way, or gives neither.
func PlainPrescription(text string) bool {
	clauses := clausesOf(text)
	doses := dosesIn(clauses)
	if _, v := Read(medication, text, time.Time{}); len(doses) == 0 && v.CourseDays == 0 && !untilPattern().MatchString(text) {
		return true
	}
	return len(doses) <= 1 && !slices.ContainsFunc(clauses, func(c clause) bool {
		from, to := len(c.text), len(c.text)
		if at := untilPattern().FindStringIndex(c.text); at != nil {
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

// NewDose returns the dose in a clause that sets one but names no medicine: "halved it to 50 mg".
func NewDose(text string) string {
	c := clauseAt(text, 0, len(text))
	doses := c.doses()
	if len(c.medicines()) > 0 || len(c.negations) > 0 || len(doses) != 1 || doses[0].Unit == "ml" || !newestPattern().MatchString(text[:doses[0].Start]) {
		return ""
	}
	return c.dose()
}

// Knows reports whether text has any word that the lists know.
func Knows(text string) bool {
	return len(nameWords.Find(text))+len(grammarWords.Find(text))+len(commonAllergens(text)) > 0
}
