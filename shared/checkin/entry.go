package checkin

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/store"
)

const (
	maxScore        = 100
	maxNote         = 4000 // characters
	maxMeasurements = 10
)

// Entry names the parts of a day's check-in to set. Any one is enough.
type Entry struct {
	Score    *int            `json:"score,omitempty" doc:"From 0 to 100" example:"85"`
	Unscored bool            `json:"unscored,omitempty" doc:"True removes the score"`
	Appetite *store.Appetite `json:"appetite,omitempty" doc:"normal, low or none; empty removes it" example:"normal"`
	Note     *string         `json:"note,omitempty" doc:"The caller's own; empty removes it. Other people's stay"`

	WeightKg   *float64 `json:"weightKg,omitempty" doc:"0 removes it"`
	Weight     *string  `json:"weight,omitempty" doc:"In place of weightKg, as it was typed: 4,3 or 8斤半 or 9 lb 8 oz. Empty removes it"`
	WeightUnit string   `json:"weightUnit,omitempty" doc:"Of a weight that names none: kg (the default), g, jin or lb"`
	Confirmed  bool     `json:"-"` // the owner stands by an unlikely weight

	Measurements *[]Measurement `json:"measurements,omitempty" doc:"Each takes the place of that day's reading of its name and unit"`
}

// Measurement is a reading taken at home, such as the breathing rate or the water drunk.
type Measurement struct {
	Name   string   `json:"name" example:"呼吸频率"`
	Amount *float64 `json:"amount,omitempty" doc:"Left out to remove the reading"`
	Unit   string   `json:"unit,omitempty" example:"次/分"`
}

func (e Entry) measurements() []Measurement {
	if e.Measurements == nil {
		return nil
	}
	return *e.Measurements
}

// read returns e with its weight in WeightKg and the unit it was typed in, or says why this owner cannot send it.
func (e Entry) read(a store.Access) (_ Entry, err error) {
	text := e.Note != nil && strings.TrimSpace(*e.Note) != "" || slices.ContainsFunc(e.measurements(), func(m Measurement) bool { return m.Amount != nil })
	switch {
	case e == Entry{WeightUnit: e.WeightUnit, Confirmed: e.Confirmed}:
		return e, fault.Required.At("", "the check-in is empty: give a score, appetite, weight, note or measurements")
	case text && !a.Consents():
		return e, store.ErrNoConsent
	case len(e.measurements()) > maxMeasurements:
		return e, fault.TooMany.At("measurements", "measurements is over the limit of %d", maxMeasurements)
	case slices.ContainsFunc(e.measurements(), func(m Measurement) bool { return language.Key(m.Name) == "" }):
		return e, fault.Required.At("measurements", "measurements: name is empty")
	case e.Weight != nil && e.WeightKg != nil:
		return e, fault.Contradicts.At("weight", "give weight or weightKg, not both")
	case e.Weight != nil:
		e.WeightKg = new(float64)
		*e.WeightKg, e.WeightUnit, err = typedWeight(*e.Weight, e.WeightUnit)
	case e.WeightKg != nil:
		e.WeightKg, e.WeightUnit = new(*e.WeightKg), ""
		err = fitWeight(e.WeightKg)
	}
	return e, err
}

// chineseMarks are what a Chinese keyboard gives for a decimal point.
var chineseMarks = strings.NewReplacer("，", ",", "。", ".")

// typedWeight reads the whole of a field as one weight, and names its unit. An empty field is 0.
func typedWeight(typed, usualUnit string) (kg float64, unit string, err error) {
	text := chineseMarks.Replace(strings.TrimSpace(typed))
	if text == "" {
		return 0, "", nil
	}
	found := language.FindAmounts(text)
	if len(found) != 1 || found[0].Start > 0 || strings.TrimSuffix(text[found[0].End:], ".") != "" {
		return 0, "", fault.NotANumber.At("weight", "weight %.40q is not one amount, such as 4.3 or 8.6斤", typed)
	}
	unit = cmp.Or(found[0].Unit, usualUnit)
	kg, ok := language.Kg(found[0].Value, cmp.Or(unit, "kg"))
	switch {
	case !ok:
		return 0, "", fault.NotAChoice.At("weightUnit", "weight is not in a unit of weight, such as kg, g, 斤 or lb")
	case !language.PossibleWeight("", kg):
		return 0, "", fault.Implausible.At("weight", "weight %.40q reads as %s kg, which no pet weighs", typed, number(kg))
	}
	return kg, unit, nil
}

// fitWeight rounds a weight, or 0 for none, to the gram.
func fitWeight(kg *float64) error {
	if *kg != 0 && !language.PossibleWeight("", *kg) {
		return fault.Implausible.At("weightKg", "weightKg: no pet weighs %g kg", *kg)
	}
	*kg = math.Round(*kg*1000) / 1000
	return nil
}

// over returns c with the score and appetite that e names.
func (e Entry) over(c store.Checkin) store.Checkin {
	if e.Score != nil || e.Unscored {
		c.Score, c.Unscored = 0, e.Score == nil
	}
	set(&c.Score, e.Score)
	set(&c.Appetite, e.Appetite)
	return c
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// clean returns c as it is stored, or says what is wrong with it.
func clean(c store.Checkin, today civil.Date) (store.Checkin, error) {
	appetites := []store.Appetite{"", store.NormalAppetite, store.LowAppetite, store.NoAppetite}
	switch c.Note = strings.TrimSpace(c.Note); {
	case c.Date > today:
		return c, fault.InFuture.At("date", "date is in the future: it is %s in the owner's time zone", today)
	case c.Score < 0 || c.Score > maxScore:
		return c, fault.OutOfRange.At("score", "score must be from 0 to %d", maxScore)
	case !slices.Contains(appetites, c.Appetite):
		return c, fault.NotAChoice.At("appetite", "appetite must be normal, low or none")
	case utf8.RuneCountInString(c.Note) > maxNote:
		return c, fault.TooLong.At("note", "note is over the limit of %d characters", maxNote)
	}
	err := fitWeight(&c.WeightKg)
	return c, err
}
