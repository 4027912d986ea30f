package extract

import (
	"cmp"
	"context"
	"slices"

	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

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

// Changes looks up what a conversation has learned, leaving out what has been
// deleted since.
func Changes(ctx context.Context, st *store.Store, access store.Access, learned []store.Learned) ([]Change, error) {
	changes := []Change{}
	sets := map[string]*memory.Set{}
	for _, l := range learned {
		if l.Subject == memory.Pet {
			l.PetID = cmp.Or(l.PetID, access.Pet.ID)
		}
		about, err := access.Open(l.PetID)
		if err != nil {
			continue // the pet has been erased
		}
		if sets[l.PetID] == nil {
			if sets[l.PetID], err = st.Memory(ctx, about.Subject()); err != nil {
				return nil, err
			}
		}
		if f, ok := sets[l.PetID].Get(l.MemoryID); ok && f.Status != memory.Deleted {
			view := about.View(f, st.Now())
			view.PetID, view.PetName = about.Pet.ID, about.Pet.Name
			changes = append(changes, Change{l.Action, view})
		}
	}
	return changes, nil
}
