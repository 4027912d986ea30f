package record

import (
	"cmp"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
)

// This file checks what is said of a medicine. A new dose counts at once, and whatever
// would leave a medicine ended waits for the owner's word.

func (r *Record) medicines() []*care.Medicine {
	return care.Medicines(r.draft.Entries(), r.now.Location())
}

func (r *Record) medicine(is func(*care.Medicine) bool) *care.Medicine {
	all := r.medicines()
	if i := slices.IndexFunc(all, is); i >= 0 {
		return all[i]
	}
	return nil
}

// medicineOf returns the medicine that has an entry with this id, or nil.
func (r *Record) medicineOf(id string) *care.Medicine {
	return r.medicine(func(m *care.Medicine) bool { return m.Has(id) })
}

// whole returns the value of f as it holds: that of a prescription may owe its schedule to the one before.
func (r *Record) whole(f memory.Fact) memory.Value {
	if f.Slot != memory.Medication {
		return f.Value
	}
	if m := r.medicineOf(f.ID); m != nil {
		if i := slices.IndexFunc(m.Prescriptions, func(p care.Prescription) bool { return p.ID == f.ID }); i >= 0 {
			return m.Prescriptions[i].Value
		}
	}
	return f.Value
}

// examineChange takes a claim that is aimed at a prescription.
func (r *Record) examineChange(c memory.Claim, old memory.Fact, answers Answers) ([]memory.Claim, []memory.Outcome, error) {
	m := r.medicineOf(old.ID)
	if m == nil || c.Slot == "" && c.Action == memory.Update { // "no medicines", or a remark
		c.Action, c.Target = "", ""
		return r.examine(c, answers)
	}
	if c.Slot == "" {
		c = asPrescription(c)
	}
	if c.Value.Name == "" && !c.Value.None || m.Called(c.Value.Name) && (c.Action != memory.Correct || c.Value.Stopped) {
		c.Value.Name = old.Value.Name
	}
	switch other := language.Key(c.Value.Name) != language.Key(old.Value.Name); {
	case c.Action == memory.Correct && !c.Value.Stopped && !c.Value.None:
		return r.correct(c, old)
	case other && c.Action == memory.Conflict && !c.Value.None: // a switch: the new one counts, and the old is asked about
		stop := r.proposeStop(c, m)
		c.Action, c.Target = "", ""
		claims, outcomes, err := r.examinePrescription(c, answers)
		return append(claims, stop...), outcomes, err
	case old.Value.Name == "" && c.Value.Stopped:
		return r.proposeStop(c, m), nil, nil
	}
	return r.examinePrescription(c, answers)
}

// asPrescription reads words that dispute a medicine and came with no slot, as a new
// dose if they give one and else as a stop. Either is a guess.
func asPrescription(c memory.Claim) memory.Claim {
	_, read := rules.ReadSlot(memory.Medication, c.Content, c.SaidAt)
	if read.Name = ""; read.Dose == "" || read.Stopped {
		read = memory.Value{Stopped: true}
	}
	c.Category, c.Slot, c.Value, c.Proposed = memory.Health, memory.Medication, read, true
	return c
}

