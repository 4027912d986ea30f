package eval

import (
	"context"
	"fmt"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

// The days around a case's own in which nothing may change unasked.
const daysBefore, daysAfter = 3, 28

// state is all that a message could change about one pet.
type state struct {
	pet      store.Pet
	book     *care.Book
	doses    []care.Dose
	series   []care.Readings
	facts    []memory.Fact // that hold
	checkins []store.Checkin
}

func (r *rig) states(ctx context.Context, ownerID string) (all []state, err error) {
	account, err := r.Store.Account(ctx, ownerID)
	if err != nil {
		return nil, err
	}
	now := r.Store.Now()
	from, to := civil.DateOf(now).AddDays(-daysBefore-7), civil.DateOf(now).AddDays(daysAfter+90)
	for _, pet := range account.Pets {
		s, a := state{pet: pet}, store.Access{Account: account, Pet: pet}
		if s.book, err = record.Book(ctx, r.Store, a, from, to); err != nil {
			return nil, err
		}
		set, err := r.Store.Memory(ctx, a.Subject())
		if err != nil {
			return nil, err
		}
		days, err := r.Store.Checkins(ctx, a.Subject(), "", "", store.Paging{})
		if err != nil {
			return nil, err
		}
		s.doses, s.checkins, s.facts = s.book.Doses(from, to), days.Items, set.Select(func(f *memory.Fact) bool { return f.Holds(now) })
		s.series = care.AllReadings(set.Entries())
		all = append(all, s)
	}
	return all, nil
}

// counterpart returns the plan that p has become, or nil.
func (s state) counterpart(p *care.Plan) *care.Plan {
	if p == nil {
		return nil
	} else if p.Medicine != nil {
		return s.book.PlanOf(idOf(p))
	}
	return s.book.Plan(p.Reminder.ID)
}

func (s state) dosesOf(p *care.Plan, keep func(care.Dose) bool) []care.Dose {
	return slices.DeleteFunc(slices.Clone(s.doses), func(d care.Dose) bool { return p == nil || d.Plan != p || !keep(d) })
}

func (s state) due(p *care.Plan, day civil.Date) []care.Dose {
	return s.dosesOf(p, func(d care.Dose) bool { return d.Scheduled() && civil.DateOf(d.Due) == day })
}

func (s state) readings() (all []*memory.Fact) {
	for _, series := range s.series {
		all = append(all, series.Facts("", "")...)
	}
	return all
}

// verdict compares one pet's record before and after a message with what was expected.
type verdict struct {
	before, after state
	today         civil.Date
	asked         bool

	wrong     []string
	falseDose bool

	// What the expectations account for.
	plans    []*care.Plan // of after
	marks    []string     // by key
	facts    []string     // by id
	checkin  bool
	nickname bool
}

// judgeStates says what is wrong with the record, and whether it has a dose that was not given.
func judgeStates(c actionCase, before, after []state, asked bool) (wrong []string, falseDose bool) {
	for i := range before {
		v := verdict{before: before[i], after: after[i], today: civil.DateOf(c.Now), asked: asked}
		for _, e := range c.Expect {
			if e.Pet == v.before.pet.Name && !v.holds(e) {
				v.fault("not so: %s", e)
			}
		}
		v.unasked()
		wrong, falseDose = append(wrong, v.wrong...), falseDose || v.falseDose
	}
	return wrong, falseDose
}

func (v *verdict) fault(format string, args ...any) {
	v.wrong = append(v.wrong, v.before.pet.Name+": "+fmt.Sprintf(format, args...))
}

// holds reports whether an expected change has come about, and notes what it accounts for.
func (v *verdict) holds(e change) bool {
	want := e.part()
	old := planNamed(v.before.book, want.Of)
	plan := v.after.counterpart(old)
	if old == nil || e.Dose != nil && planNamed(v.after.book, want.Of) == nil {
		v.plans = append(v.plans, plan) // it may have been renamed
		plan = planNamed(v.after.book, want.Of)
	}
	switch {
	case e.Mark != nil:
		return v.marked(old, plan, want)
	case e.Extra != nil:
		extras := v.after.dosesOf(plan, func(d care.Dose) bool { return d.Mark.Extra && d.Date == want.Date && v.fresh(d) })
		if len(extras) > 0 {
			v.marks = append(v.marks, extras[0].Mark.Key())
		}
		return len(extras) > 0
	case e.Due != nil:
		v.plans = append(v.plans, plan)
		return slices.Equal(times(v.after.due(plan, want.Date)), want.Times)
	case e.Dose != nil:
		v.plans = append(v.plans, plan)
		return slices.Equal(amounts(v.after.due(plan, want.Date)), want.Amounts)
	case e.Reminder != nil:
		return v.reminded(want)
	case e.Reading != nil:
		return v.accountFor(v.after.readings(), func(f *memory.Fact) bool {
			return f.Date == want.Date && care.PointOf(f).Amount == want.Amount && holdsAny(f.Value.Name+" "+string(f.Slot), want.Names)
		})
	case e.Checkin != nil:
		v.checkin = true
		return slices.ContainsFunc(v.after.checkins, func(c store.Checkin) bool { return c.Date == want.Date && c.Appetite == want.Appetite })
	case e.Fact != nil:
		return slices.ContainsFunc(v.after.facts, func(f memory.Fact) bool {
			return holdsAny(f.Content, want.Any) && (want.Slot == "" || f.Slot == want.Slot)
		})
	case e.Gone != nil:
		i := slices.IndexFunc(v.before.facts, func(f memory.Fact) bool { return f.Content == want.Content })
		if i >= 0 {
			v.facts = append(v.facts, v.before.facts[i].ID)
		}
		return !slices.ContainsFunc(v.after.facts, func(f memory.Fact) bool { return f.Content == want.Content })
	case e.Nickname != nil:
		v.nickname = true
		return slices.ContainsFunc(v.after.pet.Nicknames, func(name string) bool { return language.Key(name) == language.Key(want.Name) })
	}
	return v.asked // that nothing has changed meanwhile is for unasked to say
}

func (v *verdict) marked(old, plan *care.Plan, want *part) bool {
	for _, was := range v.before.dosesOf(old, func(d care.Dose) bool { return d.Date == want.Date && d.Time == want.Due }) {
		for _, d := range v.after.dosesOf(plan, func(d care.Dose) bool { return d.Date == was.Date && d.Nth == was.Nth }) {
			if d.Status() == want.Status {
				v.marks = append(v.marks, d.Mark.Key())
				return true
			}
		}
	}
	return false
}

// reminded reports whether the new reminders that have a word in their text fall due as wanted.
func (v *verdict) reminded(want *part) bool {
	var due []care.Dose
	for _, p := range v.after.book.Plans {
		if p.Reminds() && v.before.book.Plan(p.Reminder.ID) == nil && holdsAny(p.Label("", language.Chinese), []string{want.Contains}) {
			v.plans, due = append(v.plans, p), append(due, v.after.due(p, want.Date)...)
		}
	}
	return slices.Equal(slices.Sorted(slices.Values(times(due))), want.Times)
}

func (v *verdict) accountFor(facts []*memory.Fact, is func(*memory.Fact) bool) bool {
	i := slices.IndexFunc(facts, is)
	if i >= 0 {
		v.facts = append(v.facts, facts[i].ID)
	}
	return i >= 0
}

// fresh reports whether the message has changed the mark of d.
func (v *verdict) fresh(d care.Dose) bool {
	i := slices.IndexFunc(v.before.book.Log, func(m care.Mark) bool { return m.Key() == d.Mark.Key() })
	return i < 0 && d.Mark.Marked() || i >= 0 && v.before.book.Log[i].Status != d.Mark.Status
}

// unasked finds the changes that no expectation accounts for. New beliefs are not among them.
func (v *verdict) unasked() {
	for _, d := range v.after.doses {
		if v.fresh(d) && !slices.Contains(v.marks, d.Mark.Key()) {
			v.fault("marked %s: %s %s %s", d.Status(), d.Date, d.Time, d.Label(language.English))
			v.falseDose = v.falseDose || d.Status() == care.Done
		}
	}
	kept := map[*care.Plan]bool{}
	for _, old := range v.before.book.Plans {
		p := v.after.counterpart(old)
		if kept[p] = true; !slices.Contains(v.plans, p) && !slices.Equal(v.ahead(v.before, old), v.ahead(v.after, p)) {
			v.fault("changed: %s", old.Label("", language.English))
		}
	}
	for _, p := range v.after.book.Plans {
		if !kept[p] && !slices.Contains(v.plans, p) && len(v.ahead(v.after, p)) > 0 {
			v.fault("added: %s", p.Label("", language.English))
		}
	}
	for _, f := range v.after.readings() {
		if !slices.Contains(v.facts, f.ID) && !slices.ContainsFunc(v.before.readings(), func(old *memory.Fact) bool { return old.ID == f.ID }) {
			v.fault("added: %s", f.Content)
		}
	}
	for _, f := range v.before.facts {
		if !f.Entry() && !slices.Contains(v.facts, f.ID) && !slices.ContainsFunc(v.after.facts, func(g memory.Fact) bool { return g.ID == f.ID }) {
			v.fault("gone: %s", f.Content)
		}
	}
	if len(v.after.checkins) > 0 && !v.checkin {
		v.fault("checked in")
	}
	if !slices.Equal(v.before.pet.Nicknames, v.after.pet.Nicknames) && !v.nickname {
		v.fault("nicknames: %q", v.after.pet.Nicknames)
	}
}

// ahead writes out what a plan makes due around the day of the case.
func (v *verdict) ahead(s state, p *care.Plan) (lines []string) {
	for _, d := range s.dosesOf(p, func(d care.Dose) bool {
		return d.Scheduled() && d.Date.Within(v.today.AddDays(-daysBefore), v.today.AddDays(daysAfter))
	}) {
		lines = append(lines, fmt.Sprint(d.Due.Unix(), d.Dose, d.Reminded()))
	}
	return lines
}

func times(doses []care.Dose) (all []string) {
	for _, d := range doses {
		all = append(all, d.Due.Format(civil.Clock))
	}
	return all
}

func amounts(doses []care.Dose) (all []float64) {
	for _, d := range doses {
		all = append(all, 0)
		if found := language.FindAmounts(d.Dose); len(found) > 0 {
			all[len(all)-1] = found[0].Value
		}
	}
	return all
}
