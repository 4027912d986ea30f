package chat

import (
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func TestThreeLateNightsMakeAHabit(t *testing.T) {
	const short = "它还不睡"
	for _, tt := range []struct {
		name, message string
		role          store.AgeGroup
		at            string // days of March, each with a time
		want          int    // facts
	}{
		{"three nights", short, store.Adult, "01T23:00 03T01:59 14T23:30", 1},
		{"past midnight is the same night", short, store.Adult, "01T23:30 02T00:30 02T23:30 03T00:30", 0},
		{"one too early", short, store.Adult, "01T23:30 02T23:30 03T22:59", 0},
		{"one too late", short, store.Adult, "01T23:30 02T23:30 04T02:00", 0},
		{"too far apart", short, store.Adult, "01T23:30 02T23:30 15T23:30", 0},
		{"long messages", strings.Repeat(short, 10), store.Adult, "01T23:30 02T23:30 03T23:30", 0},
		{"a child", short, store.Child, "01T23:30 02T23:30 03T23:30", 0},
	} {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatalf("%s: %v", tt.name, err)
			}
		}
		ctx, now := t.Context(), time.Date(2026, 3, 1, 0, 0, 0, 0, civil.Beijing)
		st := store.New(tabletest.Bolt(t), store.Options{Now: func() time.Time { return now }})
		must(st.Update(ctx, store.Scope{}, func(tx *store.Tx) error {
			tx.PutOwner(store.Owner{ID: "ann", Profile: store.Profile{Role: tt.role, Consent: true, GuardianConsent: true}})
			return nil
		}))
		for at := range strings.FieldsSeq(tt.at) {
			account, err := st.Account(ctx, "ann")
			must(err)
			now, err = time.ParseInLocation("2006-01-02T15:04", "2026-03-"+at, civil.Beijing)
			must(err)
			must(noteMessage(ctx, st, account, tt.message))
		}
		set, err := st.Memory(ctx, store.Subject{OwnerID: "ann"})
		must(err)
		if got := set.Select(func(*memory.Fact) bool { return true }); len(got) != tt.want {
			t.Errorf("%s: got %+v, want %d facts", tt.name, got, tt.want)
		}
	}
}
