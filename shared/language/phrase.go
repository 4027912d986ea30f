package language

import (
	"strings"
)

// Phrase is one sentence or label in each language.
type Phrase struct {
	Chinese string `json:"zh"`
	English string `json:"en"`
}

// In returns t in a language, Chinese by default. fill holds pairs of a
// placeholder and its value; a value that looks like a placeholder stays as it is.
func (t Phrase) In(lang Lang, fill ...string) string {
	text := t.Chinese
	if lang == English {
		text = t.English
	}
	if len(fill) == 0 {
		return text
	}
	return strings.NewReplacer(fill...).Replace(text)
}
