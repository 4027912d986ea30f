package chat

import (
	"embed"
	"fmt"
	"hash/crc32"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

var (
	//go:embed text/*.md
	textFiles embed.FS
	//go:embed text/phrases.json
	phrasesJSON []byte
)

// text returns an embedded file, such as text("vet", "zh") for text/vet.zh.md.
func text(name string, lang language.Lang) string {
	return strings.TrimSpace(embedded.File(textFiles, "text/"+name+"."+string(lang)+".md"))
}

// promptHash tells one wording of the advisors' instructions from another.
func (a *Advisor) promptHash() string {
	return fmt.Sprintf("%08x", embedded.Checksum(crc32.ChecksumIEEE(append([]byte(a.Persona), phrasesJSON...)), textFiles))
}

// phrases are the fixed sentences. {pet} stands for a pet's name.
var phrases = embedded.JSON[*struct {
	// Said to the owner.
	NoModel, NoAnswer, ViewOnly, OverQuota, Refused, Withheld, Unchecked, Away, Broken, Stopped, Cut, Known, NotKept language.Phrase

	AskSlot     map[memory.Slot]language.Phrase
	AskPending  language.Phrase // with {old} and {new}
	AskPlan     language.Phrase // with {plan}
	Caution     language.Phrase // with {reason}
	OwnerSaid   language.Phrase
	PhotoUnseen language.Phrase

	// Said to the model.
	Profile, Summary, Poisons, MemoryOf, Care, Advised, About, MaybeAbout, And             language.Phrase
	NoPet, NoPetMemory, NoOwnerMemory, Child, Elder, Shared, Deceased, Urgent, Unconsented language.Phrase

	AfterPersona, Photos, PhotosHidden, VerdictLast language.Phrase
	States                                          map[language.State]language.Phrase
}](phrasesJSON)
