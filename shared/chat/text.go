package chat

import (
	"embed"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

var (
	//go:embed text/*.md
	textFiles embed.FS
	//go:embed text/phrases.zh.json
	chinesePhrases []byte
	//go:embed text/phrases.en.json
	englishPhrases []byte
)

// text returns an embedded file, such as text("vet", "zh") for text/vet.zh.md.
func text(name string, lang language.Lang) string {
	return strings.TrimSpace(embedded.File(textFiles, "text/"+name+"."+string(lang)+".md"))
}

// phrases are the fixed sentences of one language. {pet} stands for the pet's name.
type phrases struct {
	// Said to the owner.
	NoModel, NoAnswer, OverQuota, Refused, Withheld, Broken, Cut, Known string
	AskSlot                                                             map[memory.Slot]string
	AskPending                                                          string // with {old} and {new}
	OwnerSaid                                                           string

	// Said to the model.
	Profile, Summary, Poisons                                                      string
	NoPet, NoPetMemory, NoOwnerMemory, Child, Elder, Deceased, Urgent, Unconsented string
	States                                                                         map[language.State]string
}

var phrasebook = map[language.Lang]func() *phrases{
	language.Chinese: embedded.JSON[*phrases](chinesePhrases),
	language.English: embedded.JSON[*phrases](englishPhrases),
}

func (t *turn) phrases() *phrases { return phrasebook[t.lang]() }

func (t *turn) fill(phrase string, more ...string) string {
	return strings.NewReplacer(append(more, "{pet}", t.access.Pet.Name)...).Replace(phrase)
}
