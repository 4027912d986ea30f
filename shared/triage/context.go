package triage

import (
	"regexp"
	"slices"
	"sync"
)

// actual reports whether the token at an anchor tells of something that is happening, or has just
// happened, to the owner's animal. Poisons act slowly, so for them last week is not the past.
func (m *message) actual(at int, poison bool) bool {
	t := &m.tokens[at]
	reaches := t.subject.person || t.is("mauled", "bite", "caught")
	if (t.subject.person || t.subject.stranger) && (!reaches || !m.doneToPet(at)) || m.hypothetical(at) {
		return false
	}
	over := m.dated(at, "past") || !poison && m.dated(at, "last-week") || m.treated(at)
	return (!over || m.relapsed()) && !m.isBackground(at)
}

// isBackground reports whether the anchor is only mentioned on the way to something else: its own
// clause does not put it in the present, and the message has more marks of calm than of alarm. That
// the pet seems fine is no such mark.
func (m *message) isBackground(at int) bool {
	anchor := &m.tokens[at]
	present := term{groups: []string{"now", "hours", "onset", "thrice", "ate"}, place: '+'}
	if anchor.is(present.groups...) || m.finds(at, present) {
		return false
	}
	calm := 2*m.count("errand", "joking", "hearsay", "past", "treated", "tale", "suppose", "general") + m.count("how-to", "habit", "occasion", "everyday")
	alarm := 2 * m.count("now", "hours", "onset", "thrice", "panic", "relapse", "mishap", "gone", "unsure", "unchanged", "odd", "ate")
	if m.ongoing[anchor.clause] {
		alarm += 2
	}
	return calm > max(alarm, 1)
}

// ongoingPattern matches a clause in the present tense.
var ongoingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[了着在不]|\b(?:is|are|s?he'?s|it'?s|there'?s|keeps?|(?:ca|wo|is|has|does)n'?t|ate)\b`)
})

// markTales marks what is only told of. A dream, a story, a lesson or a clinic's notes run on until
// the owner turns to the present. A supposition runs past its clause only if that names a trouble,
// and then until the sentence ends or the pet comes back into it.
func (m *message) markTales() {
	var opener *token
	var troubled bool
	for i := range m.tokens {
		t := &m.tokens[i]
		if opener != nil {
			later := t.clause > opener.clause
			over := t.is("real") || t.turn != opener.turn || later && t.is("now", "own")
			switch {
			case opener.is("record"):
				over = over || later && t.is("pet")
			case opener.is("suppose"):
				over = over || t.is("now") || later && (!troubled || t.sentence != opener.sentence || t.is("ours", "ate"))
			}
			if troubled = troubled || t.is(troubles...); over {
				opener = nil
			}
		}
		if opener == nil && !t.denied && t.is("tale", "suppose") {
			opener, troubled = t, false
		}
		t.imagined = opener != nil
	}
}

// troubles are the groups of words that a story of illness or accident opens with.
var troubles = []string{"worry", "frail", "crush", "strike", "fall", "blocked", "bloat", "seizure", "ate", "poisoned"}

func (m *message) hypothetical(at int) bool {
	anchor := &m.tokens[at]
	if anchor.imagined {
		return true
	}
	for i := range m.around(at, "if", "general") {
		t := &m.tokens[i]
		switch {
		case t.clause != anchor.clause || m.between(i, at, "now"):
		case anchor.is("ate") || m.finds(at, term{groups: []string{"now"}, place: '<'}):
		case t.is("if") && i < at, t.is("general") && m.gap(i, at) <= inClause:
			return true
		}
	}
	return false
}

// dated reports whether a time word of group governs the anchor. It reaches no further than its
// clause, unless it stands alone or opens a story: in "去年领养的猫，尿不出来" only the adoption is past.
func (m *message) dated(at int, group string) bool {
	for i := range m.around(at, group) {
		t, anchor := &m.tokens[i], &m.tokens[at]
		apart := max(t.clause-anchor.clause, anchor.clause-t.clause)
		beside := t.sentence == anchor.sentence && (apart == 1 && m.isBare(i) || i < at && m.recalls(i) && !m.ongoing[anchor.clause])
		ongoing := m.follows(i+1, 1) && m.tokens[i+1].is("onset") || m.follows(i, 0) && m.word(i-1) == "since"
		current := m.justNow(at) || m.between(i, at, "now") || i > at && m.finds(at, term{groups: []string{"now"}, place: '<'})
		if (apart == 0 && !m.between(i, at, "barrier") || apart > 0 && beside) && !ongoing && !current {
			return true
		}
	}
	return false
}

// justNow reports whether the message ends, right after the anchor's clause, with a bare time of
// today: "…, an hour ago".
func (m *message) justNow(at int) bool {
	i := len(m.tokens) - 2 // the length of time, then "ago"
	return i > at && m.tokens[i].is("recent") && !m.follows(i, nearby) && m.tokens[i].clause == m.tokens[at].clause+1
}

// recalls reports whether the time word at i dates a trouble, so that the sentence goes on with its
// story: 三年前出过车祸，后腿骨折.
func (m *message) recalls(i int) bool {
	return m.finds(i, term{groups: troubles, place: '+'}) && !m.mentions("onset")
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
	return slices.ContainsFunc(slices.Collect(m.around(at, "treated")), func(i int) bool { return i > at && !m.tokens[i].denied })
}

// relapsed reports whether the message says that an old trouble is back.
func (m *message) relapsed() bool {
	return slices.ContainsFunc(m.index["relapse"], func(i int) bool { return !m.tokens[i].denied && !m.hypothetical(i) })
}

func (m *message) between(i, j int, groups ...string) bool {
	return slices.ContainsFunc(m.tokens[min(i, j)+1:max(i, j)], func(t token) bool { return t.is(groups...) })
}
