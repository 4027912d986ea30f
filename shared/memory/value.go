package memory

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
)

const (
	maxValueText = 80 // characters
	maxPerDay    = 24
	maxEveryDays = 3660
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

	Dose      string     `json:"dose,omitempty"` // as prescribed
	PerDay    int        `json:"perDay,omitempty"`
	Times     Times      `json:"times,omitempty"`
	EveryDays int        `json:"everyDays,omitempty"`
	Until     civil.Date `json:"until,omitempty"` // the last day of a course of medicine

	Kg     float64 `json:"kg,omitempty"`
	Amount float64 `json:"amount,omitempty"`
	Unit   string  `json:"unit,omitempty"`
	Low    float64 `json:"low,omitempty"` // the normal range on the owner's own report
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

// Times are times of day with spaces between, such as "08:00 20:00". In JSON
// they are a list; here they are text so that values compare with ==.
type Times string

// List returns each time.
func (t Times) List() []string { return strings.Fields(string(t)) }

// MarshalJSON writes a list.
func (t Times) MarshalJSON() ([]byte, error) { return json.Marshal(t.List()) }

// UnmarshalJSON reads a list.
func (t *Times) UnmarshalJSON(data []byte) error {
	var list []string
	err := json.Unmarshal(data, &list)
	*t = Times(strings.Join(list, " "))
	return err
}

// identity is what two facts of a slot share if they are about the same thing: the
// same medicine, kind of care or series. In a slot that holds one, all are.
func (f *Fact) identity() string {
	switch v := f.Value; {
	case f.Slot.rule().Holds == holdsOne:
		return ""
	case v.Kind != "" && v.Kind != OtherVaccine:
		return string(v.Kind)
	default:
		return language.Key(v.Name) + " " + unitKey(v.Unit)
	}
}

// unitKey ignores only how a unit is typed. Different units are never taken for one.
func unitKey(unit string) string {
	return strings.NewReplacer(" ", "", "μ", "u", "µ", "u").Replace(language.Fold(unit))
}

// Fit returns v as slot s stores it: only the parts that s uses, with dates and
// times in one spelling and a weight in kilograms. The error names a part that
// cannot be right.
func (s Slot) Fit(v Value) (Value, error) {
	v = v.only(s.rule().Value)
	v.Name, v.Dose, v.Unit = strings.TrimSpace(v.Name), strings.TrimSpace(v.Dose), strings.TrimSpace(v.Unit)
	if s.Safety() && v.None && v.Name != "" {
		v.None, v.Stopped = false, true // "not allergic to beef" is not "no allergies"
	}
	err := cmp.Or(fitDate("date", &v.Date), fitDate("due", &v.Due), fitDate("until", &v.Until), v.Times.fit())
	switch {
	case err != nil:
	case max(utf8.RuneCountInString(v.Name), utf8.RuneCountInString(v.Dose), utf8.RuneCountInString(v.Unit)) > maxValueText:
		err = fault.New(fault.TooLarge, "value: a name, dose or unit is over the limit of %d characters", maxValueText)
	case v.Kind != "" && !slices.Contains(s.rule().Kinds, v.Kind):
		err = fault.New(fault.Invalid, "value.kind %.40q is not one of %q", v.Kind, s.rule().Kinds)
	case v.PerDay < 0 || v.PerDay > maxPerDay:
		err = fault.New(fault.Invalid, "value.perDay must be from 1 to %d", maxPerDay)
	case v.EveryDays < 0 || v.EveryDays > maxEveryDays:
		err = fault.New(fault.Invalid, "value.everyDays must be from 1 to %d", maxEveryDays)
	case v.High != 0 && v.Low > v.High:
		err = fault.New(fault.Invalid, "value.low is above value.high")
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

// or returns v with its empty parts taken from other.
func (v Value) or(other Value) Value {
	for field, part := range reflect.ValueOf(&v).Elem().Fields() {
		if part.IsZero() {
			part.Set(reflect.ValueOf(other).FieldByIndex(field.Index))
		}
	}
	return v
}

// agrees reports whether v and other are alike in every part that both have.
func (v Value) agrees(other Value) bool { return v.or(other) == other.or(v) }

func fitDate(name string, date *civil.Date) (err error) {
	*date, err = civil.ParseField("value."+name, string(*date))
	return err
}

func (t *Times) fit() error {
	list := t.List()
	for i, text := range list {
		at, err := time.Parse("15:04", text)
		if err != nil {
			return fault.New(fault.Invalid, "value.times: %.40q is not a time such as 08:00", text)
		}
		list[i] = at.Format("15:04")
	}
	slices.Sort(list)
	if list = slices.Compact(list); len(list) > maxPerDay {
		return fault.New(fault.TooLarge, "value.times is over the limit of %d", maxPerDay)
	}
	*t = Times(strings.Join(list, " "))
	return nil
}

func (v *Value) fitWeight() error {
	if v.Amount != 0 {
		kg, ok := language.Kg(v.Amount, cmp.Or(v.Unit, "kg"))
		if !ok {
			return fault.New(fault.Invalid, "value.unit %.40q is not a unit of weight, such as kg, g, 斤 or lb", v.Unit)
		}
		v.Kg = math.Round(kg*1000) / 1000
	}
	if v.Amount, v.Unit = 0, ""; v.Kg != 0 && !language.PossibleWeight("", v.Kg) {
		return fault.New(fault.Invalid, "value: no pet weighs %g kg", v.Kg)
	}
	return nil
}
