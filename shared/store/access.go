package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/store/table"
)

// This file decides who may do what with a pet. [sharing.seenBy] gives a person's
// role and [Pet.Allows] what it permits. Reads ask when the account is opened, and
// every update asks again of the rows that its commit depends on.

// PetRole is what a person is to a pet.
type PetRole string

// The roles.
const (
	PetOwner PetRole = "owner"
	Carer    PetRole = "carer"
	Viewer   PetRole = "viewer"
)

// Right is something that a role may do with a pet.
type Right int

// The rights. Each includes those before it.
const (
	Read   Right = iota // read its record and get its alerts
	Care                // chat about it and change its record
	Manage              // change its profile, share it and erase it
)

// Allows refuses what the role of the person who has p may not do.
func (p Pet) Allows(right Right) error {
	switch {
	case p.Role == Viewer && right >= Care:
		return fault.New(fault.Forbidden, "a viewer can only read this pet's record")
	case p.Role == Carer && right >= Manage:
		return fault.New(fault.Forbidden, "only this pet's owner can do that")
	}
	return nil
}

// sharing is the stored rows that say who may see a pet.
type sharing struct {
	pet    Pet
	owner  Owner
	family family
}

// seenBy returns the pet as a person has it, with their role and what they have
// muted. To anyone outside its family there is no such pet.
func (s *sharing) seenBy(personID string) (Pet, error) {
	p := s.pet
	p.Role, p.Members, p.sharing = PetOwner, len(s.family.Members), s
	p.Nicknames = append([]string{}, p.Nicknames...)
	if personID == s.owner.ID {
		return p, nil
	}
	i := s.family.indexOf(personID)
	if i < 0 || s.owner.Disabled {
		return Pet{}, errNoPet
	}
	m := s.family.Members[i]
	p.Role, p.Muted, p.Timezone, p.memberID = m.Role, append([]string{}, m.Muted...), s.owner.Zone().String(), m.ID
	return p, nil
}

// Access is an account opened on one subject: the person, or a pet that they own
// or that is shared with them. Holding one is the proof that they may read it.
type Access struct {
	Account     // of the person who is acting
	Pet     Pet // zero when the subject is that person
}

// Open returns access to one of the account's pets, or for "" to the person.
// Any other pet is not found.
func (a Account) Open(petID string) (Access, error) {
	if petID == "" {
		return Access{Account: a}, nil
	}
	i := slices.IndexFunc(a.Pets, func(p Pet) bool { return p.ID == petID })
	if i < 0 {
		return Access{}, errNoPet
	}
	return Access{a, a.Pets[i]}, nil
}

// OpenDefault is Open, except that "" means the only living pet if there is just
// one: of their own, or for someone who has none, of those they are a carer of.
func (a Account) OpenDefault(petID string) (Access, error) {
	living := func(right Right) []Pet {
		return slices.DeleteFunc(slices.Clone(a.Pets), func(p Pet) bool { return p.Deceased || p.Allows(right) != nil })
	}
	pets := living(Manage)
	if len(pets) == 0 {
		pets = living(Care)
	}
	if petID == "" && len(pets) == 1 {
		petID = pets[0].ID
	}
	return a.Open(petID)
}

// Open reads an account and opens it on a subject.
func (s *Store) Open(ctx context.Context, ownerID, petID string) (Access, error) {
	a, err := s.Account(ctx, ownerID)
	if err != nil {
		return Access{}, err
	}
	return a.Open(petID)
}

// MemberID returns the id under which the person acts on a's pet, or "" if they own it.
func (a Access) MemberID() string { return a.Pet.memberID }

// Zone returns the zone that the subject's days are counted in. A pet's is its owner's.
func (a Access) Zone() *time.Location {
	if a.MemberID() != "" {
		return a.Pet.sharing.owner.Zone()
	}
	return a.Profile.Zone()
}

// OwnersLang returns the language of the subject's owner.
func (a Access) OwnersLang() language.Lang {
	if a.MemberID() != "" {
		return a.Pet.sharing.owner.Lang()
	}
	return a.Lang()
}

