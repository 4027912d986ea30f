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

// opensTag matches a bracket, with the digit after it if it is a sign, as in "<0.5".
var opensTag = pattern(`[<＜﹤]( ?=? ?\d)?`)

// EscapeSpeech returns a message of a conversation, with its lines and quotes, that
// cannot write a tag or give away a phone number.
func EscapeSpeech(text string) string {
	return opensTag().ReplaceAllStringFunc(MaskPhones(text), func(bracket string) string {
		if unicode.IsDigit(rune(bracket[len(bracket)-1])) {
			return bracket
		}
		return "‹"
	})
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
