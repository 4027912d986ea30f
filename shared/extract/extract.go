// Package extract turns conversations into memory. Package reading decides what
// the words mean; this one decides which words are new, and commits the result.
//
// There is one path. Messages that a client sends are first stored as a
// conversation, so they too are read by a job that follows a cursor, and
// nothing is lost if the model is down.
package extract

import (
	"cmp"
	"context"
	"slices"

	"petlore/shared/embedding"
	"petlore/shared/fault"
	"petlore/shared/jobs"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/quota"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

// Service extracts memory.
type Service struct {
	Store   *store.Store
	Model   llm.Model // nil to use the rules alone
	Quota   quota.Meter
	Vectors embedding.Service
}

// Request names a stored conversation or brings one along.
type Request struct {
	PetID          string                      `json:"petId,omitempty"`
	ConversationID string                      `json:"conversationId,omitempty"`
	Messages       []reading.TranscriptMessage `json:"messages,omitempty"`
	Origin         memory.Origin               `json:"origin,omitempty" enum:"healthchat,trainingchat,user_input,checkin,audio,behavior,import" doc:"Of messages; healthchat by default"`
}

// Result says what was learned.
type Result struct {
	Status     string         `json:"status" enum:"done,queued"`
	HasNewInfo bool           `json:"hasNewInfo"`
	Changes    []Change       `json:"changes"`
	Skipped    []reading.Skip `json:"skipped"`

	Reminders []record.Reminder `json:"reminders" doc:"Those that the owner asked for, which are now set"`
	Receipts  []store.Receipt   `json:"receipts" doc:"What the messages that were still unread did to the record"`
}

// Change is one memory that a conversation added or altered.
type Change struct {
	Action memory.Action `json:"action"`
	Memory memory.View   `json:"memory"`
}

// Extract reads what is new in a conversation now, or leaves it queued if the
// model does not answer in time. It reports each change once, also one that a
// background run has just made.
func (s Service) Extract(ctx context.Context, account store.Account, req Request) (Result, error) {
	result := Result{Status: "done", Changes: []Change{}, Reminders: []record.Reminder{}, Skipped: []reading.Skip{}, Receipts: []store.Receipt{}}
	access, c, err := s.open(ctx, account, req)
	if err != nil || c.Turns == 0 {
		return result, err
	}
	done, err := jobs.Join(ctx, s.Store, JobFor(access.ID, c), func(ctx context.Context, job store.Job) error {
		skipped, err := s.run(ctx, job)
		result.Skipped = append(result.Skipped, skipped...)
		return err
	})
	if err != nil {
		return result, err
	}
	turns, err := s.Store.Turns(ctx, access.ID, c.ID, c.ExtractedThrough, store.Paging{})
	if err != nil {
		return result, err
	}
	for _, turn := range turns.Items {
		result.Receipts = append(result.Receipts, turn.Settled()...)
	}
	if !done {
		result.Status, result.Receipts = "queued", append(result.Receipts, Waiting(access))
	}
	err = s.report(ctx, access, c.ID, &result)
	result.HasNewInfo = len(result.Reminders) > 0 || slices.ContainsFunc(result.Changes, func(c Change) bool { return c.Action != memory.Renew }) ||
		slices.ContainsFunc(result.Receipts, func(r store.Receipt) bool { return r.Undo != "" })
	return result, err
}

// ReadNow reads a conversation for a caller who is waiting, until ctx ends. What is left stays queued.
func (s Service) ReadNow(ctx context.Context, access store.Access, c store.Conversation) error {
	_, err := jobs.Join(ctx, s.Store, JobFor(access.ID, c), s.Job)
	return err
}

// open returns the conversation that req is about. It has no turns if req holds
// nothing new.
func (s Service) open(ctx context.Context, account store.Account, req Request) (store.Access, store.Conversation, error) {
	var c store.Conversation
	access, err := account.OpenDefault(req.PetID)
	switch {
	case err != nil:
	case !account.Consents():
		err = store.ErrNoConsent
	case req.ConversationID != "":
		if c, err = s.Store.Conversation(ctx, account.ID, req.ConversationID); err != nil {
			break
		}
		if cmp.Or(req.PetID, c.PetID) != c.PetID {
			return access, c, fault.Contradicts.At("petId", "petId is not the pet of this conversation")
		}
		access, err = account.Open(c.PetID)
	case req.Messages == nil:
		err = fault.Required.At("messages", "give conversationId or messages")
	default:
		c, err = s.intake(ctx, access, req)
	}
	return access, c, err
}

// report puts in result the changes and reminders of a conversation that no
// caller has been told of.
func (s Service) report(ctx context.Context, access store.Access, conversationID string, result *Result) error {
	return s.Store.Update(ctx, access.Scope(), func(tx *store.Tx) error {
		c, err := tx.Conversation(ctx, conversationID)
		if err != nil {
			return err
		}
		var news []store.Learned
		for i, l := range c.Learned {
			if !l.Reported {
				news, c.Learned[i].Reported = append(news, l), true
			}
		}
		if len(news) > 0 {
			tx.PutConversation(c)
		}
		if result.Changes, err = Changes(ctx, s.Store, access, news); err != nil {
			return err
		}
		result.Reminders, err = Reminders(ctx, s.Store, access, news)
		return err
	})
}
