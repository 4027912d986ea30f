package importer

import (
	"cmp"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
)

// entry is a fact as one file has it.
type entry struct {
	at    place
	claim memory.Claim
	sense

	bare     string // the cell, if it comes from a slot's column
	detail   int    // how many columns describe it
	formerID string // in Petlore's export
}

// sense is what facts are compared by, be they in a file or in the store.
type sense struct {
	fact memory.Fact
	key  string
	day  civil.Date // "" if the fact has no date of its own
}

func senseOf(f memory.Fact, dated bool) sense {
	s := sense{fact: f, key: language.Key(f.Content)}
	switch {
	case f.Slot != "" && !f.Slot.Safety() && !f.Value.None:
		s.day = f.Value.Date
	case dated:
		s.day = f.Date
	}
	return s
}

// addEntry gives a subject an entry for each thing that e names. One from an
// export stays as it is.
func (p *plan) addEntry(s *subject, e entry) (err error) {
	things := []memory.Claim{e.claim}
	if said := e.claim.SaidAt; e.formerID == "" && e.claim.Value == (memory.Value{}) {
		e.claim.SaidAt = cmp.Or(said, p.now)
		things = rules.Claims(e.claim)
		for i := range things {
			things[i].SaidAt = said
		}
	}
	for _, e.claim = range things {
		err = cmp.Or(err, p.addThing(s, e))
	}
	return err
}

// addThing gives a subject an entry, if the write path would accept its claim.
func (p *plan) addThing(s *subject, e entry) error {
	kind := memory.Pet
	if s.formerID == "" {
		kind = memory.Owner
	}
	alone := memory.NewSet(0, nil, nil).Draft(kind, memory.Occasion{Now: p.now, Origin: memory.FromImport}, func() string { return "alone" })
	out, err := alone.Add(e.claim)
	if err != nil {
		return err
	}
	if c, f := &e.claim, &out.Fact; e.formerID == "" {
		if f.Slot != "" && f.Status == memory.Archived { // the old app let a profile fade
			c.Standing.Status, f.Status = memory.Active, memory.Active
		}
		c.Standing.Yields = f.Slot != "" && !f.Risk() && (f.Value.None || c.SaidAt.IsZero())
		if f.Slot.Safety() && f.Value.None {
			c.Source = memory.External // so that it can hold back no risk, however weakly sourced
		}
	}
	e.sense = senseOf(out.Fact, e.claim.Date != "")
	s.facts = append(s.facts, e)
	return nil
}

// recurs reports whether the same words on another day are another fact.
func (s sense) recurs() bool {
	if s.fact.Slot == "" {
		return s.fact.Category == memory.Health || s.fact.Category == memory.Events
	}
	return slices.Contains([]memory.Slot{memory.VaccineDate, memory.DewormDate, memory.Weight, memory.Measurement}, s.fact.Slot)
}

// same reports whether two facts with one key are one fact.
func (s sense) same(o sense) bool {
	return !s.recurs() || !o.recurs() || s.fact.Slot != o.fact.Slot || s.day == "" || o.day == "" || s.day.Within(o.day, o.day)
}

// liveRisk reports whether s is a risk that counts. Where records disagree about
// one, it stays.
func (s sense) liveRisk() bool { return s.fact.Risk() && s.fact.Status == memory.Active }

// says reports whether s says in other words what a slot's column does.
func (s sense) says(column entry) bool {
	f, c := s.fact, column.fact
	switch {
	case f.Slot != c.Slot || f.Slot == "" || f.Value.None != c.Value.None:
		return false
	case f.Value.None, f.Slot == memory.Spayed:
		return true
	case f.Slot == memory.VaccineDate:
		return f.Value.Date != "" && (c.Value.Date == "" || f.Value.Date == c.Value.Date) && (c.Value.Kind == "" || f.Value.Kind == c.Value.Kind)
	case f.Slot == memory.DietBrand:
		return language.Covers(f.Content, column.bare)
	}
	// Clause by clause, or 对牛肉过敏，爱吃鸡肉 would pass for 对鸡肉过敏.
	return slices.ContainsFunc(language.Clauses(f.Content), func(clause string) bool {
		return language.Covers(clause, c.Content) && language.Covers(c.Content, clause)
	})
}

// index finds the facts that an entry repeats.
type index[T interface{ meaning() sense }] struct {
	byKey    map[string][]T
	byClause map[string][]T
	bySlot   map[memory.Slot][]T
}

func (s sense) meaning() sense { return s }

func newIndex[T interface{ meaning() sense }]() index[T] {
	return index[T]{map[string][]T{}, map[string][]T{}, map[memory.Slot][]T{}}
}

func (x index[T]) add(v T) {
	s := v.meaning()
	x.byKey[s.key] = append(x.byKey[s.key], v)
	if s.fact.Slot != "" {
		x.bySlot[s.fact.Slot] = append(x.bySlot[s.fact.Slot], v)
	}
	if parts := split(s.fact.Content, s.fact.Category); len(parts) > 1 {
		for _, part := range parts {
			x.byClause[language.Key(part)] = append(x.byClause[language.Key(part)], v)
		}
	}
}

// repeated returns the facts that make e needless: the same fact, one that an
// undated e is a clause of, or one that says what e's column does.
func (x index[T]) repeated(e entry) (found []T) {
	keep := func(among []T, is func(sense) bool) {
		for _, v := range among {
			if is(v.meaning()) {
				found = append(found, v)
			}
		}
	}
	keep(x.byKey[e.key], e.same)
	if e.claim.Date == "" {
		keep(x.byClause[e.key], func(s sense) bool {
			return e.fact.Slot == "" || e.fact.Slot == s.fact.Slot && e.fact.Value.None == s.fact.Value.None
		})
	}
	if e.bare != "" {
		keep(x.bySlot[e.fact.Slot], func(s sense) bool { return s.says(e) })
	}
	return found
}
