package bolt

import (
	"bytes"
	"context"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"petlore/shared/store/table"
)

func TestScrubLeavesNoDeletedBytes(t *testing.T) {
	path := sampleFile(t)
	db, err := Open(path)
	must(t, err)
	const phone = "13800138000"
	inFile := func() bool {
		data, err := os.ReadFile(path)
		must(t, err)
		return bytes.Contains(data, []byte(phone))
	}
	secret := job(sampleRows)
	secret.Data = []byte(`{"phones":"` + string(bytes.Repeat([]byte(phone), 1<<20)) + `"}`) // past one batch of pages
	must(t, db.Commit(t.Context(), []table.Write{{Item: secret}}))

	// A scan that began before the deletion is still owed the row.
	found := false
	for item, err := range db.Scan(t.Context(), table.Jobs) {
		must(t, err)
		if found = found || cmp.Equal(item.Key, secret.Key) && bytes.Equal(item.Data, secret.Data); item.Sort == "0" {
			must(t, db.DeleteAll(t.Context(), []table.Key{secret.Key}))
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			if err := db.Scrub(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("under a scan: got %v", err)
			}
			cancel()
		}
	}
	if !found || !inFile() {
		t.Fatalf("the scan found the row: %v; the file holds it: %v", found, inFile())
	}

	var busy sync.WaitGroup
	busy.Go(func() {
		for i := range sampleRows {
			if err := db.Commit(t.Context(), []table.Write{{Item: job(i)}}); err != nil {
				t.Error(err)
			}
		}
	})
	must(t, db.Scrub(t.Context()))
	if busy.Wait(); inFile() {
		t.Error("the file still holds the deleted row")
	}
	must(t, db.Close())
	db, err = Open(path)
	must(t, err)
	wantSample(t, db)
	must(t, db.Close())
}
