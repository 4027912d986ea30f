package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// exported returns the account's holdings, and the ranges in which the person may
// have signed something about another's pet, in order of name.
func (a Account) exported() []holding {
	all := a.holdings()
	for _, p := range a.Pets {
		if p.memberID == "" {
			continue
		}
		partition := Access{a, p}.Subject().partition()
		for _, q := range []table.Query{prefixed(table.Memories, partition, factRows), prefixed(table.Checkins, partition, markRows)} {
			all = append(all, holding{name: string(q.Table) + "/" + p.ID, petID: p.ID, query: q, memberID: p.memberID})
		}
		all = append(all, holding{name: "notes/" + p.ID, petID: p.ID, query: prefixed(table.Checkins, partition, dayRows), memberID: p.memberID})
	}
	slices.SortFunc(all, func(x, y holding) int { return cmp.Compare(x.name, y.name) })
	return all
}

// exportShared leaves in r only the person's own part of a row that a family
// shares, and reports whether they have one.
func (a Access) exportShared(h holding, item table.Item, r *Record) (keep bool, err error) {
	var part any
	switch {
	case strings.HasPrefix(item.Sort, familyRows):
		r.Kind, part = "members", struct {
			Members []Member `json:"members"`
			Invites []invite `json:"invites"`
		}{a.Members(), a.Pet.sharing.family.Invites}
	case strings.HasPrefix(item.Sort, linkRows):
		members := a.Members()
		r.Kind, part = "membership", struct {
			Member
			PetName string   `json:"petName"`
			Muted   []string `json:"muted"`
		}{members[slices.IndexFunc(members, func(m Member) bool { return m.You })], a.Pet.Name, a.Pet.Muted}
	case r.Kind == MemoryRecord:
		f, err := decode[memory.Fact](item)
		if err != nil || h.memberID != "" && !a.wrote(&f) {
			return false, err
		}
		a.hideChats(&f)
		if part = f; h.memberID != "" {
			r.Kind = "sharedMemory"
		}
	case h.memberID == "":
		return true, nil
	case strings.HasPrefix(item.Sort, dayRows):
		c, err := decode[Checkin](item)
		i := slices.IndexFunc(c.Notes, a.answersFor)
		if i < 0 {
			return false, err
		}
		r.Kind, part = "sharedCheckin", Checkin{Date: c.Date, Unscored: true, Note: c.Notes[i].Text}
	default:
		e, err := decode[care.Mark](item)
		if err != nil || e.MarkedBy != h.memberID {
			return false, err
		}
		r.Kind, part = "sharedOccurrence", e
	}
	r.Data, err = json.Marshal(part)
	return err == nil, err
}
