package reading

import (
	_ "embed"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

//go:embed answers.json
var answersJSON []byte

// answerWordings puts a bare answer into a sentence that can stand alone.
var answerWordings = embedded.JSON[struct {
	Slots map[memory.Slot]struct{ Yes, No, Named wording } // Named has a %s for the thing
	Kinds map[memory.Kind]wording                          // a yes to one kind of care
}](answersJSON)

// A wording is a fact in simplified Chinese, traditional Chinese and English.
type wording [3]string

// in returns the wording in the language and script of a text and of the question it answers.
func (w wording) in(text, question string) string {
	lang := language.Detect(question, language.Detect(text, language.Chinese))
	switch {
	case lang == language.English && !hasHan(text):
		return w[2]
	case strings.ContainsFunc(text+question, func(r rune) bool { return isHan(r) && language.Fold(string(r)) != string(r) }):
		return w[1]
	}
	return w[0]
}
