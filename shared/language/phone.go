package language

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const phoneMask = "[phone]"

// phonePattern matches by shape, since a mere run of digits may be a date, a list of weights or a
// microchip.
var phonePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(`(?:^|[^\d+])(`+strings.Join([]string{
		`(?:(?:\+|00)?86_)?1[3-9]\d(?:_\d){8}`, // mainland mobile
		`\+\d(?:[ ().-]{0,2}\d){7,14}`,         // international
		`\(?0\d{1,4}\)?_\d{3,4}_\d{3,4}`,       // with a trunk prefix: landlines, Taiwan, Britain
		`(?:1_)?\(?[2-9]\d\d\)?_\d{3}_\d{4}`,   // North America, and China's 400 numbers
		`[3-9]\d{3}[ -]?\d{4}`,                 // local, and Hong Kong
	}, "|")+`)(?:$|\D)`, "_", `[ .-]?`))
})

// MaskPhones replaces each phone number in text with "[phone]" and leaves the rest as written.
func MaskPhones(text string) string {
	const fewestDigits = 8
	digits := 0
	for _, r := range text {
		if isDigit(r) || '０' <= r && r <= '９' {
			digits++
		}
	}
	if digits < fewestDigits {
		return text
	}
	folded := Fold(text)
	var numbers []Match
	for at := 0; ; {
		m := phonePattern().FindStringSubmatchIndex(folded[at:])
		if m == nil {
			break
		}
		start, end := at+m[2], at+m[3]
		if !isRoundRange(folded[start:end]) {
			numbers = append(numbers, Match{Start: start, End: end})
		}
		at = end
	}
	unfoldOffsets(numbers, folded, text)
	var masked strings.Builder
	at := 0
	for _, n := range numbers {
		masked.WriteString(text[at:n.Start] + phoneMask)
		at = n.End
	}
	return masked.String() + text[at:]
}

// isRoundRange tells a price or a weight such as 3000-5000 from a local number.
func isRoundRange(s string) bool {
	return utf8.RuneCountInString(s) == len("3000-5000") && strings.Contains(s, "0-") && strings.HasSuffix(s, "0")
}