func (r *Record) examinePrescription(c memory.Claim, answers Answers) (claims []memory.Claim, _ []memory.Outcome, err error) {
	if c.Value.None {
		for _, m := range r.medicines() {
			claims = append(claims, r.proposeStop(c, m)...)
		}
		if len(claims) > 0 {
			return claims, nil, nil
		}
	}
	if until := c.Value.Until; c.Date == "" && until != "" && until.Last() < civil.DateOf(c.SaidAt) {
		c.Date = until // a course that is over did not start today
	}
	if n := len(c.Value.Times.List()); c.Value.PerDay > 0 && c.Value.PerDay < n {
		return nil, nil, errTimesPerDay
	}
	m := r.medicine(func(m *care.Medicine) bool {
		return c.Value.Name != "" && language.Key(m.Name) == language.Key(c.Value.Name)
	})
	if m == nil && (c.Value.Stopped || c.Told) { // 胰岛素 may be the 甘精胰岛素 that is on record, so the owner is asked
		m = r.medicine(func(m *care.Medicine) bool {
			_, taken := m.On(r.today())
			return taken && m.Called(c.Value.Name) && (c.Value.Stopped || len(c.Value.Name) < len(m.Name))
		})
		c.Proposed = c.Proposed || m != nil && !c.Value.Stopped
	}
	if m == nil || m.Last() == nil {
		c.Action, c.Target = "", ""
		return []memory.Claim{c}, nil, nil
	}
	from := cmp.Or(c.Date, civil.DateOf(c.SaidAt)).AddDays(0)
	p, state := m.Standing(r.today())
	if c.Action == memory.Conflict && state == care.Current && from < p.From && !p.Dated && c.Value.Until == "" {
		// The present dose has no start but the day that it was entered, so this may be the later news.
		from, c.Date, c.Proposed = p.From, p.From, true
	}
	follows := state != care.Over && (from > p.From || from == p.From && !c.SaidAt.Before(p.CreatedAt)) // it is no history
	before, taken := m.On(from)
	brief := taken && r.cutsShort(before, from, c.Value.Until)
	switch over := c.Value.Until != "" && c.Value.Until.Last() < r.today(); {
	case c.Value.Stopped && (follows || state == care.Upcoming && c.Date == ""):
		return r.proposeStop(c, m), nil, nil
	case follows && brief && !r.told() && !answers.Confirmed:
		return nil, nil, fault.Unlikely.At("value.until", "a prescription for a day or two ends the medicine; if that is meant, repeat with ?confirm=true").
			Saying(r.say("askBrief", "{name}", m.Name, "{date}", string(c.Value.Until)))
	case follows && (over || r.told() && (brief || r.changedAfter(*p.Fact, c.SaidAt)) || hearsay(c) && stated(p.Source) && !within(c.Value, p.Value)):
		c.Proposed = true
	}
	changed := c.Action == memory.Conflict
	if c.Action, c.Target = "", ""; c.Proposed && p.Fact != nil {
		c.Action, c.Target = memory.Conflict, p.ID
	}
	if c.Value.Stopped || !taken {
		return []memory.Claim{c}, nil, nil
	}
	return r.succeed(c, before, changed, answers)
}

// cutsShort reports whether a prescription for today or tomorrow alone, as in "only 1 unit today",
// would leave none on the day after, when the one before would have gone on. The last step of a
// taper that is being laid out is meant to.
func (r *Record) cutsShort(before care.Prescription, from, until civil.Date) bool {
	today := r.today()
	step := before.Seq == r.draft.Event().Seq || today <= before.From && before.From < from
	return !step && from.Within(today, today.AddDays(1)) && (until == from || until == from.AddDays(1)) && before.Covers(until.AddDays(1))
}

var errTimesPerDay = fault.Contradicts.At("value.times", "value.times has more times than value.perDay")

// succeed takes a prescription for a day on which another is in force. changed says that
// its reader took it for a change, even if it does not say to what.
func (r *Record) succeed(c memory.Claim, old care.Prescription, changed bool, answers Answers) ([]memory.Claim, []memory.Outcome, error) {
	c.Value.Name = old.Value.Name
	if language.Key(c.Value.Dose) == language.Key(old.Value.Dose) && slices.Equal(figures(c.Value.Dose), figures(old.Value.Dose)) {
		c.Value.Dose = old.Value.Dose
	}
	sameDay := cmp.Or(c.Date, civil.DateOf(c.SaidAt)) == old.Date
	otherHalf := len(c.Value.Times.List()) == 1 && care.OtherHalf(c.Value.Times.List(), old.Value.Times.List())
	switch vague := changed && c.Value.Dose == "" && c.Value.Doses == "" && within(c.Value, old.Value); {
	case c.Told && !vague && within(c.Value, old.Value) && (c.Date == "" || sameDay) && (c.Value.Times == "" || c.Value.Times == old.Value.Times):
		return nil, []memory.Outcome{{Action: memory.Renew, Fact: r.draft.Repeat(old.ID)}}, nil
	case !c.Told && c.Value == old.Value && (c.Date == "" || sameDay) && language.Key(c.Content) != language.Key(old.Content):
		next := claimOf(*old.Fact) // only the note is new
		next.Content = c.Content
		f, err := r.edit(old.ID, next)
		return nil, []memory.Outcome{{Action: memory.Edit, Fact: f}}, err
	case otherHalf && (sameDay || !changed && (old.To == "" || old.To >= r.today())) && (answers.Both || !answers.Confirmed):
		return r.joinHalves(c, old, sameDay, answers)
	case c.Told && !vague && c.Value.Dose == "" && c.Value.Doses == "":
		c.Value = withDoseOf(old.Value, c.Value)
	}
	if c.Told && !care.SaysWhen(c.Value) { // words on the dose alone do not make a course longer
		c.Value.Until = cmp.Or(c.Value.Until, old.Value.Until)
	}
	return []memory.Claim{c}, nil, nil
}

