package store

import (
	"context"
	"time"

	"petlore/shared/ids"
	"petlore/shared/store/table"
)

// Mood is what a client's audio analysis made of a pet's sounds.
type Mood struct {
	ID         string    `json:"id"` // sorts by Time
	Emotion    string    `json:"emotion"`
	Confidence int       `json:"confidence"` // 0 to 100
	Time       time.Time `json:"time"`
	Remembered bool      `json:"remembered,omitempty"` // it is part of a run that has become a fact
}

// Moods lists a pet's mood readings, newest first.
func (s *Store) Moods(ctx context.Context, pet Subject, p Paging) (Page[Mood], error) {
	q := prefixed(table.Checkins, pet.partition(), moodRows)
	q.Descending = true
	return list[Mood](ctx, s, q, p, nil)
}

// MoodsNear returns the latest n readings within a span of t that keep accepts,
// newest first.
func (s *Store) MoodsNear(ctx context.Context, pet Subject, t time.Time, span time.Duration, n int, keep func(Mood) bool) ([]Mood, error) {
	page, err := list(ctx, s, table.Query{
		Table: table.Checkins, Partition: pet.partition(), Descending: true,
		From: moodRows + ids.At(t.Add(-span)), To: moodRows + ids.At(t.Add(span)),
	}, Paging{Limit: n}, keep)
	return page.Items, err
}

// PutMood writes a reading of the scope's pet.
func (tx *Tx) PutMood(m Mood) {
	tx.put(table.Item{Key: checkinKey(tx.scope.subject(), moodRows+m.ID)}, m)
}
