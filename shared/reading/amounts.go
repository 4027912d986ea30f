package reading

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// doseUnits, and those of weight, mark the amounts in a content that could do harm if invented.
var doseUnits = []string{"mg", "mcg", "ml", "iu"}

// sources returns the texts that an entry may take an amount from: what the
// owner wrote, the quoted message first, and the known fact that it changes.
func sources(p passage.Passage, at int, about passage.Pet, target memory.Fact, name string) string {
	texts := []string{p.Messages[at].Text}
	for _, m := range slices.Concat(p.Messages, p.Earlier) {
		texts = append(texts, m.Text)
	}
	for _, f := range about.Known {
		if f.ID == target.ID || name != "" && f.Value.Name == name {
			texts = append(texts, f.Content, f.Value.Dose, string(f.Value.Doses))
		}
	}
	return strings.Join(texts, "\n")
}

// groundAmounts reports whether each dose, weight and lab value of c is in
// source. It converts a weight itself, from the unit that the owner wrote.
func groundAmounts(c *memory.Claim, source string) bool {
	stated := func(a language.Amount) bool {
		if kg, ok := language.Kg(a.Value, a.Unit); ok && writtenKg(source, kg) != 0 {
			return true
		}
		return a.Value == 0 || language.StatesNumber(source, a.Value)
	}
	v := &c.Value
	amounts := slices.DeleteFunc(language.FindAmounts(c.Content), func(a language.Amount) bool {
		_, weight := language.Kg(a.Value, a.Unit)
		return !weight && !slices.Contains(doseUnits, a.Unit)
	})
	amounts = append(amounts, language.FindAmounts(v.Dose+"\n"+string(v.Doses))...)
	if c.Slot != memory.Weight {
		amounts = append(amounts, language.Amount{Value: v.Amount}, language.Amount{Value: v.Low}, language.Amount{Value: v.High})
	} else if kg := weightFrom(source, *v); kg != 0 {
		v.Kg, v.Amount, v.Unit = kg, 0, ""
	} else {
		amounts = append(amounts, language.Amount{Value: cmp.Or(v.Amount, v.Kg)})
	}
	return !slices.ContainsFunc(amounts, func(a language.Amount) bool { return !stated(a) })
}

// weightFrom returns the weight in source that v stands for, in kilograms, or 0.
// v may have converted it, or have kept its number under the wrong unit.
func weightFrom(source string, v memory.Value) float64 {
	kg, _ := language.Kg(v.Amount, cmp.Or(v.Unit, "kg"))
	if written := writtenKg(source, cmp.Or(kg, v.Kg)); written != 0 {
		return written
	}
	for _, a := range language.FindAmounts(source) {
		if kg, ok := language.Kg(a.Value, a.Unit); ok && a.Value == cmp.Or(v.Amount, v.Kg) {
			return toGram(kg)
		}
	}
	return 0
}

// writtenKg returns the weight in source that is nearest to kg, if rounding can explain the difference, or 0.
func writtenKg(source string, kg float64) (nearest float64) {
	const rounding = 0.02
	for _, a := range language.FindAmounts(source) {
		written, ok := language.Kg(a.Value, a.Unit)
		converted := a.Unit != "kg" && math.Abs(written-kg) <= rounding*kg
		if ok && (written == kg || converted) && math.Abs(written-kg) < math.Abs(nearest-kg) {
			nearest = toGram(written)
		}
	}
	return nearest
}

func toGram(kg float64) float64 { return math.Round(kg*1000) / 1000 }