// withDoseOf gives words that name no dose the one that held, or the one for each time if they keep as many times.
func withDoseOf(old, v memory.Value) memory.Value {
	switch n, times := len(old.Doses.List()), v.Times.List(); {
	case n == 0:
		v.Dose = old.Dose
	case !care.SaysWhen(v):
		return v.Or(old)
	case cmp.Or(len(times), v.PerDay, n) == n:
		v.Doses, v.Times = old.Doses, cmp.Or(memory.TimesOf(care.Paired(old.Times.List(), times)...), old.Times)
	}
	return v
}

// joinHalves takes a second prescription that is for another part of the day, as
// in "2 units in the morning" and then "1 unit in the evening".
func (r *Record) joinHalves(c memory.Claim, old care.Prescription, sameDay bool, answers Answers) (_ []memory.Claim, _ []memory.Outcome, err error) {
	together := old.Seq == r.draft.Event().Seq // in one message or batch
	if together && !sameDay {                  // the steps of a taper
		return []memory.Claim{c}, nil, nil
	}
	if !answers.Both && !together && !r.told() {
		question := r.say("askBoth", "{old}", r.describe(*old.Fact), "{new}", describe(memory.Fact{Slot: c.Slot, Value: c.Value, Content: c.Content}, r.access))
		return nil, nil, fault.New(fault.ConfirmationRequired, "the prescription in force is for other times of day; "+
			"repeat with ?both=true if both are meant, or with ?confirm=true to replace it").Saying(question)
	}
	days := func(v memory.Value) memory.Value {
		return memory.Value{EveryDays: v.EveryDays, Weekdays: v.Weekdays, MinHours: v.MinHours, Until: v.Until}
	}
	if !within(days(c.Value), old.Value) { // one prescription has one set of days
		return nil, nil, fault.Contradicts.At("value", "the two prescriptions are for different days; give one with both times").Saying(r.say("otherDays", "{old}", r.describe(*old.Fact)))
	}
	c.Value = days(old.Value).Or(c.Value)
	var times, doses []string
	for _, v := range []memory.Value{old.Value, c.Value} {
		for i, clock := range v.Times.List() {
			times, doses = append(times, clock), append(doses, v.Dose)
			if v.Doses != "" {
				doses[len(doses)-1] = v.Doses.List()[i]
			}
		}
	}
	c.Value.Times, c.Value.PerDay, c.Value.Dose, c.Value.Doses = memory.TimesOf(times...), 0, cmp.Or(doses...), ""
	if len(slices.Compact(slices.Clone(doses))) > 1 && !slices.Contains(doses, "") {
		c.Value.Doses = memory.DosesOf(doses...)
	}
	if c.Value, err = c.Slot.Fit(c.Value); err != nil {
		return nil, nil, err
	}
	c.Content, c.Action, c.Target = reword(*old.Fact, c.Value, care.Note(*old.Fact), r.access.Lang()), memory.Correct, old.ID
	c.Proposed = c.Proposed || !answers.Both && !together
	if !sameDay { // the days before stay as they were
		c.Action = memory.Conflict
		return []memory.Claim{c}, nil, nil
	}
	return r.correct(c, *old.Fact)
}

func figures(text string) (all []float64) {
	for _, a := range language.FindAmounts(text) {
		all = append(all, a.Value)
	}
	return all
}

// within reports whether v says nothing that known does not.
func within(v, known memory.Value) bool {
	if v.Name = known.Name; v.PerDay == len(known.Times.List()) && known.PerDay == 0 {
		v.PerDay = 0
	}
	if v.EveryDays == 1 && known.EveryDays == 0 && known.Weekdays == "" && !known.AsNeeded {
		v.EveryDays = 0
	}
	return v.Or(known) == known
}
