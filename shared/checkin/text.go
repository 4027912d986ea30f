package checkin

import (
	_ "embed"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/store"
)

//go:embed text.json
var textJSON []byte

type wording map[language.Lang]string

func (w wording) in(a store.Access) string { return w[a.Lang()] }

var texts = embedded.JSON[struct {
	Weight, Mood wording
	Emotions     map[string]wording
}](textJSON)
