package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
)

func TestMeter(t *testing.T) {
	db, err := bolt.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	ctx, m := t.Context(), &meter{Driver: db, now: time.Now}
	write := func(op table.Op, sort string, bytes int, due string) table.Write {
		return table.Write{Op: op, Item: table.Item{
			Key: table.Key{Table: table.Jobs, Partition: "p", Sort: sort}, Due: due,
			Data: fmt.Appendf(nil, `{"text":%q}`, strings.Repeat("x", bytes)),
		}}
	}
	commit := func(writes ...table.Write) func() error { return func() error { return m.Commit(ctx, writes) } }
	query := func(q table.Query) func() error {
		q.Table, q.Partition = table.Jobs, "p"
		return func() error { _, err := m.Query(ctx, q); return err }
	}
	for _, tt := range []struct {
		name        string
		call        func() error
		read, write float64
	}{
		{"a query that finds nothing", query(table.Query{}), 1, 0},
		{"the same of the index", query(table.Query{ByDue: true}), 0.5, 0},
		{"a lone put", commit(write(table.Put, "a", 10, "")), 0, 1},
		{"a put of 5 KB", commit(write(table.Put, "b", 4500, "")), 0, 5},
		{"a query adds sizes up before rounding", query(table.Query{}), 2, 0},
		{"a limit reads one item ahead", query(table.Query{Limit: 1}), 2, 0},
		{"a transaction costs double, checks included", commit(write(table.Put, "a", 10, ""), write(table.Check, "b", 0, "")), 0, 12},
		{"a put pays for the larger item it replaces", commit(write(table.Put, "b", 10, "")), 0, 5},
		{"entering the index", commit(write(table.Put, "a", 10, "1")), 0, 2},
		{"moving in the index", commit(write(table.Put, "a", 10, "2")), 0, 3},
		{"leaving the index", commit(write(table.Delete, "a", 0, "")), 0, 2},
	} {
		if err := tt.call(); err != nil {
			t.Fatalf("%s: %v", tt.name, err)
		}
		if got := m.take(); got.read != tt.read || got.write != tt.write {
			t.Errorf("%s: got %v read and %v write units, want %v and %v", tt.name, got.read, got.write, tt.read, tt.write)
		}
	}
}

func TestNeedsWithin(t *testing.T) {
	var p pet
	for _, id := range []string{"a", "b", "c"} {
		f := fact{ID: id}
		f.Content = strings.Repeat(id, 7) // two tokens, with its line break
		p.Facts = append(p.Facts, f)
	}
	for budget, want := range map[int]int{1: 0, 2: 1, 5: 1, 6: 2} {
		got := p.needsWithin(question{Needs: []string{"a", "c"}}, p.contents(), budget, func(f fact) string { return f.Content })
		if got != want {
			t.Errorf("in %d tokens: got %d needed facts, want %d", budget, got, want)
		}
	}
}
