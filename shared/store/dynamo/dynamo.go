// Package dynamo keeps the tables in DynamoDB.
//
// An item's attributes are:
//
//	pk, sk   partition and sort key
//	rev      Version
//	fmt      table.Format
//	due      Due; range key of the index "due" on Jobs, whose hash key is pk
//	ttl      Expires, in Unix seconds
//	data     Data, as a map of native attributes
//
// A counter has count, and op (the id of its last addition), in place of data.
package dynamo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"petlore/shared/store/table"
)

const dueIndex = "due"

// DB is a table.Driver on DynamoDB.
type DB struct {
	client *dynamodb.Client
	prefix string
}

// New returns a driver for the tables named prefix + table.Name.
func New(client *dynamodb.Client, prefix string) *DB {
	client = dynamodb.New(client.Options(), func(o *dynamodb.Options) { o.HTTPClient = plainBodies{o.HTTPClient} })
	return &DB{client: client, prefix: prefix}
}

// plainBodies hides the WriteTo of a request's body. The SDK closes that body
// when the reply begins, and its WriteTo then fails. If net/http, short of CPU,
// only now looks for the body's end, it drops the connection under a long reply.
type plainBodies struct{ dynamodb.HTTPClient }

func (c plainBodies) Do(req *http.Request) (*http.Response, error) {
	if req.Body != nil && req.Body != http.NoBody {
		req.Body = struct{ io.ReadCloser }{req.Body}
	}
	return c.HTTPClient.Do(req)
}

func (db *DB) tableName(name table.Name) *string { return aws.String(db.prefix + string(name)) }

// Get implements table.Driver.
func (db *DB) Get(ctx context.Context, key table.Key) (table.Item, error) {
	attrs, err := db.get(ctx, key)
	if err != nil {
		return table.Item{}, err
	}
	return decodeItem(key.Table, attrs)
}

func (db *DB) get(ctx context.Context, key table.Key) (attributes, error) {
	out, err := db.client.GetItem(ctx, &dynamodb.GetItemInput{
		TableName:      db.tableName(key.Table),
		Key:            encodeKey(key),
		ConsistentRead: aws.Bool(true),
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("get from %s: %w", key.Table, throttled(err))
	case len(out.Item) == 0:
		return nil, table.ErrNotFound
	}
	return out.Item, nil
}

// Query implements table.Driver.
func (db *DB) Query(ctx context.Context, q table.Query) (table.Page, error) {
	from, to, ok := q.Bounds()
	if !ok {
		return table.Page{}, nil
	}
	out, err := db.client.Query(ctx, db.queryInput(q, from, to))
	if err != nil {
		return table.Page{}, fmt.Errorf("query %s: %w", q.Table, err)
	}
	var page table.Page
	more := len(out.LastEvaluatedKey) > 0
	for _, attrs := range out.Items {
		if q.Limit > 0 && len(page.Items) == q.Limit {
			more = true
			break
		}
		item, err := decodeItem(q.Table, attrs)
		if err != nil {
			return table.Page{}, err
		}
		if item.Sort != q.After {
			page.Items = append(page.Items, item)
		}
	}
	if n := len(page.Items); more && n > 0 && !q.ByDue {
		page.Next = page.Items[n-1].Sort
	}
	return page, nil
}

// queryInput resumes by narrowing the range, because DynamoDB refuses an
// ExclusiveStartKey that lies outside it.
func (db *DB) queryInput(q table.Query, from, to string) *dynamodb.QueryInput {
	in := &dynamodb.QueryInput{
		TableName:                 db.tableName(q.Table),
		ConsistentRead:            aws.Bool(!q.ByDue && !q.Eventual),
		ScanIndexForward:          aws.Bool(!q.Descending),
		ExpressionAttributeValues: attributes{":pk": text(q.Partition)},
	}
	sortKey, spare := attrSort, 1 // one item more tells whether a next page exists
	if q.After != "" {
		spare++ // and After itself is dropped
	}
	if q.ByDue {
		in.IndexName, sortKey, spare = aws.String(dueIndex), attrDue, 0
	}
	if q.Limit > 0 {
		in.Limit = aws.Int32(int32(min(q.Limit, math.MaxInt32-spare) + spare))
	}
	condition, values := "pk = :pk", in.ExpressionAttributeValues
	switch {
	case from != "" && to != "":
		condition += " AND " + sortKey + " BETWEEN :low AND :high"
		values[":low"], values[":high"] = text(from), text(to)
	case from != "":
		condition += " AND " + sortKey + " >= :low"
		values[":low"] = text(from)
	case to != "":
		condition += " AND " + sortKey + " <= :high"
		values[":high"] = text(to)
	}
	in.KeyConditionExpression = &condition
	return in
}

// Scan implements table.Scanner. It is no snapshot: an item is seen as it is when
// its page is read.
func (db *DB) Scan(ctx context.Context, names ...table.Name) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		for _, name := range names {
			pages := dynamodb.NewScanPaginator(db.client, &dynamodb.ScanInput{TableName: db.tableName(name), ConsistentRead: aws.Bool(true)})
			for pages.HasMorePages() {
				page, err := pages.NextPage(ctx)
				if err != nil {
					yield(table.Item{}, fmt.Errorf("scan %s: %w", name, err))
					return
				}
				for _, attrs := range page.Items {
					if item, err := decodeItem(name, attrs); !yield(item, err) || err != nil {
						return
					}
				}
			}
		}
	}
}

// CreateTables creates whichever tables are missing in a local stand-in for
// DynamoDB. On AWS the template creates them, with backups and expiry.
func CreateTables(ctx context.Context, client *dynamodb.Client, prefix string) error {
	for _, name := range table.Names() {
		in := &dynamodb.CreateTableInput{
			TableName:            aws.String(prefix + string(name)),
			BillingMode:          types.BillingModePayPerRequest,
			AttributeDefinitions: []types.AttributeDefinition{textAttribute(attrPartition), textAttribute(attrSort)},
			KeySchema:            keySchema(attrSort),
		}
		if name == table.Jobs {
			in.AttributeDefinitions = append(in.AttributeDefinitions, textAttribute(attrDue))
			in.GlobalSecondaryIndexes = []types.GlobalSecondaryIndex{{
				IndexName:  aws.String(dueIndex),
				KeySchema:  keySchema(attrDue),
				Projection: &types.Projection{ProjectionType: types.ProjectionTypeAll},
			}}
		}
		_, err := client.CreateTable(ctx, in)
		if _, exists := errors.AsType[*types.ResourceInUseException](err); err != nil && !exists {
			return fmt.Errorf("create table %s: %w", *in.TableName, err)
		}
	}
	return nil
}

func textAttribute(name string) types.AttributeDefinition {
	return types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS}
}

func keySchema(sortKey string) []types.KeySchemaElement {
	return []types.KeySchemaElement{
		{AttributeName: aws.String(attrPartition), KeyType: types.KeyTypeHash},
		{AttributeName: &sortKey, KeyType: types.KeyTypeRange},
	}
}
