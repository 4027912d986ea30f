package language

import (
	"slices"
	"strings"
)

// Phrase is one sentence or label of Petlore's own, in each language. In an embedded file it is
//
//	{"zh": "{pet}该打疫苗了", "en": "{pet} is due for a vaccine"}
type Phrase struct {
	Chinese string `json:"zh"`
	English string `json:"en"`
}

// In returns p in a language, Chinese by default. fill holds pairs of a
// placeholder and its value; a value that looks like a placeholder stays as it is.
func (p Phrase) In(lang Lang, fill ...string) string {
	text := p.Chinese
	if lang == English {
		text = p.English
	}
	var filled strings.Builder
	for len(fill) > 0 { // several times faster than building a strings.Replacer for one use
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		name, value := "{", "{"
		for pair := range slices.Chunk(fill, 2) {
			if strings.HasPrefix(text[start:], pair[0]) {
				name, value = pair[0], pair[1]
				break
			}
		}
		filled.WriteString(text[:start] + value)
		text = text[start+len(name):]
	}
	return filled.String() + text
}
