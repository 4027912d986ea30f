package record

import (
	"cmp"
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file ties a reminder to its medicine.

// follow makes a reminder that of its medicine, which says how much and how often.
func (r *Record) follow(b *care.Book, next *care.Reminder, old *care.Plan, c ReminderChange) error {
	p := b.PlanOf(next.MemoryID)
	if p == nil || p != old && len(p.Medicine.Prescriptions) == 0 {
		return fault.NotAChoice.At("memoryId", "memoryId is not a medicine that this pet takes")
	}
	pr, state := p.Medicine.Standing(r.today())
	switch {
	case p != old && state == care.Over:
		return fault.NotAChoice.At("memoryId", "memoryId is not a medicine that this pet takes")
	case p != old && p.Reminds():
		return fault.New(fault.Conflict, "that medicine has a reminder already").Saying(r.say("reminded", "{what}", p.Medicine.Name, "{when}", strings.Join(p.Reminder.Times, "/")))
	case pr.Fact == nil:
		return nil
	}
	prescribed := func(field string) error {
		return fault.Contradicts.At(field, "%s does not agree with the prescription; change that first", field).
			Saying(r.say("prescribed", "{name}", p.Medicine.Name, "{regimen}", care.Regimen(pr.Value, r.access.Lang())))
	}
	asked, stated := c.rhythm(), pr.Rhythm()
	if asked.Repeats() {
		asked = next.Schedule // in its stored form
	}
	switch {
	case pr.Value.AsNeeded && p != old:
		return prescribed("memoryId")
	case len(c.Times) > 0 && pr.PerDay() > 0 && len(next.Times) > pr.PerDay():
		return prescribed("times")
	case stated.Repeats() && asked.Repeats() && !asked.SameRhythm(stated) && (p == old && !asked.SameRhythm(old.Reminder.Schedule) || asked.EveryDays != 1):
		return prescribed("everyDays")
	case !next.Repeats() || stated.Repeats() && c.Date == nil && p != old:
		next.EveryDays, next.Weekdays, next.EveryMonths = 1, "", 0 // the prescription's own days hold
	}
	next.Text, next.Named = cmp.Or(withoutDose(next.Text, pr.Value.Dose), p.Medicine.Name), p.Medicine.Name
	was, _ := p.On(r.today())
	switch {
	case len(c.Times) == 0 && (pr.PerDay() > 0 || len(next.Times) == 0):
		next.Times = was.Times
	case pr.PerDay() > 0:
		next.Times = care.Moved(was.Times, next.Times)
		return r.moveTimes(p.Medicine, was.Times, care.Paired(was.Times, next.Times))
	}
	return nil
}

// moveTimes gives the present and coming prescriptions of m new times for the old ones.
func (r *Record) moveTimes(m *care.Medicine, from, to []string) error {
	for _, p := range m.Prescriptions {
		times := p.Value.Times.List()
		for i, clock := range times {
			if at := slices.Index(from, clock); at >= 0 {
				times[i] = to[at]
			}
		}
		next := claimOf(*p.Fact)
		next.Value = p.Value
		if next.Value.Times = memory.TimesOf(times...); next.Value == p.Value || !p.Covers(max(p.From, r.today())) || len(slices.Compact(slices.Sorted(slices.Values(times)))) < len(times) {
			continue
		}
		next.Value, _ = next.Slot.Fit(next.Value) // puts them in order again, each with its dose
		next.Content = reword(*p.Fact, next.Value, care.Note(*p.Fact), r.access.Lang())
		if _, err := r.edit(p.ID, next); err != nil {
			return err
		}
	}
	return nil
}

// withoutDose takes a dose out of a reminder's text, where it would go stale.
func withoutDose(text, dose string) string {
	letters := strings.Split(strings.Join(strings.Fields(dose), ""), "")
	for i, letter := range letters {
		letters[i] = regexp.QuoteMeta(letter)
	}
	if len(letters) > 0 {
		text = regexp.MustCompile(`(?i)(^|[^\d.])`+strings.Join(letters, " ?")).ReplaceAllString(text, "$1")
	}
	return strings.TrimSpace(text)
}

// adopt has the reminders that were set for a medicine before that was on record follow it,
// as one, and returns what there is to say of that.
func (r *Record) adopt(ctx context.Context, entryID string) (text string, _ error) {
	b, err := r.book(ctx, "", "")
	if err != nil {
		return "", err
	}
	own := b.PlanOf(entryID)
	if own == nil || own.Reminds() || len(own.Medicine.Prescriptions) != 1 || !own.Medicine.Prescriptions[0].Covers(r.today()) {
		return "", nil
	}
	set := slices.DeleteFunc(slices.Clone(b.Plans), func(p *care.Plan) bool {
		_, goesOn := b.Next(p, r.now)
		return !goesOn || p.Medicine != nil || r.medicineIn(b, p.Reminder) != entryID
	})
	if len(set) == 0 {
		return "", nil
	}
	if giving := slices.DeleteFunc(slices.Clone(set), func(p *care.Plan) bool { return !language.Giving.In(p.Reminder.Text) }); len(giving) > 0 {
		set = giving // beside which "take the insulin out" is something else
	}
	first, name := set[0].Reminder, own.Medicine.Name
	next, times := first, first.Times
	for _, p := range set[1:] {
		times = slices.Compact(slices.Sorted(slices.Values(slices.Concat(times, p.Reminder.Times))))
		if next.Merge(p.Reminder); p.Reminder.Text != first.Text {
			next.Text = ""
		}
		if err := r.putReminder(b, &p.Reminder, nil); err != nil {
			return "", err
		}
		r.reminders.Former[p.Reminder.ID] = entryID // its marks are the medicine's
		b = care.Open(pagesOf(r.access, b.Entries, *r.reminders))
	}
	if len(times) == own.Medicine.Prescriptions[0].PerDay() { // however close, each is a dose
		next.Times = times
	}
	next.MemoryID, next.Named = entryID, name
	next.Text = cmp.Or(withoutDose(next.Text, own.Medicine.Last().Value.Dose), name)
	return r.say("follows", "{what}", first.Text), r.putReminder(b, &first, &next)
}

// dropTwins deletes the reminder of a medicine that a new name has made one with another,
// so that undoing the name brings it back.
func (r *Record) dropTwins(ctx context.Context, entryID string) error {
	b, err := r.book(ctx, "", "")
	if err != nil {
		return err
	}
	for _, twin := range b.Reminders.Items {
		if p := b.Plan(twin.ID); p == b.PlanOf(entryID) && p.Reminder.ID != twin.ID {
			r.reminders, r.done.Reminders = new(b.Stored()), append(r.done.Reminders, store.Changed[care.Reminder]{Before: &twin})
		}
	}
	return nil
}

// doubled returns the plan whose doses a one-off reminder would ask for once more, or nil.
func (r *Record) doubled(b *care.Book, once care.Reminder) *care.Plan {
	once.EveryDays = 1
	p := b.PlanOf(r.medicineIn(b, once))
	if p == nil || !language.Giving.In(once.Text) && !strings.Contains(language.Key(p.Medicine.Name), language.Key(once.Text)) {
		return nil // such as "buy insulin"
	}
	if !slices.ContainsFunc(p.Reminded(), func(s care.Stretch) bool { return s.First(once.Date) == once.Date }) {
		return nil
	}
	return p
}

// medicineIn returns an entry of the one medicine that a repeating reminder is for, going
// by its text, or "". That must be little more than the medicine's name or the end of
// it, as 打胰岛素 is for 甘精胰岛素: 打胰岛素前测血糖 is about something else.
func (r *Record) medicineIn(b *care.Book, wanted care.Reminder) (id string) {
	for _, p := range b.Medicines() {
		pr, state := p.Medicine.Standing(r.today())
		if state == care.Over || pr.Value.AsNeeded || !wanted.Repeats() || pr.PerDay() > 0 && len(wanted.Times) > pr.PerDay() {
			continue
		}
		agrees := wanted.EveryDays == 1 || wanted.SameRhythm(pr.Rhythm()) || !care.SaysWhen(pr.Value) && r.told()
		text := strings.ReplaceAll(withoutDose(wanted.Text, pr.Value.Dose), r.access.Pet.Name, "")
		justTold := r.told() && pr.Seq == r.draft.Event().Seq && len(wanted.Times) == pr.PerDay() && // so it need not be named again
			(pr.Value.Times == "" || pr.Value.Times == memory.TimesOf(wanted.Times...))
		if agrees && (onlyGives(text, pr.Value.Name) || justTold && slices.Contains(strings.Fields(anyMedicine), language.Key(withoutGiving(text)))) {
			if id != "" {
				return ""
			}
			id = pr.ID
		}
	}
	return id
}

// anyMedicine has the words for a medicine that do not say which.
//
//go:embed any_medicine.txt
var anyMedicine string

var leadsUpTo = regexp.MustCompile(`\w (before|after) `) // "feed before insulin" is about feeding

func withoutGiving(text string) string {
	for _, m := range slices.Backward(language.Giving.Find(text)) {
		text = text[:m.Start] + text[min(m.End, len(text)):]
	}
	return text
}

func onlyGives(text, name string) bool {
	const (
		shortestName = 3 // characters of a longer one that stand for it
		mostChars    = 3 // of Chinese beside the name
		mostWords    = 4 // of English
	)
	text, name = language.Fold(text), language.Fold(name)
	parts := strings.Fields(name)
	if language.Detect(name, language.English) == language.Chinese {
		parts = nil
		for i := range name {
			if i == 0 || utf8.RuneCountInString(name[i:]) >= shortestName {
				parts = append(parts, name[i:])
			}
		}
	}
	for _, part := range slices.Concat([]string{name}, parts) {
		if before, after, found := strings.Cut(text, part); found && part != "" && (part == name || len(part) > shortestName) {
			rest := withoutGiving(before + " " + after)
			if language.Detect(rest, language.English) == language.Chinese {
				ends := utf8.RuneCountInString(language.Key(after)) <= 1 || language.Key(withoutGiving(after)) == ""
				return utf8.RuneCountInString(language.Key(rest)) <= mostChars && ends
			}
			words := len(strings.Fields(rest))
			return (words <= mostWords/2 || words <= mostWords && language.Giving.In(text)) && !leadsUpTo.MatchString(before)
		}
	}
	return false
}
