package chat

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// How the owner's past chats are searched, and how much of them the model is shown.
const (
	searchedTurns = 1000 // the latest
	searchTimeout = 2 * time.Second
	chatsAtOnce   = 16

	advisedTurns = 3
	askedChars   = 200
	advisedChars = 1000
)

// advice is a past turn as the model is shown it.
type advice struct {
	Date    civil.Date `json:"date"`
	Pet     quoted     `json:"inChatAbout,omitempty"`
	Owner   quoted     `json:"ownerSaid"`
	Advisor quoted     `json:"youSaid"`
}

// An oldTurn is a stored turn, with access to the pet of its conversation.
type oldTurn struct {
	store.Turn
	of store.Access
}

// recallAdvice finds the past turns that the message points back at, if it does. They are not worth
// failing the turn for, or keeping an emergency waiting.
func (t *turn) recallAdvice(ctx context.Context) {
	if !pointsBack(t.Message) || t.Model == nil || t.triage.Urgent != nil || !t.access.Consents() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	turns, err := t.oldTurns(ctx)
	for _, old := range likeliest(turns, t.Message) {
		var withdrawn bool
		if withdrawn, err = t.isWithdrawn(ctx, old); err != nil {
			break
		}
		if !withdrawn {
			t.advised = append(t.advised, advice{
				civil.DateOf(old.At.In(t.now.Location())), quoted(old.of.Pet.Name),
				quoted(language.Clip(old.Message, askedChars)), quoted(language.Clip(old.Reply, advisedChars)),
			})
		}
	}
	if err != nil {
		slog.WarnContext(ctx, "past chats not searched", "error", err)
	}
}

// pointsBack reports whether a message speaks of an earlier conversation, or of the advisor and the past.
func pointsBack(message string) bool {
	addressed := strings.ContainsAny(message, "你您") || strings.Contains(language.Fold(message), "you ")
	return language.Reference.In(message) || addressed && language.Past.In(message)
}

// oldTurns returns the latest turns of the owner's own chats that a model answered, oldest first,
// apart from those that it is shown anyway.
func (t *turn) oldTurns(ctx context.Context) ([]oldTurn, error) {
	chats, err := t.Store.ConversationsByUse(ctx, t.access.ID, store.Paging{}, store.Conversation.IsChat)
	if err != nil {
		return nil, err
	}
	found, left := make([][]oldTurn, len(chats.Items)), searchedTurns
	var reading errgroup.Group
	reading.SetLimit(chatsAtOnce)
	for i, c := range chats.Items {
		of, err := t.access.Open(c.PetID)
		limit := min(c.Turns, left)
		if err != nil || limit == 0 { // its pet may be erased, or no longer shared
			continue
		}
		left -= limit
		reading.Go(func() error {
			turns, err := t.Store.LastTurns(ctx, t.access.ID, c.ID, limit)
			for _, turn := range turns {
				if shown := c.ID == t.conversation.ID && turn.N > c.SummarizedThrough; !shown && !turn.Degraded {
					found[i] = append(found[i], oldTurn{turn, of})
				}
			}
			return err
		})
	}
	err = reading.Wait()
	turns := slices.Concat(found...)
	slices.SortFunc(turns, func(a, b oldTurn) int { return a.At.Compare(b.At) })
	return turns, err
}

// likeliest returns the turns that match a question best or, if none does, the last. The words that
// only point back do not count, or the best match would be the last such question.
func likeliest(turns []oldTurn, question string) (best []oldTurn) {
	for _, cue := range []language.Cue{language.Reference, language.Past} {
		for _, m := range slices.Backward(cue.Find(question)) {
			question = question[:m.Start] + " " + question[m.End:]
		}
	}
	texts := make([]string, len(turns))
	for i, old := range turns {
		texts[i] = old.Message + "\n" + old.Reply
	}
	for _, i := range memory.BestTexts(texts, question, advisedTurns) {
		best = append(best, turns[i])
	}
	if best == nil {
		return turns[max(len(turns)-1, 0):]
	}
	return best
}

// isWithdrawn reports whether a turn tells of something that has since been deleted or corrected,
// which the model must not be shown again.
func (t *turn) isWithdrawn(ctx context.Context, old oldTurn) (bool, error) {
	told := func(f *memory.Fact) bool {
		return f.Withdrawn() &&
			(f.Quote != "" && strings.Contains(language.Key(old.Message), language.Key(f.Quote)) || language.Covers(old.Message+"\n"+old.Reply, f.Content))
	}
	petIDs := []string{"", old.of.Pet.ID}
	if old.Recalled != nil {
		petIDs = append(petIDs, old.Recalled.PetIDs...)
	}
	slices.Sort(petIDs)
	for _, id := range slices.Compact(petIDs) {
		of, err := t.access.Open(id)
		if err != nil {
			return true, nil //nolint:nilerr // it speaks of a pet that is erased, or no longer shared
		}
		if set, err := t.Store.Memory(ctx, of.Subject()); err != nil || len(set.Select(told)) > 0 {
			return true, err
		}
	}
	return false, nil
}
