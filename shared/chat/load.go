package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	loadTimeout       = 10 * time.Second
	urgentLoadTimeout = 2 * time.Second // an emergency does not wait for a sick store
	giveBackTimeout   = time.Second

	usualTurns  = 20 // enough to fill the window, unless they are very short
	joinWithin  = 30 * time.Minute
	joinAmongst = 10 // the latest conversations
)

// loaded is what a turn reads before it calls the model.
type loaded struct {
	access       store.Access
	pet, owner   *memory.Set // pet is nil for general advice
	vector       memory.Vector
	conversation store.Conversation // with no turns if it starts now
	turns        []store.Turn

	charged   bool
	overQuota error
	claimed   bool
	replay    json.RawMessage // the earlier result of this request id
}

// load reads all that a turn needs, and claims its quota and request id. That is
// one round of store calls, side by side, if the request names its pet or means
// the one that this process last saw of the owner.
func (t *turn) load(request context.Context) error {
	timeout := loadTimeout
	if t.triage.Urgent != nil {
		timeout = urgentLoadTimeout
	}
	var embedded sync.WaitGroup
	embedded.Go(func() { t.vector = t.Vectors.Query(request, t.Message) })
	defer embedded.Wait()
	ctx, cancel := context.WithTimeout(request, timeout)
	defer cancel()

	var (
		ownerID = t.caller.OwnerID
		petID   = cmp.Or(t.PetID, t.Store.LastPet(ownerID))
		account store.Account
		latest  store.Page[store.Conversation]
	)
	steps := []func() error{
		func() (err error) { account, err = t.Store.Account(ctx, ownerID); return err },
		func() (err error) { t.owner, err = t.Store.Memory(ctx, store.Subject{OwnerID: ownerID}); return err },
		func() error { return t.charge(ctx) },
		func() error { return t.claim(ctx) },
		func() error { return t.loadPet(ctx, petID) }, // under this owner's key, so it cannot be another's
	}
	switch {
	case t.ConversationID != "":
		steps = append(steps,
			func() (err error) {
				t.conversation, err = t.Store.Conversation(ctx, ownerID, t.ConversationID)
				return err
			},
			func() (err error) {
				t.turns, err = t.Store.LastTurns(ctx, ownerID, t.ConversationID, usualTurns)
				return err
			})
	case len(t.History) > 0:
		steps = append(steps, func() (err error) {
			latest, err = t.Store.Conversations(ctx, ownerID, store.Paging{Limit: joinAmongst}, store.Conversation.IsChat)
			return err
		})
	}
	err := together(steps)
	if account.ID == "" {
		return err
	}
	if err := cmp.Or(t.open(account), err); err != nil {
		return err
	}
	t.join(latest.Items)
	if t.access.Pet.ID != petID {
		if err := t.loadPet(ctx, t.access.Pet.ID); err != nil {
			return err
		}
	}
	return t.fillWindow(ctx)
}

// together runs steps side by side and returns the first error in their order.
// It lets all finish, so that what was claimed is known and can be given back.
func together(steps []func() error) error {
	errs := make([]error, len(steps))
	var wg sync.WaitGroup
	for i, step := range steps {
		wg.Go(func() { errs[i] = step() })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

// open settles which pet the turn is about.
func (t *turn) open(account store.Account) (err error) {
	switch {
	case t.conversation.ID == "":
		t.access, err = account.OpenDefault(t.PetID)
	case t.PetID == "" || t.PetID == t.conversation.PetID:
		t.access, err = account.Open(t.conversation.PetID)
	default:
		if _, err = account.Open(t.PetID); err == nil {
			err = fault.New(fault.Invalid, "petId is not the pet of this conversation; start a new one")
		}
	}
	return err
}

// join puts a turn that names no conversation into a recent one with the same
// pet and advisor, or else into a new one.
func (t *turn) join(latest []store.Conversation) {
	for _, c := range latest {
		same := c.PetID == t.access.Pet.ID && c.Advisor == string(t.Role)
		if same && t.now.Sub(c.UpdatedAt) < joinWithin && c.UpdatedAt.After(t.conversation.UpdatedAt) {
			t.conversation = c
		}
	}
	if t.conversation.ID == "" {
		t.conversation = store.Conversation{
			ID: ids.At(t.now), PetID: t.access.Pet.ID, Advisor: string(t.Role), Origin: t.Role.origin(), CreatedAt: t.now.UTC(),
		}
	}
}

func (t *turn) loadPet(ctx context.Context, petID string) (err error) {
	if t.pet = nil; ids.Valid(petID) {
		t.pet, err = t.Store.Memory(ctx, store.Subject{OwnerID: t.caller.OwnerID, PetID: petID})
	}
	return err
}

// fillWindow reads further back when the usual turns neither reach the summary
// nor fill the window.
func (t *turn) fillWindow(ctx context.Context) (err error) {
	unsummarized := t.conversation.Turns - t.conversation.SummarizedThrough
	if len(t.turns) == usualTurns && unsummarized > usualTurns && length(t.turns...) < windowChars {
		t.turns, err = t.Store.LastTurns(ctx, t.caller.OwnerID, t.conversation.ID, min(unsummarized, 10*usualTurns))
	}
	return err
}

func (t *turn) charge(ctx context.Context) error {
	if t.Model == nil {
		return nil
	}
	err := t.Quota.Charge(ctx, t.caller.Identity)
	if t.charged = err == nil; errors.Is(err, fault.QuotaExceeded) {
		t.overQuota = err
		return nil
	}
	return err
}

func (t *turn) claim(ctx context.Context) (err error) {
	if t.RequestID == "" {
		return nil
	}
	t.replay, err = t.Store.Claim(ctx, t.caller.OwnerID, t.requestKey())
	if t.claimed = err == nil && t.replay == nil; errors.Is(err, fault.ConsentRequired) {
		return nil // a result that may not be stored cannot be replayed
	}
	return err
}

func (t *turn) requestKey() string { return string(t.Role) + ":" + t.RequestID }

// giveBack returns the quota and request id that the turn claimed and did not use.
func (t *turn) giveBack(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), giveBackTimeout)
	defer cancel()
	if t.charged {
		t.Quota.Refund(ctx, t.caller.Identity)
	}
	if t.claimed {
		if err := t.Store.Release(ctx, t.caller.OwnerID, t.requestKey()); err != nil {
			slog.WarnContext(ctx, "request id not released", "error", err)
		}
	}
	t.charged, t.claimed = false, false
}
