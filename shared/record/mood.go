package record

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	moodRun    = 3 // like readings in a row that make a fact
	moodSpan   = 7 * 24 * time.Hour
	sureEnough = 60 // a reading under this confidence neither counts nor breaks a run
	maxEmotion = 40 // characters
	firstYear  = 2000
)

// MoodReading is one result of a client's audio analysis.
type MoodReading struct {
	Emotion    string    `json:"emotion" example:"anxious"`
	Confidence int       `json:"confidence" minimum:"0" maximum:"100"`
	Time       time.Time `json:"time,omitzero" required:"false" doc:"Now if not given"`
}

// AddMood keeps a reading. The one that completes a run of like readings also
// makes a fact of it.
func (s Service) AddMood(ctx context.Context, a store.Access, r MoodReading) (store.Mood, error) {
	now := s.now(a)
	m, err := r.mood(now)
	if err != nil {
		return m, err
	}
	err = s.Store.Update(ctx, a.TextScope(), func(tx *store.Tx) error {
		others, err := s.Store.MoodsNear(ctx, a.Subject(), m.Time, moodSpan, moodRun-1, sure)
		if err != nil {
			return err
		}
		run := runOf(m, others)
		continues := len(run) > 1 && run[1].Remembered
		m.Remembered = continues || len(run) == moodRun
		if tx.PutMood(m); continues || !m.Remembered {
			return nil
		}
		d, err := tx.Draft(ctx, memory.Pet, memory.Occasion{Now: now, Origin: memory.FromAudio})
		if err == nil {
			_, err = d.Add(moodClaim(a, run))
		}
		return err
	})
	return m, err
}

func (r MoodReading) mood(now time.Time) (store.Mood, error) {
	if r.Time.IsZero() {
		r.Time = now
	}
	m := store.Mood{ID: ids.At(r.Time), Emotion: strings.ToLower(strings.TrimSpace(r.Emotion)), Confidence: r.Confidence, Time: r.Time.UTC()}
	switch {
	case language.Key(m.Emotion) == "":
		return m, fault.Required.At("emotion", "emotion has no words in it")
	case utf8.RuneCountInString(m.Emotion) > maxEmotion:
		return m, fault.TooLong.At("emotion", "emotion is over the limit of %d characters", maxEmotion)
	case m.Time.After(now.Add(clockSkew)) || m.Time.Year() < firstYear:
		return m, fault.OutOfRange.At("time", "time must be from the year %d until now", firstYear)
	}
	return m, nil
}

func sure(m store.Mood) bool { return m.Confidence >= sureEnough }

// runOf returns m and the like readings that others begins with.
func runOf(m store.Mood, others []store.Mood) []store.Mood {
	run := []store.Mood{m}
	for _, o := range others {
		if !sure(m) || o.Emotion != m.Emotion {
			break
		}
		run = append(run, o)
	}
	return run
}

// moodClaim has the same words for every run of one emotion, so that a later run
// renews the fact.
func moodClaim(a store.Access, run []store.Mood) memory.Claim {
	sum := 0
	for _, m := range run {
		sum += m.Confidence
	}
	emotion, day := run[0].Emotion, civil.DateOf(run[0].Time.In(a.Zone()))
	return memory.Claim{
		Category: memory.Behavior, Content: texts()["mood"].In(a.Lang(), "{emotion}", cmp.Or(texts()["emotion "+emotion].In(a.Lang()), emotion)),
		Date: day, Source: memory.Inferred, Confidence: sum / len(run),
	}
}
