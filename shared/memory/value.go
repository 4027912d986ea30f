package memory

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
)

const (
	maxValueText = 80 // characters
	maxPerDay    = 24
	maxEveryDays = 3660
	maxMinHours  = 30 * 24
)

// Value is the part of a slotted fact that code computes with. Each slot uses
// some of it, and every part is optional.
type Value struct {
	Name    string     `json:"name,omitempty"`    // of an allergen, condition, medicine, vaccine or measurement
	None    bool       `json:"none,omitempty"`    // "no allergies", "not spayed", "never vaccinated"
	Stopped bool       `json:"stopped,omitempty"` // this one medicine, allergy or condition is over
	Kind    Kind       `json:"kind,omitempty"`    // of a vaccine or a deworming
	Date    civil.Date `json:"date,omitempty"`    // when it was done or measured, if known
	Due     civil.Date `json:"due,omitempty"`     // when the next is due, if that was stated

	Dose      string     `json:"dose,omitempty"`  // as prescribed
	Doses     Doses      `json:"doses,omitempty"` // in place of Dose: one for each of Times
	PerDay    int        `json:"perDay,omitempty"`
	Times     Times      `json:"times,omitempty"`
	EveryDays int        `json:"everyDays,omitempty"`
	Weekdays  Weekdays   `json:"weekdays,omitempty"`
	AsNeeded  bool       `json:"asNeeded,omitempty"`
	MinHours  float64    `json:"minHours,omitempty"` // between two doses
	Until     civil.Date `json:"until,omitempty"`    // the last day of a course of medicine

	Kg     float64 `json:"kg,omitempty"`
	Amount float64 `json:"amount,omitempty"`
	Unit   string  `json:"unit,omitempty"`
	Bound  string  `json:"bound,omitempty"` // "<" or ">", if the lab gave that
	Time   string  `json:"time,omitempty"`  // of day, such as "14:10"
	Low    float64 `json:"low,omitempty"`   // the normal range on the owner's own report
	High   float64 `json:"high,omitempty"`
}

// Kind tells apart the facts of a slot that holds one of each kind.
type Kind string

// The kinds of vaccine, then of deworming.
const (
	CoreVaccine    Kind = "core"
	RabiesVaccine  Kind = "rabies"
	OtherVaccine   Kind = "other" // told apart by Value.Name
	InternalDeworm Kind = "internal"
	ExternalDeworm Kind = "external"
)

// Fit returns v as slot s stores it: only the parts that s uses, with dates and
// times in one spelling and a weight in kilograms. The error names a part that
// cannot be right.
func (s Slot) Fit(v Value) (Value, error) {
	v = v.only(s.rule().Value)
	v.Name, v.Dose, v.Unit = strings.TrimSpace(v.Name), strings.TrimSpace(v.Dose), strings.TrimSpace(v.Unit)
	if s.Safety() && v.None && v.Name != "" {
		v.None, v.Stopped = false, true // "not allergic to beef" is not "no allergies"
	}
	err := cmp.Or(fitDate("date", &v.Date), fitDate("due", &v.Due), fitDate("until", &v.Until), v.fitSchedule(), v.fitReading())
	switch {
	case err != nil:
	case max(utf8.RuneCountInString(v.Name), utf8.RuneCountInString(v.Dose), utf8.RuneCountInString(v.Unit)) > maxValueText:
		err = fault.TooLong.At("value.name", "value: a name, dose or unit is over the limit of %d characters", maxValueText)
	case v.Kind != "" && !slices.Contains(s.rule().Kinds, v.Kind):
		err = fault.NotAChoice.At("value.kind", "value.kind %.40q is not one of %q", v.Kind, s.rule().Kinds)
	case v.PerDay < 0 || v.PerDay > maxPerDay:
		err = fault.OutOfRange.At("value.perDay", "value.perDay must be from 1 to %d", maxPerDay)
	case v.EveryDays < 0 || v.EveryDays > maxEveryDays:
		err = fault.OutOfRange.At("value.everyDays", "value.everyDays must be from 1 to %d", maxEveryDays)
	case v.High != 0 && v.Low > v.High:
		err = fault.Contradicts.At("value.low", "value.low is above value.high")
	case s == Weight:
		err = v.fitWeight()
	}
	return v, err
}

