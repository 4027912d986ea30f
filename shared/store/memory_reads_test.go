package store_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// readCounter counts the rows that are read.
type readCounter struct {
	table.Driver
	rows atomic.Int64
}

func (d *readCounter) Get(ctx context.Context, key table.Key) (table.Item, error) {
	d.rows.Add(1)
	return d.Driver.Get(ctx, key)
}

func (d *readCounter) Query(ctx context.Context, q table.Query) (table.Page, error) {
	page, err := d.Driver.Query(ctx, q)
	d.rows.Add(int64(max(len(page.Items), 1)))
	return page, err
}

func TestMedicinesCostOneRowUntilTheyMayHaveChanged(t *testing.T) {
	p := newPackedPet(t, tabletest.Bolt(t))
	db := &readCounter{Driver: p.db}
	other := store.New(db, store.Options{})
	want := func(when string, medicines int, oneRow bool) {
		t.Helper()
		db.rows.Store(0)
		entries, err := other.Medicines(t.Context(), p.subject)
		if err != nil || len(entries.Runs(memory.Medication)) != medicines || oneRow && db.rows.Load() != 1 {
			t.Fatalf("%s: %d rows gave %+v, %v", when, db.rows.Load(), entries, err)
		}
	}
	want("with none", 0, true)
	p.Add("health", "", JSON{"slot": "medication", "value": JSON{"name": "甲巯咪唑", "dose": "2.5mg"}})
	want("after the first", 1, false)
	want("asked again", 1, true)
	p.add(1, "喜欢晒太阳")
	want("after another fact", 1, false)
	p.Add("health", "", JSON{"slot": "medication", "value": JSON{"name": "贝那普利", "dose": "5mg"}})
	want("after a second", 2, false)
}

func TestAMemorysHistoryReadsOnlyItsOwnEvents(t *testing.T) {
	db := &readCounter{Driver: tabletest.Bolt(t)}
	o := New(t, db, NoModel).Owner("a")
	fact := o.Add("behavior", "怕吸尘器")
	for importance := 1; importance <= 2; importance++ {
		for i := range 20 {
			o.Add("behavior", fmt.Sprint("喜欢玩具", importance, "号", i))
		}
		Do[JSON](o, "PUT /pets/{pet}/memories/"+fact.ID, JSON{"importance": importance * 2})
	}
	want := slices.DeleteFunc(All[store.LogEntry](o, "/pets/{pet}/events"), func(e store.LogEntry) bool { return e.MemoryID != fact.ID })

	db.rows.Store(0)
	var got []store.LogEntry
	for cursor, more := "", true; more; more = cursor != "" {
		page := Do[store.Page[store.LogEntry]](o, "GET /pets/{pet}/events?limit=2&memoryId="+fact.ID+"&cursor="+cursor, nil)
		got, cursor = append(got, page.Items...), page.NextCursor
	}
	if len(got) != 3 || !slices.EqualFunc(got, want, func(a, b store.LogEntry) bool { return a.Seq == b.Seq }) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if rows := db.rows.Load(); rows > 20 {
		t.Errorf("3 changes took %d rows", rows)
	}
}
