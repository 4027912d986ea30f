package language

import (
	"math"
	"strconv"
)

// WeightUnit is a unit that a person weighs their pets in. The zero value is the kilogram.
type WeightUnit string

// The units that a person can choose.
const (
	Kilogram WeightUnit = "kg"
	Jin      WeightUnit = "jin"
	Pound    WeightUnit = "lb"
	Gram     WeightUnit = "g"
)

// Weights are stored to the gram, so these decimals give back the figure that was entered.
var weightUnits = map[WeightUnit]struct {
	chinese  string
	decimals int
}{Kilogram: {"公斤", 3}, Jin: {"斤", 3}, Pound: {"磅", 2}, Gram: {"克", 0}}

// WeightUnitOf reads a unit in any spelling, and reports whether a person can choose it.
func WeightUnitOf(spelling string) (WeightUnit, bool) {
	unit := WeightUnit(measureNamed(spelling))
	_, ok := weightUnits[unit]
	return unit, ok
}

// Say words a weight in u, as in "8.6斤" or "9.48 lb".
func (u WeightUnit) Say(kg float64, lang Lang) string {
	if u == "" {
		u = Kilogram
	}
	scale := math.Pow10(weightUnits[u].decimals)
	figure := strconv.FormatFloat(math.Round(kg/kilograms[string(u)]*scale)/scale, 'f', -1, 64)
	if lang == English {
		return figure + " " + string(u)
	}
	return figure + weightUnits[u].chinese
}
