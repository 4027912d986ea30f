package triage

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// A mistyped group or mark would silently switch a rule off.
func TestRulesAreWellFormed(t *testing.T) {
	known := []string{"fever", "high-fever", "chill", "minutes", "recent", "repeated", "twice", "unit-minute", "unit-day", "unit-tablet", "calm", "dosed", "overdose"} // earned by numbers alone
	for _, heading := range messageWords().Groups() {
		known = append(known, strings.Fields(heading)...)
	}
	for _, h := range slices.Concat(rules().poisons, rules().signs) {
		text := cmp.Or(h.fact, h.advice)
		if h.title.Chinese == "" || h.title.English == "" || text.Chinese == "" || text.English == "" || len(h.patterns) == 0 {
			t.Errorf("%s lacks patterns, or its title, fact or advice in one language", h.name)
		}
		groups, species := []string{}, h.species
		for _, p := range h.patterns {
			groups, species = append(groups, p.anchor...), slices.Concat(species, p.species)
			for _, term := range p.terms {
				groups = append(groups, term.groups...)
				if !strings.ContainsRune("<>+~=", rune(term.place)) {
					t.Errorf("%s: unknown mark %c", h.name, term.place)
				}
			}
		}
		for _, p := range h.patterns {
			if p.drug != "" && !slices.Contains(drugWords().Groups(), p.drug) {
				t.Errorf("%s: unknown drug %q", h.name, p.drug)
			}
		}
		for _, g := range groups {
			if !slices.Contains(known, g) {
				t.Errorf("%s: no list has the group %q", h.name, g)
			}
		}
		for _, s := range species {
			if !slices.Contains(allSpecies, s) {
				t.Errorf("%s: unknown species %q", h.name, s)
			}
		}
	}
}
