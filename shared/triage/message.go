package triage

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petlore/shared/language"
)

var allSpecies = language.Species()

// A message is an owner's text, read into tokens.
type message struct {
	text    string // folded
	pet     Pet
	drugs   []drug
	clauses []int  // the offset at which each starts, and then the end
	ongoing []bool // by clause: whether it is in the present tense
	tokens  []token
	amounts []language.Amount
	index   map[string][]int // the tokens of each group, in order
	species []string         // whose rules apply
}

func readMessage(text string, pet Pet) *message {
	text = respell(language.Fold(text))
	m := &message{text: text, pet: pet, drugs: findDrugs(text, pet), amounts: language.FindAmounts(text)}
	words := messageWords().Find(text)
	m.tokens = tokenize(text, merge(words, negations(text), quantities(text, m.amounts), asPills(m.drugs)))
	m.markDrugs(words)
	m.markName(pet)
	m.markClauses()
	m.markDenials()
	m.markQuantities()
	m.markSetbacks()
	m.markSubjects()
	m.markTales()
	m.indexGroups()
	m.markPrescribed()
	m.indexGroups()
	m.markDoses()
	m.markRefusals()
	m.markCourses()
	m.indexGroups()
	m.species = m.speciesOf(pet)
	return m
}

func (m *message) indexGroups() {
	m.index = map[string][]int{}
	for i, t := range m.tokens {
		for _, group := range t.groups {
			m.index[group] = append(m.index[group], i)
		}
	}
}

func negations(text string) []language.Match {
	words := language.Negation.Find(text)
	for i := range words {
		words[i].Group = "not"
	}
	return words
}

// count returns how many of the groups have a word that is not denied.
func (m *message) count(groups ...string) int {
	n := 0
	for _, group := range groups {
		if slices.ContainsFunc(m.index[group], func(i int) bool { return !m.tokens[i].denied }) {
			n++
		}
	}
	return n
}

func (m *message) affirms(groups ...string) bool { return m.count(groups...) > 0 }

func (m *message) mentions(groups ...string) bool {
	return slices.ContainsFunc(groups, func(g string) bool { return len(m.index[g]) > 0 })
}

func (m *message) word(i int) string { return m.text[m.tokens[i].start:m.tokens[i].end] }

// gap returns the number of words between two tokens.
func (m *message) gap(i, j int) int { return m.tokens[max(i, j)].from - m.tokens[min(i, j)].to }

// follows reports whether token i comes in the clause of the one before it, at most gap words on.
func (m *message) follows(i, gap int) bool {
	return i > 0 && i < len(m.tokens) && m.tokens[i-1].clause == m.tokens[i].clause && m.gap(i-1, i) <= gap
}

func (m *message) endsClause(i int) bool { return m.endsAt(m.tokens[i].end) }

func (m *message) endsAt(offset int) bool {
	next, _ := utf8.DecodeRuneInString(m.text[offset:])
	return !unicode.IsLetter(next)
}

func (m *message) clauseStart(i int) int {
	return min(m.clauses[m.tokens[i].clause], m.tokens[i].start)
}

// has reports whether a word of groups stands at a place, as a pattern marks it, from token i.
func (m *message) has(i int, place byte, groups ...string) bool {
	return m.finds(i, term{groups: groups, place: place})
}

// part returns the range of tokens around i that say one thing: its clause, as far as an "and" or a "but".
func (m *message) part(i int) (first, end int) {
	joins := func(j int) bool { return m.tokens[j].is("barrier") && m.word(j) != "的" }
	first, end = i, i+1
	for i-first < nearby && m.follows(first, nearby) && !joins(first-1) {
		first--
	}
	for end-i < nearby && m.follows(end, nearby) && !joins(end) {
		end++
	}
	return first, end
}

// anyOf reports whether a token of a range is in one of groups.
func (m *message) anyOf(first, end int, groups ...string) bool {
	return slices.ContainsFunc(m.tokens[first:end], func(t token) bool { return t.is(groups...) })
}

// tokenNear returns the token of the same clause that is at an offset, or else after it, or else before; -1 if none.
func (m *message) tokenNear(offset int) int {
	clause, _ := slices.BinarySearch(m.clauses[1:], offset+1)
	next, _ := slices.BinarySearchFunc(m.tokens, offset+1, func(t token, at int) int { return t.end - at })
	for _, i := range []int{next, next - 1} {
		if i >= 0 && i < len(m.tokens) && m.tokens[i].clause == clause {
			return i
		}
	}
	return -1
}

func (p Pet) names() (folded []string) {
	for _, name := range append([]string{p.Name}, p.Nicknames...) {
		folded = append(folded, language.Fold(strings.TrimSpace(name)))
	}
	return folded
}

