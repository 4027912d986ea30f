package language

import "strings"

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
	if len(fill) == 0 {
		return text
	}
	return strings.NewReplacer(fill...).Replace(text)
}
