package extract

import (
	"context"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reminder"
	"petlore/shared/store"
)

// remind sets the reminders that the owner asked for.
func (w *writer) remind(ctx context.Context, asked []reading.Action) error {
	for _, pet := range w.access.Pets {
		own := slices.DeleteFunc(slices.Clone(asked), func(r reading.Action) bool { return r.PetID != pet.ID })
		if len(own) == 0 {
			continue
		}
		if err := w.remindOf(ctx, pet.ID, own); err != nil && !fault.Gone(err) { // that pet has just been erased, or they only view it
			return err
		}
	}
	return nil
}

func (w *writer) remindOf(ctx context.Context, petID string, asked []reading.Action) error {
	access, err := w.access.Open(petID)
	if err != nil {
		return err
	}
	draft, err := w.tx.DraftFor(ctx, petID, w.occasion)
	if err != nil {
		return err
	}
	all, err := w.tx.Reminders(ctx, access.Subject())
	if err != nil {
		return err
	}
	set, had := draft.Preview(), len(all) // with any medicine of the same message
	for _, a := range asked {
		r, ok := a.Deed.(reading.Remind)
		if !ok || r.Weekdays != "" {
			continue
		}
		req := reminder.Request{Text: r.Text, Said: w.chunk.passage.Messages[a.Message].Time, Schedule: store.Schedule{
			Date: r.Date, Times: r.Times, EveryDays: r.EveryDays, EveryMonths: r.EveryMonths, Until: r.Until,
		}}
		var id string
		if all, id, err = reminder.Grant(all, req, access, set, w.occasion.Now); err != nil {
			w.refused = append(w.refused, reading.Skip{Content: r.Text, Reason: err.Error()})
			continue
		}
		w.learned = append(slices.DeleteFunc(w.learned, func(l store.Learned) bool { return l.ReminderID == id }),
			store.Learned{ReminderID: id, Subject: memory.Pet, PetID: petID, Action: memory.Append})
	}
	if len(all) > had {
		w.tx.PutReminders(access.Subject(), all)
		w.tx.ResetTimer(access.Subject())
	}
	return nil
}

// Reminders looks up those that a conversation has set, leaving out any that have
// been deleted since.
func Reminders(ctx context.Context, st *store.Store, access store.Access, learned []store.Learned) ([]reminder.Reminder, error) {
	found := []reminder.Reminder{}
	for _, pet := range access.Pets {
		if !slices.ContainsFunc(learned, func(l store.Learned) bool { return l.ReminderID != "" && l.PetID == pet.ID }) {
			continue
		}
		all, err := reminder.Service{Store: st}.List(ctx, store.Access{Account: access.Account, Pet: pet})
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(all, func(r reminder.Reminder) bool {
			return !slices.ContainsFunc(learned, func(l store.Learned) bool { return l.ReminderID == r.ID })
		})...)
	}
	return found, nil
}
