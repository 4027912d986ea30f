// Package notify puts messages in an owner's inbox and pushes them through
// WeChat, each at most once.
package notify

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/jobs"
	"petlore/shared/store"
	"petlore/shared/wechat"
)

const (
	maxContent = 4000             // characters
	headStart  = 30 * time.Second // that a message's maker has on the sweep, to send it
)

// Service sends messages.
type Service struct {
	Store      *store.Store
	WeChat     *wechat.Client // nil for none
	TemplateID string         // of a message that names none
	Fields     wechat.Fields  // if the operator has chosen them
	Page       string         // of a message that names none
	State      string         // the version of the mini program that a tap opens
}

// Request is a message from a client to its own user.
type Request struct {
	Content    string `json:"content" example:"该给薯条称体重啦"`
	TemplateID string `json:"templateId,omitempty" maxLength:"128"`
	PetID      string `json:"petId,omitempty"`
	Page       string `json:"page,omitempty" maxLength:"1024" doc:"The mini program's page that a tap opens"`
	RequestID  string `json:"requestId,omitempty" maxLength:"128"`
}

// Result is what has become of a message so far.
type Result struct {
	ID     string         `json:"id"`
	Status store.Delivery `json:"status" enum:"sent,inbox_only,queued,failed,unknown"`
	Reason string         `json:"reason"`
}

// Post commits n to an owner's inbox, with the job that pushes it.
func Post(tx *store.Tx, ownerID string, n store.Notification) { post(tx, ownerID, n, time.Time{}) }

func post(tx *store.Tx, ownerID string, n store.Notification, due time.Time) {
	n.Status = store.Queued
	tx.PutNotificationFor(ownerID, n)
	job := sendJob(ownerID, n)
	job.Due = due
	tx.Enqueue(job)
}

func sendJob(ownerID string, n store.Notification) store.Job {
	return store.Job{Kind: store.Send, OwnerID: ownerID, PetID: n.PetID, Ref: n.ID}
}

// Send puts a message in the caller's inbox and tries to push it before it
// returns.
func (s Service) Send(ctx context.Context, a store.Access, req Request) (Result, error) {
	switch req.Content = strings.TrimSpace(req.Content); {
	case req.Content == "":
		return Result{}, fault.Required.At("content", "content is empty")
	case utf8.RuneCountInString(req.Content) > maxContent:
		return Result{}, fault.TooLong.At("content", "content is over the limit of %d characters", maxContent)
	}
	a, err := a.OpenDefault(req.PetID)
	if err != nil {
		return Result{}, err
	}
	if req.RequestID != "" {
		req.RequestID = "send:" + req.RequestID
		earlier, err := s.Store.Claim(ctx, a.ID, req.RequestID)
		if err != nil {
			return Result{}, err
		}
		if earlier != nil {
			return s.repeat(ctx, a.ID, earlier)
		}
	}
	n, err := s.accept(ctx, a, req)
	if err != nil {
		return Result{}, err
	}
	if _, err := jobs.Join(ctx, s.Store, sendJob(a.ID, n), s.Job); err != nil {
		return Result{}, err
	}
	return s.result(ctx, a.ID, n.ID)
}

// accept commits a request's message. Its request id is answered in the same
// commit, so that no crash can let a repeat add a second message.
func (s Service) accept(ctx context.Context, a store.Access, req Request) (store.Notification, error) {
	now := s.Store.Now().UTC()
	n := store.Notification{
		ID: ids.At(now), PetID: a.Pet.ID, Kind: store.Custom, Message: req.Content, CreatedAt: now,
		TemplateID: req.TemplateID, Page: req.Page,
	}
	scope := a.ReadScope()
	scope.Text = true
	err := s.Store.Update(ctx, scope, func(tx *store.Tx) error {
		if post(tx, a.ID, n, now.Add(headStart)); req.RequestID == "" {
			return nil
		}
		answer, err := json.Marshal(Result{ID: n.ID})
		tx.Answer(req.RequestID, answer)
		return err
	})
	if err != nil && req.RequestID != "" {
		err = errors.Join(err, s.Store.Release(ctx, a.ID, req.RequestID))
	}
	return n, err
}

// repeat answers a request id again, with its message as it stands now.
func (s Service) repeat(ctx context.Context, ownerID string, answer json.RawMessage) (Result, error) {
	var first Result
	if err := json.Unmarshal(answer, &first); err != nil {
		return Result{}, err
	}
	queued, err := s.Store.JobsOf(ctx, store.Send, ownerID)
	if err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(queued, func(j store.Job) bool { return j.Ref == first.ID && j.Leased }) {
		return Result{}, fault.New(fault.Conflict, "a request with this requestId is still running").Retry(2 * time.Second)
	}
	return s.result(ctx, ownerID, first.ID)
}

func (s Service) result(ctx context.Context, ownerID, id string) (r Result, err error) {
	err = s.Store.Update(ctx, store.Scope{OwnerID: ownerID}, func(tx *store.Tx) error {
		n, err := tx.Notification(ctx, id)
		r = Result{n.ID, n.Status, n.Reason}
		return err
	})
	return r, err
}
