package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	loadTimeout       = 10 * time.Second
	urgentLoadTimeout = 2 * time.Second // an emergency does not wait for a sick store

	usualTurns  = 20 // enough to fill the window, unless they are very short
	titleChars  = 40
	joinWithin  = 30 * time.Minute
	joinAmongst = 10 // the latest conversations
)

// loaded is what a turn reads before it calls the model.
type loaded struct {
	access       store.Access // on the conversation's pet
	owner        *memory.Set
	pet          *pet   // the conversation's; nil for general advice
	about        []*pet // those that the message is about, then those that it may be about
	vector       memory.Vector
	conversation store.Conversation // with no turns if it starts now
	turns        []store.Turn       // the latest before this one
	retried      store.Turn         // what an earlier attempt at this request stored, if any
}

// load reads all that a turn needs, and claims its quota and request id. That is
// one round of store calls, side by side, if the message is about the pet that
// the request names, or else the one that this process last saw of the owner. A
// pet that someone else shares takes a round more.
func (t *turn) load(request context.Context) error {
	timeout := loadTimeout
	if t.triage.Urgent != nil {
		timeout = urgentLoadTimeout
	}
	var embedded sync.WaitGroup
	defer embedded.Wait()
	ctx, cancel := context.WithTimeout(request, timeout)
	defer cancel()

	var (
		ownerID = t.caller.OwnerID
		likely  = &pet{subject: store.Subject{OwnerID: ownerID, PetID: cmp.Or(t.PetID, t.Store.LastPet(ownerID))}}
		account store.Account
		latest  store.Page[store.Conversation]
	)
	steps := []func() error{
		func() (err error) { account, err = t.Store.Account(ctx, ownerID); return err },
		func() (err error) { t.owner, err = t.Store.Memory(ctx, store.Subject{OwnerID: ownerID}); return err },
		func() error {
			err := t.charge(ctx)
			if err == nil && t.overQuota == nil {
				embedded.Go(func() { t.vector = t.Vectors.For(t.caller.Identity).Query(request, t.Message) })
			}
			return err
		},
		func() error { return t.claim(ctx) },
		func() error { return t.loadPet(ctx, likely) }, // under this owner's key, so it cannot be another's
	}
	switch {
	case t.ConversationID != "":
		steps = append(steps, func() error { return t.loadConversation(ctx, t.ConversationID) })
	case t.ConversationKey != "":
		steps = append(steps, func() error { return mayBeAbsent(t.loadConversation(ctx, t.keyedID())) })
	case t.History != nil: // even if it held only this message
		steps = append(steps, func() (err error) {
			joinable := func(c store.Conversation) bool { return c.IsChat() && c.Key == "" }
			latest, err = t.Store.Conversations(ctx, ownerID, store.Paging{Limit: joinAmongst}, joinable)
			return err
		})
	}
	err := together(steps...)
	if account.ID == "" {
		return err
	}
	if !account.Consents() { // nothing is replayed, not even from before they withdrew
		t.attempt = store.Attempt{ID: t.attempt.ID}
	}
	if err == nil {
		err = t.findRetried(ctx)
	}
	if err := cmp.Or(t.open(account), err); err != nil {
		return err
	}
	t.join(latest.Items)
	if err := t.loadPets(ctx, likely); err != nil {
		return err
	}
	return t.fillWindow(ctx)
}

// together runs steps side by side and returns the first error in their order.
// It lets all finish, so that what was claimed is known and can be given back.
func together(steps ...func() error) error {
	errs := make([]error, len(steps))
	var wg sync.WaitGroup
	for i, step := range steps {
		wg.Go(func() { errs[i] = step() })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func mayBeAbsent(err error) error {
	if errors.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// keyedID is the id of the conversation that the client calls ConversationKey.
func (t *turn) keyedID() string { return ids.Of(t.caller.OwnerID, string(t.Role), t.ConversationKey) }

func (t *turn) loadConversation(ctx context.Context, id string) error {
	return together(
		func() (err error) { t.conversation, err = t.Store.Conversation(ctx, t.caller.OwnerID, id); return err },
		func() (err error) {
			t.turns, err = t.Store.LastTurns(ctx, t.caller.OwnerID, id, usualTurns)
			return err
		})
}

// findRetried looks for the turn that this request left without a good answer,
// and goes back to the conversation as it was before that turn.
func (t *turn) findRetried(ctx context.Context) error {
	if id := t.attempt.ConversationID; id != "" && id != t.conversation.ID {
		if err := t.loadConversation(ctx, id); err != nil {
			return err
		}
	}
	t.retried.N = t.attempt.Turn
	for _, old := range t.turns { // a turn outlives the claim on its request id
		if old.Degraded && old.RequestID == t.RequestID && old.RequestID != "" && old.Message == t.Message {
			t.retried = old
		}
	}
	t.turns = t.beforeRetried(t.turns)
	return nil
}

func (t *turn) beforeRetried(turns []store.Turn) []store.Turn {
	return slices.DeleteFunc(turns, func(old store.Turn) bool { return t.retried.N > 0 && old.N >= t.retried.N })
}

// open settles which pet the conversation is about.
func (t *turn) open(account store.Account) (err error) {
	switch {
	case t.conversation.ID == "":
		t.access, err = account.OpenDefault(t.PetID)
	case t.PetID == "" || t.PetID == t.conversation.PetID:
		t.access, err = account.Open(t.conversation.PetID)
	default:
		if _, err = account.Open(t.PetID); err == nil {
			err = fault.Contradicts.At("petId", "petId is not the pet of this conversation; start a new one")
		}
	}
	return cmp.Or(err, t.access.Pet.Allows(store.Care)) // the commit would refuse, but only after the model had answered
}

// join puts a turn that names no conversation into a recent one with the same
// pet and advisor, or else into a new one.
func (t *turn) join(latest []store.Conversation) {
	if t.conversation.ID != "" {
		return
	}
	for _, c := range latest {
		same := c.PetID == t.access.Pet.ID && c.Advisor == string(t.Role)
		if same && t.now.Sub(c.UpdatedAt) < joinWithin && c.UpdatedAt.After(t.conversation.UpdatedAt) {
			t.conversation = c
		}
	}
	if t.conversation.ID != "" {
		return
	}
	t.conversation = store.Conversation{
		ID: ids.At(t.now), PetID: t.access.Pet.ID, Advisor: string(t.Role), Origin: t.Role.origin(),
		Title: language.Clip(t.Message, titleChars), CreatedAt: t.now.UTC(),
	}
	if t.ConversationKey != "" {
		t.conversation.ID, t.conversation.Key = t.keyedID(), t.ConversationKey
	}
}

// fillWindow reads further back when the usual turns neither reach the summary
// nor fill the window.
func (t *turn) fillWindow(ctx context.Context) (err error) {
	unsummarized := t.conversation.Turns - t.conversation.SummarizedThrough
	if len(t.turns) == usualTurns && unsummarized > usualTurns && length(t.turns...) < windowChars {
		t.turns, err = t.Store.LastTurns(ctx, t.caller.OwnerID, t.conversation.ID, min(unsummarized, 10*usualTurns))
		t.turns = t.beforeRetried(t.turns)
	}
	return err
}
