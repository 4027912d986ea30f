package dynamo_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/store/dynamo"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// A fault answers one request in place of the stand-in.
type fault func(w http.ResponseWriter, r *http.Request, standIn http.Handler)

func refuse(body string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, body)
	}
}

func cancelled(code string) fault {
	return refuse(`{"__type":"TransactionCanceledException","CancellationReasons":[{"Code":"None"},{"Code":"` + code + `"}]}`)
}

// loseReply carries the request out, runs meanwhile and then reports a failure.
func loseReply(meanwhile func()) fault {
	return func(w http.ResponseWriter, r *http.Request, standIn http.Handler) {
		standIn.ServeHTTP(httptest.NewRecorder(), r)
		meanwhile()
		w.WriteHeader(http.StatusInternalServerError)
	}
}

// A rig is a driver whose next requests meet faults. Its table holds "old".
type rig struct {
	*dynamo.DB
	standIn http.Handler

	mu     sync.Mutex
	faults []fault
	calls  []string
}

func newRig(t *testing.T) *rig {
	r := &rig{standIn: tabletest.NewDynamoDB()}
	client := tabletest.Client(t, r)
	r.DB = dynamo.New(client, "")
	if err := errors.Join(
		dynamo.CreateTables(t.Context(), client, ""),
		dynamo.CreateTables(t.Context(), client, ""), // harmless the second time
		r.Commit(t.Context(), []table.Write{{Item: item("old", "1")}}),
	); err != nil {
		t.Fatal(err)
	}
	r.calls = nil
	return r
}

func (r *rig) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	r.calls = append(r.calls, strings.TrimPrefix(req.Header.Get("X-Amz-Target"), "DynamoDB_20120810."))
	serve := func(w http.ResponseWriter, req *http.Request, h http.Handler) { h.ServeHTTP(w, req) }
	if len(r.faults) > 0 {
		serve, r.faults = r.faults[0], r.faults[1:]
	}
	r.mu.Unlock()
	serve(w, req, r.standIn)
}

func item(sort, version string) table.Item {
	return table.Item{Key: table.Key{Table: table.Jobs, Partition: "p", Sort: sort}, Version: version, Data: []byte(`{}`)}
}

func TestCommitUnderFaults(t *testing.T) {
	create := []table.Write{{Item: item("new", "2"), If: table.Absent}}
	remove := []table.Write{{Op: table.Delete, Item: item("old", ""), If: table.AtVersion("1")}}
	both := slices.Concat(create, remove)
	lost, throttled := loseReply(func() {}), refuse(`{"__type":"ThrottlingException"}`)
	const transact = "TransactWriteItems "
	for _, tt := range []struct {
		name        string
		writes      []table.Write
		faults      []fault
		want, calls string
	}{
		{"put", create, nil, "", "PutItem "},
		{"delete", remove, nil, "", "DeleteItem "},
		{"put, reply lost", create, []fault{lost}, "", "PutItem PutItem GetItem "},
		{"delete, reply lost", remove, []fault{lost}, "", "DeleteItem DeleteItem GetItem "},
		{"transaction, reply lost", both, []fault{lost}, "", transact + transact},
		{"throttled, then a true conflict", []table.Write{{Item: item("old", "1"), If: table.Absent}}, []fault{throttled}, "conflict", "PutItem PutItem "},
		{"put meets a transaction", create, []fault{refuse(`{"__type":"TransactionConflictException"}`)}, "", "PutItem PutItem "},
		{"transactions meet", both, []fault{cancelled("TransactionConflict"), cancelled("ThrottlingError")}, "", strings.Repeat(transact, 3)},
		{"never clear", both, slices.Repeat([]fault{cancelled("TransactionConflict")}, 20), "TransactionCanceled", strings.Repeat(transact, 8)},
		{"invalid", both, []fault{cancelled("ValidationError")}, "TransactionCanceled", transact},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.faults = tt.faults
			err := r.Commit(t.Context(), tt.writes)
			if (err == nil) != (tt.want == "") || (err != nil && !strings.Contains(err.Error(), tt.want)) {
				t.Errorf("got %v, want %q", err, tt.want)
			}
			if !slices.Equal(r.calls, strings.Fields(tt.calls)) {
				t.Errorf("called %v, want %s", r.calls, tt.calls)
			}
		})
	}
}

func TestAnOverwrittenPutIsNotCalledAConflict(t *testing.T) {
	r := newRig(t)
	r.faults = []fault{loseReply(func() {
		if err := r.Commit(t.Context(), []table.Write{{Item: item("old", "3"), If: table.AtVersion("2")}}); err != nil {
			t.Error(err)
		}
	})}
	err := r.Commit(t.Context(), []table.Write{{Item: item("old", "2"), If: table.AtVersion("1")}})
	if _, conflict := errors.AsType[*table.ConflictError](err); err == nil || conflict {
		t.Errorf("got %v, want an unknown outcome", err)
	}
}

func TestAddCountsOnceWhenItsReplyIsLost(t *testing.T) {
	r := newRig(t)
	r.faults = []fault{loseReply(func() {})}
	if n, err := r.Add(t.Context(), item("n", "").Key, 1, time.Time{}); n != 1 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestDeleteAllResendsWhatWasUnprocessed(t *testing.T) {
	r := newRig(t)
	r.faults = []fault{func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, `{"UnprocessedItems":{"Jobs":[{"DeleteRequest":{"Key":{"pk":{"S":"p"},"sk":{"S":"old"}}}}]}}`)
	}}
	key := item("old", "").Key
	err := r.DeleteAll(t.Context(), []table.Key{key})
	if _, after := r.Get(t.Context(), key); err != nil || !errors.Is(after, table.ErrNotFound) {
		t.Errorf("got %v, then %v", err, after)
	}
}
