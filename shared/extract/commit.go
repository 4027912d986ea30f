package extract

import (
	"context"
	"errors"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

const (
	factsPerCommit = 8   // which leaves room for each to be about another pet
	maxLearned     = 100 // kept on a conversation until its next reply
)

var errOvertaken = errors.New("another run has read these turns")

// commit reconciles a chunk's findings with memory and returns those it could
// not keep. The cursor moves with the last of them. If memory has changed
// meanwhile they are reconciled again, with no new model call.
func (s Service) commit(ctx context.Context, access store.Access, ch chunk, found reading.Result) ([]reading.Skip, error) {
	var refused []reading.Skip
	for {
		var batch reading.Result // the reminders come last, as they may follow a medicine
		batch.Findings = found.Findings[:min(len(found.Findings), factsPerCommit)]
		batch.Actions = found.Actions[:min(len(found.Actions), factsPerCommit-len(batch.Findings))]
		found.Findings, found.Actions = found.Findings[len(batch.Findings):], found.Actions[len(batch.Actions):]
		last := len(found.Findings)+len(found.Actions) == 0
		var w writer
		err := s.Store.Update(ctx, access.TextScope(), func(tx *store.Tx) error {
			w = writer{tx: tx, access: access, chunk: ch, occasion: memory.Occasion{
				Now: s.Store.Now().In(access.Zone()), Origin: ch.conversation.Origin, ConversationID: ch.conversation.ID, ReadBy: found.Author(),
			}}
			w.records = record.Begin(s.Store, tx, access.Account, w.occasion)
			return w.write(ctx, batch, last)
		})
		if errors.Is(err, errOvertaken) {
			return refused, nil
		}
		if refused = append(refused, w.refused...); err != nil || last {
			return refused, err
		}
	}
}

// writer is one attempt at one commit.
type writer struct {
	tx       *store.Tx
	access   store.Access
	chunk    chunk
	occasion memory.Occasion
	records  *record.Household
	learned  []store.Learned
	refused  []reading.Skip
}

func (w *writer) write(ctx context.Context, batch reading.Result, last bool) error {
	c, err := w.tx.Conversation(ctx, w.chunk.conversation.ID)
	if err != nil {
		return err
	}
	if c.ExtractedThrough != w.chunk.conversation.ExtractedThrough {
		return errOvertaken
	}
	prints, err := w.tx.Fingerprints(ctx)
	if err != nil {
		return err
	}
	w.learned = c.Learned
	if err := w.settle(ctx); err != nil {
		return err
	}
	for _, f := range batch.Findings {
		// The same message may have come by the other route while the model ran.
		if alreadyRead(prints, c, w.chunk.prints[f.Message], f.Claim.SaidAt) {
			continue
		}
		if err := w.add(ctx, f); err != nil {
			return err
		}
	}
	unread := slices.DeleteFunc(slices.Clone(batch.Actions), func(r reading.Action) bool {
		return alreadyRead(prints, c, w.chunk.prints[r.Message], w.chunk.passage.Messages[r.Message].Time)
	})
	if err := w.remind(ctx, unread); err != nil {
		return err
	}
	switch {
	case last && w.chunk.risksOnly:
		c.RisksThrough = w.chunk.through
	case last:
		c.ExtractedThrough = w.chunk.through
		for i, p := range w.chunk.prints {
			markRead(prints, p, w.chunk.passage.Messages[i].Time, w.occasion.Now)
		}
		w.tx.PutFingerprints(prints)
	}
	c.Learned = w.learned[max(len(w.learned)-maxLearned, 0):]
	w.tx.PutConversation(c)
	return nil
}

func (w *writer) add(ctx context.Context, f reading.Finding) error {
	r, err := w.records.Open(ctx, f.PetID)
	if errors.Is(err, fault.NotFound) {
		return nil // that pet has just been erased
	}
	var added record.Added
	if err == nil {
		added, err = r.AsTold(f.Claim.SaidAt).Add(ctx, record.Answers{}, f.Claim)
	}
	if _, refused := errors.AsType[*fault.Error](err); refused {
		w.refused = append(w.refused, reading.Skip{Content: f.Claim.Content, Reason: err.Error()})
		return nil // one refused claim does not fail the others
	}
	for _, out := range added.Outcomes {
		w.learn(f.PetID, out)
	}
	return err
}

// settle carries out the owner's answers about pending facts.
func (w *writer) settle(ctx context.Context) error {
	for _, a := range w.chunk.answers {
		r, err := w.records.Open(ctx, a.petID)
		if fault.Gone(err) {
			continue
		} else if err != nil {
			return err
		}
		if f, _ := r.Fact(a.memoryID); f.Status != memory.Pending {
			continue // settled meanwhile on the memory page
		}
		action, do := memory.Delete, r.Delete
		if a.yes {
			action, do = memory.Confirm, r.Confirm
		}
		f, err := do(ctx, record.Target{ID: a.memoryID, Confirmed: true})
		if err != nil {
			return err
		}
		w.learn(a.petID, memory.Outcome{Action: action, Fact: f.Fact})
	}
	return nil
}

func (w *writer) learn(petID string, out memory.Outcome) {
	i := slices.IndexFunc(w.learned, func(l store.Learned) bool { return l.MemoryID == out.Fact.ID })
	if i >= 0 && out.Action == memory.Renew {
		return
	}
	if i >= 0 {
		w.learned = slices.Delete(w.learned, i, i+1)
	}
	w.learned = append(w.learned, store.Learned{MemoryID: out.Fact.ID, Subject: out.Fact.Subject, PetID: petID, Action: out.Action})
}
