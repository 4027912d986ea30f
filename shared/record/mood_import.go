package record

import (
	"context"
	"slices"

	"petlore/shared/store"
)

// ValidateMood says why ImportMoods would refuse m, if it would.
func (s Service) ValidateMood(m store.Mood) error {
	_, err := s.importedMood(m)
	return err
}

func (s Service) importedMood(m store.Mood) (store.Mood, error) {
	clean, err := MoodReading{Emotion: m.Emotion, Confidence: m.Confidence, Time: m.Time}.mood(s.Store.Now())
	clean.Remembered = m.Remembered
	return clean, err
}

// ImportMoods stores past readings, makes no fact of them, and returns how many
// it added. It leaves out those that the pet has, and stores none unless all are
// valid.
func (s Service) ImportMoods(ctx context.Context, a store.Access, moods []store.Mood) (added int, err error) {
	type reading struct {
		emotion string
		micros  int64
	}
	known, err := s.Store.Moods(ctx, a.Subject(), store.Paging{})
	if err != nil {
		return 0, err
	}
	seen := map[reading]bool{}
	for _, m := range known.Items {
		seen[reading{m.Emotion, m.Time.UnixMicro()}] = true
	}
	var fresh []store.Mood
	for _, m := range moods {
		if m, err = s.importedMood(m); err != nil {
			return 0, err
		}
		if r := (reading{m.Emotion, m.Time.UnixMicro()}); !seen[r] {
			fresh, seen[r] = append(fresh, m), true
		}
	}
	for batch := range slices.Chunk(fresh, importBatch) {
		err := s.Store.Update(ctx, a.TextScope(), func(tx *store.Tx) error {
			for _, m := range batch {
				tx.PutMood(m)
			}
			return nil
		})
		if err != nil {
			return added, err
		}
		added += len(batch)
	}
	return added, nil
}
