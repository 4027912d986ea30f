package memory

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// Prescriptions, readings, weights, foods, vaccines and wormings are entries: facts
// with a date, which never change one another. This file sorts them into runs, and
// works out from a run which of its entries a later one has followed.

// Entries are a pet's entries, and the facts that wait for its owner's word, as of
// some moment. They never change, and nor may a caller change a fact in them.
type Entries struct{ runs map[runKey]Run }

// Run is the entries about one thing, oldest first: a medicine, a series, or all of
// another slot. That of a medicine has its deleted entries too, since marks and
// reminders may name them.
type Run []*Fact

type runKey struct {
	slot       Slot // "" for the facts that are pending
	name, unit string
}

// Entry reports whether f is a dated entry, as against a belief.
func (f *Fact) Entry() bool { return f.Slot.rule().Entry }

// OnRecord reports whether f is true, or was until something newer took its place.
func (f *Fact) OnRecord() bool {
	return f.Status == Active || f.Status == Outdated && f.OutdatedReason == Conflict
}

// measured reports whether f has a figure for a series.
func (f *Fact) measured() bool {
	return f.Slot.rule().Series && (f.Value.Kg != 0 || f.Value.Name != "")
}

// runKey returns the run that f is in, if it is in one.
func (f *Fact) runKey() (runKey, bool) {
	switch v := f.Value; {
	case f.Status == Pending:
		return runKey{}, true
	case f.Slot == Medication && v.None:
		return runKey{slot: Medication}, f.OnRecord()
	case f.Slot == Medication:
		return runKey{slot: Medication, name: f.MedicineKey()}, true
	case f.Slot.rule().Series:
		return runKey{f.Slot, SeriesKey(v.Name), UnitKey(v.Unit)}, f.measured() && f.OnRecord()
	}
	return runKey{slot: f.Slot}, f.Entry() && f.OnRecord()
}

// MedicineKey is the same for every entry of one medicine. One with no name stands
// alone, but for a stop that is aimed at it.
func (f *Fact) MedicineKey() string {
	if name := language.Key(f.Value.Name); name != "" || !f.Value.Stopped {
		return cmp.Or(name, f.ID)
	}
	return cmp.Or(f.Replaces, f.ID)
}

// SeriesKey ignores how a name is typed, but not the signs that tell NEU% from NEU#.
func SeriesKey(name string) string {
	return language.Key(name) + strings.Map(func(r rune) rune {
		if strings.ContainsRune("%#", r) {
			return r
		}
		return -1
	}, language.Fold(name))
}

var unitSpellings = strings.NewReplacer(" ", "", "μ", "u", "µ", "u")

// UnitKey ignores only how a unit is typed. Different units are never taken for one.
func UnitKey(unit string) string { return unitSpellings.Replace(language.Fold(unit)) }

// InOrder compares entries by date, then time of day, then when they were told.
func InOrder(a, b *Fact) int {
	const unknown = "24:00"
	if order := cmp.Compare(a.runDate(), b.runDate()); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(cmp.Or(a.Value.Time, unknown), cmp.Or(b.Value.Time, unknown)), asTold(a, b))
}

func asTold(a, b *Fact) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) }

// runDate places f in its run. Care whose date is unknown has none, since the day
// it was mentioned says nothing.
func (f *Fact) runDate() civil.Date {
	if f.recurs() {
		return f.Value.Date
	}
	return f.Date
}

func (f *Fact) recurs() bool { return f.Slot == VaccineDate || f.Slot == DewormDate }

func entriesOf(lists ...[]*Fact) Entries {
	e := Entries{map[runKey]Run{}}
	for _, f := range slices.Concat(lists...) {
		if key, ok := f.runKey(); ok {
			e.runs[key] = append(e.runs[key], f)
		}
	}
	for _, run := range e.runs {
		slices.SortFunc(run, InOrder)
	}
	return e
}

