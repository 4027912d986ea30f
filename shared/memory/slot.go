package memory

import "petlore/shared/civil"

// Slot marks a fact as part of the pet's profile. Slotted facts never fade.
type Slot string

// The slots.
const (
	Allergy        Slot = "allergy"
	ChronicDisease Slot = "chronic_disease"
	Medication     Slot = "medication"
	Spayed         Slot = "spayed"
	DietBrand      Slot = "diet_brand"
	Weight         Slot = "weight"
	VaccineDate    Slot = "vaccine_date"
	DewormDate     Slot = "deworm_date"
)

var slots = map[Slot]struct {
	category Category
	safety   bool // holds many facts, and none is ever cut from a prompt
	weight   int  // its share of a complete profile
}{
	Allergy:        {Health, true, 7},
	ChronicDisease: {Health, true, 8},
	Medication:     {Health, true, 0},
	Spayed:         {Health, false, 8},
	DietBrand:      {Diet, false, 5},
	Weight:         {Health, false, 0},
	VaccineDate:    {Health, false, 9},
	DewormDate:     {Health, false, 0},
}

// Category returns where facts of this slot usually belong, or "" if there is
// no such slot.
func (s Slot) Category() Category { return slots[s].category }

// Safety reports whether s is one of the slots that protect the animal.
func (s Slot) Safety() bool { return slots[s].safety }

// Value is the part of a slotted fact that rules compute with.
type Value struct {
	None  bool       `json:"none,omitempty"`  // "no allergies", "not spayed", "never vaccinated"
	Kind  Kind       `json:"kind,omitempty"`  // of a vaccine or a deworming
	Date  civil.Date `json:"date,omitempty"`  // when it was done or measured, if known
	Until civil.Date `json:"until,omitempty"` // the last day of a course of medicine
	Kg    float64    `json:"kg,omitempty"`
}

// Kind tells apart the facts of a slot that holds one of each kind.
type Kind string

// The kinds of vaccine, then of deworming.
const (
	CoreVaccine    Kind = "core"
	RabiesVaccine  Kind = "rabies"
	InternalDeworm Kind = "internal"
	ExternalDeworm Kind = "external"
)
