package extract

import (
	"cmp"
	"context"
	"time"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/language"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
)

const (
	chunkTurns   = 40
	chunkChars   = 4000 // of the owner's words in one model call
	earlierTurns = 4    // read already, and shown so that "he" and "yes" make sense
)

// chunk is as much of a conversation as one model call reads.
type chunk struct {
	conversation store.Conversation // as it was before
	through      int
	passage      passage.Passage
	turns        []unreadTurn
	books        map[string]*care.Book // of the pets whose records the passage shows, by id
	provisional  bool                  // the rules stand in for a model that has yet to read it
}

// unreadTurn is what a chunk keeps of one of its turns.
type unreadTurn struct {
	n       int
	at      time.Time
	untimed bool    // at is only when it was sent to us
	awaited bool    // it may have receipts that stand in for its reading
	answer  *answer // if that is all it is

	print   string // the fingerprint of its message; "" if that is not in the passage
	message int    // where in the passage
}

// answer is the owner's word on a pending fact.
type answer struct {
	petID, memoryID, words string
	yes                    bool
}

// nextChunk returns the chunk that starts after the cursor.
func (s Service) nextChunk(ctx context.Context, access store.Access, c store.Conversation, provisional bool) (chunk, error) {
	after := c.ExtractedThrough
	if provisional {
		after = max(after, c.RisksThrough)
	}
	ch := chunk{conversation: c, provisional: provisional, through: c.Turns, passage: passage.Of(access.Household(), access.Pet.ID)}
	earlier := min(after, earlierTurns)
	turns, err := s.Store.Turns(ctx, access.ID, c.ID, after-earlier, store.Paging{Limit: earlier + chunkTurns})
	if err != nil {
		return ch, err
	}
	prints, err := s.Store.Fingerprints(ctx, access.Subject())
	if err != nil {
		return ch, err
	}
	var previous store.Turn
	chars := 0
	for _, turn := range turns.Items {
		if turn.N <= after {
			ch.addEarlier(turn, access.Zone())
		} else if chars += utf8.RuneCountInString(turn.Message); chars > chunkChars && len(ch.passage.Messages) > 0 {
			break
		} else {
			ch.add(access, turn, previous, prints)
			ch.through = turn.N
		}
		previous = turn
	}
	return ch, s.addKnown(ctx, access, &ch)
}

func (ch *chunk) addEarlier(turn store.Turn, zone *time.Location) {
	if p := &ch.passage; turn.Message != "" && len(p.Messages) == 0 {
		p.Earlier = append(p.Earlier[max(len(p.Earlier)+1-earlierTurns, 0):], passage.Message{Text: turn.Message, Time: turn.At.In(zone)})
	}
}

func (ch *chunk) add(access store.Access, turn, previous store.Turn, prints store.Fingerprints) {
	m := passage.Message{Text: turn.Message, Time: turn.At.In(access.Zone()), Before: previous.Reply}
	ch.turns = append(ch.turns, unreadTurn{n: turn.N, at: turn.At, untimed: turn.Untimed, awaited: len(turn.Receipts) > 0 || turn.N == ch.conversation.Pressing})
	unread := &ch.turns[len(ch.turns)-1]
	switch asked := previous.FollowUp; {
	case asked == nil:
	case asked.MemoryID == "":
		if about, err := access.Open(asked.PetID); err == nil { // unless it has been erased
			m.Asked, m.AskedPet = asked.Slot, about.Pet.Name
		}
	default:
		if yes, settled := yesOrNo(turn.Message); settled {
			unread.answer = &answer{cmp.Or(asked.PetID, access.Pet.ID), asked.MemoryID, turn.Message, yes}
			return
		}
		m.Before = "" // our question quotes the pending words, and they must not be read again
	}
	if p := fingerprint(turn.Message, previous.Reply); m.Text != "" && !alreadyRead(prints, ch.conversation, p, turn.At) {
		unread.print, unread.message = p, len(ch.passage.Messages)
		ch.passage.Messages = append(ch.passage.Messages, m)
	} else {
		ch.addEarlier(turn, access.Zone())
	}
}

// yesOrNo reads an answer to "should I replace this risk?". Only a bare yes or no
// is one: neither "ok thanks" nor "yes, still allergic" may erase an allergy, and
// whatever else a reply says must still be read.
func yesOrNo(message string) (yes, settled bool) {
	switch language.BareAnswer(message) {
	case language.Yes:
		return true, !language.Negation.In(message) && !language.IsFiller(message)
	case language.No:
		return false, true
	default:
		return false, false
	}
}