// with returns e with a fact as it is after a change. before is nil if it is new.
func (e Entries) with(before, after *Fact) Entries {
	var from runKey
	was := false
	if before != nil {
		from, was = before.runKey()
	}
	to, is := after.runKey()
	if !was && !is {
		return e
	}
	runs := maps.Clone(e.runs)
	if i, found := slices.BinarySearchFunc(runs[from], cmp.Or(before, after), InOrder); was && found {
		if runs[from] = slices.Concat(runs[from][:i], runs[from][i+1:]); len(runs[from]) == 0 {
			delete(runs, from)
		}
	}
	if is {
		i, _ := slices.BinarySearchFunc(runs[to], after, InOrder)
		runs[to] = slices.Concat(runs[to][:i], Run{after}, runs[to][i:])
	}
	return Entries{runs}
}

// Runs returns the runs of a slot in the order of their names: one for each medicine
// or each name and unit of a series, and at most one of any other slot.
func (e Entries) Runs(slot Slot) []Run {
	var keys []runKey
	for key := range e.runs {
		if key.slot == slot && (slot != Medication || key.name != "") {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b runKey) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.unit, b.unit)) })
	runs := make([]Run, len(keys))
	for i, key := range keys {
		runs[i] = e.runs[key]
	}
	return runs
}

// Medicines returns the medicines' entries and the pending facts. They are copies,
// so keeping them does not keep a whole set in memory.
func (e Entries) Medicines() Entries {
	kept := Entries{map[runKey]Run{}}
	for key, run := range e.runs {
		if key.slot == Medication || key == (runKey{}) {
			for _, f := range run {
				kept.runs[key] = append(kept.runs[key], new(*f))
			}
		}
	}
	return kept
}

// RunOf returns the run that an entry like f is in, or would join.
func (e Entries) RunOf(f Fact) Run {
	f.Status = Active
	key, _ := f.runKey()
	return e.runs[key]
}

// Pending returns the facts that wait for the owner's word.
func (e Entries) Pending() Run { return e.runs[runKey{}] }

// Between returns the entries of a series from one date to another, both included.
// An empty bound is open.
func (r Run) Between(from, to civil.Date) Run {
	first := func(date civil.Date) int {
		i, _ := slices.BinarySearchFunc(r, date, func(f *Fact, d civil.Date) int { return cmp.Compare(f.Date, d) })
		return i
	}
	return r[first(from):max(first(from), first(to+"~"))]
}

// OnRecord returns the entries that count.
func (r Run) OnRecord() Run {
	return slices.DeleteFunc(slices.Clone(r), func(f *Fact) bool { return !f.OnRecord() })
}

// Retired returns when a medicine was ended with no entry that says so, if it was.
// Imports and format 1 hold such medicines, with every prescription outdated.
func (r Run) Retired() (at time.Time, retired bool) {
	for _, f := range r {
		switch {
		case f.Value.Stopped || !f.OnRecord():
		case f.Status == Active:
			return time.Time{}, false
		default:
			at = latest(at, f.UpdatedAt)
		}
	}
	return at, !at.IsZero()
}

// Placed returns f with what its run says of it: Ends, and the entry that it Replaces.
func (e Entries) Placed(f *Fact) Fact { return *e.placed(f) }

func (e Entries) placed(f *Fact) *Fact {
	key, inRun := f.runKey()
	if !inRun || !f.OnRecord() {
		return f
	}
	run, g := e.runs[key], *f
	switch {
	case key == runKey{slot: Medication}:
		g.Ends = e.prescribedSince(f.Date)
	case f.Slot == Medication:
		if _, retired := run.Retired(); !retired {
			g.Status, g.OutdatedReason = Active, ""
		}
		g.follow(run.OnRecord())
	case f.measured():
		g.Status, g.OutdatedReason = Active, ""
		g.follow(run)
	case !f.recurs():
		if now := run.present(); now != nil && now.ID != f.ID {
			g.Ends = min(f.Date, now.Date)
		} else if before := run.last(func(old *Fact) bool { return old.ID != f.ID }); before != nil {
			g.Replaces = before.ID
		}
	default:
		if later := run.last(func(other *Fact) bool { return other.displaces(f) }); later != nil {
			g.Ends = min(f.Date, later.Date)
		} else if before := run.last(f.displaces); before != nil {
			g.Replaces = before.ID
		}
	}
	return &g
}