// Subject names the memory that a gives access to. A pet's lies with its owner.
func (a Access) Subject() Subject { return a.Scope().subject() }

// Scope is the scope of an update that stores none of the person's words. It
// needs the right to [Care] for the pet.
func (a Access) Scope() Scope {
	scope := Scope{OwnerID: a.ID, PetID: a.Pet.ID}
	if a.MemberID() != "" {
		scope.sharedBy = a.Pet.sharing.owner.ID
	}
	return scope
}

// TextScope is the scope of an update that does store their words.
func (a Access) TextScope() Scope {
	scope := a.Scope()
	scope.Text = true
	return scope
}

// ReadScope is the scope of an update that leaves the pet's record alone, such as
// one to the person's own inbox. Any role has it.
func (a Access) ReadScope() Scope {
	scope := a.Scope()
	scope.onlyReads = true
	return scope
}

// Scope says who makes an update, and about which pet. The commit fails, with the
// fault that says why, unless all that the scope names still holds. Only an
// [Access] can give a scope on someone else's pet.
type Scope struct {
	OwnerID string // the person's account exists; "" for data that is nobody's
	PetID   string // the pet exists, and is still theirs or shared with them
	Text    bool   // they consent to text being stored

	sharedBy  string // the pet's owner, if that is someone else
	onlyReads bool
}

// subject names the memory of the scope's pet, or without one of its person.
func (s Scope) subject() Subject { return Subject{cmp.Or(s.sharedBy, s.OwnerID), s.PetID} }

func (s Scope) right() Right {
	if s.onlyReads {
		return Read
	}
	return Care
}

// reach returns the person's access to a pet, or for "" to themselves, if they
// have a right to it. The commit holds only while they do. Of the account it has
// only the id.
func (tx *Tx) reach(ctx context.Context, petID string, right Right) (a Access, err error) {
	a.ID, a.Pet.ID = tx.scope.OwnerID, petID
	if petID == "" || (Subject{a.ID, petID}) == tx.scope.subject() {
		return a, nil // their own, which the commit's guards see to
	}
	subject := tx.scope.subject()
	if petID != subject.PetID {
		if _, own, err := hold[Pet](ctx, tx, petKey(Subject{a.ID, petID})); own || err != nil {
			return a, err
		}
		to, err := require[link](ctx, tx, linkKey(a.ID, petID), errNoPet)
		if err != nil {
			return a, err
		}
		subject = Subject(to)
	}
	s, err := tx.sharing(ctx, subject)
	if err != nil {
		return a, err
	}
	a.Pet, err = s.seenBy(a.ID)
	return a, cmp.Or(err, a.Pet.Allows(right))
}

// StoresText has the commit hold only while the person consents, as a [Scope] with Text does.
func (tx *Tx) StoresText() { tx.scope.Text = true }

// Include extends the scope to another pet that the person may read: the commit
// holds only while they may.
func (tx *Tx) Include(ctx context.Context, petID string) error {
	_, err := tx.reach(ctx, petID, Read)
	return err
}

// sharing reads who may see a pet, once in a Tx, and holds the commit to it.
func (tx *Tx) sharing(ctx context.Context, pet Subject) (*sharing, error) {
	if s := tx.shared[pet]; s != nil {
		return s, nil
	}
	p, petExists, petErr := hold[Pet](ctx, tx, petKey(pet))
	owner, ownerExists, ownerErr := hold[Owner](ctx, tx, accountKey(pet.OwnerID, profileRow))
	f, _, familyErr := hold[family](ctx, tx, familyKey(pet))
	if err := cmp.Or(petErr, ownerErr, familyErr); err != nil || !petExists || !ownerExists {
		return nil, cmp.Or[error](err, errNoPet)
	}
	tx.shared[pet] = &sharing{p, owner, f}
	return tx.shared[pet], nil
}

// hold is load for a record that the commit depends on, written or not.
func hold[T any](ctx context.Context, tx *Tx, key table.Key) (T, bool, error) {
	if !slices.Contains(tx.held, key) {
		tx.held = append(tx.held, key)
	}
	return load[T](ctx, tx, key)
}
