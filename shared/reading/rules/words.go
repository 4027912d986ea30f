package rules

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed words
var wordFiles embed.FS

// Each list is a lexicon of its own, so that none hides another's words.
var (
	stanceWords   = lexicon("stance")
	partyWords    = lexicon("parties")
	matterWords   = lexicon("matters")
	jointWords    = lexicon("joints")
	ownerWords    = lexicon("owner")
	grammarWords  = lexicon("grammar")
	questionWords = lexicon("questions")
	nameWords     = lexicon("names")
	slotWords     = lexicon("slots")
	datedWords    = lexicon("dated")
)

// words is a lexicon that is not read until it is first used.
type words func() *language.Lexicon

func lexicon(name string) words {
	return sync.OnceValue(func() *language.Lexicon {
		return language.NewLexicon(embedded.File(wordFiles, "words/"+name+".txt"))
	})
}

// find returns the words of the groups in text, in order.
func (w words) find(text string, groups ...string) []language.Match {
	return slices.DeleteFunc(w().Find(text), func(m language.Match) bool { return !slices.Contains(groups, m.Group) })
}

func (w words) has(text string, groups ...string) bool { return len(w.find(text, groups...)) > 0 }

// trim removes the words of the groups, and any marks, from the start of text.
func (w words) trim(text string, groups ...string) string {
	at := 0
	for _, m := range w.find(text, groups...) {
		if m.Start >= at && blank(text[at:m.Start]) {
			at = m.End
		}
	}
	return strings.TrimLeftFunc(text[at:], isMark)
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func anyCase(expr string) func() *regexp.Regexp { return pattern("(?i)" + expr) }

// blank reports whether text has no letter or digit.
func blank(text string) bool { return strings.TrimFunc(text, isMark) == "" }

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func hasHan(text string) bool {
	return strings.ContainsFunc(text, isHan)
}

var wordPattern = pattern(`\p{Han}|[^\P{L}\p{Han}]+(?:'\w+)?|[\d.]+`)

// length counts Chinese characters, words and numbers.
func length(text string) int { return len(wordPattern().FindAllStringIndex(text, -1)) }

// unfold returns the offset in text that matches one in its folded form.
func unfold(text string, at int) int {
	n := len([]rune(language.Fold(text)[:at]))
	for i := range text {
		if n == 0 {
			return i
		}
		n--
	}
	return len(text)
}

// NamesMedicine reports whether text has a medicine's name, or the part that people say
// for it: 胰岛素 for 甘精胰岛素, or either word of "insulin glargine".
func NamesMedicine(text, name string) bool {
	const shortest = 3 // characters
	parts := strings.Fields(name)
	if letters := []rune(name); hasHan(name) {
		parts = []string{string(letters[max(len(letters)-shortest, 0):])}
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		return (hasHan(part) || len(part) > shortest) && strings.Contains(language.Key(text), language.Key(part))
	})
}
