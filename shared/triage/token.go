package triage

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"petlore/shared/language"
)

// A token is a listed word in a text.
type token struct {
	groups                 []string
	start, end             int  // bytes in the folded text
	from, to               int  // the same span, counted in words
	turn, sentence, clause int  // numbered through the text
	alone                  bool // its clause says little else
	denied                 bool
	imagined               bool // part of a dream, a story or a supposition
	subject                subject
	medicine               *Medicine // that it names, of the pet's own
}

func (t *token) is(groups ...string) bool {
	return slices.ContainsFunc(groups, func(g string) bool { return slices.Contains(t.groups, g) })
}

func (t *token) add(group string) {
	if !t.is(group) {
		t.groups = append(t.groups, group)
	}
}

func (t *token) drop(groups ...string) {
	t.groups = slices.DeleteFunc(t.groups, func(g string) bool { return slices.Contains(groups, g) })
}

// merge joins lists of words in one text, in order. Of words that start together the longest wins,
// and then that of the first list. A word that another runs into keeps what is left of it.
func merge(first []language.Match, others ...[]language.Match) []language.Match {
	listed := map[[2]int]bool{}
	for _, w := range first {
		listed[[2]int{w.Start, w.End}] = true
	}
	extra := slices.DeleteFunc(slices.Concat(others...), func(w language.Match) bool { return listed[[2]int{w.Start, w.End}] })
	all := slices.Concat(first, extra)
	slices.SortStableFunc(all, func(a, b language.Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var words []language.Match
	var last language.Match
	start := 0
	for _, w := range all {
		if w.End > last.End {
			start, last = max(w.Start, last.End), w
		}
		if w.Start == last.Start && w.End == last.End { // perhaps in a further group
			w.Start = start
			words = append(words, w)
		}
	}
	return words
}

// tokenize turns matches in a folded text, ordered by their start, into tokens. A list's heading
// may name several groups, and matches that start together are one token.
func tokenize(text string, matches []language.Match) []token {
	tokens := make([]token, 0, len(matches))
	for _, match := range matches {
		if n := len(tokens); n == 0 || tokens[n-1].start != match.Start {
			tokens = append(tokens, token{start: match.Start, end: match.End})
		}
		last := &tokens[len(tokens)-1]
		last.groups = slices.AppendSeq(last.groups, strings.FieldsSeq(match.Group))
	}
	words := wordsBefore(text)
	sentences, clauses := ends(text, language.Sentences(text)), ends(text, language.Clauses(text))
	turns := ends(text, strings.SplitAfter(text, messageBreak))
	for i := range tokens {
		t := &tokens[i]
		t.turn, _ = slices.BinarySearch(turns, t.start+1)
		t.from, t.to = words[t.start], words[t.end]
		t.sentence, _ = slices.BinarySearch(sentences, t.start+1)
		t.clause, _ = slices.BinarySearch(clauses, t.start+1)
	}
	return tokens
}

// ends returns the offset at which each of the consecutive parts of text ends.
func ends(text string, parts []string) []int {
	offsets, at := make([]int, len(parts)), 0
	for i, part := range parts {
		at += strings.Index(text[at:], part) + len(part)
		offsets[i] = at
	}
	return offsets
}

// wordsBefore returns, for each character's offset and for the end, how many words began before it.
func wordsBefore(text string) []int {
	counts := make([]int, len(text)+1)
	n, inWord := 0, false
	for i, r := range text {
		counts[i] = n
		han := r > unicode.MaxASCII && unicode.Is(unicode.Han, r)
		letter := !han && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'')
		if han || letter && !inWord {
			n++
		}
		inWord = letter
	}
	counts[len(text)] = n
	return counts
}
