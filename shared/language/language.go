// Package language handles text in simplified Chinese, traditional Chinese and English, knowing
// nothing of facts or storage. It folds and splits what owners write; finds the amounts, dates, cues,
// topics, allergens and pets in it; and escapes it for a prompt. Petlore's own words are each a [Phrase].
//
// Everything here is pure and safe for concurrent use. What the package knows about words is in the
// embedded files under words/, each parsed on first use.
package language

import (
	"math"
	"unicode"
	"unicode/utf8"
)

// Lang is a language that Petlore speaks. Chinese stands for both scripts.
type Lang string

// The languages, by their ISO 639-1 codes.
const (
	Chinese Lang = "zh"
	English Lang = "en"
)

// Detect returns the language that text is mostly in, or fallback when it does not say ("ok",
// "4.6kg", an emoji). A name or a brand in the other script does not change the answer.
func Detect(text string, fallback Lang) Lang {
	var han, words, grammar int
	for u := range units(Fold(text)) {
		switch {
		case u.kind == hanUnit:
			han++
		case u.kind == wordUnit && !u.isContent():
			words++
			grammar++
		case u.kind == wordUnit && len(u.key) > len("kg"):
			words++
		}
	}
	switch {
	case han == 0 && words == 0:
		return fallback
	case han == 0, grammar > 0 && 2*words > han:
		return English
	default:
		return Chinese
	}
}

// Tokens estimates how many model tokens s takes: one for 1.5 Chinese characters or for 4 others,
// rounded up, so that the estimate for a text never exceeds the sum of those for its parts.
func Tokens(s string) int { return int(math.Ceil(TokenShare(s))) }

// TokenShare is [Tokens] before rounding, for adding up the pieces of a text.
func TokenShare(s string) float64 {
	const perToken, perChinese, perOther = 12, 8, 3
	n := 0
	for _, r := range s {
		if isHan(r) {
			n += perChinese
		} else {
			n += perOther
		}
	}
	return float64(n) / perToken
}

func isHan(r rune) bool {
	return r >= firstHan && r <= lastHan || r >= utf8.RuneSelf && unicode.Is(unicode.Han, r)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isLetter reports whether r is a letter of a script that puts spaces between its words.
func isLetter(r rune) bool { return unicode.IsLetter(r) && !isHan(r) }
