package store

import (
	"cmp"
	_ "embed"
	"time"

	"petlore/shared/embedded"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file is what the people of a family see of each other: a name beside what
// each has added, and nothing that leads to their accounts or chats.

//go:embed roles.json
var rolesJSON []byte

var roleNames = embedded.JSON[map[PetRole]language.Phrase](rolesJSON)

// Member is someone in a pet's family.
type Member struct {
	ID       string    `json:"id"`
	Nickname string    `json:"nickname"`
	Role     PetRole   `json:"role" enum:"owner,carer,viewer"`
	You      bool      `json:"you,omitempty" doc:"It is the caller"`
	JoinedAt time.Time `json:"joinedAt"`
}

// Members lists the family of a's pet: its owner, then the others as they joined.
func (a Access) Members() []Member {
	owner := Member{ids.Of("owner", a.Pet.ID), a.Nickname, PetOwner, a.MemberID() == "", a.Pet.CreatedAt}
	if a.Pet.Members == 0 {
		return []Member{owner}
	}
	owner.Nickname = a.Pet.sharing.owner.Nickname
	all := []Member{owner}
	for _, m := range a.Pet.sharing.family.Members {
		all = append(all, Member{m.ID, m.Nickname, m.Role, m.ID == a.MemberID(), m.JoinedAt})
	}
	return all
}

// NameOf returns what to call whoever signed something in the record of a's pet,
// or "" if they have left. A member signs with their member id, and the owner with
// their own id or nothing.
func (a Access) NameOf(signature string) string {
	byOwner := signature == "" || signature == a.Subject().OwnerID
	for _, m := range a.Members() {
		if m.ID == signature || byOwner && m.Role == PetOwner {
			return cmp.Or(m.Nickname, roleNames()[m.Role].In(a.Lang()))
		}
	}
	return ""
}

// sign makes an occasion a's own. A member's conversation goes by a hash, which is
// enough to count a mention once.
func (a Access) sign(o memory.Occasion) memory.Occasion {
	if o.MemberID = a.MemberID(); o.MemberID != "" && o.ConversationID != "" {
		o.ConversationID = ids.Of(o.MemberID, o.ConversationID)
	}
	return o
}
