package extract

import (
	"context"
	"errors"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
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
	pet, err := w.records.Open(ctx, petID)
	if err != nil {
		return err
	}
	for _, a := range asked {
		r, ok := a.Deed.(reading.Remind)
		if !ok {
			continue
		}
		set, err := pet.AsTold(w.chunk.passage.Messages[a.Message].Time).Remind(ctx, record.ReminderChange{
			Text: &r.Text, Date: new(string(r.Date)), Times: r.Times, EveryDays: &r.EveryDays, Weekdays: &r.Weekdays,
			EveryMonths: &r.EveryMonths, Until: new(string(r.Until)),
		})
		if _, refused := errors.AsType[*fault.Error](err); refused {
			w.refused = append(w.refused, reading.Skip{Content: r.Text, Reason: err.Error()})
			continue
		} else if err != nil {
			return err
		}
		w.learned = append(slices.DeleteFunc(w.learned, func(l store.Learned) bool { return l.ReminderID == set.ID }),
			store.Learned{ReminderID: set.ID, Subject: memory.Pet, PetID: petID, Action: memory.Append})
	}
	return nil
}

// Reminders looks up those that a conversation has set, leaving out any that have
// been deleted since.
func Reminders(ctx context.Context, st *store.Store, access store.Access, learned []store.Learned) ([]record.Reminder, error) {
	found := []record.Reminder{}
	for _, pet := range access.Pets {
		if !slices.ContainsFunc(learned, func(l store.Learned) bool { return l.ReminderID != "" && l.PetID == pet.ID }) {
			continue
		}
		all, err := record.Service{Store: st}.Reminders(ctx, store.Access{Account: access.Account, Pet: pet})
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(all, func(r record.Reminder) bool {
			return !slices.ContainsFunc(learned, func(l store.Learned) bool { return l.ReminderID == r.ID })
		})...)
	}
	return found, nil
}
