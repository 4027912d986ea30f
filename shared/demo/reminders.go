package demo

import (
	"context"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/ids"
	"petlore/shared/record"
	"petlore/shared/store"
)

type sampleReminder struct {
	care.Reminder
	DaysAgo       int  // of its first day
	Follows       bool // the medicine that its text names
	MissedDaysAgo int
}

// remind sets the reminders, each with its doses marked up to yesterday.
func remind(ctx context.Context, memories record.Service, a store.Access, samples []sampleReminder) error {
	medicines, err := memories.Medicines(ctx, a)
	if err != nil {
		return err
	}
	var (
		today     = civil.DateOf(memories.Store.Now().In(a.Zone()))
		reminders []care.Reminder
		log       []care.Mark
	)
	for _, s := range samples {
		s.ID, s.Date = ids.New(), today.AddDays(-s.DaysAgo)
		s.CreatedAt = s.Date.Start(a.Zone())
		label, dose := s.Text, ""
		if i := slices.IndexFunc(medicines, func(m record.Medicine) bool { return s.Follows && m.Name == s.Text }); i >= 0 {
			s.MemoryID, dose = medicines[i].Memory.ID, medicines[i].Memory.Value.Dose
			label += " " + dose
		}
		reminders = append(reminders, s.Reminder)
		for ago := s.DaysAgo; ago > 0; ago-- {
			for _, clock := range s.Times {
				if day := today.AddDays(-ago); ago != s.MissedDaysAgo {
					log = append(log, care.Mark{
						ID: ids.New(), ReminderID: s.ID, MemoryID: s.MemoryID, Date: day, Time: clock,
						Status: care.Done, Text: label, Dose: dose, MarkedAt: day.At(clock, a.Zone()),
					})
				}
			}
		}
	}
	return record.Restore(ctx, memories.Store, a, care.Reminders{Items: reminders}, log)
}
