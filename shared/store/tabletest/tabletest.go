// Package tabletest runs tests on every table driver, with no service but the
// loopback servers it starts.
package tabletest

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"petlore/shared/store/bolt"
	"petlore/shared/store/dynamo"
	"petlore/shared/store/table"
)

// Each runs test as a subtest on each driver, empty and table.Limited.
func Each(t *testing.T, test func(t *testing.T, d table.Driver)) {
	t.Helper()
	t.Run("bolt", func(t *testing.T) { test(t, Bolt(t)) })
	t.Run("dynamo", func(t *testing.T) { test(t, Dynamo(t)) })
}

// Bolt returns the driver that Each calls "bolt".
func Bolt(t testing.TB) table.Driver {
	t.Helper()
	db, err := bolt.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return track(db)
}

// Dynamo returns the driver that Each calls "dynamo".
func Dynamo(t testing.TB) table.Driver {
	t.Helper()
	const prefix = "test-"
	client := Client(t, NewDynamoDB())
	if err := dynamo.CreateTables(t.Context(), client, prefix); err != nil {
		t.Fatal(err)
	}
	return track(dynamo.New(client, prefix))
}

// Client serves h on loopback until the test ends, and returns a client for it
// that has made-up credentials and retries without waiting.
func Client(t testing.TB, h http.Handler) *dynamodb.Client {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return dynamodb.New(dynamodb.Options{
		BaseEndpoint: aws.String(server.URL),
		Region:       "us-east-1",
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		Retryer: retry.NewStandard(func(o *retry.StandardOptions) {
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
		}),
	})
}

// Dump returns every row of a driver made by this package, ordered by table,
// partition and sort key.
func Dump(t testing.TB, d table.Driver) []table.Item {
	t.Helper()
	tracked, ok := d.(*tracker)
	if !ok {
		t.Fatalf("Dump needs a driver made by tabletest, got %T", d)
	}
	var items []table.Item
	for _, p := range tracked.partitions() {
		for q := (table.Query{Table: p.Table, Partition: p.Partition}); ; {
			page, err := d.Query(context.Background(), q) // t.Context is over by the time of a cleanup
			if err != nil {
				t.Fatal(err)
			}
			items = append(items, page.Items...)
			if q.After = page.Next; q.After == "" {
				break
			}
		}
	}
	return items
}

// A tracker remembers the partitions written to.
type tracker struct {
	table.Driver
	table.Scanner
	mu      sync.Mutex
	written map[table.Key]bool
}

func track(d table.Driver) *tracker {
	return &tracker{Driver: table.Limited(d), Scanner: d.(table.Scanner), written: map[table.Key]bool{}}
}

func (d *tracker) Commit(ctx context.Context, writes []table.Write) error {
	for _, w := range writes {
		d.note(w.Item.Key)
	}
	return d.Driver.Commit(ctx, writes)
}

func (d *tracker) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	d.note(key)
	return d.Driver.Add(ctx, key, delta, expires)
}

func (d *tracker) note(key table.Key) {
	if key.Partition == "" {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.written[table.Key{Table: key.Table, Partition: key.Partition}] = true
}

func (d *tracker) partitions() []table.Key {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.SortedFunc(maps.Keys(d.written), func(a, b table.Key) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Partition, b.Partition))
	})
}
