package memory

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"petlore/shared/language"
)

// A mistake in a row would otherwise show only as a part that is never stored.
func TestEveryRowOfTheSlotTableIsSound(t *testing.T) {
	var parts []string
	for field := range reflect.TypeFor[Value]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		parts = append(parts, name)
	}
	for slot, rule := range slotRules() {
		for _, part := range rule.Value {
			if !slices.Contains(parts, part) {
				t.Errorf("%s: value has %q, which is none of Value's parts, %q", slot, part, parts)
			}
		}
		if rule.Topic != "" && len(language.Associations(rule.Topic)) == 0 {
			t.Errorf("%s: topic %q is not in language/words/topics", slot, rule.Topic)
		}
		if rule.Single && rule.Entry {
			t.Errorf("%s: it is both a single belief and an entry", slot)
		}
		if rule.Category.Subject() != Pet {
			t.Errorf("%s: category %q is not one of a pet's", slot, rule.Category)
		}
		if rule.Label.Chinese == "" || rule.Label.English == "" || rule.Meaning == "" {
			t.Errorf("%s: it needs a label in both languages, and a meaning", slot)
		}
	}
}

func TestANewSlotHoldsWhatItsRowSays(t *testing.T) {
	const chip = "microchip"
	defer delete(slotRules(), chip)
	for holds, want := range map[string]string{
		"single": "a/microchip outdated, b/microchip outdated, c/microchip active",
		"entry":  "a/microchip outdated, b/microchip outdated, c/microchip active",
		"many":   "a/microchip active, b/microchip active, c/microchip active",
	} {
		slotRules()[chip] = &slotRule{Category: Health, Single: holds == "single", Entry: holds == "entry", Value: []string{"name"}}
		l := newLedger(Pet)
		for _, said := range [][2]string{{"a", "111"}, {"b", "222"}, {"c", "111"}} {
			if err := l.add(Claim{Slot: chip, Content: said[0], Value: Value{Name: said[1]}}); err != nil {
				t.Fatal(err)
			}
		}
		if got := l.state(); got != want {
			t.Errorf("holds %s: got %s, want %s", holds, got, want)
		}
	}
}
