package checkin

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"sync"

	"petlore/shared/language"
	"petlore/shared/store"
)

//go:embed text.json
var textJSON []byte

type wording map[language.Lang]string

func (w wording) in(a store.Access) string { return w[cmp.Or(a.Language, language.Chinese)] }

var texts = sync.OnceValue(func() (t struct {
	Weight, Mood wording
	Emotions     map[string]wording
},
) {
	if err := json.Unmarshal(textJSON, &t); err != nil {
		panic(err) // the file is part of the binary
	}
	return t
})
