package chat

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	enoughSignals   = 3 // signals of one kind, or late nights, to make a fact
	habitConfidence = 70
	shortTokens     = 12
	nightStarts     = 23 // o'clock
	nightHours      = 3
	nightsSpan      = 14 // days within which late nights add up
)

//go:embed text/habits.json
var habitsJSON []byte

var habitTexts = embedded.JSON[struct {
	Signals    map[string]language.Phrase
	LateNights language.Phrase
}](habitsJSON)

// NoteSignal counts something that a client saw the owner do.
func NoteSignal(ctx context.Context, st *store.Store, account store.Account, kind string) error {
	words, ok := habitTexts().Signals[kind]
	if !ok {
		return fault.NotAChoice.At("kind", "kind must be one of %s", strings.Join(slices.Sorted(maps.Keys(habitTexts().Signals)), ", "))
	}
	return noteHabit(ctx, st, account, memory.Claim{Category: memory.Interaction}, words, func(h *store.Habits) bool {
		if h.Signals == nil {
			h.Signals = map[string]int{}
		}
		h.Signals[kind] = (h.Signals[kind] + 1) % enoughSignals
		return h.Signals[kind] == 0
	})
}

// noteMessage counts a short message late at night. Any other costs nothing.
func noteMessage(ctx context.Context, st *store.Store, account store.Account, message string) error {
	// Seen from the start of the night, midnight does not split it in two.
	shifted := st.Now().In(account.Zone()).Add(-nightStarts * time.Hour)
	night := civil.DateOf(shifted)
	if shifted.Hour() >= nightHours || language.Tokens(message) > shortTokens ||
		account.Role == store.Child || slices.Contains(account.Habits.Nights, night) {
		return nil
	}
	claim := memory.Claim{Category: memory.State, Scene: language.SceneNight}
	return noteHabit(ctx, st, account, claim, habitTexts().LateNights, func(h *store.Habits) bool {
		h.Nights = slices.DeleteFunc(h.Nights, func(d civil.Date) bool { return d == night || d <= night.AddDays(-nightsSpan) })
		h.Nights = append(h.Nights, night)
		return len(h.Nights) >= enoughSignals
	})
}

// noteHabit lets count update the owner's habits, and infers the claim if count says
// that they now add up to it.
func noteHabit(ctx context.Context, st *store.Store, account store.Account, claim memory.Claim, words language.Phrase, count func(*store.Habits) bool) error {
	claim.Content = words.In(account.Lang())
	claim.Source, claim.Confidence = memory.Inferred, habitConfidence
	return st.Update(ctx, store.Scope{OwnerID: account.ID, Text: true}, func(tx *store.Tx) error {
		habits, err := tx.Habits(ctx)
		if err != nil {
			return err
		}
		addsUp := count(&habits)
		if tx.PutHabits(habits); !addsUp {
			return nil
		}
		draft, err := tx.Draft(ctx, memory.Owner, memory.Occasion{Now: st.Now().In(account.Zone()), Origin: memory.FromBehavior})
		if err == nil {
			_, err = draft.Add(claim)
		}
		return err
	})
}