// only returns the parts of v that have these JSON names.
func (v Value) only(names []string) Value {
	for field, part := range reflect.ValueOf(&v).Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains(names, name) {
			part.SetZero()
		}
	}
	return v
}

// Or returns v with its empty parts taken from other.
func (v Value) Or(other Value) Value {
	for field, part := range reflect.ValueOf(&v).Elem().Fields() {
		if part.IsZero() {
			part.Set(reflect.ValueOf(other).FieldByIndex(field.Index))
		}
	}
	return v
}

// agrees reports whether v and other are alike in every part that both have.
func (v Value) agrees(other Value) bool { return v.Or(other) == other.Or(v) }

func fitDate(name string, date *civil.Date) (err error) {
	*date, err = civil.ParseField("value."+name, string(*date))
	return err
}

// fitSchedule puts the times of a prescription in order, each with its dose.
func (v *Value) fitSchedule() error {
	times, doses := v.Times.List(), v.Doses.List()
	if len(doses) > 0 && len(doses) != cmp.Or(len(times), v.PerDay, len(doses)) {
		return fault.Contradicts.At("value.doses", "value.doses must have one dose for each of value.times")
	}
	doseAt := map[string]string{}
	for i, text := range times {
		clock, err := civil.ParseClock("value.times", text)
		if times[i] = clock; err != nil {
			return err
		}
		if len(doses) > 0 {
			doseAt[clock] = doses[i]
		}
	}
	slices.Sort(times)
	if times = slices.Compact(times); len(doseAt) > 0 {
		doses = doses[:len(times)]
		for i, clock := range times {
			doses[i] = doseAt[clock]
		}
	}
	switch {
	case max(len(times), len(doses)) > maxPerDay:
		return fault.TooMany.At("value.times", "value.times is over the limit of %d", maxPerDay)
	case slices.ContainsFunc(doses, func(dose string) bool { return dose == "" || utf8.RuneCountInString(dose) > maxValueText }):
		return fault.Required.At("value.doses", "value.doses: each dose needs from 1 to %d characters", maxValueText)
	case v.Weekdays != "" && v.EveryDays > 1:
		return fault.Contradicts.At("value.weekdays", "give value.everyDays or value.weekdays, not both")
	case v.MinHours < 0 || v.MinHours > maxMinHours:
		return fault.OutOfRange.At("value.minHours", "value.minHours must be from 0 to %d", maxMinHours)
	case len(doses) > 0:
		v.Dose = ""
	}
	v.Times, v.Doses = TimesOf(times...), DosesOf(doses...)
	return v.Weekdays.Fit("value.weekdays")
}

// fitReading gives the time and the bound of a reading one spelling.
func (v *Value) fitReading() (err error) {
	if v.Bound = language.Fold(strings.TrimSpace(v.Bound)); !slices.Contains([]string{"", "<", ">"}, v.Bound) {
		return fault.NotAChoice.At("value.bound", "value.bound must be < or >")
	}
	if v.Time != "" {
		v.Time, err = civil.ParseClock("value.time", v.Time)
	}
	return err
}

func (v *Value) fitWeight() error {
	if v.Amount != 0 {
		kg, ok := language.Kg(v.Amount, cmp.Or(v.Unit, "kg"))
		if !ok {
			return fault.NotAChoice.At("value.unit", "value.unit %.40q is not a unit of weight, such as kg, g, 斤 or lb", v.Unit)
		}
		v.Kg = math.Round(kg*1000) / 1000
	}
	if v.Amount, v.Unit = 0, ""; v.Kg != 0 && !language.PossibleWeight("", v.Kg) {
		return fault.Implausible.At("value.amount", "value: no pet weighs %g kg", v.Kg)
	}
	return nil
}
