package extract

import (
	"context"
	"errors"
	"slices"

	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

// What a commit has room for, in rows, and the most that its parts take.
const (
	rowsPerCommit  = 85
	rowsPerPet     = 12 // its head, event, reminders and jobs, and the checks of access
	rowsPerStep    = 3  // its turn, its undo and a mark
	rowsPerClaim   = 2  // a fact, and one that it replaces
	rowsPerCheckin = 25 // the day, and its alerts for the whole family
)

const maxLearned = 100 // kept on a conversation until its next reply

var errOvertaken = errors.New("another run has read these turns")

// commit carries out what was found in a chunk, and returns what the record refused. The
// cursor passes a turn in the commit that has its last step and its receipts, so each
// thing is done once. If the record has changed meanwhile the steps are taken again, with
// no new model call.
func (s Service) commit(ctx context.Context, access store.Access, ch chunk, found reading.Result) (refused []reading.Skip, err error) {
	steps, c := ch.steps(found), ch.conversation
	for first := true; first || len(steps) > 0; first = false {
		batch := steps[:fitting(steps)]
		through := ch.through
		if steps = steps[len(batch):]; len(steps) > 0 {
			through = steps[0].turn.n - 1
		}
		var w *writer
		err := s.Store.Update(ctx, access.TextScope(), func(tx *store.Tx) error {
			w = &writer{Service: s, tx: tx, access: access, chunk: ch, turns: map[int]*store.Turn{}}
			w.records = record.Begin(s.Store, tx, access.Account, memory.Occasion{Origin: c.Origin, ConversationID: c.ID, ReadBy: found.Author()})
			return w.write(ctx, c, batch, through)
		})
		if errors.Is(err, errOvertaken) {
			return refused, nil
		} else if err != nil {
			return refused, err
		}
		c, refused = w.conversation, append(refused, w.refused...)
	}
	return refused, nil
}

// fitting returns how many of the first steps go into one commit.
func fitting(steps []step) int {
	rows, pets := 0, map[string]bool{}
	for i, s := range steps {
		if rows += rowsPerStep + s.rows; !pets[s.petID] {
			rows, pets[s.petID] = rows+rowsPerPet, true
		}
		if rows > rowsPerCommit && i > 0 {
			return i
		}
	}
	return len(steps)
}

// writer is one attempt at one commit.
type writer struct {
	Service
	tx      *store.Tx
	access  store.Access
	chunk   chunk
	records *record.Household

	conversation store.Conversation
	turns        map[int]*store.Turn // whose receipts it changes
	refused      []reading.Skip
}

// write takes the steps and moves the cursor to a turn, if the conversation has been read no further than was.
func (w *writer) write(ctx context.Context, was store.Conversation, steps []step, through int) (err error) {
	c := &w.conversation
	if *c, err = w.tx.Conversation(ctx, was.ID); err != nil {
		return err
	}
	if c.ExtractedThrough != was.ExtractedThrough || w.chunk.provisional && c.RisksThrough != was.RisksThrough {
		return errOvertaken
	}
	prints, err := w.tx.Fingerprints(ctx)
	if err != nil {
		return err
	}
	if !w.chunk.provisional {
		last := through
		for _, s := range steps {
			last = max(last, s.turn.n)
		}
		if err := w.retractGuesses(ctx, last); err != nil {
			return err
		}
	}
	for _, s := range steps {
		// The same message may have come by the other route while the model ran.
		if s.do == nil || s.turn.print == "" || !alreadyRead(prints, *c, s.turn.print, s.turn.at) {
			if err := w.take(ctx, s); err != nil {
				return err
			}
		}
	}
	for _, turn := range w.turns {
		w.tx.PutReceipts(*c, *turn)
	}
	w.advance(prints, through)
	c.Learned = c.Learned[max(len(c.Learned)-maxLearned, 0):]
	w.tx.PutConversation(*c)
	return nil
}

func (w *writer) advance(prints store.Fingerprints, through int) {
	c := &w.conversation
	if w.chunk.provisional {
		c.RisksThrough = through
		return
	}
	for _, turn := range w.chunk.turns {
		if turn.print != "" && c.ExtractedThrough < turn.n && turn.n <= through {
			markRead(prints, turn.print, turn.at, w.Store.Now())
		}
	}
	c.ExtractedThrough = through
	w.tx.PutFingerprints(prints)
}

// take carries out a step, and puts its receipts on its turn.
func (w *writer) take(ctx context.Context, s step) error {
	turn := w.turns[s.turn.n]
	if turn == nil {
		stored, kept, err := w.tx.Turn(ctx, w.conversation.ID, s.turn.n)
		if err != nil {
			return err
		}
		if turn = &stored; kept {
			w.turns[s.turn.n] = turn
		}
	}
	if s.do == nil {
		w.conversation.DropReceipts(turn, standsIn)
		return nil
	}
	receipts, err := w.run(ctx, s)
	turn.Receipts = append(turn.Receipts, receipts...)
	return err
}

// standsIn reports whether a receipt of an unread turn only holds the place of the model's reading.
func standsIn(r store.Receipt) bool {
	return r.Status == store.Waiting || r.Dose != nil || r.Kind == "add"
}

// retractGuesses takes back what the rules kept of the turns up to one, unless someone has
// confirmed, changed or repeated it since, or goes by it as a medicine.
func (w *writer) retractGuesses(ctx context.Context, through int) error {
	c := &w.conversation
	var later []store.Guess
	for _, g := range c.Guesses {
		if g.Turn > through {
			later = append(later, g)
			continue
		}
		r, err := w.open(ctx, g.PetID)
		if err != nil {
			return err
		}
		if r == nil {
			continue
		}
		b := w.chunk.books[g.PetID]
		if f, _ := r.Fact(g.MemoryID); f.Version == g.Version && (b == nil || !b.InUse(f.ID)) {
			r.Retract(g.MemoryID)
			c.Learned = slices.DeleteFunc(c.Learned, func(l store.Learned) bool { return l.MemoryID == g.MemoryID })
		}
	}
	c.Guesses = later
	return nil
}

// learn notes a change for the conversation's next reply.
func (w *writer) learn(l store.Learned) {
	c := &w.conversation
	same := func(old store.Learned) bool { return old.MemoryID == l.MemoryID && old.ReminderID == l.ReminderID }
	if l.Action != memory.Renew || !slices.ContainsFunc(c.Learned, same) {
		c.Learned = append(slices.DeleteFunc(c.Learned, same), l)
	}
}
