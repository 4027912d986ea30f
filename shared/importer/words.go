package importer

import (
	_ "embed"
	"slices"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

//go:embed words.json
var wordsFile []byte

// vocabulary is what the old app may have written, and how its bare values are
// put into sentences.
type vocabulary struct {
	Blank   []string // what stands in a cell that has no value
	Yes, No []string // as a column says them, beyond what a person would

	// A slot's column may hold a finding instead of a name. NKDA is Unsettled,
	// since it says nothing of food. Padding may stand beside either.
	AllClear, Unsettled, Padding []string

	// AllergenList has the words that tie one clause to another in such a list.
	AllergenList struct{ Label, Object, Also []string }

	Categories synonyms[memory.Category]
	Statuses   synonyms[memory.Status]
	Sources    synonyms[memory.Source]
	Origins    map[memory.Origin]memory.Source // with the source that each implies
	Sentences  map[memory.Slot]sentences
}

// sentences say what a slot's column holds. In One, {text} is a single name, and in
// Label anything. Yes and No are only in Chinese, as the old app was.
type sentences struct{ One, Label, Yes, No language.Phrase }

var words = embedded.JSON[vocabulary](wordsFile)

// synonyms lists the other names of each of our values.
type synonyms[T ~string] map[T][]string

// find returns the value that text names.
func (s synonyms[T]) find(text string) (T, bool) {
	key := language.Key(text)
	for value, others := range s {
		if key == language.Key(string(value)) || slices.Contains(others, key) {
			return value, true
		}
	}
	return "", false
}

// given returns a cell's text, or "" if that only marks the lack of a value.
func given(text string) string {
	if slices.Contains(words().Blank, language.Fold(text)) {
		return ""
	}
	return text
}
