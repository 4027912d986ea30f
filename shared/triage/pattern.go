package triage

import (
	"iter"
	"slices"
	"strings"
)

// A pattern is one "when" line of a rule file, such as
//
//	belly +swollen|taut ~retch !~settled @dog
//
// Each term names groups of words, any of which will do. The first is the anchor: the word whose
// subject and time decide whether the match counts. Every other term is placed by its mark:
//
//	>  just after the anchor     +  in its clause
//	<  just before it            ~  near it, in any clause
//	=  the anchor itself
//
// A word must be affirmed, or denied if it is written as in -pee. A leading ! forbids the word there,
// @ limits the pattern to some species, and % to a pet that takes a drug of drugs.txt.
type pattern struct {
	anchor  []string
	denied  bool
	terms   []term
	species []string
	drug    string
}

type term struct {
	groups    []string
	place     byte
	denied    bool
	forbidden bool
}

// How many words may lie between two tokens. A Chinese character counts as a word.
const (
	closeBy  = 4
	inClause = 9
	nearby   = 22
)

func parsePattern(line string) pattern {
	fields := strings.Fields(line)
	anchor, denied := strings.CutPrefix(fields[0], "-")
	p := pattern{anchor: strings.Split(anchor, "|"), denied: denied}
	for _, field := range fields[1:] {
		field, forbidden := strings.CutPrefix(field, "!")
		names, denied := strings.CutPrefix(field[1:], "-")
		groups := strings.Split(names, "|")
		switch field[0] {
		case '@':
			p.species = groups
		case '%':
			p.drug = names
		default:
			p.terms = append(p.terms, term{groups, field[0], denied, forbidden})
		}
	}
	return p
}

// matches yields the anchor of each match of p.
func (m *message) matches(p pattern) iter.Seq[int] {
	return func(yield func(int) bool) {
		if slices.ContainsFunc(p.terms, func(t term) bool { return !t.forbidden && !m.mentions(t.groups...) }) || p.drug != "" && !m.takes(p.drug) {
			return
		}
		for _, group := range p.anchor {
			for _, at := range m.index[group] {
				fails := func(t term) bool { return m.finds(at, t) == t.forbidden }
				if m.tokens[at].denied == p.denied && !slices.ContainsFunc(p.terms, fails) && !yield(at) {
					return
				}
			}
		}
	}
}

// finds reports whether a word of t stands where t wants it. The anchor said again adds nothing.
func (m *message) finds(anchor int, t term) bool {
	if t.place == '=' {
		return m.tokens[anchor].is(t.groups...)
	}
	for i := range m.around(anchor, t.groups...) {
		repeat := slices.Equal(m.tokens[i].groups, m.tokens[anchor].groups)
		unreal := !t.forbidden && m.tokens[i].is("worry") && (m.tokens[i].imagined || m.tokens[i].subject.person && m.tokens[i].clause != m.tokens[anchor].clause)
		if !repeat && !unreal && m.tokens[i].denied == t.denied && m.placed(anchor, i, t.place) {
			return true
		}
	}
	return false
}

func (m *message) placed(anchor, i int, place byte) bool {
	together, gap := m.tokens[anchor].clause == m.tokens[i].clause, m.gap(anchor, i)
	switch place {
	case '>':
		return together && i > anchor && gap <= closeBy
	case '<':
		return together && i < anchor && gap <= closeBy
	case '+':
		return together && gap <= inClause
	default:
		// A count or a duration belongs to its own clause, unless that says little else. So does a
		// softener: 有点担心 makes no sign milder.
		t := &m.tokens[i]
		return together || !t.is("softener") && (t.alone || !t.is("thrice", "minutes", "hours"))
	}
}

// around yields the other tokens near the one at anchor that are in any of groups. What one message
// of a thread says is near all that the others say.
func (m *message) around(anchor int, groups ...string) iter.Seq[int] {
	const farthest = 3 * nearby // tokens
	return func(yield func(int) bool) {
		for _, group := range groups {
			all := m.index[group]
			first, _ := slices.BinarySearch(all, anchor-farthest)
			for _, i := range all[first:] {
				if i > anchor+farthest {
					break
				}
				near := m.gap(anchor, i) <= nearby || m.tokens[i].turn != m.tokens[anchor].turn
				if i != anchor && near && !yield(i) {
					return
				}
			}
		}
	}
}
