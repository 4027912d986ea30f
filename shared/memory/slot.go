package memory

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

// Slot says what a fact records, where that is more than a note. Slotted facts
// never fade. slots.json describes each.
type Slot string

// The slots.
const (
	Allergy        Slot = "allergy"
	ChronicDisease Slot = "chronic_disease"
	Medication     Slot = "medication"
	Spayed         Slot = "spayed"
	DietBrand      Slot = "diet_brand"
	Weight         Slot = "weight"
	Measurement    Slot = "measurement"
	VaccineDate    Slot = "vaccine_date"
	DewormDate     Slot = "deworm_date"
	Plan           Slot = "plan"
	Deceased       Slot = "deceased"
)

// slotRule is a row of slots.json.
type slotRule struct {
	Category Category
	Topic    string // lets "鸡肉", filed under allergies, answer a question about allergies
	Single   bool   // only one belief of it can be true
	Safety   bool   // never cut from a prompt, and only the owner takes one away
	Profile  bool   // in every prompt that has room
	Entry    bool   // dated, and never reconciled with another
	Series   bool   // a figure that is charted
	Weight   int    // its share of a complete profile

	Value   []string // the parts of Value that it uses, by their JSON names
	Kinds   []Kind
	Label   language.Phrase
	Meaning string // as the extracting model is told
}

var (
	//go:embed slots.json
	slotsFile []byte
	slotRules = embedded.JSON[map[Slot]*slotRule](slotsFile)
	noSlot    = &slotRule{}
)

func (s Slot) rule() *slotRule {
	if s == "" {
		return noSlot // as most facts have
	}
	if rule, ok := slotRules()[s]; ok {
		return rule
	}
	return noSlot
}

// Slots lists the slots in alphabetical order.
func Slots() []Slot { return slices.Sorted(maps.Keys(slotRules())) }

// Category returns where facts of this slot usually belong, or "" if there is
// no such slot.
func (s Slot) Category() Category { return s.rule().Category }

// Safety reports whether s is one of the slots that protect the animal.
func (s Slot) Safety() bool { return s.rule().Safety }

// Label returns the name of s for people.
func (s Slot) Label(lang language.Lang) string { return s.rule().Label.In(lang) }

// Describe returns one line that tells a model what belongs in s and which parts its value has.
func (s Slot) Describe() string {
	return string(s) + " {" + strings.Join(s.rule().Value, ", ") + "}: " + s.rule().Meaning
}

// Parts returns the JSON names of the parts of a [Value] that s uses.
func (s Slot) Parts() []string { return slices.Clone(s.rule().Value) }

// Kinds returns what a [Value] of s may have as its Kind.
func (s Slot) Kinds() []Kind { return slices.Clone(s.rule().Kinds) }
