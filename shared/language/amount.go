package language

import (
	"cmp"
	"math"
	"slices"
)

// An Amount is a number in a text, with the unit that follows it.
type Amount struct {
	Value float64
	// Unit is "" or a name from the first column of units.txt, such as "kg", "jin", "mg", "times"
	// or "day".
	Unit string
	// Start and End are byte offsets in the text given. They take in the unit.
	Start, End int
}

// FindAmounts returns the amounts in text, in order.
//
// A compound is one amount in its first unit: 七斤二两 is 7.2 jin, and "2 lb 14 oz" is 2.875 lb. A
// guess such as 七八次 is its top, and 几 or "a few" is 3. A numeral that is only part of a word, as
// in 一起, is found too, without a unit.
func FindAmounts(text string) []Amount {
	amounts, _ := readAmount(text)
	return amounts
}

// StatesNumber reports whether value is written in text, as an amount or as a part of one: 七斤半 holds 7.5,
// 7 and 0.5. It allows for rounding, so "a third of" holds 0.33.
func StatesNumber(text string, value float64) bool {
	_, numbers := readAmount(text)
	return slices.ContainsFunc(numbers, func(n float64) bool {
		const tiny = 1e-9
		return math.Abs(n-value) < tiny || value != 0 && math.Abs(math.Round(n*100)/100-value) < tiny
	})
}

var kilograms = map[string]float64{
	"kg": 1, "g": 0.001, "jin": 0.5, "taijin": 0.6, "liang": 0.05, "lb": 0.45359237, "oz": 0.45359237 / 16,
}

// Kg converts a weight to kilograms, to the nearest gram. The unit may be in any spelling; ok is
// false if it is not one that animals are weighed in.
func Kg(value float64, unit string) (kg float64, ok bool) {
	factor, ok := kilograms[measureNamed(unit)]
	return math.Round(value*factor*1000) / 1000, ok
}

// heaviest is the most that an animal of each species weighs, in kilograms.
var heaviest = map[string]float64{"cat": 20, "rabbit": 15, "bird": 15}

// PossibleWeight reports whether a pet of this species, or for "" of any, can weigh kg.
func PossibleWeight(species string, kg float64) bool {
	const finch, mastiff = 0.005, 150
	return finch <= kg && kg <= cmp.Or(heaviest[species], mastiff)
}

// measureNamed returns the canonical name of a unit in any spelling, or "" if it knows none.
func measureNamed(spelling string) string {
	r := amountReader{tokens: tokenize(spelling)}
	unit := r.unit()
	if r.take("."); r.at < len(r.tokens) {
		return ""
	}
	return unit
}

var hours = map[string]float64{
	"second": 1.0 / 3600, "minute": 1.0 / 60, "hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24,
}

// Hours returns a length of time in hours, and 0 for any other amount.
func (a Amount) Hours() float64 { return a.Value * hours[a.Unit] }
