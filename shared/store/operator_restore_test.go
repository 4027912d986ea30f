package store_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/dynamo"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

func TestARestoreOutwaitsThrottling(t *testing.T) {
	t.Parallel()
	client := tabletest.Client(t, tabletest.Throttled(tabletest.NewDynamoDB(), 16))
	if err := dynamo.CreateTables(t.Context(), client, ""); err != nil {
		t.Fatal(err)
	}
	const rows = 60 // of one long log
	log := func(yield func(table.Item, error) bool) {
		data := fmt.Appendf(nil, `{"text":%q}`, strings.Repeat("a", 10<<10))
		for i := range rows {
			if !yield(table.Item{Key: table.Key{Table: table.MemoryEvents, Partition: "p", Sort: fmt.Sprint(i)}, Data: data}, nil) {
				return
			}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	db := dynamo.New(client, "")
	r, err := store.New(db, store.Options{}).BeginRestore(ctx, db, "the backup")
	if err == nil {
		err = r.Run(ctx, log, func() {})
	}
	if err != nil || r.Done() != rows {
		t.Errorf("restored %d of %d rows: %v", r.Done(), rows, err)
	}
}

func TestADumpNeverHoldsHalfOfAJoining(t *testing.T) {
	db, err := bolt.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	w := apptest.New(t, db, apptest.NoModel)
	owner := w.Owner("an")
	viewer := memberOf(owner, "bo", store.Viewer)
	// The viewer's rows are as a dump finds them if it reads them just before the joining.
	link := table.Key{Table: table.Accounts, Partition: "owner#" + viewer.Access().ID, Sort: "account#shared#" + owner.PetID}
	if err := db.DeleteAll(t.Context(), []table.Key{link}); err != nil {
		t.Fatal(err)
	}

	restored := tabletest.Bolt(t)
	err = w.App.Store.DumpByOwner(t.Context(), db, func(item table.Item) error { return restored.Commit(t.Context(), []table.Write{{Item: item}}) })
	if r := viewer.On(apptest.New(t, restored)).Send("GET /pets/{pet}", nil); err != nil || r.Fault() != "" {
		t.Errorf("%v: %s", err, r.Body)
	}
}
