package importer

import (
	"context"
	"fmt"
	"slices"

	"petlore/shared/care"
	records "petlore/shared/record"
	"petlore/shared/store"
)

// reminders stores the reminders that a pet has never had, and the marks that it
// lacks. ids gives the new id of each exported fact.
func (w writer) reminders(ctx context.Context, a store.Access, s *subject, ids map[string]string) error {
	if len(s.reminders)+len(s.occurrences) == 0 {
		return nil
	}
	st := w.Records.Store
	had, err := w.reminderIDs(ctx, a, s)
	if err != nil {
		return err
	}
	logged, err := st.Marks(ctx, a.Subject(), "", "")
	if err != nil {
		return err
	}
	var (
		fresh = care.Reminders{Former: map[string]string{}}
		known int
	)
	for _, row := range s.reminders {
		for id, medicine := range row.value.Former {
			fresh.Former[id] = ids[medicine]
		}
		for _, r := range row.value.Items {
			if slices.Contains(had, r.ID) {
				known++
			} else if id, found := ids[r.MemoryID]; found || r.MemoryID == "" {
				r.MemoryID = id
				fresh.Items = append(fresh.Items, r)
			} else {
				w.problem(row.at, fmt.Errorf("reminder %.40q left out: the medicine that it follows was not imported", r.Text))
			}
		}
	}
	log := unlogged(s.occurrences, logged)
	for i, m := range log {
		log[i].MemoryID = ids[m.MemoryID]
	}
	if len(fresh.Items)+len(log) > 0 {
		if err := w.restore(ctx, a, s, fresh, log); err != nil {
			return w.refused(s.at, fmt.Sprintf("%d reminders with %d occurrences", len(fresh.Items), len(log)), err)
		}
	}
	w.count(&w.report.Reminders, Tally{Added: len(fresh.Items), Known: known})
	w.count(&w.report.Occurrences, Tally{Added: len(log), Known: len(s.occurrences) - len(log)})
	return nil
}

// reminderIDs returns those of the reminders that a pet has, and of those that an
// import gave it, which the owner may have deleted since.
func (w writer) reminderIDs(ctx context.Context, a store.Access, s *subject) (had []string, err error) {
	err = w.Records.Store.Update(ctx, a.Scope(), func(tx *store.Tx) error {
		link, err := tx.Imported(ctx, s.formerID)
		if err != nil {
			return err
		}
		here, err := tx.Reminders(ctx, a.Subject())
		had = link.Reminders
		for _, r := range here.Items {
			had = append(had, r.ID)
		}
		return err
	})
	return had, err
}

func (w writer) restore(ctx context.Context, a store.Access, s *subject, reminders care.Reminders, log []care.Mark) error {
	if err := w.mayStoreText(a); err != nil {
		return err
	}
	if err := records.Restore(ctx, w.Records.Store, a, reminders, log); err != nil {
		return err
	}
	return w.Records.Store.Update(ctx, a.Scope(), func(tx *store.Tx) error {
		link, err := tx.Imported(ctx, s.formerID)
		link.PetID = a.Pet.ID
		for _, r := range reminders.Items {
			link.Reminders = append(link.Reminders, r.ID)
		}
		tx.PutImported(s.formerID, link)
		return err
	})
}

// unlogged returns the exported occurrences that are not in the log.
func unlogged(exported []located[care.Mark], log []care.Mark) (missing []care.Mark) {
	seen := map[string]bool{}
	for _, o := range log {
		seen[o.Key()] = true
	}
	for _, o := range exported {
		if !seen[o.value.Key()] {
			missing, seen[o.value.Key()] = append(missing, o.value), true
		}
	}
	return missing
}
