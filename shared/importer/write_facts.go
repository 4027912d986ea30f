package importer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	records "petlore/shared/record"
	"petlore/shared/store"
)

const factsPerCommit = 20

// held is one wording that a stored fact has, or once had. The log keeps them
// all, so it needs no other record to tell that a row was imported and then
// edited or deleted.
type held struct {
	sense
	now     memory.Fact // the fact today
	undated bool        // it was imported without a date of its own
	owned   bool        // something other than an import or upkeep has changed it
}

// history returns all that a subject's memory has ever held.
func (w writer) history(ctx context.Context, subject store.Subject, undated []string) (index[held], error) {
	var changes []store.LogEntry // newest first
	_, err := w.Records.Store.Log(ctx, subject, "", store.Paging{}, func(e store.LogEntry) bool {
		changes = append(changes, e)
		return false
	})
	x := newIndex[held]()
	now, owned, improved := map[string]memory.Fact{}, map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		if _, ok := now[c.MemoryID]; !ok {
			now[c.MemoryID] = c.After
		}
		owned[c.MemoryID] = owned[c.MemoryID] || c.Origin != memory.FromImport && c.Origin != memory.FromUpkeep
	}
	for _, c := range changes {
		if improved[c.MemoryID] {
			continue // its date until then was only a stand-in
		}
		improved[c.MemoryID] = c.Origin == memory.FromImport && c.Action == memory.Update
		h := held{now: now[c.MemoryID], undated: slices.Contains(undated, c.MemoryID), owned: owned[c.MemoryID]}
		// Once the owner has vouched for an undated fact, it stands for one day only.
		vouched := h.owned && h.now.Status == memory.Active && h.now.Content == c.After.Content
		h.sense = senseOf(c.After, !h.undated || vouched)
		x.add(h)
	}
	return x, err
}

// judge returns the id of the stored fact that makes e needless, or else the fact
// that e improves on, if any. It passes over those that are already improved.
func judge(e entry, history index[held], improved map[string]bool) (known string, poorer held) {
	for _, h := range history.repeated(e) {
		// Only the old app's word stands against a risk that it also lists.
		disputed := e.liveRisk() && h.now.Status != memory.Active && !h.challenges()
		dates := h.undated && e.claim.Date != "" && h.key == e.key
		switch {
		case h.owned || !disputed && !dates:
			return h.now.ID, held{}
		case h.key == e.key && !improved[h.now.ID]:
			poorer = h
		}
	}
	return "", poorer
}

// challenges reports whether h waits for the owner to choose between it and
// something that they have said.
func (h held) challenges() bool { return h.now.Status == memory.Pending && h.now.Replaces != "" }

// facts stores the facts that a subject has never had, and returns the id that
// each of an export's facts has here.
func (w writer) facts(ctx context.Context, a store.Access, s *subject, link store.Imported) (map[string]string, error) {
	if len(s.facts) == 0 {
		return nil, nil
	}
	history, err := w.history(ctx, a.Subject(), link.Undated)
	if err != nil {
		return nil, err
	}
	var fresh []entry
	ids, improved := map[string]string{}, map[string]bool{}
	for _, e := range slices.Backward(merge(s.facts)) { // an undated fact takes the latest of its dates
		known, poorer := judge(e, history, improved)
		if known == "" {
			e.claim.Standing.Improves, improved[poorer.now.ID] = poorer.now.ID, true
			e.claim.Date = cmp.Or(e.claim.Date, poorer.day)
			fresh = append(fresh, e)
		} else if e.formerID != "" {
			ids[e.formerID] = known
		}
	}
	slices.Reverse(fresh)
	w.count(&w.report.Memories, Tally{Known: len(s.facts) - len(fresh)})

	for entries := range slices.Chunk(fresh, factsPerCommit) {
		var b batch
		err := w.Records.Store.Update(ctx, a.TextScope(), func(tx *store.Tx) error {
			b = batch{ids: maps.Clone(ids), undated: slices.Clone(link.Undated)}
			r, err := records.Begin(w.Records.Store, tx, a.Account, memory.Occasion{Origin: memory.FromImport}).OpenAt(ctx, a)
			if err != nil {
				return err
			}
			for _, e := range entries {
				if err := b.add(ctx, r, e); err != nil {
					return err
				}
			}
			if !slices.Equal(b.undated, link.Undated) {
				tx.PutImported(s.formerID, store.Imported{PetID: link.PetID, Undated: b.undated, Reminders: link.Reminders})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		ids, link.Undated = b.ids, b.undated
		w.count(&w.report.Memories, b.tally)
		for _, r := range b.refusals {
			w.problem(r.at, r.value)
		}
	}
	return ids, nil
}

// batch is what one commit has done. It counts only once the commit succeeds.
type batch struct {
	tally    Tally
	refusals []located[error]
	ids      map[string]string
	undated  []string
}

func (b *batch) add(ctx context.Context, r *records.Record, e entry) error {
	e.claim.Standing.Replaces = b.ids[e.claim.Standing.Replaces]
	added, err := r.Add(ctx, records.Answers{Confirmed: true, AsIs: e.formerID != ""}, e.claim)
	var out memory.Outcome
	if _, refused := errors.AsType[*fault.Error](err); err == nil {
		out = added.Outcomes[0]
	} else if !refused {
		return err
	}
	switch {
	case errors.Is(err, memory.ErrWithdrawn), out.Action == memory.Renew:
		b.tally.Known++
	case err != nil:
		b.refusals = append(b.refusals, located[error]{e.at, err})
	case e.claim.Standing.Improves != "":
		b.tally.Improved++
		b.undated = slices.DeleteFunc(b.undated, func(id string) bool { return id == out.Fact.ID })
	default:
		b.tally.Added++
		if e.claim.Date == "" && e.formerID == "" {
			b.undated = append(b.undated, out.Fact.ID)
		}
	}
	if e.formerID != "" {
		b.ids[e.formerID] = out.Fact.ID
	}
	return nil
}
