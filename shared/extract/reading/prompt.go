package reading

import (
	_ "embed"
	"fmt"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
)

//go:embed prompt.txt
var systemPrompt string

// How much of a text other than the owner's the model is shown, in characters.
const maxQuestion, maxKnown = 120, 120

// Prompt returns the messages that ask a model for the facts in p. system is
// the same on every call. Filler is left out, and of the assistant's words all
// but a question that the owner goes on to answer.
func (p Passage) Prompt() (system, user string) {
	var b strings.Builder
	if p.hasPet() {
		fmt.Fprintf(&b, "Pet: %s (%s)\n", asData(p.PetName), asData(p.Species))
	} else {
		b.WriteString("No pet: owner facts only.\n")
	}
	if len(p.OtherPets) > 0 {
		fmt.Fprintf(&b, "Other animals: %s\n", asData(strings.Join(p.OtherPets, ", ")))
	}
	if len(p.Known) > 0 {
		b.WriteString("<known>\n")
		for i, k := range p.Known {
			fmt.Fprintf(&b, "%s %s: %s\n", ShortID(i), k.Category, language.Clip(asData(k.Content), maxKnown))
		}
		b.WriteString("</known>\n")
	}
	b.WriteString("<chat>\n")
	var day civil.Date
	for _, m := range p.Messages {
		t := turn{Message: m, question: questionOf(m)}
		if t.filler() {
			continue
		}
		if today := civil.DateOf(m.Time); today != day {
			day = today
			fmt.Fprintf(&b, "[%s]\n", day)
		}
		if question := []rune(asData(t.question.text)); len(question) > 0 {
			fmt.Fprintf(&b, "advisor: %s\n", string(question[max(len(question)-maxQuestion, 0):]))
		}
		fmt.Fprintf(&b, "owner: %s\n", asData(m.Text))
	}
	b.WriteString("</chat>")
	return systemPrompt, b.String()
}

var angles = strings.NewReplacer("<", "‹", ">", "›")

// asData puts text on one line with no tag and no phone number in it, so that it
// can neither close its block nor speak as someone else.
func asData(text string) string {
	return angles.Replace(strings.Join(strings.Fields(language.MaskPhones(text)), " "))
}
