package store

import (
	"context"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store/table"
)

const (
	inviteLife    = 48 * time.Hour
	maxInvites    = 10 // open for one pet; a further one replaces the oldest
	maxMembers    = 5  // of one pet, beside its owner
	maxSharedPets = 20 // shared with one person, as every request reads their owners' accounts
)

var (
	errNoInvite   = fault.New(fault.NotFound, "this invitation has been used or withdrawn, has expired, or never existed")
	errFamilyFull = fault.TooMany.At("", "the limit of %d members a pet is reached", maxMembers)
)

// Invitation lets one person join a pet's family.
type Invitation struct {
	Code      string    `json:"code" doc:"Shown only here: just its hash is stored"`
	Role      PetRole   `json:"role" enum:"carer,viewer"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// invite is an open invitation. Its ID becomes that of the member who accepts it.
type invite struct {
	ID        string    `json:"id"`
	Role      PetRole   `json:"role"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func inviteID(code string) string { return ids.Of("invite", code) }

func inviteKey(id string) table.Key {
	return table.Key{Table: table.Accounts, Partition: "invite#" + id, Sort: "pet"}
}

// JoinedWith returns the pet whose family the person joined with a code, if any.
func (a Account) JoinedWith(code string) (Pet, bool) {
	id := inviteID(code)
	if i := slices.IndexFunc(a.Pets, func(p Pet) bool { return p.memberID == id }); i >= 0 {
		return a.Pets[i], true
	}
	return Pet{}, false
}

// managed reads the family of the scope's pet for its owner.
func (tx *Tx) managed(ctx context.Context) (*sharing, error) {
	if _, err := tx.reach(ctx, tx.scope.PetID, Manage); err != nil {
		return nil, err
	}
	return tx.sharing(ctx, tx.scope.subject())
}

// Invite opens an invitation to the family of the scope's pet.
func (tx *Tx) Invite(ctx context.Context, role PetRole) (Invitation, error) {
	s, err := tx.managed(ctx)
	switch {
	case err != nil:
		return Invitation{}, err
	case role != Carer && role != Viewer:
		return Invitation{}, fault.NotAChoice.At("role", "role must be carer or viewer")
	case len(s.family.Members) >= maxMembers:
		return Invitation{}, errFamilyFull
	}
	inv := Invitation{ids.New(), role, tx.store.Now().UTC().Add(inviteLife).Truncate(time.Second)}
	id := inviteID(inv.Code)
	s.family.Invites = append(s.family.Invites, invite{id, role, inv.ExpiresAt})
	tx.dropInvites(&s.family, max(len(s.family.Invites)-maxInvites, 0))
	tx.put(table.Item{Key: inviteKey(id), Expires: inv.ExpiresAt}, link(tx.scope.subject()))
	tx.putFamily(s)
	return inv, nil
}

// WithdrawInvites ends every open invitation to the family of the scope's pet.
func (tx *Tx) WithdrawInvites(ctx context.Context) error {
	s, err := tx.managed(ctx)
	if err == nil && len(s.family.Invites) > 0 {
		tx.dropInvites(&s.family, len(s.family.Invites))
		tx.putFamily(s)
	}
	return err
}

// dropInvites ends the n oldest invitations.
func (tx *Tx) dropInvites(f *family, n int) {
	for _, inv := range f.Invites[:n] {
		tx.delete(inviteKey(inv.ID))
	}
	f.Invites = f.Invites[n:]
}

// Join uses up an invitation to make person, who is the scope's, a member, and
// returns the pet. It also writes person, which keeps their joinings, renamings
// and erasure in a line.
func (tx *Tx) Join(ctx context.Context, person Owner, code string) (Pet, error) {
	id := inviteID(code)
	to, err := require[link](ctx, tx, inviteKey(id), errNoInvite)
	if err != nil {
		return Pet{}, err
	}
	s, err := tx.sharing(ctx, Subject(to))
	if err != nil {
		return Pet{}, err
	}
	i := slices.IndexFunc(s.family.Invites, func(inv invite) bool { return inv.ID == id })
	if i < 0 {
		return Pet{}, errNoInvite
	}
	if err := tx.admit(ctx, s, person.ID); err != nil {
		return Pet{}, err
	}
	s.family.Members = append(s.family.Members, member{
		ID: id, PersonID: person.ID, Nickname: person.Nickname, Role: s.family.Invites[i].Role, JoinedAt: tx.store.Now().UTC(),
	})
	s.family.Invites = slices.Delete(s.family.Invites, i, i+1)
	tx.putFamily(s)
	tx.delete(inviteKey(id))
	tx.put(table.Item{Key: linkKey(person.ID, to.PetID)}, to)
	tx.PutOwner(person)
	return s.seenBy(person.ID)
}

// admit refuses a person for whom there is no room in a family. For one who has
// just left it, it calls off the erasure that would take their new link with it.
func (tx *Tx) admit(ctx context.Context, s *sharing, personID string) error {
	links, err := all[link](ctx, tx.store, accountQuery(personID, linkRows))
	if err != nil {
		return err
	}
	erasure, queued, err := tx.Job(ctx, Job{Kind: Erase, OwnerID: personID, PetID: s.pet.ID})
	switch {
	case err != nil:
		return err
	case personID == s.owner.ID || s.family.indexOf(personID) >= 0:
		return fault.New(fault.Conflict, "you are in this pet's family already; the invitation stays open")
	case len(s.family.Members) >= maxMembers:
		return errFamilyFull
	case len(links) >= maxSharedPets:
		return fault.TooMany.At("", "the limit of %d pets shared with one person is reached", maxSharedPets)
	case erasure.Leased && erasure.Due.After(tx.store.Now()):
		return fault.New(fault.Unavailable, "your earlier membership is being erased; try again").Retry(2 * time.Second)
	case queued:
		tx.Cancel(erasure)
	}
	return nil
}
