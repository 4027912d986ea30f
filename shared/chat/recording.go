package chat

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/store"
)

const (
	tagWait    = 5 * time.Second  // for the advisor's tags, after which plain risks are kept without them
	readerWait = 15 * time.Second // for the reader, once the advisor has finished
)

// A step is how far a message is read within its own turn.
type step int

const (
	leave     step = iota // it is read with the rest of the chat
	keepRisks             // the model is not answering: the rules stand in, and the job does the rest
	readNow
)

// A recording reads the owner's message beside the advisor's call. It stores the message
// as a turn and runs the conversation's extraction job, whose cursor has each thing done
// once, however the turn ends and however often it is asked again.
type recording struct {
	decided chan step   // the first decision counts
	tagged  atomic.Bool // the advisor has given its verdict
	done    chan struct{}
	cancel  context.CancelFunc

	// These are the goroutine's own until done is closed.
	conversation store.Conversation
	turn         int // 0 unless the message has been stored
}

func (r *recording) decide(s step) {
	select {
	case r.decided <- s:
	default:
	}
}

// startRecording begins to wait for a reason to read the message. The reading
// goes on if the owner leaves, since what they told has happened.
func (t *turn) startRecording(ctx context.Context) {
	r := &t.recording
	r.decided, r.done = make(chan step, 1), make(chan struct{})
	ctx, r.cancel = t.readerContext(ctx)
	if t.answersUs() || t.priority && !t.Verdict && t.overQuota == nil {
		r.decide(readNow)
	}
	go func() {
		defer close(r.done)
		var next step
		select {
		case next = <-r.decided:
		case <-time.After(tagWait):
			if t.priority && !r.tagged.Load() {
				t.record(ctx, keepRisks)
			}
			next = <-r.decided
		}
		if next == leave && r.turn > 0 {
			next = readNow // so that the model's reading replaces the rules'
		}
		t.record(ctx, next)
	}()
}

func (t *turn) readerContext(ctx context.Context) (context.Context, context.CancelFunc) {
	timed, cancel := t.modelContext(ctx)
	defer cancel()
	if deadline, ok := timed.Deadline(); ok {
		return context.WithDeadline(context.WithoutCancel(ctx), deadline)
	}
	return context.WithCancel(context.WithoutCancel(ctx))
}

// answersUs reports whether the message may answer the question that ended the last reply.
func (t *turn) answersUs() bool {
	c := t.conversation
	return c.FollowUpTurn > 0 && c.FollowUpTurn == c.Turns && t.retried.N == 0 && language.ReadAnswer(t.Message) != language.NoAnswer
}

// flag takes the advisor's word that the message belongs in the record now.
func (t *turn) flag() {
	t.flagged = true
	t.recording.decide(readNow)
}

// unflagged decides what to do with a message that the advisor has not flagged. If it
// gave no tags at all, the word lists decide in its place.
func (t *turn) unflagged() step {
	modelReads := t.Reader.Model != nil
	switch {
	case t.result.Urgency != nil:
		return leave
	case modelReads && !t.result.Degraded && !t.priority:
		return leave
	case !t.priority && !t.rulesWouldRecord():
		return leave
	case modelReads && t.result.Degraded:
		return keepRisks
	}
	return readNow
}

// rulesWouldRecord reports whether the message fills a slot, or names a medicine that may be due.
func (t *turn) rulesWouldRecord() bool {
	passage := t.passage()
	for _, p := range t.pets() {
		if extract.NamesMedicine(p.memory, t.Message, t.now) {
			return true
		}
		for i := range passage.Pets {
			if passage.Pets[i].ID == p.ID {
				passage.Pets[i].Known = p.facts((*memory.Fact).Risk)
			}
		}
	}
	return slices.ContainsFunc(reading.ByRules(passage).Findings, func(f reading.Finding) bool { return f.Claim.Slot != "" })
}

// record takes a step. It runs beside the advisor, and reads only what no part of the turn changes.
func (t *turn) record(ctx context.Context, s step) {
	r := &t.recording
	if s == leave || !t.access.Consents() {
		return
	}
	err := t.storeMessage(ctx)
	switch {
	case err != nil:
	case s == keepRisks:
		t.Reader.KeepRisks(ctx, t.access, r.conversation)
	default:
		err = t.Reader.ReadNow(ctx, t.access, r.conversation)
	}
	if err != nil && !fault.Gone(err) {
		slog.WarnContext(ctx, "message not read within its turn", "error", err)
	}
}

// storeMessage stores the turn as one that broke off, which it is if the process dies now.
// Its job is then the sweep's to start.
func (t *turn) storeMessage(ctx context.Context) error {
	r := &t.recording
	if r.turn > 0 {
		return nil
	}
	var c store.Conversation
	n := t.retried.N
	err := t.Store.Update(ctx, t.access.TextScope(), func(tx *store.Tx) (err error) {
		if c, err = t.head(ctx, tx); err != nil {
			return err
		}
		if t.retried.N == 0 {
			n = t.addTurn(tx, &c, store.Turn{Reply: phrases().Broken.In(t.lang), Degraded: true})
		}
		c.Pressing = max(c.Pressing, n)
		tx.PutConversation(c)
		job := extract.JobFor(t.access.ID, c)
		job.Due = t.now.Add(readerWait)
		tx.Enqueue(job)
		if t.attempt.ID == "" {
			return nil
		}
		return tx.PlaceAttempt(ctx, t.requestKey(), store.Attempt{ID: t.attempt.ID, ConversationID: c.ID, Turn: n})
	})
	if err == nil {
		r.conversation, r.turn = c, n
	}
	return err
}

// finishRecording waits for the reader, and takes what it has done into the result.
func (t *turn) finishRecording(ctx context.Context) {
	r := &t.recording
	next := readNow
	if !t.flagged {
		next = t.unflagged()
	}
	r.decide(next)
	late := time.AfterFunc(readerWait, r.cancel)
	<-r.done
	late.Stop()
	r.cancel()

	switch {
	case r.turn > 0:
		t.conversation, t.retried.N = r.conversation, r.turn // the reply takes the place of what was stored
	case t.flagged && !t.access.Consents():
		t.give(store.Receipt{PetID: t.access.Pet.ID, Kind: "record", Status: store.Refused, Text: phrases().NotKept.In(t.lang)})
		return
	case next != leave && t.access.Consents(): // it could not be stored; the turn tries once more
		t.unread = true
		t.give(extract.Waiting(t.access))
		return
	case t.retried.N == 0:
		return
	}
	t.collectReceipts(ctx)
}
