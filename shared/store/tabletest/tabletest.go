// Package tabletest runs tests on every table driver, with no service but the
// loopback servers it starts.
package tabletest

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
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
	return limited(db)
}

// Dynamo returns the driver that Each calls "dynamo".
func Dynamo(t testing.TB) table.Driver {
	t.Helper()
	const prefix = "test-"
	client := Client(t, NewDynamoDB())
	if err := dynamo.CreateTables(t.Context(), client, prefix); err != nil {
		t.Fatal(err)
	}
	return limited(dynamo.New(client, prefix))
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
func Dump(t testing.TB, d table.Driver) (items []table.Item) {
	t.Helper()
	for item, err := range d.(table.Scanner).Scan(context.Background(), table.Names()...) { // t.Context is over by the time of a cleanup
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b table.Item) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Sort, b.Sort))
	})
	return items
}

// limited is table.Limited for a driver that can still be scanned.
func limited(d table.Driver) table.Driver {
	return struct {
		table.Driver
		table.Scanner
	}{table.Limited(d), d.(table.Scanner)}
}
