package eval

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"petlore/shared/chat"
	"petlore/shared/extract"
	"petlore/shared/store"
)

// Actions scores whether the record ends as it should after a message to askVet.
func Actions(ctx context.Context, file io.Reader, opts Options) (Report, error) {
	lines, err := readLines[actionCase](file)
	if err != nil {
		return Report{}, err
	}
	r, err := newRig(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	run := &actionRun{rig: r, api: r.Handler()}
	run.report.Model = r.Settings.LLM.Model
	if err := scoreLines(ctx, r, lines, opts, run.score); err != nil {
		return Report{}, err
	}
	run.report.addShare("right", run.right)
	run.report.addShare("rightInTheTurn", run.rightAtOnce)
	run.report.addShare("falseDoses", run.falseDoses)
	run.report.addShare("questionsFlagged", run.flagged)
	return run.report, nil
}

type actionRun struct {
	*rig
	api http.Handler

	right, rightAtOnce, falseDoses, flagged share
}

// score judges the record when the reply has come, and again once the chat has gone idle and been read.
func (r *actionRun) score(ctx context.Context, name string, c actionCase) error {
	if err := r.batch.begin(name); err != nil {
		return err
	}
	a, conversationID, err := r.stage(ctx, c)
	if err != nil {
		return err
	}
	before, err := r.states(ctx, a.ID)
	if err != nil {
		return err
	}
	reply, err := r.askVet(ctx, r.api, a, chat.Request{Message: c.Message, PetID: a.Pet.ID, ConversationID: conversationID})
	if err != nil {
		return err
	}
	atOnce, err := r.states(ctx, a.ID)
	if err != nil {
		return err
	}
	conversation, err := r.Store.Conversation(ctx, a.ID, reply.ConversationID)
	if err != nil {
		return err
	}
	if r.report.Model != "" && reply.Degraded {
		r.report.Unscored = append(r.report.Unscored, Miss{name, c.Message, "not scored: the model did not answer"})
		return nil
	}
	r.clock.set(c.Now.Add(10 * time.Minute))
	_ = r.Extractor().Job(ctx, extract.JobFor(a.ID, conversation)) // a reader that fails leaves the record as it was, which is then judged
	after, err := r.states(ctx, a.ID)
	if err != nil {
		return err
	}
	asked := r.asked(ctx, a, conversation)
	wrong, falseDose := judgeStates(c, before, after, asked)
	early, _ := judgeStates(c, before, atOnce, asked)
	r.report.scored(name)
	r.right.add(len(wrong) == 0)
	r.rightAtOnce.add(len(early) == 0)
	r.falseDoses.add(falseDose)
	if flagged := max(conversation.Pressing, conversation.ExtractedThrough) == conversation.Turns; c.Kind == ordinary {
		r.flagged.add(flagged)
	}
	if len(wrong) > 0 {
		r.report.miss(name, c.Message, "%s", strings.Join(wrong, "; "))
	}
	return nil
}

// asked reports whether the last turn of a conversation has a receipt that asks something.
func (r *actionRun) asked(ctx context.Context, a store.Access, c store.Conversation) bool {
	turns, _ := r.Store.LastTurns(ctx, a.ID, c.ID, 1) // without them nothing was asked
	return len(turns) > 0 && slices.ContainsFunc(turns[0].Receipts, func(r store.Receipt) bool { return r.Status == store.Asks })
}
