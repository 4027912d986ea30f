package store_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"petlore/shared/app"
	. "petlore/shared/app/apptest"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/dynamo"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

type scannable interface {
	table.Driver
	table.Scanner
}

func emptyFile(t *testing.T) scannable {
	db, err := bolt.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func emptyTables(t *testing.T) scannable {
	client := tabletest.Client(t, tabletest.NewDynamoDB())
	if err := dynamo.CreateTables(t.Context(), client, "test-"); err != nil {
		t.Fatal(err)
	}
	return dynamo.New(client, "test-")
}

func inKeyOrder(items []table.Item) []table.Item {
	return slices.SortedFunc(slices.Values(items), func(a, b table.Item) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Sort, b.Sort))
	})
}

func scanned(t *testing.T, db scannable) (items []table.Item) {
	for item, err := range db.Scan(t.Context(), table.Names()...) {
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	return inKeyOrder(items)
}

func dumpedByOwner(t *testing.T, st *store.Store, db scannable) (items []table.Item) {
	if err := st.DumpByOwner(t.Context(), db, func(item table.Item) error { items = append(items, item); return nil }); err != nil {
		t.Fatal(err)
	}
	return inKeyOrder(items)
}

func yielding(items []table.Item) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		_ = slices.ContainsFunc(items, func(item table.Item) bool { return !yield(item, nil) })
	}
}

func restoreInto(ctx context.Context, db scannable, items []table.Item, progress func()) error {
	r, err := store.New(db, store.Options{}).BeginRestore(ctx, db, "the backup")
	if err != nil {
		return err
	}
	return r.Run(ctx, yielding(items), progress)
}

func TestADumpByOwnerMissesNoRow(t *testing.T) {
	db := emptyTables(t)
	w := New(t, db, NoModel)
	if err := w.App.SeedDemo(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.Owner("an").WithPet("豆豆", "dog").Ask("豆豆对牛肉过敏")
	w.Wait(0)
	if _, err := w.App.Sessions.SetDisabled(t.Context(), "never seen", true); err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(scanned(t, db), dumpedByOwner(t, w.App.Store, db)); diff != "" {
		t.Error(diff)
	}
}

// meddled lets something happen before each query of the log of events.
type meddled struct {
	scannable
	meddle func()
}

func (m meddled) Query(ctx context.Context, q table.Query) (table.Page, error) {
	if q.Table == table.MemoryEvents {
		m.meddle()
	}
	return m.scannable.Query(ctx, q)
}

func TestADumpByOwnerNeverTearsAMemory(t *testing.T) {
	db := emptyTables(t)
	w := New(t, db, NoModel)
	o, added := w.Owner("an"), 0
	busy := meddled{db, func() { // between the reading of the facts and of their log
		if added < 6 {
			added++
			o.Add("events", fmt.Sprintf("第%d次去公园", added))
		}
	}}
	items := dumpedByOwner(t, store.New(busy, store.Options{}), busy)

	into := emptyFile(t)
	if err := restoreInto(t.Context(), into, items, func() {}); err != nil {
		t.Fatal(err)
	}
	restored := New(t, into, NoModel)
	o.On(restored).Add("diet", "爱吃南瓜")
	if got := o.On(restored.Instance()).Memories(); len(got) != added+1 || added == 0 {
		t.Errorf("after %d facts and one more, a cold start finds %q", added, Contents(got))
	}
}

func TestARestoreResumesAndIsNotServedMeanwhile(t *testing.T) {
	source := emptyFile(t)
	w := New(t, source, NoModel)
	o := w.Owner("an")
	for i := range 150 {
		o.Add("events", fmt.Sprintf("第%d次去公园", i))
	}
	if _, err := w.App.Store.AddCount(t.Context(), "someone", "usage", "2026-03-11", 3); err != nil {
		t.Fatal(err)
	}
	items := scanned(t, source)

	for name, empty := range map[string]func(*testing.T) scannable{"bolt": emptyFile, "dynamo": emptyTables} {
		t.Run(name, func(t *testing.T) {
			into := empty(t)
			running := New(t, into, NoModel)
			for cuts := 0; ; cuts++ {
				ctx, cut := context.WithCancel(t.Context())
				err := restoreInto(ctx, into, items, cut) // after one commit
				if cut(); err == nil && cuts > 1 {
					break
				}
				if !errors.Is(err, context.Canceled) || cuts > len(items) {
					t.Fatalf("after %d cuts: %v", cuts, err)
				}
				if _, err := app.Open(t.Context(), w.App.Settings, app.Options{Driver: into}); !errors.Is(err, store.ErrRestoring) {
					t.Errorf("a start in mid-restore: %v", err)
				}
				if _, err := running.App.Store.BeginRestore(t.Context(), into, "another backup"); err == nil {
					t.Error("another backup was let in")
				}
				o.On(running).Send("POST /functions/askVet", JSON{"message": "去过公园吗？", "petId": o.PetID}) // which fills its cache
			}
			if got := len(o.On(running).Memories()); got != 150 {
				t.Errorf("a process that ran throughout finds %d facts", got)
			}
			if n, err := running.App.Store.AddCount(t.Context(), "someone", "usage", "2026-03-11", 1); n != 4 {
				t.Errorf("a restored counter went on to %d: %v", n, err)
			}
			if err := restoreInto(t.Context(), into, items, func() {}); err == nil {
				t.Error("it was restored twice")
			}
		})
	}
}

func TestAFamilySurvivesABackup(t *testing.T) {
	from, to := emptyFile(t), emptyFile(t)
	owner, carer := CaredFor(New(t, from, NoModel))
	code := Invite(owner, store.Viewer)
	if err := restoreInto(t.Context(), to, dumpedByOwner(t, owner.World.App.Store, from), func() {}); err != nil {
		t.Fatal(err)
	}
	w := InstanceOn(owner.World, to)
	WantIn(t, BodyOf(carer.On(w), "/pets/{pet}/memories"), "牛肉", "小波")
	WantFault(t, "an open invitation", Accept(w.Login("cy"), code), "")
}

func TestASalvageDoesNotBringBackWhatIsBeingErased(t *testing.T) {
	for _, route := range []string{"DELETE /pets/{pet}?confirm=true", "DELETE /me?confirm=true"} {
		w := New(t, tabletest.Bolt(t), NoModel)
		o := w.Owner("ann")
		o.Add("health", "对鸡肉过敏")
		CheckIn(o, 0, JSON{"score": 80})
		Do[JSON](o, route, nil)
		salvage, unpurged := w.App.Store.Salvage(), false
		for _, item := range tabletest.Dump(t, w.Driver) {
			salvage.Note(item)
			unpurged = unpurged || item.Table == table.Memories
		}
		if standIns := salvage.StandIns(); len(standIns) > 0 || !unpurged {
			t.Errorf("%s: got %+v, with rows left to purge: %v", route, standIns, unpurged)
		}
	}
}
