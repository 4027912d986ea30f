package language

import (
	"slices"
	"strings"
	"unicode"
)

const (
	sentenceMarks = "。!?;…\n\r"
	clauseMarks   = sentenceMarks + ",~"
	closingMarks  = `.)]"'”」』】》`
)

// abbreviations end in a full stop that ends no sentence.
var abbreviations = []string{"dr", "mr", "mrs", "ms", "st", "vs", "e.g", "i.e", "approx"}

// Sentences splits s into sentences, each as written and with its closing punctuation.
func Sentences(s string) []string { return split(s, false) }

// Clauses is like [Sentences], but also splits at commas and at the spaces that stand for them in
// Chinese chat. It keeps a list such as 鸡肉、牛肉 and a number such as 1,000 whole.
func Clauses(s string) []string { return split(s, true) }

func split(s string, clauses bool) []string {
	written, folded := []rune(s), []rune(Fold(s))
	var parts []string
	for start, end := 0, 0; start < len(folded); start = end {
		for end < len(folded) && !endsPart(folded, end, clauses) {
			end++
		}
		end = min(end+1, len(folded))
		for end < len(folded) && !unicode.IsSpace(folded[end-1]) && strings.ContainsRune(clauseMarks+closingMarks, folded[end]) {
			end++
		}
		if part := strings.TrimSpace(string(written[start:end])); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// endsPart reports whether text[i] closes a sentence or, if they count, a clause.
func endsPart(text []rune, i int, clauses bool) bool {
	before, after := ' ', ' '
	if i > 0 {
		before = text[i-1]
	}
	if i+1 < len(text) {
		after = text[i+1]
	}
	switch r := text[i]; {
	case r == '.':
		return isHan(before) || isHan(after) || !isLetter(after) && !isDigit(after) && !endsInAbbreviation(text[:i])
	case strings.ContainsRune(sentenceMarks, r):
		return true
	case !clauses:
		return false
	case r == ' ':
		return isHan(before) && isHan(after)
	default:
		return strings.ContainsRune(clauseMarks, r) && (!isDigit(before) || !isDigit(after) || opensWithHour(text[i+1:]))
	}
}

// opensWithHour reports whether the digits that open text are an hour, and so no part of the figure before: 18.2，12点9.1.
func opensWithHour(text []rune) bool {
	const longest = 3
	return slices.Contains(text[:min(longest, len(text))], '点')
}

func endsInAbbreviation(text []rune) bool {
	const longest = len("approx")
	start := len(text)
	for start > 0 && len(text)-start <= longest && (isLetter(text[start-1]) || text[start-1] == '.') {
		start--
	}
	return slices.Contains(abbreviations, string(text[start:]))
}
