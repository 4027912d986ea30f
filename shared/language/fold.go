package language

import (
	"strings"
	"sync"
	"unicode"
)

// The CJK Unified Ideographs block, which holds every character in everyday use.
const firstHan, lastHan = 0x4E00, 0x9FFF

// simplified holds the simplified form of each character of the block, or 0 if it has no other.
var simplified = sync.OnceValue(func() []uint16 {
	table := make([]uint16, lastHan-firstHan+1)
	for line := range dataLines(wordFile("simplified")) {
		for pair := range strings.FieldsSeq(line) {
			r := []rune(pair)
			table[r[0]-firstHan] = uint16(r[1])
		}
	}
	return table
})

// Fold returns s in the form that texts are compared in: half width, lower case, simplified
// characters and straight apostrophes. It keeps punctuation and replaces code points one for one.
func Fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	switch {
	case r >= firstHan && r <= lastHan:
		if s := simplified()[r-firstHan]; s != 0 {
			return rune(s)
		}
		return r
	case r >= '！' && r <= '～':
		r += '!' - '！'
	case r == '\u3000' || r == '\u00a0':
		return ' '
	case r == '‘' || r == '’' || r == 'ʼ':
		return '\''
	}
	return unicode.ToLower(r)
}

// Key returns what two texts share if they say the same thing in the same words: the folded letters
// and numbers. A mark between two digits stays, so that 4.6 is not 46 and 1-2 is not 12.
func Key(s string) string {
	runes := []rune(Fold(s))
	var key strings.Builder
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && isDigit(runes[i-1]) && isDigit(runes[i+1])
		if unicode.IsLetter(r) || unicode.IsNumber(r) || inNumber && strings.ContainsRune("./-~:", r) {
			key.WriteRune(r)
		}
	}
	return key.String()
}
