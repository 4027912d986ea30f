package record

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file reads what a check-in sends.

const (
	maxScore = 100
	maxNote  = 4000 // characters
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

	Measurements *[]Measurement `json:"measurements,omitempty" doc:"Those of one name and unit take the place of the day's that a check-in made, and of no others. At most 40"`

	Confirmed bool `json:"-"` // the owner stands by an unlikely weight
	alarmed   bool // it tells of an emergency, which a question about its weight must not hold up
}

// Measurement is a reading taken at home, such as the breathing rate or the water drunk.
type Measurement struct {
	Name   string   `json:"name" example:"呼吸频率"`
	Amount *float64 `json:"amount,omitempty" doc:"Left out to remove the check-in's readings of this name and unit"`
	Unit   string   `json:"unit,omitempty" example:"次/分"`
	Time   string   `json:"time,omitempty" doc:"Of day, as HH:MM"`
	Bound  string   `json:"bound,omitempty" doc:"< or >, if the meter gave no more than that"`
}

func (m Measurement) value() memory.Value {
	v := memory.Value{Name: m.Name, Unit: m.Unit, Time: m.Time, Bound: m.Bound}
	set(&v.Amount, m.Amount)
	return v
}

func (e Entry) measurements() []Measurement {
	if e.Measurements == nil {
		return nil
	}
	return *e.Measurements
}

// check returns a date as a day, or says why this person cannot send e for it.
func (e Entry) check(a store.Access, date, today civil.Date) (civil.Date, error) {
	var (
		score    int
		appetite store.Appetite
		note     string
	)
	set(&score, e.Score)
	set(&appetite, e.Appetite)
	set(&note, e.Note)
	switch day, err := civil.ParseDay(string(date)); {
	case err != nil:
		return "", fault.NotADate.At("date", "date: %v", err)
	case a.Pet.ID == "":
		return "", fault.Required.At("petId", "a check-in is of a pet")
	case e == Entry{WeightUnit: e.WeightUnit, Confirmed: e.Confirmed}:
		return "", fault.Required.At("", "the check-in is empty: give a score, appetite, weight, note or measurements")
	case day > today:
		return "", fault.InFuture.At("date", "date is in the future: it is %s in the owner's time zone", today)
	case score < 0 || score > maxScore:
		return "", fault.OutOfRange.At("score", "score must be from 0 to %d", maxScore)
	case !slices.Contains([]store.Appetite{"", store.NormalAppetite, store.LowAppetite, store.NoAppetite}, appetite):
		return "", fault.NotAChoice.At("appetite", "appetite must be normal, low or none")
	case strings.TrimSpace(note) != "" && !a.Consents():
		return "", store.ErrNoConsent
	default:
		return day, checkNote(note)
	}
}

func checkNote(note string) error {
	if utf8.RuneCountInString(strings.TrimSpace(note)) > maxNote {
		return fault.TooLong.At("note", "note is over the limit of %d characters", maxNote)
	}
	return nil
}

// figures returns the weight that e names, in whichever way, and its other readings.
// A weight of zero value is to be removed.
func (e Entry) figures() (weight *memory.Value, readings []Measurement, err error) {
	var weights []memory.Value
	if e.WeightKg != nil {
		weights = append(weights, memory.Value{Kg: math.Round(*e.WeightKg*1000) / 1000})
		if _, err := memory.Weight.Fit(memory.Value{Kg: *e.WeightKg}); err != nil {
			return nil, nil, inField("weightKg", err)
		}
	}
	if e.Weight != nil {
		v, err := typedWeight(*e.Weight, e.WeightUnit)
		if weights = append(weights, v); err != nil {
			return nil, nil, err
		}
	}
	for _, m := range e.measurements() {
		v, err := memory.Measurement.Fit(m.value())
		switch {
		case err != nil:
			return nil, nil, inField("measurements", err)
		case language.Key(m.Name) == "":
			return nil, nil, fault.Required.At("measurements", "measurements: name is empty")
		case !care.IsWeight(m.Name):
			readings = append(readings, Measurement{v.Name, m.Amount, v.Unit, v.Time, v.Bound})
		case m.Amount == nil:
			weights = append(weights, memory.Value{})
		case v.Amount == 0:
			return nil, nil, fault.Implausible.At("measurements", "measurements: a weight needs an amount above 0")
		default:
			weights = append(weights, memory.Value{Amount: v.Amount, Unit: cmp.Or(v.Unit, e.WeightUnit)})
		}
	}
	if len(weights) > 1 {
		return nil, nil, fault.Contradicts.At("weight", "give one weight: as weight, weightKg or a measurement")
	} else if len(weights) == 1 {
		weight = &weights[0]
	}
	return weight, readings, nil
}

// warning returns the one that e's readings call for, if they are of today.
func (e Entry) warning(a store.Access, day, today civil.Date) *care.Warning {
	for _, m := range e.measurements() {
		if w := care.Warn(m.value(), a.Pet.Species(), a.Lang()); w != nil && m.Amount != nil && day == today {
			return w
		}
	}
	return nil
}

// chineseMarks are what a Chinese keyboard gives for a decimal point.
var chineseMarks = strings.NewReplacer("，", ",", "。", ".")

// typedWeight reads the whole of a field as one amount. An empty field is the zero value.
func typedWeight(typed, usualUnit string) (memory.Value, error) {
	text := chineseMarks.Replace(strings.TrimSpace(typed))
	if text == "" {
		return memory.Value{}, nil
	}
	found := language.FindAmounts(text)
	if len(found) != 1 || found[0].Start > 0 || found[0].Value == 0 || strings.TrimSuffix(text[found[0].End:], ".") != "" {
		return memory.Value{}, fault.NotANumber.At("weight", "weight %.40q is not one amount above 0, such as 4.3 or 8.6斤", typed)
	}
	return memory.Value{Amount: found[0].Value, Unit: cmp.Or(found[0].Unit, usualUnit)}, nil
}

// inField lays the refusal of a fact's value on the field of a check-in that gave it.
func inField(field string, err error) error {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok || f.Field == "" {
		return err
	}
	moved := *f
	moved.Field, moved.Detail = field, field+": "+strings.TrimPrefix(strings.TrimPrefix(f.Detail, field+": "), "value: ")
	return &moved
}
