package triage

import (
	"strings"
	"sync"
	"unicode"
)

var hardWords = sync.OnceValue(func() []string { return strings.Fields(sections("spelling")[0].value("words")) })

// respell corrects the words of a folded text that are one slip away from a word in spelling.txt.
// People type badly in a panic.
func respell(text string) string {
	const shortest = 6
	var slips []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }) {
		if len(word) < shortest {
			continue
		}
		for _, hard := range hardWords() {
			if oneSlip(word, hard) || oneSlip(strings.TrimSuffix(word, "s"), hard) {
				slips = append(slips, word, hard)
			}
		}
	}
	if slips == nil {
		return text
	}
	return strings.NewReplacer(slips...).Replace(text)
}

// oneSlip reports whether typed is word with one letter after the first added, dropped, changed, or
// swapped with the next. A letter added at the end is an inflection, not a slip.
func oneSlip(typed, word string) bool {
	i := 0
	for i < len(typed) && i < len(word) && typed[i] == word[i] {
		i++
	}
	a, b := typed[i:], word[i:]
	switch {
	case i == 0 || b == "":
		return false
	case a == "":
		return len(b) == 1
	case a[1:] == b || a == b[1:] || a[1:] == b[1:]:
		return true
	}
	return len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