// markName reads the pet's name, known or introduced (我家猫叫葡萄, "my cat Lily ate"), as the
// pet, except where it is what was eaten.
func (m *message) markName(pet Pet) {
	names := pet.names()
	for i, t := range m.tokens {
		word := m.word(i)
		introduced := m.follows(i, 0) && (m.tokens[i-1].is("named") || m.tokens[i-1].is("animal") && word[0] <= unicode.MaxASCII && m.follows(i+1, 0) && m.tokens[i+1].is("ate"))
		if introduced && slices.ContainsFunc(rules().poisons, func(p hazard) bool { return t.is(p.name) }) {
			names = append(names, word)
		}
		if !slices.Contains(names, word) {
			continue
		}
		eaten := m.follows(i+1, 0) && m.tokens[i+1].is("by", "pollen")
		for j := i; !eaten && m.follows(j, closeBy) && m.gap(j-1, i) <= closeBy; j-- {
			eaten = m.tokens[j-1].is("eat") && (m.tokens[j-1].is("ate") || m.gap(j-1, i) > 0)
		}
		if !eaten {
			m.tokens[i].groups = []string{"ours", "pet", "own"}
		}
	}
}

// markClauses notes each clause's tense, and the tokens that make up a clause by themselves, as in
// "不吃东西，已经两天了".
func (m *message) markClauses() {
	const spareWords = 6
	words, clauses := wordsBefore(m.text), language.Clauses(m.text)
	for _, clause := range clauses {
		m.ongoing = append(m.ongoing, ongoingPattern().MatchString(clause))
	}
	m.ongoing = append(m.ongoing, false) // for a token that starts in the space after the last clause
	m.clauses = append([]int{0}, ends(m.text, clauses)...)
	for i := range m.tokens {
		t := &m.tokens[i]
		if t.clause+1 < len(m.clauses) {
			taken := m.follows(i+1, 0) && m.tokens[i+1].is("not") || m.follows(i, 0) && m.tokens[i-1].is("eat") // 三天没洗澡, 吃了三次
			t.alone = !taken && words[m.clauses[t.clause+1]]-words[m.clauses[t.clause]]-(t.to-t.from) <= spareWords
		}
	}
}

// markDenials marks the word after a negation, and those listed with it: "no vomiting or blood".
// A negation reaches over nothing but fillers, so that "不吃东西还吐血" keeps its blood.
func (m *message) markDenials() {
	denying := false
	for i := range m.tokens {
		t := &m.tokens[i]
		denying = denying && m.follows(i, 0)
		switch {
		case t.is("imitation") && m.follows(i, 0): // 葡萄造型的玩具
			m.tokens[i-1].denied = true
		case t.is("not"):
			denying = true
			if m.follows(i, 1) && m.gap(i-1, i) == 1 && m.endsClause(i) && m.text[t.start] > unicode.MaxASCII { // 一个尿团都没有
				m.tokens[i-1].denied = true
			}
		case t.is("filler", "pet"):
		case t.is("blood") && m.follows(i, 0) && m.tokens[i-1].denied && m.tokens[i-1].is("poop", "pee", "vomit"): // 没有拉血
			t.denied = true
		case t.is("or"):
			denying = m.follows(i, 0) && m.tokens[i-1].denied && !t.is("barrier")
		default:
			t.denied, denying = denying, false
		}
	}
}

// markRefusals tells going without food from refusing a pill, and from leaving some (没吃完).
func (m *message) markRefusals() {
	for _, i := range m.index["dine"] {
		object := i + 1
		if m.follows(object, 0) && m.tokens[object].is("pet") { // "eat her pill"
			object++
		}
		if t := &m.tokens[i]; t.denied && (m.follows(object, 1) && m.tokens[object].is("pill") || strings.ContainsAny(m.word(i), "完光")) {
			t.groups = nil
		}
	}
}

// markSetbacks voids a recovery that a sign follows (in "昨天好了，今天又吐" the last word counts), and
// a cure that is only asked about (能治好吗).
func (m *message) markSetbacks() {
	ill := false
	for i := range slices.Backward(m.tokens) {
		t := &m.tokens[i]
		if ill && t.is("settled") {
			t.groups = slices.DeleteFunc(t.groups, func(g string) bool { return g == "settled" || g == "mundane" })
		}
		if t.is("treated") && m.follows(i, closeBy) && m.tokens[i-1].is("may", "cannot", "ought") {
			t.groups = nil
		}
		ill = ill || !t.denied && t.is("worry", "relapse")
	}
}

func (m *message) speciesOf(pet Pet) []string {
	if slices.Contains(allSpecies, pet.Species) {
		return []string{pet.Species}
	}
	var named []string
	for _, t := range m.tokens {
		if s := t.subject.species; t.is("animal") && s != "" && !slices.Contains(named, s) {
			named = append(named, s)
		}
	}
	if named == nil {
		return allSpecies
	}
	return named
}

// concerns reports whether a rule for some species, or for all if none is given, bears on the pet
// or on an animal that the message names.
func (m *message) concerns(species []string) bool {
	return overlap(species, m.species) || m.mentions(species...)
}

// affects is like concerns for one token. Beside the pet it admits only that token's subject, which
// may be another animal of the household.
func (m *message) affects(at int, species []string) bool {
	return overlap(species, m.species) || slices.Contains(species, m.tokens[at].subject.species)
}

func overlap(limit, species []string) bool {
	return len(limit) == 0 || slices.ContainsFunc(species, func(s string) bool { return slices.Contains(limit, s) })
}
