package apptest

import (
	"slices"

	"petlore/shared/record"
	"petlore/shared/store"
)

// Consenting returns someone with no pet, whose nickname is their openid.
func Consenting(w *World, name string) Owner {
	o := w.Login(name)
	Do[JSON](o, "PUT /me", JSON{"consent": true, "nickname": name})
	return o
}

// Invite returns a code that admits someone to the family of owner's pet.
func Invite(owner Owner, role store.PetRole) string {
	return Do[store.Invitation](owner, "POST /pets/{pet}/invites", JSON{"role": role}).Code
}

// Accept presents an invitation.
func Accept(o Owner, code string) Response {
	return o.Send("POST /me/invites/accept", JSON{"code": code})
}

// Joins returns a new member of the family of owner's pet, attending to it.
func Joins(owner Owner, name string, role store.PetRole) Owner {
	o := Consenting(owner.World, name)
	o.PetID = Do[store.Pet](o, "POST /me/invites/accept", JSON{"code": Invite(owner, role)}).ID
	return o
}

// MemberID returns o's id in the family of the pet.
func MemberID(o Owner) string {
	members := All[store.Member](o, "/pets/{pet}/members")
	return members[slices.IndexFunc(members, func(m store.Member) bool { return m.You })].ID
}

// EveningDose sets a daily reminder, and returns what marks today's dose.
func EveningDose(owner Owner) (give func(Owner) Response) {
	daily := Do[record.Reminder](owner, "POST /pets/{pet}/reminders", JSON{"text": "喂药", "times": []string{"20:00"}, "everyDays": 1})
	return func(o Owner) Response {
		return o.Send("POST /pets/{pet}/reminders/"+daily.ID+"/log", JSON{"due": "2026-03-11T20:00:00+08:00", "status": "done"})
	}
}

// CaredFor returns an owner and a carer who has chatted, added a fact and given a dose.
func CaredFor(w *World) (owner, carer Owner) {
	owner = w.Owner("openid-ann")
	carer = Joins(owner, "小波", store.Carer)
	carer.Ask("薯条对牛肉过敏")
	EveningDose(owner)(carer)
	w.Wait(Day)
	return owner, carer
}
