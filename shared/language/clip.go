package language

import (
	"strings"
	"unicode"
)

// Clip returns at most the first n characters of s.
func Clip(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// OneLine keeps a person's text on one line, where it cannot pass for a heading, and takes
// out the characters that could reverse a dose or steer a terminal.
func OneLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)), " ")
}
