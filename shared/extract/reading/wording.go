package reading

import (
	"errors"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// wording returns content if the evidence bears it out, the owner's own words
// if it only comes near, and otherwise an error.
func (e evidence) wording(content string) (string, error) {
	if e.reply == language.Yes || e.reply == language.No {
		if answered, err := e.answered(content); answered {
			return content, err
		}
	}
	want := terms(framingWords.without(content, "framing"))
	near := slices.DeleteFunc(slices.Clone(e.clauses), func(c clause) bool {
		return shared(terms(content), terms(c.text)) == 0 && !e.sameMatter(content, c.text)
	})
	lang := language.Detect(content, "")
	translated := lang != "" && e.lang != "" && e.lang != lang && !strings.Contains(e.key, language.Key(content))
	switch {
	case translated && e.reply == language.NoAnswer, e.category == memory.Interaction && len(near) == 0:
		return e.ownWords(e.clauses)
	case len(near) == 0:
		if err := e.unsupported(want); !errors.Is(err, errUnsupported) || !e.couldMean(content) {
			return "", err
		}
		return e.ownWords(e.clauses)
	case e.flips(content):
		if language.Negation.In(e.before) {
			return "", errDenied
		}
		return e.ownWords(near)
	}
	for _, text := range []string{content, strings.TrimSpace(glossPattern().ReplaceAllString(content, ""))} {
		if !blank(text) && e.bearsOut(text) {
			return text, nil
		}
	}
	return e.ownWords(near)
}

// glossPattern matches what a model adds in brackets: 14斤（7公斤）.
var glossPattern = pattern(` ?[(（][^()（）]*[)）]`)

// couldMean reports whether content may sum up evidence that it has no word in
// common with, as 胆小 does 门铃一响就躲.
func (e evidence) couldMean(content string) bool {
	said := join(e.clauses)
	if slot := e.fills(content); slot != "" {
		return e.supports(slot)
	}
	switch category := categoryOf(said); {
	case e.leans, grammarWords.has(said, "fine"):
		return false
	case e.category == memory.Health:
		return category == memory.Health || category == "" && e.clauses[0].named
	default:
		return category != "" || e.category == memory.Personality || e.clauses[0].named
	}
}

// unsupported names the reason why content has no support: that of the doubted
// clause it was taken from, if there is one.
func (e evidence) unsupported(want []string) error {
	for _, c := range e.around {
		if err := c.refuses(e.category); err != nil && shared(want, terms(c.text)) > 0 {
			return err
		}
	}
	return errUnsupported
}

// answered judges content that rests on a yes or no and on the question's words.
func (e evidence) answered(content string) (bool, error) {
	want := terms(framingWords.without(content, "framing"))
	asked := terms(e.question.text)
	if bare := len(e.clauses) == 1 && e.clauses[0].text == e.turn.clauses[0].text; !bare && shared(missing(want, terms(e.Text)), asked) == 0 {
		return false, nil
	}
	switch {
	case e.answer.contents != nil:
		return true, e.agrees(content)
	case len(want) == 0 || len(missing(want, append(asked, terms(join(e.clauses))...))) > len(want)/3:
		return true, errUnsupported
	case language.Negation.In(content) != (e.reply == language.No) && len(e.clauses) == 1:
		return true, errDenied
	case grammarWords.has(e.question.text, "aside") && e.fills(content) != "", e.question.slot != "" && e.fills(content) == e.question.slot:
		return true, errUnsupported
	}
	return true, nil
}

// agrees checks content against the rules' own reading of the answer.
func (e evidence) agrees(content string) error {
	slot, value := memory.ReadSlot("", content, e.Time)
	_, ruled := memory.ReadSlot(e.question.slot, e.answer.contents[0], e.Time)
	said := terms(e.Text + strings.Join(e.answer.contents, " "))
	if slot != e.question.slot || value.None != ruled.None || len(missing(terms(framingWords.without(content, "framing")), said)) > 0 {
		return errAnswerIsRuled
	}
	return nil
}

func (e evidence) fills(text string) memory.Slot { return plainSlot(text, e.Time) }

// sameMatter reports whether two texts with no word in common share a topic or a slot.
func (e evidence) sameMatter(a, b string) bool {
	slot := e.fills(a)
	return slot != "" && slot == e.fills(b) || sharesTopic(a, b)
}

// flips reports whether a clause of content affirms what its source denies, or the reverse.
func (e evidence) flips(content string) bool {
	return e.category != memory.Interaction && slices.ContainsFunc(language.Clauses(content), func(part string) bool {
		source := e.closest(part)
		if e.leans && !language.Negation.In(source.text) && !petWords.has(source.text, "attitude") {
			return against(part) && !against(e.question.text) // 吸尘器, after 它怕什么
		}
		return shared(terms(part), terms(source.text)) > 0 && against(part) != against(source.text)
	})
}

// bearsOut reports whether content adds nothing that matters to the evidence.
// Ordinary facts may be reworded; a number, an illness or a risk may not be changed.
func (e evidence) bearsOut(content string) bool {
	said := join(e.clauses) + " " + e.context
	want := terms(framingWords.without(content, "framing"))
	added := missing(want, terms(said+" "+timeless(said, e.Time)))
	slot, value := memory.ReadSlot("", content, e.Time)
	saidSlot, saidValue := memory.ReadSlot(slot, join(e.clauses), e.Time)
	main := e.closest(content)
	if saidSlot == "" { // 不是鸡肉，是牛肉 denies with one clause and states with the other
		saidSlot, saidValue = memory.ReadSlot(slot, main.text, e.Time)
	}
	switch {
	case main.planned && !stanceWords.has(content, "plan") && (main.date == "" || slot != "") && !slot.Safety():
		return false
	case slot != "" && (saidSlot != slot || saidValue.None != value.None || saidValue.Kg != value.Kg || !slot.Safety() && !e.supports(slot)):
		return false
	case slot.Safety():
		return len(added) == 0
	case slot != "" && slot != memory.DietBrand:
		return value.Kind == saidValue.Kind || value.Kind == ""
	}
	for _, c := range e.around {
		if e.refuses(c, e.category, content) != nil && !c.informs(e.category) && shared(added, terms(c.text)) > 0 {
			return false
		}
	}
	fresh := newTopics(content, said)
	mostlySaid := 2*len(added) <= len(want)
	switch {
	case slices.ContainsFunc(added, isNumber), slices.ContainsFunc(fresh, ill) && e.category.Subject() == memory.Pet:
		return false
	case len(fresh) > 0: // it may add a topic, but not put one in another's place
		return mostlySaid && len(newTopics(main.text, content)) == 0
	}
	return mostlySaid || len(added) <= mostAdded && (len(added) < len(want) || sharesTopic(content, said))
}

// mostAdded is how many characters or words of its own a paraphrase may bring.
const mostAdded = 6

// ownWords returns the clauses as a fact, which a question cannot be.
func (e evidence) ownWords(clauses []clause) (string, error) {
	told := slices.DeleteFunc(slices.Clone(clauses), func(c clause) bool { return errors.Is(c.doubt, errQuestion) && e.category != memory.Interaction })
	if len(told) == 0 {
		return "", errQuestion
	}
	return e.tidy(join(told), e.category, e.Time), nil
}
