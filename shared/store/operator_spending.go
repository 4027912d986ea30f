package store

import (
	"context"
	"iter"
	"time"

	"petlore/shared/ids"
	"petlore/shared/store/table"
)

// SpendingDays is for how many days a Spending is kept.
const SpendingDays = 35

// Spending is what one request or job used on an owner's behalf. It holds no text.
type Spending struct {
	OwnerID string    `json:"ownerId"`
	At      time.Time `json:"at"`
	Spend
}

// Spend counts the use of the model.
type Spend struct {
	Turns             int `json:"turns,omitempty"`
	DegradedReplies   int `json:"degradedReplies,omitempty"`
	FailedExtractions int `json:"failedExtractions,omitempty"`
	PromptTokens      int `json:"promptTokens,omitempty"`
	CompletionTokens  int `json:"completionTokens,omitempty"`

	Calls []Call `json:"calls,omitempty"` // that used those tokens; an earlier release kept none
}

// Call is one call of a chat model.
type Call struct {
	Purpose          Purpose `json:"purpose"`
	Fallback         bool    `json:"fallback,omitempty"` // the second provider took it
	PromptTokens     int     `json:"promptTokens,omitempty"`
	CachedTokens     int     `json:"cachedTokens,omitempty"` // of the prompt's
	CompletionTokens int     `json:"completionTokens,omitempty"`
}

// Purpose is what a model is called for.
type Purpose string

// The purposes.
const (
	ForReplies   Purpose = "replies"
	ForReading   Purpose = "reading"
	ForCues      Purpose = "cues"
	ForSummaries Purpose = "summaries"
	ForPhotos    Purpose = "photos" // read into text; one sent with a question is part of a reply
)

// AddSpending records a spending, unless its owner has been erased.
//
// A commit that checked the owner would cost four times a lone put. So the row is
// put first and the owner looked at afterwards: if they are still there, an
// erasure is yet to begin and will find the row.
func (s *Store) AddSpending(ctx context.Context, ownerID string, spend Spend) error {
	now := s.Now().UTC()
	key := Job{Kind: Spent, OwnerID: ownerID, Ref: ids.At(now)}.key()
	err := s.Update(ctx, Scope{}, func(tx *Tx) error {
		tx.put(table.Item{Key: key, Expires: now.AddDate(0, 0, SpendingDays)}, Spending{ownerID, now, spend})
		return nil
	})
	if err != nil {
		return err
	}
	if _, live, err := s.Owner(ctx, ownerID); live || err != nil {
		return err
	}
	return s.Update(ctx, Scope{}, func(tx *Tx) error {
		tx.delete(key)
		return nil
	})
}

// Spendings yields every owner's spendings.
func (s *Store) Spendings(ctx context.Context) iter.Seq2[Spending, error] {
	return eachOfKind[Spending](ctx, s, Spent)
}

// eachOfKind yields the records of a kind of row in Jobs, from every shard.
func eachOfKind[T any](ctx context.Context, s *Store, kind JobKind) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for shard := range Shards {
			for v, err := range each[T](ctx, s, prefixed(table.Jobs, jobPartition(kind, shard), "")) {
				if !yield(v, err) {
					return
				}
			}
		}
	}
}
