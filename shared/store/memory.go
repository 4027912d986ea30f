package store

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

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
