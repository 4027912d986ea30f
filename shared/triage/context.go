package triage

import (
	"slices"
	"strings"
)

// A subject is who a word is said of. The zero value is the pet, since owners mostly leave it out.
type subject struct {
	person, stranger bool   // a human; somebody else's animal
	species          string // of the owner's animal, if the sentence named it
}

// markSubjects gives each token the subject last named in its sentence. A person holds only for a
// few words, unless they are ill: "我感冒了，吃了布洛芬".
func (m *message) markSubjects() {
	const personReach = 6
	var current subject
	var named int
	var ill bool
	for i := range m.tokens {
		t := &m.tokens[i]
		lapsed := current.person && !ill && (t.clause != m.tokens[named].clause || m.gap(named, i) > personReach)
		if lapsed || i > 0 && t.sentence != m.tokens[i-1].sentence {
			current = subject{}
		}
		switch {
		case t.is("animal") && m.ownedByNeighbour(i):
			current = subject{stranger: true}
		case t.is("animal"):
			current = subject{species: allSpecies[slices.IndexFunc(allSpecies, func(s string) bool { return t.is(s) })]}
		case t.is("person") && m.isSubject(i):
			current, named, ill = subject{person: true}, i, false
		case t.is("ailment"):
			ill = true
		case t.is("ours") && (!current.stranger || !t.is("eat")):
			current = subject{species: current.species}
		}
		t.subject = current
	}
}

// ownedByNeighbour tells "邻居家的狗" from "邻居给狗喂了".
func (m *message) ownedByNeighbour(animal int) bool {
	const reach = 3
	for i := animal; m.follows(i, reach) && m.gap(i-1, animal) <= reach; i-- {
		switch before := &m.tokens[i-1]; {
		case before.is("neighbour"):
			return true
		case !before.is("barrier", "filler", "old"):
			return false
		}
	}
	return false
}

// isSubject reports whether the person at i acts, unlike in "咬了我", "woke me" and "mom's pills".
func (m *message) isSubject(i int) bool {
	rest := m.text[m.tokens[i].end:]
	owns := strings.HasPrefix(rest, "的") || strings.HasPrefix(rest, "'s")
	object := m.word(i) == "me" || m.follows(i, 0) && m.tokens[i-1].is("eat", "by")
	return !owns && !object
}

// actual reports whether the token at an anchor tells of something that is happening, or has just
// happened, to the owner's animal. Poisons act slowly, so for them last week is not the past.
func (m *message) actual(at int, poison bool) bool {
	if s := m.tokens[at].subject; s.person && !m.doneToPet(at) || s.stranger || m.hypothetical(at) {
		return false
	}
	over := m.dated(at, "past") || !poison && m.dated(at, "last-week") || m.treated(at)
	return !over || m.relapsed()
}

// doneToPet reports whether the pet is the object of the word at an anchor: "I can't wake him".
func (m *message) doneToPet(at int) bool {
	for i := range m.around(at, "pet", "animal") {
		if i > at && m.placed(at, i, '+') && !m.between(at, i, "barrier", "cannot") && !m.tokens[at].is("dine", "drink") {
			return true
		}
	}
	return false
}

func (m *message) hypothetical(at int) bool {
	anchor := &m.tokens[at]
	for i := range m.around(at, "suppose", "if", "general") {
		t := &m.tokens[i]
		switch {
		case t.clause != anchor.clause || m.between(i, at, "now"):
		case t.is("suppose") && i < at:
			return true
		case anchor.is("ate") || m.finds(at, term{groups: []string{"now"}, place: '<'}):
		case t.is("if") && i < at, t.is("general") && m.gap(i, at) <= inClause:
			return true
		}
	}
	return false
}

// dated reports whether a time word of group governs the anchor. It reaches no further than its
// clause, or the next one if it stands alone: in "去年领养的猫，尿不出来" only the adoption is past.
func (m *message) dated(at int, group string) bool {
	for i := range m.around(at, group) {
		t, anchor := &m.tokens[i], &m.tokens[at]
		apart := max(t.clause-anchor.clause, anchor.clause-t.clause)
		beside := apart == 1 && t.sentence == anchor.sentence && m.isBare(i)
		ongoing := m.follows(i+1, 1) && m.tokens[i+1].is("onset") || m.follows(i, 0) && m.word(i-1) == "since"
		current := m.between(i, at, "now") || i > at && m.finds(at, term{groups: []string{"now"}, place: '<'})
		if (apart == 0 || beside) && !ongoing && !current && !m.between(i, at, "barrier") {
			return true
		}
	}
	return false
}

// isBare reports whether token i is the only listed word of a short clause.
func (m *message) isBare(i int) bool {
	return m.tokens[i].alone && !m.follows(i, nearby) && !m.follows(i+1, nearby)
}

// treated reports whether the message goes on to say that a vet has dealt with it.
func (m *message) treated(at int) bool {
	if m.finds(at, term{groups: []string{"now"}, place: '<'}) {
		return false
	}
	for i := range m.around(at, "treated") {
		asked := m.finds(i, term{groups: []string{"may", "cannot", "ought"}, place: '<'})
		if i > at && !m.tokens[i].denied && !asked {
			return true
		}
	}
	return false
}

// relapsed reports whether the message says that an old trouble is back.
func (m *message) relapsed() bool {
	return slices.ContainsFunc(m.index["relapse"], func(i int) bool { return !m.tokens[i].denied && !m.hypothetical(i) })
}

func (m *message) between(i, j int, groups ...string) bool {
	return slices.ContainsFunc(m.tokens[min(i, j)+1:max(i, j)], func(t token) bool { return t.is(groups...) })
}
