package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"petlore/shared/store/table"
)

const maxBatchWrites = 25

var errOutcomeUnknown = errors.New("a reply was lost and the item has changed since, so the write may or may not have been made")

// Commit implements table.Driver. A lone put or delete goes without a
// transaction, at half the price.
func (db *DB) Commit(ctx context.Context, writes []table.Write) error {
	actions := make([]types.TransactWriteItem, len(writes))
	for i, w := range writes {
		var err error
		if actions[i], err = db.action(w); err != nil {
			return err
		}
	}
	switch {
	case len(writes) == 0:
		return nil
	case len(writes) == 1 && writes[0].Op != table.Check:
		return db.writeOne(ctx, writes[0], actions[0])
	default:
		return db.transact(ctx, writes, actions)
	}
}

func (db *DB) action(w table.Write) (action types.TransactWriteItem, err error) {
	name := db.tableName(w.Item.Table)
	cond, values := condition(w.If)
	switch w.Op {
	case table.Put:
		action.Put = &types.Put{TableName: name, ConditionExpression: cond, ExpressionAttributeValues: values}
		action.Put.Item, err = encodeItem(w.Item)
	case table.Delete:
		action.Delete = &types.Delete{
			TableName: name, Key: encodeKey(w.Item.Key), ConditionExpression: cond, ExpressionAttributeValues: values,
		}
	case table.Check:
		action.ConditionCheck = &types.ConditionCheck{
			TableName: name, Key: encodeKey(w.Item.Key), ConditionExpression: cond, ExpressionAttributeValues: values,
		}
	}
	return action, err
}

func condition(c table.Condition) (*string, attributes) {
	if version, ok := c.Version(); ok {
		return aws.String("rev = :rev"), attributes{":rev": text(version)}
	}
	switch c {
	case table.Absent:
		return aws.String("attribute_not_exists(pk)"), nil
	case table.Exists:
		return aws.String("attribute_exists(pk)"), nil
	default:
		return nil, nil
	}
}

// transact relies on the SDK's request token to make the SDK's retries safe.
func (db *DB) transact(ctx context.Context, writes []table.Write, actions []types.TransactWriteItem) error {
	err := retry(ctx, func() error {
		_, err := db.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: actions})
		return err
	})
	if err == nil {
		return nil
	}
	var failed []table.Key
	for i, reason := range cancellationReasons(err) {
		if aws.ToString(reason.Code) == "ConditionalCheckFailed" && i < len(writes) {
			failed = append(failed, writes[i].Item.Key)
		}
	}
	if failed != nil {
		return &table.ConflictError{Keys: failed}
	}
	return fmt.Errorf("commit: %w", err)
}

func (db *DB) writeOne(ctx context.Context, w table.Write, action types.TransactWriteItem) error {
	var replies replyWatcher
	err := retry(ctx, func() (err error) {
		if put := action.Put; put != nil {
			_, err = db.client.PutItem(ctx, &dynamodb.PutItemInput{
				TableName: put.TableName, Item: put.Item,
				ConditionExpression: put.ConditionExpression, ExpressionAttributeValues: put.ExpressionAttributeValues,
			}, replies.watch)
			return err
		}
		del := action.Delete
		_, err = db.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: del.TableName, Key: del.Key,
			ConditionExpression: del.ConditionExpression, ExpressionAttributeValues: del.ExpressionAttributeValues,
		}, replies.watch)
		return err
	})
	switch {
	case err == nil:
		return nil
	case !conditionFailed(err):
		return fmt.Errorf("write to %s: %w", w.Item.Table, err)
	case replies.lost:
		return db.confirm(ctx, w)
	default:
		return &table.ConflictError{Keys: []table.Key{w.Item.Key}}
	}
}

// confirm settles a write whose retry may have tripped over its own first try.
// It never reports a conflict, which would promise that nothing was written.
func (db *DB) confirm(ctx context.Context, w table.Write) error {
	attrs, err := db.get(ctx, w.Item.Key)
	gone := errors.Is(err, table.ErrNotFound)
	switch {
	case err != nil && !gone:
		return err
	case w.Op == table.Delete && gone:
		return nil
	case w.Op == table.Put && w.Item.Version != "" && textOf(attrs[attrVersion]) == w.Item.Version:
		return nil
	default:
		return fmt.Errorf("write to %s: %w", w.Item.Table, errOutcomeUnknown)
	}
}

// Add implements table.Driver. A retry after a lost reply counts once, unless
// another addition comes between the two tries.
func (db *DB) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	in := db.addInput(key, delta, expires)
	var attrs attributes
	err := retry(ctx, func() error {
		out, err := db.client.UpdateItem(ctx, in)
		if err == nil {
			attrs = out.Attributes
		}
		return err
	})
	if conditionFailed(err) {
		attrs, err = db.get(ctx, key)
	}
	count, ok := numberOf(attrs[attrCount])
	if err == nil && !ok {
		err = table.ErrNotCounter
	}
	if err != nil {
		return 0, fmt.Errorf("count in %s: %w", key.Table, err)
	}
	return count, nil
}

func (db *DB) addInput(key table.Key, delta int64, expires time.Time) *dynamodb.UpdateItemInput {
	values := attributes{":delta": number(delta), ":fmt": number(table.Format), ":op": text(rand.Text()), ":rev": text("")}
	expiry := " REMOVE #ttl"
	if !expires.IsZero() {
		expiry, values[":ttl"] = ", #ttl = :ttl", number(expires.Unix())
	}
	return &dynamodb.UpdateItemInput{
		TableName:                 db.tableName(key.Table),
		Key:                       encodeKey(key),
		UpdateExpression:          aws.String("ADD #count :delta SET fmt = :fmt, op = :op, rev = :rev" + expiry),
		ConditionExpression:       aws.String("attribute_not_exists(pk) OR (attribute_exists(#count) AND op <> :op)"),
		ExpressionAttributeNames:  map[string]string{"#count": attrCount, "#ttl": attrExpires},
		ExpressionAttributeValues: values,
		ReturnValues:              types.ReturnValueAllNew,
	}
}

// DeleteAll implements table.Driver.
func (db *DB) DeleteAll(ctx context.Context, keys []table.Key) error {
	seen := make(map[table.Key]bool, len(keys))
	unique := slices.DeleteFunc(slices.Clone(keys), func(key table.Key) bool { // a batch may not repeat a key
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	for batch := range slices.Chunk(unique, maxBatchWrites) {
		if err := db.deleteBatch(ctx, batch); err != nil {
			return fmt.Errorf("delete items: %w", err)
		}
	}
	return nil
}

func (db *DB) deleteBatch(ctx context.Context, keys []table.Key) error {
	pending := map[string][]types.WriteRequest{}
	for _, key := range keys {
		name := *db.tableName(key.Table)
		pending[name] = append(pending[name], types.WriteRequest{DeleteRequest: &types.DeleteRequest{Key: encodeKey(key)}})
	}
	return retry(ctx, func() error {
		out, err := db.client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: pending})
		if err != nil {
			return err
		}
		if pending = out.UnprocessedItems; len(pending) > 0 {
			return errUnprocessed
		}
		return nil
	})
}
