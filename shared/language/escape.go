package language

import (
	"strings"
	"unicode"
)

// Escape returns text that cannot leave its quotes or its line, write a tag,
// carry invisible characters or give away a phone number.
func Escape(text string) string {
	return MaskPhones(strings.Join(strings.Fields(strings.Map(harmless, text)), " "))
}

func harmless(r rune) rune {
	switch {
	case r == '"', r == '＂':
		return '\''
	case r == '<', r == '＜':
		return '‹'
	case r == '>', r == '＞':
		return '›'
	case r == '\\':
		return '/'
	case unicode.IsControl(r):
		return ' '
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}
