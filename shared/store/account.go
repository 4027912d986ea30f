package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// The rows that make up an Account share a prefix, so one query reads them.
const (
	accountRows = "account#"
	profileRow  = accountRows + "profile"
	consentRow  = accountRows + "consent" // exists exactly while the owner consents
	habitsRow   = accountRows + "habits"
	petRows     = accountRows + "pet#"
	askedRows   = accountRows + "asked#"
)

// Refusals that follow from the state of an account.
var (
	ErrNoConsent = fault.New(fault.ConsentRequired, "storing text needs consent (for a child, guardianConsent too): PUT /me")
	ErrDisabled  = fault.New(fault.Disabled, "this account is disabled")
	errNoOwner   = fault.New(fault.Unauthenticated, "this account no longer exists; log in again")
	errNoPet     = fault.New(fault.NotFound, "there is no such pet")
)

func accountKey(ownerID, sort string) table.Key {
	return table.Key{Table: table.Accounts, Partition: "owner#" + ownerID, Sort: sort}
}

func petKey(s Subject) table.Key { return accountKey(s.OwnerID, petRows+s.PetID) }

func accountQuery(ownerID, prefix string) table.Query {
	return prefixed(table.Accounts, accountKey(ownerID, "").Partition, prefix)
}

// Account is a person, their pets, and those that others share with them.
type Account struct {
	Owner
	Pets   []Pet // their own first, and the oldest of each first
	Habits Habits
	Asked  map[string]Asked // by pet id
}

// OwnPets returns the pets that the person owns.
func (a Account) OwnPets() []Pet {
	return slices.DeleteFunc(slices.Clone(a.Pets), func(p Pet) bool { return p.memberID != "" })
}

// Household returns the account's pets as a text may speak of them.
func (a Account) Household() language.Household {
	h := make(language.Household, len(a.Pets))
	for i, p := range a.Pets {
		h[i] = language.HouseholdPet{ID: p.ID, Name: p.Name, Nicknames: p.Nicknames, Species: p.Species(), Sex: p.Sex, Deceased: p.Deceased}
	}
	return h
}

// SubjectOf names the memory of a's pet or of the person acting.
func (a Access) SubjectOf(kind memory.SubjectKind) Subject {
	if kind == memory.Owner {
		return Subject{OwnerID: a.ID}
	}
	return a.Subject()
}

// Account reads an account, and refuses one that is erased or disabled. It also
// reads the accounts of those who share a pet with this person, so that a removal
// shows at once. That is one round of store calls if they are the same as last time.
func (s *Store) Account(ctx context.Context, ownerID string) (Account, error) {
	read := map[string]*storedAccount{}
	if err := s.readAccounts(ctx, read, append(s.sets.sharersOf(ownerID), ownerID)); err != nil {
		return Account{}, err
	}
	own := read[ownerID]
	switch {
	case own.ID == "":
		return Account{}, errNoOwner
	case own.Disabled:
		return Account{}, ErrDisabled
	}
	var sharers []string
	for _, to := range own.links {
		sharers = append(sharers, to.OwnerID)
	}
	s.sets.noteSharers(ownerID, sharers)
	if err := s.readAccounts(ctx, read, sharers); err != nil {
		return Account{}, err
	}
	a := own.Account
	a.Pets = own.petsSeenBy(ownerID)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(sharers))) {
		a.Pets = append(a.Pets, read[id].petsSeenBy(ownerID)...)
	}
	return a, nil
}

// storedAccount is an account's rows as they are. It has no ID if it is erased.
type storedAccount struct {
	Account
	families map[string]family // by pet id
	links    []link
}

// petsSeenBy returns those of the account's pets that a person may read, oldest first.
func (a *storedAccount) petsSeenBy(personID string) []Pet {
	pets := []Pet{}
	for _, p := range a.Pets {
		if seen, err := (&sharing{p, a.Owner, a.families[p.ID]}).seenBy(personID); err == nil && a.ID != "" {
			pets = append(pets, seen)
		}
	}
	slices.SortFunc(pets, func(p, q Pet) int { return cmp.Or(p.CreatedAt.Compare(q.CreatedAt), cmp.Compare(p.ID, q.ID)) })
	return pets
}

