package language

import (
	"strings"
	"sync"
)

// Terms returns what text is searched by, in order and with repeats: each Chinese character and
// each pair of neighbours, each English stem and each number, without the stop words.
func Terms(text string) []string {
	folded := Fold(text)
	return termsIn(folded, unitsOf(folded))
}

// Analyze returns the [Terms] of text and the names of its topics, settings such as the weather
// included, in one reading.
func Analyze(text string) (terms, topics []string) {
	folded := Fold(text)
	all := unitsOf(folded)
	for _, t := range topicsIn(folded, all) {
		topics = append(topics, t.Name)
	}
	return termsIn(folded, all), topics
}

func termsIn(folded string, all []unit) []string {
	terms := make([]string, 0, 2*len(all))
	afterContent := false
	for i, u := range all {
		content := u.isContent()
		if content && afterContent && joined(all[i-1], u) {
			terms = append(terms, folded[all[i-1].start:u.end])
		}
		if content {
			terms = append(terms, termOf(u))
		}
		afterContent = content
	}
	return terms
}

// termOf reduces a word further than a word list could bear, since a search only ranks: "ate" meets
// "eat", and "adoption" meets "adopted".
func termOf(u unit) string {
	if u.kind != wordUnit {
		return u.key
	}
	if base, ok := irregularForms()[u.key]; ok {
		return base
	}
	const shortestRoot = 4
	for _, suffix := range derivations {
		if root, ok := strings.CutSuffix(u.key, suffix); ok && len(root) >= shortestRoot {
			return root
		}
	}
	return u.key
}

// derivations are suffixes as stem leaves them, the longer first.
var derivations = []string{"ation", "ment", "ness", "ion", "ful", "iti", "ous", "ist", "at", "iv", "al", "ic", "er", "li"}

// irregularForms gives the stem of the plain form, by the stem of an irregular one.
var irregularForms = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for line := range dataLines(wordFile("irregular")) {
		forms := strings.Fields(line)
		for _, form := range forms[1:] {
			bases[stem(form)] = stem(forms[0])
		}
	}
	return bases
})
