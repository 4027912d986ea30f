package wechat

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	ellipsis        = "…"
	zeroWidthJoiner = '\u200d'
)

// shorten cuts s to limit: after a clause if that keeps half of the room, else
// with an ellipsis, and between words if it can.
func shorten(s string, limit int) string {
	if length(s) <= limit {
		return s
	}
	for chars := leadingCharacters(s, limit); len(chars) > 0; chars = chars[:len(chars)-1] {
		if head := strings.Join(chars, ""); length(head) >= limit/2 && startsWithPause(s[len(head):]) {
			return strings.TrimSpace(head)
		}
	}
	head := strings.Join(leadingCharacters(s, limit-length(ellipsis)), "")
	if next, _ := utf8.DecodeRuneInString(s[len(head):]); inWord(next) {
		if words := strings.TrimRightFunc(head, inWord); length(words) >= limit/2 {
			head = words
		}
	}
	return strings.TrimSpace(head) + ellipsis
}

// startsWithPause counts ASCII punctuation only where no digit or letter
// follows, so that 4.5 and 1,000 stay whole.
func startsWithPause(s string) bool {
	mark, size := utf8.DecodeRuneInString(s)
	next, _ := utf8.DecodeRuneInString(s[size:])
	return strings.ContainsRune("，。；！？", mark) || (strings.ContainsRune(",.;!?", mark) && !inWord(next))
}

func inWord(r rune) bool { return isLetter(r) || unicode.IsDigit(r) || r == '.' }

// length counts UTF-16 units. WeChat does not say what it counts as a
// character, and this is the larger of the likely measures.
func length(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// leadingCharacters returns as many characters of s as fit in limit, where an
// accented letter or an emoji sequence is one character.
func leadingCharacters(s string, limit int) []string {
	var chars []string
	for s != "" {
		char := firstCharacter(s)
		if limit -= length(char); limit < 0 {
			break
		}
		chars, s = append(chars, char), s[len(char):]
	}
	return chars
}

func firstCharacter(s string) string {
	first, firstSize := utf8.DecodeRuneInString(s)
	previous := first
	for i, r := range s[firstSize:] {
		flag := i == 0 && unicode.Is(unicode.Regional_Indicator, first) && unicode.Is(unicode.Regional_Indicator, r)
		if !flag && previous != zeroWidthJoiner && !extendsCharacter(r) {
			return s[:firstSize+i]
		}
		previous = r
	}
	return s
}

func extendsCharacter(r rune) bool {
	skinTone := r >= 0x1F3FB && r <= 0x1F3FF
	return skinTone || r == zeroWidthJoiner || unicode.In(r, unicode.Mark, unicode.Other_Grapheme_Extend)
}
