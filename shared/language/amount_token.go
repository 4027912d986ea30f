package language

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a run of digits, a word, or any other single character but a space.
type token struct {
	text       string // folded
	start, end int
}

func tokenize(text string) []token {
	var tokens []token
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		r, end := foldNumeral(r), start+size
		for isDigit(r) || isLetter(r) {
			next, size := utf8.DecodeRuneInString(text[end:])
			if next = foldNumeral(next); isDigit(next) != isDigit(r) || isLetter(next) != isLetter(r) {
				break
			}
			end += size
		}
		if r == '\n' || !unicode.IsSpace(r) {
			tokens = append(tokens, token{strings.Map(foldNumeral, text[start:end]), start, end})
		}
		start = end
	}
	return tokens
}

var variants, standards = []rune("兩倆萬幾〇點個餘來單顆劑鐘時頭週禮歲號隻針⁄"), []rune("两俩万几零点个余来单颗剂钟时头周礼岁号只针/")

// foldNumeral evens out width, case and the traditional characters of numbers and units. It leaves the
// Chinese comma, which is never part of a number.
func foldNumeral(r rune) rune {
	if r >= '！' && r <= '～' && r != '，' {
		r += '!' - '！'
	}
	if r >= utf8.RuneSelf {
		if i := slices.Index(variants, r); i >= 0 {
			return standards[i]
		}
	}
	return unicode.ToLower(r)
}

// A amountReader walks through tokens. A method that finds nothing leaves it where it was.
type amountReader struct {
	tokens []token
	at     int
	parts  []float64 // every number met on the way to an amount
}

// peek returns the text of the token n places on, or "".
func (r *amountReader) peek(n int) string {
	if i := r.at + n; i >= 0 && i < len(r.tokens) {
		return r.tokens[i].text
	}
	return ""
}

// touches reports whether the token n places on follows the one before it without a space.
func (r *amountReader) touches(n int) bool {
	i := r.at + n
	return i > 0 && i < len(r.tokens) && r.tokens[i-1].end == r.tokens[i].start
}

// take moves past the words, if they all come next.
func (r *amountReader) take(words ...string) bool {
	for i, word := range words {
		if r.peek(i) != word {
			return false
		}
	}
	r.at += len(words)
	return true
}

func (r *amountReader) takeAny(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return r.take(word) })
}

func (r *amountReader) note(n float64) float64 {
	r.parts = append(r.parts, n)
	return n
}
