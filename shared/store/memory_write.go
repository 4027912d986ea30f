package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// openDraft is a change to one subject's memory within a Tx.
type openDraft struct {
	*memory.Draft
	subject Subject
	set     *memory.Set
}

// Draft starts a change to the memory of the scope's pet or owner. Whatever is
// done to the draft is committed with the Tx. Asked again, it returns the same
// draft.
func (tx *Tx) Draft(ctx context.Context, of memory.SubjectKind, o memory.Occasion) (*memory.Draft, error) {
	subject := Subject{OwnerID: tx.scope.OwnerID}
	if of == memory.Pet {
		if subject.PetID = tx.scope.PetID; subject.PetID == "" {
			return nil, errNoPet
		}
	}
	return tx.DraftFor(ctx, subject.PetID, o)
}

// DraftFor is Draft for any pet that the person may care for, or for "" themselves.
// One that they may not read, or that is no longer there, is not found.
func (tx *Tx) DraftFor(ctx context.Context, petID string, o memory.Occasion) (*memory.Draft, error) {
	if i := slices.IndexFunc(tx.drafts, func(d openDraft) bool { return d.subject.PetID == petID }); i >= 0 {
		return tx.drafts[i].Draft, nil
	}
	a, err := tx.reach(ctx, petID, Care)
	if err != nil {
		return nil, err
	}
	subject := a.Subject()
	set, err := tx.store.Memory(ctx, subject)
	if err != nil {
		return nil, err
	}
	d := set.Draft(subject.Kind(), a.sign(o), factIDs(o.Now, set.Len()))
	tx.drafts = append(tx.drafts, openDraft{d, subject, set})
	return d, nil
}

// factIDs names the facts that are added to n others. The ids rise even within a
// moment, so that rows, which sort by id, give the order that events do.
func factIDs(now time.Time, n int) func() string {
	return func() string {
		n++
		return ids.At(now.Add(time.Duration(n) * time.Microsecond))
	}
}

// writeDrafts turns each draft into its rows: the facts it touched, the head,
// and one event. Only one writer can create the event that follows a given one.
func (tx *Tx) writeDrafts(ctx context.Context) {
	for _, d := range tx.drafts {
		e := d.Event()
		if e.Empty() {
			continue
		}
		for _, c := range e.Changes {
			tx.writeChange(d.subject, c)
		}
		tx.writeDeath(ctx, d.subject, e.Changes)
		if needsReview(e) {
			tx.Review(d.subject)
		}
		for id := range e.Mentions {
			f, _ := d.Get(id) // the draft counted it, so it has it
			tx.put(table.Item{Key: memoryKey(d.subject, factRows+id)}, f)
		}
		for id := range e.Cues {
			f, _ := d.Get(id) // likewise
			tx.writeCues(d.subject, f)
		}
		for _, v := range e.Embeddings {
			tx.put(table.Item{Key: memoryKey(d.subject, vectorRows+v.FactID)}, v)
		}
		tx.put(table.Item{Key: memoryKey(d.subject, headRow)}, head{e.Seq, len(d.Entries().Runs(memory.Medication)) == 0})
		key := eventKey(d.subject, e.Seq)
		tx.read[key] = table.Absent
		tx.put(table.Item{Key: key}, e)
	}
}

func (tx *Tx) writeChange(subject Subject, c memory.Change) {
	tx.put(table.Item{Key: memoryKey(subject, factRows+c.After.ID)}, c.After)
	if c.Reworded() {
		tx.delete(memoryKey(subject, vectorRows+c.After.ID))
	}
	if tx.store.opts.EmbedModel != "" && c.After.Slot != memory.Measurement && c.After.Slot != memory.Weight && (c.Before == nil || c.Reworded()) {
		tx.Enqueue(Job{Kind: Embed, OwnerID: subject.OwnerID, PetID: subject.PetID})
	}
	if subject.PetID != "" && (isMedicine(&c.After) || isMedicine(c.Before)) {
		tx.ResetTimer(subject)
	}
	if recurs(&c.After) || recurs(c.Before) {
		tx.Enqueue(Job{Kind: Remind, OwnerID: subject.OwnerID, PetID: subject.PetID})
	}
}

// writeCues writes a fact that has been given its cues, and has its vector made again with them.
func (tx *Tx) writeCues(subject Subject, f memory.Fact) {
	tx.put(table.Item{Key: memoryKey(subject, factRows+f.ID)}, f)
	if len(f.Cues) == 0 {
		return
	}
	tx.delete(memoryKey(subject, vectorRows+f.ID))
	if tx.store.opts.EmbedModel != "" {
		tx.Enqueue(Job{Kind: Embed, OwnerID: subject.OwnerID, PetID: subject.PetID})
	}
}

// writeDeath marks a pet deceased when a fact comes to say so, and living again
// when that fact is undone or deleted. The profile is its owner's, so what a carer
// tells has this effect when the owner confirms it.
func (tx *Tx) writeDeath(ctx context.Context, subject Subject, changes []memory.Change) {
	if subject.OwnerID != tx.scope.OwnerID {
		return
	}
	told := func(f *memory.Fact) bool {
		return f != nil && f.Slot == memory.Deceased && f.Status == memory.Active
	}
	died := slices.ContainsFunc(changes, func(c memory.Change) bool { return told(&c.After) })
	if !died && !slices.ContainsFunc(changes, func(c memory.Change) bool { return told(c.Before) }) {
		return
	}
	if i := tx.written(petKey(subject)); i >= 0 && tx.writes[i].Op == table.Put {
		return // the same commit sets the profile itself
	}
	pet, err := require[Pet](ctx, tx, petKey(subject), errNoPet)
	if tx.err = errors.Join(tx.err, err); err == nil && pet.Deceased != died {
		pet.Deceased = died
		tx.PutPet(pet)
	}
}

// recurs reports whether f is care that comes due again.
func recurs(f *memory.Fact) bool {
	return f != nil && (f.Slot == memory.VaccineDate || f.Slot == memory.DewormDate)
}

func isMedicine(f *memory.Fact) bool { return f != nil && f.Slot == memory.Medication }

// needsReview reports whether e changes a weight or a dangerous reading. A check-in looks at
// its weight in its own commit, and an import raises nothing.
func needsReview(e memory.Event) bool {
	checkin := e.Origin == memory.FromCheckin && e.ConversationID == ""
	bears := func(f *memory.Fact) bool {
		return f != nil && (f.Slot == memory.Weight && !checkin || f.Slot == memory.Measurement && care.Dangerous(f.Value, ""))
	}
	return e.Origin != memory.FromImport && slices.ContainsFunc(e.Changes, func(c memory.Change) bool { return bears(&c.After) || bears(c.Before) })
}
