package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"petlore/shared/account"
	"petlore/shared/fault"
	"petlore/shared/store"
)

var (
	errNoConsent = fault.New(fault.ConsentRequired, "the owner has not consented; if they did in the old app, run again with --consent")
	errWithdrawn = fault.New(fault.ConsentRequired, "the owner has withdrawn consent, or needs a guardian's, and --consent cannot override that")
	errErased    = fault.New(fault.NotFound, "the owner has erased this pet; if they ask for it back, give --erased")

	errErasedAccount = fault.New(fault.NotFound, "the owner has erased their account; if they ask for it back, give --erased")
)

// writer stores what a plan holds. Its methods report each refusal, and return
// only the errors that end the import.
type writer struct {
	Importer
	*reporter
}

// refused reports err if it is about the data, and returns it if it is not.
func (w writer) refused(at place, what string, err error) error {
	if _, ok := errors.AsType[*fault.Error](err); !ok {
		return err
	}
	w.problem(at, fmt.Errorf("%s left out: %w", what, err))
	return nil
}

func (s *subject) String() string {
	name := "the owner"
	if s.formerID != "" {
		name = fmt.Sprintf("pet %.40q", s.formerID)
	}
	return fmt.Sprintf("%s with %d memories and %d check-ins", name, len(s.facts), len(s.checkins))
}

func (w writer) owner(ctx context.Context, o *owner) error {
	subjects := o.pets
	if o.profile != nil {
		subjects = append([]*subject{&o.self}, subjects...)
	}
	a, errOwner := w.account(ctx, o)
	for _, s := range subjects {
		err := errOwner
		if err == nil {
			err = w.subject(ctx, a, s)
		}
		if err := w.refused(s.at, s.String(), err); err != nil {
			return err
		}
	}
	return nil
}

// account opens an owner's account, with the profile and consent that the import
// brings. Rows that only refer to a pet make no account.
func (w writer) account(ctx context.Context, o *owner) (store.Access, error) {
	known, err := w.Sessions.Identity(ctx, o.openID)
	switch {
	case err != nil:
		return store.Access{}, err
	case known.ErasedImport && !w.Erased:
		return store.Access{}, errErasedAccount
	case !known.Taken() && o.profile == nil && !slices.ContainsFunc(o.pets, func(s *subject) bool { return s.pet != nil }):
		return store.Access{}, errNoPetRow
	}
	here, err := w.Sessions.Owner(ctx, o.openID)
	if err != nil {
		return store.Access{}, err
	}
	if p := o.profile; p != nil && untouched(here.Profile) && !untouched(*p) {
		_, err = w.Records.UpdateProfile(ctx, store.Access{Account: store.Account{Owner: here}}, account.ProfileChange{
			Nickname: &p.Nickname, Role: &p.Role, Birthday: new(string(p.Birthday)), Phone: &p.Phone,
			Timezone: &p.Timezone, Language: &p.Language, GuardianConsent: &p.GuardianConsent,
		})
	}
	if err == nil && o.profile != nil { // an export may have no pet to show that it came
		err = w.Records.Store.Update(ctx, store.Scope{OwnerID: here.ID}, func(tx *store.Tx) error {
			return tx.NoteImported(ctx, "", "")
		})
	}
	if err == nil && w.Consent && (o.profile == nil || o.profile.Consents()) {
		err = w.consent(ctx, here.ID)
	}
	if err != nil {
		return store.Access{}, err
	}
	return w.Records.Store.Open(ctx, here.ID, "")
}

var errNoPetRow error = fault.New(fault.NotFound, "it has not been imported: give the pets file too")

// untouched reports whether p is as a first login leaves it, consent aside.
func untouched(p store.Profile) bool {
	p.Consent = false
	return p == store.FirstProfile()
}

// consent records the consent of an owner who has never given it here. One who
// has, and no longer consents, has withdrawn.
func (w writer) consent(ctx context.Context, ownerID string) error {
	return w.Records.Store.Update(ctx, store.Scope{OwnerID: ownerID}, func(tx *store.Tx) error {
		o, err := tx.Owner(ctx)
		if o.Consent = true; err == nil && o.ConsentedAt.IsZero() && o.Consents() {
			o.ConsentedAt = w.Records.Store.Now().UTC()
			tx.PutOwner(o)
		}
		return err
	})
}

// mayStoreText says why the owner's words may not be stored, if they may not.
func (w writer) mayStoreText(a store.Access) error {
	switch {
	case a.Consents():
		return nil
	case w.Consent || !a.ConsentedAt.IsZero():
		return errWithdrawn
	}
	return errNoConsent
}

func (w writer) subject(ctx context.Context, a store.Access, s *subject) (err error) {
	var link store.Imported
	if s.formerID != "" {
		if a.Pet, link, err = w.pet(ctx, a, s); err != nil {
			return err
		}
	}
	var ids map[string]string
	if denied := w.mayStoreText(a); denied != nil && len(s.facts)+len(s.moods) > 0 {
		err = w.refused(s.at, fmt.Sprintf("%d memories", len(s.facts)+len(s.moods)), denied)
	} else if ids, err = w.facts(ctx, a, s, link); err == nil {
		err = w.moods(ctx, a, s)
	}
	if err == nil {
		err = w.reminders(ctx, a, s, ids)
	}
	if err != nil {
		return err
	}
	return w.checkins(ctx, a, s, ids)
}

// pet returns the pet that s is about, adding it if it is new. A pet that is
// here already keeps its profile.
func (w writer) pet(ctx context.Context, a store.Access, s *subject) (pet store.Pet, link store.Imported, err error) {
	err = w.Records.Store.Update(ctx, store.Scope{OwnerID: a.ID}, func(tx *store.Tx) (err error) {
		if link, err = tx.Imported(ctx, s.formerID); err != nil || !slices.ContainsFunc(a.OwnPets(), func(p store.Pet) bool { return p.ID == s.formerID }) {
			return err
		}
		return tx.NoteImported(ctx, s.formerID, s.formerID)
	})
	here, absent := a.Open(cmp.Or(link.PetID, s.formerID)) // an export may return to the store it came from
	switch {
	case err != nil:
	case absent == nil && here.MemberID() == "":
		pet = here.Pet
		w.count(&w.report.Pets, Tally{Known: 1})
	case link.PetID != "", link.Erased && !w.Erased:
		err = errErased
	case s.pet == nil:
		err = errNoPetRow
	default:
		if pet, err = w.Records.ImportPet(ctx, a, *s.pet, s.formerID); err == nil {
			w.count(&w.report.Pets, Tally{Added: 1})
		}
	}
	link.PetID = pet.ID
	return pet, link, err
}
