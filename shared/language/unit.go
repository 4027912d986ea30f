package language

import (
	"hash/maphash"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A unit is the smallest piece of text that is compared: a Chinese character, a word, a number or a
// mark.
type unit struct {
	key        string // what is compared: for a word, its stem
	id         uint64 // stands for key in maps, which are twice as fast with it
	kind       unitKind
	start, end int // bytes in the folded text
}

type unitKind uint8

const (
	markUnit unitKind = iota
	hanUnit
	wordUnit
	numberUnit
)

// units yields the units of a folded text. Hyphens and spaces only separate, except that a line
// break, or a space between Chinese characters, is a mark: no listed word reaches across it.
func units(text string) iter.Seq[unit] {
	return func(yield func(unit) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			u := unit{key: text[at : at+size], start: at, end: at + size}
			switch {
			case isHan(r):
				u.kind = hanUnit
			case isDigit(r):
				u.kind, u.end = numberUnit, numberEnd(text, at)
				u.key = text[at:u.end]
			case isLetter(r):
				u.kind = wordUnit
				u.key, u.end = readWord(text, at)
			case r == '\'' && isClitic(text[u.end:runEnd(text, u.end, isLetter)]):
				u.end = runEnd(text, u.end, isLetter)
				u.key = text[at:u.end]
			case r == '-', r != '\n' && unicode.IsSpace(r) && (!isHan(lastRune(text[:at])) || !isHan(firstRune(text[u.end:]))):
				at = u.end
				continue
			}
			if u.id = idOf(u.key); !yield(u) {
				return
			}
			at = u.end
		}
	}
}

var idSeed = maphash.MakeSeed()

// idOf returns a key's one character in the upper half, or else its hash.
func idOf(key string) uint64 {
	if r, size := utf8.DecodeRuneInString(key); size == len(key) {
		return uint64(r) << 32
	}
	return maphash.String(idSeed, key)
}

// readWord returns the key and the end of the word at text[start]. "don't" has the key of "dont".
func readWord(text string, start int) (key string, end int) {
	end = runEnd(text, start, isLetter)
	word := text[start:end]
	if strings.HasSuffix(word, "n") && strings.HasPrefix(text[end:], "'t") {
		return word + "t", end + len("'t")
	}
	return stem(word), end
}

// isClitic reports whether s after an apostrophe is a mark of its own, as in "dog's" and "he'll".
func isClitic(s string) bool {
	return s == "s" || s == "m" || s == "d" || s == "ll" || s == "re" || s == "ve"
}

func numberEnd(text string, start int) int {
	end := runEnd(text, start, isDigit)
	if strings.HasPrefix(text[end:], ".") && isDigit(firstRune(text[end+1:])) {
		return runEnd(text, end+1, isDigit)
	}
	return end
}

func runEnd(text string, start int, in func(rune) bool) int {
	for i, r := range text[start:] {
		if !in(r) {
			return start + i
		}
	}
	return len(text)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

var stopWords = sync.OnceValue(func() map[uint64]bool {
	set := map[uint64]bool{}
	for line := range dataLines(wordFile("stop")) {
		for u := range units(line) {
			set[u.id] = true
		}
	}
	return set
})

// isContent reports whether u is neither a mark nor a stop word.
func (u unit) isContent() bool { return u.kind != markUnit && !stopWords()[u.id] }