// readAccounts reads, side by side, the accounts of those people that read lacks.
func (s *Store) readAccounts(ctx context.Context, read map[string]*storedAccount, people []string) error {
	var g errgroup.Group
	for _, id := range people {
		if read[id] == nil {
			a := &storedAccount{Account: Account{Asked: map[string]Asked{}}, families: map[string]family{}}
			read[id] = a
			g.Go(func() error { return s.readAccount(ctx, id, a) })
		}
	}
	return g.Wait()
}

func (s *Store) readAccount(ctx context.Context, id string, a *storedAccount) error {
	for item, err := range s.rows(ctx, accountQuery(id, accountRows)) {
		switch {
		case err != nil:
		case item.Sort == profileRow:
			a.Owner, err = decode[Owner](item)
		case item.Sort == habitsRow:
			a.Habits, err = decode[Habits](item)
		case strings.HasPrefix(item.Sort, askedRows):
			a.Asked[strings.TrimPrefix(item.Sort, askedRows)], err = decode[Asked](item)
		case strings.HasPrefix(item.Sort, familyRows):
			a.families[strings.TrimPrefix(item.Sort, familyRows)], err = decode[family](item)
		case strings.HasPrefix(item.Sort, linkRows):
			var to link
			to, err = decode[link](item)
			a.links = append(a.links, to)
		case strings.HasPrefix(item.Sort, petRows):
			var p Pet
			p, err = decode[Pet](item)
			a.Pets = append(a.Pets, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Owner reads the scope's owner, disabled or not.
func (tx *Tx) Owner(ctx context.Context) (Owner, error) {
	return require[Owner](ctx, tx, accountKey(tx.scope.OwnerID, profileRow), errNoOwner)
}

// PutOwner writes an owner, and with it whether text may be stored.
func (tx *Tx) PutOwner(o Owner) {
	if consent := accountKey(o.ID, consentRow); o.Consents() {
		tx.put(table.Item{Key: consent}, struct{}{})
	} else {
		tx.delete(consent)
	}
	tx.put(table.Item{Key: accountKey(o.ID, profileRow)}, o)
}

// Pet reads the scope's pet for its owner to change.
func (tx *Tx) Pet(ctx context.Context) (Pet, error) {
	s, err := tx.managed(ctx)
	if err != nil {
		return Pet{}, err
	}
	return s.seenBy(tx.scope.OwnerID)
}

// OwnPet reads any pet that the scope's person owns, for them to change.
func (tx *Tx) OwnPet(ctx context.Context, id string) (Pet, error) {
	p, found, err := reload[Pet](ctx, tx, petKey(Subject{tx.scope.OwnerID, id}))
	if err == nil && !found {
		err = errNoPet
	}
	return p, err
}

// PutPet writes a pet of the scope's owner, and has its reminders worked out anew.
func (tx *Tx) PutPet(p Pet) {
	tx.Enqueue(Job{Kind: Remind, OwnerID: tx.scope.OwnerID, PetID: p.ID})
	tx.ResetTimer(Subject{tx.scope.OwnerID, p.ID})
	p.Role, p.Members, p.Timezone = "", 0, ""
	tx.put(table.Item{Key: accountKey(tx.scope.OwnerID, petRows+p.ID)}, p)
}

// Habits reads the habits of the scope's owner.
func (tx *Tx) Habits(ctx context.Context) (Habits, error) {
	h, _, err := load[Habits](ctx, tx, accountKey(tx.scope.OwnerID, habitsRow))
	return h, err
}

// PutHabits writes the habits of the scope's owner.
func (tx *Tx) PutHabits(h Habits) {
	tx.put(table.Item{Key: accountKey(tx.scope.OwnerID, habitsRow)}, h)
}

// NoteAskedAbout records that a follow-up about a pet that the person may read has
// been put, and forgets those put before since.
func (tx *Tx) NoteAskedAbout(ctx context.Context, petID, about string, since time.Time) error {
	if err := tx.Include(ctx, petID); err != nil {
		return err
	}
	key := accountKey(tx.scope.OwnerID, askedRows+petID)
	old, _, err := load[Asked](ctx, tx, key)
	asked := Asked{about: tx.store.Now().UTC()}
	for other, at := range old {
		if other != about && at.After(since) {
			asked[other] = at
		}
	}
	tx.put(table.Item{Key: key}, asked)
	return err
}
