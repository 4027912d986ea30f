package store_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

const manyFacts = 50

// rowCounter counts the rows of facts that are read.
type rowCounter struct {
	table.Driver
	facts atomic.Int64
}

func (d *rowCounter) Query(ctx context.Context, q table.Query) (table.Page, error) {
	page, err := d.Driver.Query(ctx, q)
	d.facts.Add(int64(len(rowsOf(page.Items, "fact#"))))
	return page, err
}

func rowsOf(rows []table.Item, prefix string) []table.Item {
	return slices.DeleteFunc(slices.Clone(rows), func(row table.Item) bool { return !strings.HasPrefix(row.Sort, prefix) })
}

// packedPet is a pet whose checkpoint the night's upkeep has made.
type packedPet struct {
	Owner
	t       *testing.T
	db      table.Driver
	subject store.Subject
}

func newPackedPet(t *testing.T, db table.Driver) packedPet {
	w := New(t, db, NoModel)
	o := w.Owner("a")
	p := packedPet{o, t, db, o.Access().Subject()}
	p.add(manyFacts, "喜欢玩具")
	w.Wait(24 * time.Hour)
	return p
}

func (p packedPet) add(n int, content string) {
	for i := range n {
		p.Add("behavior", fmt.Sprint(content, i))
	}
}

func (p packedPet) parts() []table.Item { return rowsOf(tabletest.Dump(p.t, p.db), "#checkpoint#") }

func (p packedPet) write(w table.Write) {
	if err := p.db.Commit(p.t.Context(), []table.Write{w}); err != nil {
		p.t.Fatal(err)
	}
}

// wantCold checks that a new store has the facts of the one that wrote them, in
// the same order, and whether it read their rows.
func (p packedPet) wantCold(opts store.Options, wantRows bool) {
	p.t.Helper()
	facts := func(s *store.Store) []memory.Fact {
		set, err := s.Memory(p.t.Context(), p.subject)
		if err != nil {
			p.t.Fatal(err)
		}
		return set.Select(func(*memory.Fact) bool { return true })
	}
	counter := &rowCounter{Driver: p.db}
	if diff := cmp.Diff(facts(p.World.App.Store), facts(store.New(counter, opts))); diff != "" {
		p.t.Error(diff)
	}
	if read := counter.facts.Load(); read >= manyFacts != wantRows {
		p.t.Errorf("%d rows of facts were read; want all: %v", read, wantRows)
	}
}

func TestACheckpointIsPatchedRenewedAndErased(t *testing.T) {
	tabletest.Each(t, func(t *testing.T, db table.Driver) {
		p := newPackedPet(t, db)
		p.wantCold(store.Options{}, false)
		p.wantCold(store.Options{EmbedModel: "new"}, true)
		first := p.parts()[0].Version

		Do[JSON](p.Owner, "DELETE /pets/{pet}/memories/"+p.Memories()[0].ID, nil)
		p.wantCold(store.Options{}, false)
		p.Ask("它喜欢玩具7吗")
		p.add(2, "怕打雷")
		p.wantCold(store.Options{}, false)
		if p.World.Wait(24 * time.Hour); p.parts()[0].Version != first {
			t.Error("a few events had the checkpoint written again")
		}
		p.add(80, "会握手")
		if p.World.Wait(24 * time.Hour); p.parts()[0].Version == first {
			t.Error("many events left the checkpoint as it was")
		}
		p.wantCold(store.Options{}, false)

		if export := p.Send("GET /me/export", nil).Body.String(); strings.Contains(export, "checkpoint") || !strings.Contains(export, "会握手") {
			t.Errorf("the export is %.300s", export)
		}
		Do[JSON](p.Owner, "DELETE /pets/{pet}?confirm=true", nil)
		if p.World.Wait(time.Hour); len(p.parts()) > 0 {
			t.Error("the checkpoint outlived its pet")
		}
	})
}

// distant takes a second for a query, on synctest's clock, where nothing else takes any time.
type distant struct{ table.Driver }

func (d distant) Query(ctx context.Context, q table.Query) (table.Page, error) {
	time.Sleep(time.Second)
	return d.Driver.Query(ctx, q)
}

func TestRoundsOfALoadFromACheckpoint(t *testing.T) {
	p := newPackedPet(t, tabletest.Bolt(t))
	for events, want := range []time.Duration{1, 1, 2, 2} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, err := store.New(distant{p.db}, store.Options{}).Memory(t.Context(), p.subject)
			if rounds := time.Since(start) / time.Second; err != nil || rounds != want {
				t.Errorf("with %d events after it: %d rounds, want %d; %v", events, rounds, want, err)
			}
		})
		p.add(1, fmt.Sprint("怕打雷", events))
	}
}

func TestABadCheckpointChangesNothingAndIsMended(t *testing.T) {
	put := func(row table.Item, data string) table.Write {
		row.Data = json.RawMessage(data)
		return table.Write{Op: table.Put, Item: row}
	}
	for name, damage := range map[string]func(row table.Item) table.Write{
		"missing":       func(row table.Item) table.Write { return table.Write{Op: table.Delete, Item: row} },
		"another shape": func(row table.Item) table.Write { return put(row, `{"bytes":7}`) },
		"other bytes":   func(row table.Item) table.Write { return put(row, `{"of":-1,"bytes":"AAAAAAAAAAAA"}`) },
		"a part too many": func(row table.Item) table.Write {
			row.Sort += "1"
			return put(row, string(row.Data))
		},
		"ahead of the log": func(row table.Item) table.Write {
			data, _ := json.Marshal(JSON{"of": 1, "bytes": memory.NewSet(1000, nil, nil).Pack()})
			return put(row, string(data))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPackedPet(t, tabletest.Bolt(t))
			p.write(damage(p.parts()[0]))
			p.wantCold(store.Options{}, true)
			p.add(1, "怕打雷")
			p.World.Wait(24 * time.Hour)
			p.wantCold(store.Options{}, false)
		})
	}
}

func TestACheckpointOfSeveralParts(t *testing.T) {
	tabletest.Each(t, func(t *testing.T, db table.Driver) {
		p := newPackedPet(t, db)
		opts := store.Options{EmbedModel: "wide"}
		s := store.New(db, opts)
		for _, f := range p.Memories()[:12] {
			err := s.Update(t.Context(), store.Scope{OwnerID: p.subject.OwnerID, PetID: p.PetID}, func(tx *store.Tx) error {
				draft, err := tx.Draft(t.Context(), memory.Pet, memory.Occasion{Now: Start})
				if err == nil {
					draft.Embed(f.Fact, memory.NewVector("wide", make([]float32, 50_000)))
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if err := s.Checkpoint(t.Context(), p.subject); err != nil || len(p.parts()) != 3 {
			t.Fatalf("%d parts: %v", len(p.parts()), err)
		}
		p.wantCold(opts, false)
		if set, err := store.New(db, opts).Memory(t.Context(), p.subject); err != nil || len(set.Unembedded("wide", manyFacts)) != manyFacts-12 {
			t.Errorf("vectors were lost: %v", err)
		}
		if err := store.New(db, store.Options{}).Checkpoint(t.Context(), p.subject); err != nil || len(p.parts()) != 1 {
			t.Errorf("without vectors, %d parts: %v", len(p.parts()), err)
		}
	})
}
