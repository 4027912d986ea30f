package chat

import (
	"context"
	"log/slog"
	"slices"

	"petlore/shared/extract"
	"petlore/shared/store"
	"petlore/shared/triage"
)

// collectReceipts gives what reading has made of the stored message, in this attempt or an earlier one.
func (t *turn) collectReceipts(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	c, err := t.Store.Conversation(ctx, t.access.ID, t.conversation.ID)
	var stored store.Page[store.Turn]
	if err == nil { // after the head, so that a cursor which has passed the turn finds its receipts
		t.conversation = c
		stored, err = t.Store.Turns(ctx, t.access.ID, c.ID, t.retried.N-1, store.Paging{Limit: 1})
	}
	if err != nil {
		slog.WarnContext(ctx, "receipts not read", "error", err)
	}
	for _, turn := range stored.Items {
		t.give(turn.Settled()...)
	}
	if t.unread = t.recording.turn > t.conversation.ExtractedThrough; t.unread {
		t.give(extract.Waiting(t.access))
	}
}

// give adds receipts to the result.
func (t *turn) give(receipts ...store.Receipt) {
	for _, r := range receipts {
		if t.result.Receipts = append(t.result.Receipts, r); t.listener != nil {
			t.listener.Receipt(r)
		}
		if r.Urgent != nil && (r.Kind == "mark" || !t.triage.Firm) { // the rules may have seen the same reading
			t.warnLate(&triage.Urgent{Reason: r.Urgent.Reason, Advice: r.Urgent.Advice})
		}
	}
}

// warnLate gives a warning that only the record could raise, even if another is out. It opens
// the reply unless that has been streamed.
func (t *turn) warnLate(urgent *triage.Urgent) {
	rest := t.result.Reply
	if t.result.Urgent, t.result.Caution = nil, nil; t.listener != nil {
		t.warn(urgent)
		return
	}
	t.reply.Reset()
	t.warn(urgent)
	t.paragraph(rest)
}

// sayReceipts puts in the reply those that are not done, for a client that shows none.
// The one that the follow-up asks is left to it.
func (t *turn) sayReceipts() {
	for _, r := range t.result.Receipts {
		if f := t.result.FollowUp; r.Status != store.Done && (f == nil || f.Question != r.Text) {
			t.paragraph(r.Text)
		}
	}
}

// receiptsQuestion returns as a follow-up what a receipt asks, if a yes or a no could answer only that.
// A dose's button is tapped, not answered.
func (t *turn) receiptsQuestion() (_ *store.FollowUp, asks bool) {
	open := slices.DeleteFunc(slices.Clone(t.result.Receipts), func(r store.Receipt) bool { return r.Status != store.Asks })
	asks = len(open) > 0
	if open = slices.DeleteFunc(open, func(r store.Receipt) bool { return r.Dose != nil }); len(open) != 1 || open[0].MemoryID == "" {
		return nil, asks
	}
	return &store.FollowUp{PetID: open[0].PetID, Question: open[0].Text, MemoryID: open[0].MemoryID}, true
}
