package reading

import (
	"cmp"
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed words
var wordFiles embed.FS

// Each list is a lexicon of its own, so that none hides another's words.
var (
	jointWords   = lexicon("joints")
	stanceWords  = lexicon("stance")
	partyWords   = lexicon("parties")
	slotWords    = lexicon("slots")
	hintWords    = lexicon("hints")
	petWords     = lexicon("pet")
	ownerWords   = lexicon("owner")
	grammarWords = lexicon("grammar")
	framingWords = lexicon("framing")
	reportWords  = lexicon("report")

	numerals      = lexicon("numerals")
	categoryNames = lexicon("categories")
)

// words is a lexicon that is not even read until it is first used.
type words func() *language.Lexicon

func lexicon(name string) words {
	return sync.OnceValue(func() *language.Lexicon {
		return language.NewLexicon(embedded.File(wordFiles, "words/"+name+".txt"))
	})
}

func (w words) Find(text string) []language.Match { return w().Find(text) }

// first returns the earliest word in text that is in one of the groups.
func (w words) first(text string, groups ...string) (language.Match, bool) {
	for _, m := range w.Find(text) {
		if slices.Contains(groups, m.Group) {
			return m, true
		}
	}
	return language.Match{}, false
}

func (w words) has(text string, groups ...string) bool {
	_, ok := w.first(text, groups...)
	return ok
}

// opens reports whether text starts with a word of the group.
func (w words) opens(text, group string) bool {
	m, ok := w.first(text, group)
	return ok && m.Start == 0
}

// groupOf returns the group that lists the whole of name, or "".
func (w words) groupOf(name string) string {
	if found := w.Find(name); len(found) > 0 && found[0].Start == 0 && found[0].End == len(name) {
		return found[0].Group
	}
	return ""
}

// without returns text with a space in place of each word of the groups.
func (w words) without(text string, groups ...string) string {
	var rest strings.Builder
	at := 0
	for _, m := range w.Find(text) {
		if m.Start >= at && slices.Contains(groups, m.Group) {
			rest.WriteString(text[at:m.Start] + " ")
			at = m.End
		}
	}
	return rest.String() + text[at:]
}

// trimLeft removes the words of the groups from the start of text.
func (w words) trimLeft(text string, groups ...string) string {
	at := 0
	for _, m := range w.Find(text) {
		if m.Start >= at && slices.Contains(groups, m.Group) && blank(text[at:m.Start]) {
			at = m.End
		}
	}
	return strings.TrimLeftFunc(text[at:], isMark)
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// blank reports whether text has no letter or digit.
func blank(text string) bool { return strings.TrimFunc(text, isMark) == "" }

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

var unitPattern = pattern(`\p{Han}|\d+(?:\.\d+)?|[^\P{L}\p{Han}]+(?:'t)?`)

// length counts Chinese characters, words and numbers.
func length(text string) int { return len(unitPattern().FindAllStringIndex(text, -1)) }

// terms returns the characters, words and numbers of text that carry meaning.
// Negation is left out, and compared apart.
func terms(text string) []string {
	var kept []string
	for _, term := range language.Terms(text) {
		if pair := hasHan(term) && utf8.RuneCountInString(term) > 1; !pair && !language.Negation.In(term) {
			kept = append(kept, cmp.Or(numerals.groupOf(term), term))
		}
	}
	return kept
}

// sameTerm reports whether two terms are one word, its ending apart.
func sameTerm(a, b string) bool {
	const root = 5 // "allergy" and "allergic" share as much
	return a == b || len(a) > root && len(b) > root && !isNumber(a) && a[:root] == b[:root]
}

func isNumber(term string) bool { return '0' <= term[0] && term[0] <= '9' }

// missing returns the terms of want that are not among have.
func missing(want, have []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(w string) bool {
		return slices.ContainsFunc(have, func(h string) bool { return sameTerm(w, h) })
	})
}

// shared counts the terms of a that are among b.
func shared(a, b []string) int { return len(a) - len(missing(a, b)) }

// unfold returns the offset in text that matches one in its folded form.
func unfold(text, folded string, at int) int {
	n := len([]rune(folded[:at]))
	for i := range text {
		if n == 0 {
			return i
		}
		n--
	}
	return len(text)
}
