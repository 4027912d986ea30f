package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"petlore/shared/account"
	"petlore/shared/app"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
)

const embedTimeout = 2 * time.Minute

// today is when every run takes place, so that "last winter" means the same facts in each.
var today = time.Date(2026, time.March, 11, 10, 0, 0, 0, civil.Beijing)

// rig is the product on a throw-away store, with no daily quota.
type rig struct {
	*app.App
	close    func() error
	embedder patientEmbedder
}

func newRig(ctx context.Context, vars map[string]string) (*rig, error) {
	s, err := app.ParseSettings(vars)
	if err != nil {
		return nil, err
	}
	s.TokenSecret, s.DailyModelLimit, s.WeChat = rand.Text(), math.MaxInt32, app.WeChat{}
	db, err := bolt.OpenTemp()
	if err != nil {
		return nil, err
	}
	var ticks atomic.Int64
	a, err := app.New(s, app.Options{
		Driver: db,
		Now:    func() time.Time { return today.Add(time.Duration(ticks.Add(1)) * time.Millisecond) },
		Invoke: func(context.Context, string, store.Job) error { return nil }, // a scorer runs the jobs that it needs
	})
	if err != nil {
		_ = db.Close() // err says more
		return nil, err
	}
	r := &rig{App: a, close: db.Close, embedder: patientEmbedder{Embedder: a.Records.Vectors.Embedder, run: ctx}}
	if r.embedder.Embedder != nil {
		a.Records.Vectors.Embedder = &r.embedder
	}
	return r, nil
}

// profile is what a file says of a pet.
type profile struct{ Name, Species, Breed string }

// adopt makes a new, consenting owner with one pet.
func (r *rig) adopt(ctx context.Context, p profile, lang language.Lang) (store.Access, error) {
	owner, err := r.Sessions.Owner(ctx, rand.Text())
	if err != nil {
		return store.Access{}, err
	}
	access, err := r.Store.Open(ctx, owner.ID, "")
	if err != nil {
		return access, err
	}
	change := account.ProfileChange{Consent: new(true), Language: new(cmp.Or(lang, language.Chinese))}
	if _, err := r.Records.UpdateProfile(ctx, access, change); err != nil {
		return access, err
	}
	pet, err := r.Records.AddPet(ctx, access, account.PetChange{Name: &p.Name, Type: new(cmp.Or(p.Species, "other")), Breed: &p.Breed})
	if err != nil {
		return access, err
	}
	return r.Store.Open(ctx, owner.ID, pet.ID)
}

// remember stores a fact about the pet or its owner, as its category says, and returns its id.
func (r *rig) remember(ctx context.Context, access store.Access, m account.NewMemory) (string, error) {
	if m.Category.Subject() != access.Subject().Kind() && m.Category.Subject() != "" {
		access.Pet = store.Pet{}
	}
	stored, err := r.Records.AddMemories(ctx, access, m)
	if err != nil {
		return "", err
	}
	return stored[0].ID, nil
}

// embed gives vectors to the facts of a pet and its owner, if an embedder is set.
func (r *rig) embed(ctx context.Context, access store.Access) error {
	for _, petID := range []string{access.Pet.ID, ""} {
		if err := r.Records.Vectors.Job(ctx, store.Job{Kind: store.Embed, OwnerID: access.ID, PetID: petID}); err != nil {
			return cmp.Or(r.embedder.failure, err)
		}
	}
	return nil
}

// patientEmbedder outwaits a turn's short deadline and keeps any failure. The
// product would carry on by words alone, and that score would pass for the embedder's.
type patientEmbedder struct {
	llm.Embedder
	run     context.Context // of the whole evaluation
	failure error
}

func (e *patientEmbedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(e.run, embedTimeout)
	defer cancel()
	vectors, err := e.Embedder.Embed(ctx, texts)
	if err != nil {
		e.failure = fmt.Errorf("the embedder did not answer, so there is no score: %w", err)
	}
	return vectors, err
}