func (r Run) last(is func(*Fact) bool) *Fact {
	for _, f := range slices.Backward(r) {
		if is(f) {
			return f
		}
	}
	return nil
}

// prescribedSince returns the first day of a medicine that belies "no medicines" said on a day, if any does.
func (e Entries) prescribedSince(day civil.Date) civil.Date {
	for _, run := range e.Runs(Medication) {
		if f := run.last((*Fact).OnRecord); f != nil && f.Risk() && f.Status == Active && cmp.Or(f.Value.Until.Last(), day) >= day {
			return f.Date
		}
	}
	return ""
}

// follow puts f between its neighbours in a run in which each entry ends the one before.
func (f *Fact) follow(run Run) {
	i, found := slices.BinarySearchFunc(run, f, InOrder)
	if found && i > 0 {
		f.Replaces = run[i-1].ID
	}
	if found && i+1 < len(run) {
		f.Ends = run[i+1].Date
	}
}

// displaces reports whether one vaccine or worming makes another history.
func (f *Fact) displaces(old *Fact) bool {
	switch v, was := f.Value, old.Value; {
	case f.Status != Active:
		return false
	case v.None != was.None:
		return was.None && (was.Kind == "" || f.sameCare(old)) // once done, it is done, however long ago
	}
	return InOrder(f, old) > 0 && f.sameCare(old)
}

// present returns the one entry of a slot that holds, such as the food that is eaten now.
// Of two with dates that is the later, and otherwise the one told later.
func (r Run) present() (now *Fact) {
	for _, f := range slices.SortedFunc(slices.Values(r), asTold) {
		if f.Status == Active && (now == nil || f.Value.Date == "" || f.Value.Date.Last() >= now.Value.Date) {
			now = f
		}
	}
	return now
}

// sameCare reports whether two vaccines or wormings are of one kind or one name.
func (f *Fact) sameCare(g *Fact) bool {
	kind := f.Care()
	if name := language.Key(f.Value.Name); name != "" && name == language.Key(g.Value.Name) {
		return f.Slot == VaccineDate || kind == g.Care() // one product may treat both worms and fleas
	}
	return kind == g.Care() && kind != OtherVaccine
}

// Care returns the kind of a vaccine or worming. With neither kind nor name it is the usual one.
func (f *Fact) Care() Kind {
	switch {
	case f.Value.Kind != "":
		return f.Value.Kind
	case f.Slot == DewormDate:
		return InternalDeworm
	case f.Value.Name != "":
		return OtherVaccine
	}
	return CoreVaccine
}

// latestReadings returns the last n readings of each series that keep accepts, by its last.
func (e Entries) latestReadings(n int, keep func(last *Fact) bool) (found []*Fact) {
	for _, run := range slices.Concat(e.Runs(Weight), e.Runs(Measurement)) {
		if keep(run[len(run)-1]) {
			for _, f := range slices.Backward(run[max(len(run)-n, 0):]) {
				found = append(found, e.placed(f))
			}
		}
	}
	return found
}

// Standing returns f with the status that it has at a moment: an entry that a later
// one has followed is outdated. now is in the owner's zone.
func (f *Fact) Standing(now time.Time) *Fact {
	if f.Status != Active || !f.followed(now) {
		return f
	}
	g := *f
	g.Status, g.OutdatedReason = Outdated, Conflict
	return &g
}

func (f *Fact) followed(now time.Time) bool { return f.Ends != "" && f.Ends <= civil.DateOf(now) }

// Ahead reports whether f is a prescription or a stop whose first day is yet to come.
func (f *Fact) Ahead(now time.Time) bool { return f.Slot == Medication && f.Date > civil.DateOf(now) }

// DateGiven reports whether f has a date of its own, and not only the day on which it was told.
func (f *Fact) DateGiven(zone *time.Location) bool {
	return f.Dated || f.Date != civil.DateOf(f.CreatedAt.In(zone))
}
