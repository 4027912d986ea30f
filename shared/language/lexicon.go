package language

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Lexicon finds the words of a list in text. The list is a text file of named groups:
//
//	# A comment takes a whole line.
//	[grape]
//	葡萄, 葡萄干, 提子
//	grape, raisin, trail mix
//	!葡萄糖, !grape seed oil
//
// Words are separated by commas or line breaks, and one word may be in several groups. They are
// folded like the text, so the simplified form also finds the traditional. English matches whole
// words in any regular inflection ("raisins"; list "ate" beside "eat"), with or without hyphens and
// the apostrophe of "n't". A word marked with = matches only as written: "=canned" is not "can".
//
// Text is read from left to right, and the longest word wins whatever its group. A word marked with
// ! is a look-alike: it is consumed like any other but not reported, which hides the words inside
// it. Lists that must not hide each other's words belong in separate lexicons.
type Lexicon struct {
	trie func() *trie
}

// A Match is one word of a [Lexicon] found in a text.
type Match struct {
	Group string
	Word  string // as listed, folded
	// Start and End are byte offsets in the very string given to Find, folded or not.
	Start, End int
}

// NewLexicon returns the lexicon that source lists. It is parsed on first use, so a package-level
// variable costs a cold start nothing.
func NewLexicon(source string) *Lexicon {
	return lazyLexicon(func() string { return source })
}

func embeddedLexicon(name string) *Lexicon {
	return lazyLexicon(func() string { return wordFile(name) })
}

func lazyLexicon(source func() string) *Lexicon {
	return &Lexicon{trie: sync.OnceValue(func() *trie { return parseTrie(source()) })}
}

// Find returns the listed words in text, in order. A word of several groups is one match for each.
func (l *Lexicon) Find(text string) []Match {
	folded := Fold(text)
	matches := l.find(folded, unitsOf(folded))
	if folded != text {
		unfoldOffsets(matches, folded, text)
	}
	return matches
}

// Has reports whether Find would return a word of group.
func (l *Lexicon) Has(text, group string) bool {
	return slices.ContainsFunc(l.Find(text), func(m Match) bool { return m.Group == group })
}

// Groups returns the names of the groups, in the order of the list.
func (l *Lexicon) Groups() []string { return slices.Clone(l.trie().groups) }

func (l *Lexicon) find(folded string, text []unit) []Match {
	t := l.trie()
	var matches []Match
	for len(text) > 0 {
		node, n := t.longest(text)
		for _, e := range t.entries[node] {
			if !e.lookAlike && (!e.exact || e.word == folded[text[0].start:text[n-1].end]) {
				matches = append(matches, Match{t.groups[e.group], e.word, text[0].start, text[n-1].end})
			}
		}
		text = text[max(n, 1):]
	}
	return matches
}

func unitsOf(folded string) []unit {
	return slices.AppendSeq(make([]unit, 0, len(folded)/3+1), units(folded))
}

// unfoldOffsets moves offsets from folded to text, which have as many code points as each other.
func unfoldOffsets(matches []Match, folded, text string) {
	var inFolded, inText int
	advance := func(to int) int {
		for inFolded < to {
			_, f := utf8.DecodeRuneInString(folded[inFolded:])
			_, t := utf8.DecodeRuneInString(text[inText:])
			inFolded, inText = inFolded+f, inText+t
		}
		return inText
	}
	for i := range matches {
		m := &matches[i]
		if m.Start < inFolded { // the same word, in a further group
			m.Start, m.End = matches[i-1].Start, matches[i-1].End
			continue
		}
		m.Start = advance(m.Start)
		m.End = advance(m.End)
	}
}

// A trie holds words as paths of units from node 0.
type trie struct {
	groups  []string
	edges   map[edge]int32
	entries [][]entry // by node: the words that end there
}

// An edge leaves a node by a unit. One integer holds both, for Go's fastest kind of map.
type edge uint64

func edgeOf(from int32, by unit) edge { return edge(by.id ^ uint64(from)) }

type entry struct {
	word             string
	group            int32
	lookAlike, exact bool
}

func parseTrie(source string) *trie {
	const bytesPerNode = 6 // typical of the embedded lists; spares the map its growth
	nodes := len(source) / bytesPerNode
	t := &trie{edges: make(map[edge]int32, nodes), entries: make([][]entry, 1, nodes+1)}
	group := -1
	for line := range dataLines(source) {
		if line[0] == '[' && line[len(line)-1] == ']' {
			group = t.group(strings.TrimSpace(line[1 : len(line)-1]))
			continue
		}
		if group < 0 {
			group = t.group("")
		}
		for word := range strings.SplitSeq(Fold(line), ",") {
			word, lookAlike := strings.CutPrefix(strings.TrimSpace(word), "!")
			word, exact := strings.CutPrefix(word, "=")
			t.add(entry{word, int32(group), lookAlike, exact})
		}
	}
	return t
}

func (t *trie) group(name string) int {
	if i := slices.Index(t.groups, name); i >= 0 {
		return i
	}
	t.groups = append(t.groups, name)
	return len(t.groups) - 1
}

func (t *trie) add(e entry) {
	var node int32
	for u := range units(e.word) {
		next, ok := t.edges[edgeOf(node, u)]
		if !ok {
			next = int32(len(t.entries))
			t.entries = append(t.entries, nil)
			t.edges[edgeOf(node, u)] = next
		}
		node = next
	}
	if node != 0 && !slices.ContainsFunc(t.entries[node], func(old entry) bool { return old.group == e.group && (!old.exact || old.word == e.word) }) {
		t.entries[node] = append(t.entries[node], e)
	}
}

// longest returns the node and the length of the longest word that text starts with, or zeros.
func (t *trie) longest(text []unit) (found int32, length int) {
	var node int32
	for i, u := range text {
		if node = t.edges[edgeOf(node, u)]; node == 0 {
			break
		}
		if len(t.entries[node]) > 0 {
			found, length = node, i+1
		}
	}
	return found, length
}
