package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const (
	headRow    = "#head" // is read before the facts it vouches for
	factRows   = "fact#"
	vectorRows = "vector#"
)

// head counts a subject's events.
type head struct {
	Seq        int64 `json:"seq"`
	NoMedicine bool  `json:"noMedicine,omitempty"` // false may also mean that it was not noted
}

func memoryKey(s Subject, sort string) table.Key {
	return table.Key{Table: table.Memories, Partition: s.partition(), Sort: sort}
}

func eventKey(s Subject, seq int64) table.Key {
	return table.Key{Table: table.MemoryEvents, Partition: s.partition(), Sort: fmt.Sprintf("%012d", seq)}
}

// Memory returns a subject's facts as of now, in one round trip: a cached set
// only asks for the events it has missed. The caller must have checked that the
// subject exists.
func (s *Store) Memory(ctx context.Context, subject Subject) (*memory.Set, error) {
	if set, ok := s.sets.get(subject); ok {
		return set, s.catchUp(ctx, subject, set)
	}
	set, err := s.loadSet(ctx, subject)
	if err != nil {
		return nil, err
	}
	s.sets.add(subject, set)
	return set, nil
}

func (s *Store) catchUp(ctx context.Context, subject Subject, set *memory.Set) error {
	events, err := all[memory.Event](ctx, s, eventsAfter(subject, set.Seq()))
	upgradeEvents(events)
	set.Apply(events...)
	return err
}

func eventsAfter(subject Subject, seq int64) table.Query {
	from := eventKey(subject, seq+1)
	return table.Query{Table: from.Table, Partition: from.Partition, From: from.Sort}
}

// loadSet reads a subject that is not cached. Its first round asks for the
// checkpoint and for the first rows, which are all that a small memory has.
func (s *Store) loadSet(ctx context.Context, subject Subject) (*memory.Set, error) {
	var (
		packed *memory.Set
		first  table.Page
		latest []memory.Event // one at most
	)
	q := table.Query{Table: table.Memories, Partition: subject.partition(), From: headRow, Limit: smallMemory}
	if s.opts.EmbedModel == "" {
		q.To = factRows + "~"
	}
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		packed, _ = s.readCheckpoint(gctx, subject) // the rows will do
		return nil
	})
	g.Go(func() (err error) {
		first, err = s.driver.Query(gctx, q)
		return err
	})
	g.Go(func() error {
		page, err := s.driver.Query(gctx, table.Query{Table: table.MemoryEvents, Partition: q.Partition, Descending: true, Limit: 1})
		if err == nil && len(page.Items) > 0 {
			latest = make([]memory.Event, 1)
			latest[0], err = decode[memory.Event](page.Items[0])
		}
		return err
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	upgradeEvents(latest)
	var h head
	if len(first.Items) > 0 && first.Items[0].Sort == headRow {
		var err error
		if h, err = decode[head](first.Items[0]); err != nil {
			return nil, err
		}
	}
	seq := h.Seq
	for _, e := range latest {
		seq = max(seq, e.Seq)
	}
	forward := func(set *memory.Set) error {
		if set.Apply(latest...); set.Seq() < seq {
			return s.catchUp(ctx, subject, set)
		}
		return nil
	}
	if packed != nil && packed.Seq() <= seq && forward(packed) == nil && packed.Seq() >= seq {
		return packed, nil
	}

	// A query is not isolated from a commit in progress and may see the new head
	// beside old facts, so the head's own event is always applied on top.
	set, err := s.readRows(ctx, q, first, max(h.Seq-1, 0))
	if err != nil {
		return nil, err
	}
	return set, forward(set)
}

// readRows returns the set of the facts and vectors that q selects, given its first page.
func (s *Store) readRows(ctx context.Context, q table.Query, page table.Page, seq int64) (_ *memory.Set, err error) {
	var (
		facts      []*memory.Fact
		embeddings []memory.Embedding
	)
	for {
		for _, item := range page.Items {
			switch {
			case strings.HasPrefix(item.Sort, factRows):
				var f *memory.Fact
				if f, err = decode[*memory.Fact](item); err == nil {
					upgrade(f)
				}
				facts = append(facts, f)
			case strings.HasPrefix(item.Sort, vectorRows):
				var e memory.Embedding
				e, err = decode[memory.Embedding](item)
				embeddings = append(embeddings, e)
			}
			if err != nil {
				return nil, err
			}
		}
		if q.After, q.Limit = page.Next, 0; q.After == "" {
			return memory.NewSet(seq, facts, embeddings), nil
		}
		if page, err = s.driver.Query(ctx, q); err != nil {
			return nil, fmt.Errorf("query %s: %w", q.Table, err)
		}
	}
}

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
