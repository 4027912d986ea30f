package reading

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// evidence is what the owner's words can be taken to say at one quotation.
type evidence struct {
	*reader
	*turn
	category memory.Category
	clauses  []clause // the quoted ones that may be believed
	around   []clause // those and their neighbours, believed or not
	context  string   // what else a fact may draw on: the question answered, the fact revised
	before   string   // what the quote left out of its first clause
	reply    language.Answer
	leans    bool // it is a short answer, which makes sense only with its question
}

func (r *reader) evidence(q quotation, category memory.Category, target *memory.Fact) (evidence, error) {
	e := evidence{reader: r, turn: q.turn, category: category, before: q.before}
	e.around = q.clauses[max(q.from-reach, 0):min(q.to+reach, len(q.clauses))]
	var refusal error
	for _, c := range q.clauses[q.from:q.to] {
		if err := c.refuses(category); err != nil {
			refusal = cmp.Or(refusal, err)
		} else {
			e.clauses = append(e.clauses, c)
		}
	}
	if q.from == 0 {
		e.reply = q.question.reply(q.Text)
	}
	switch {
	case e.clauses == nil || refusal != nil && language.IsFiller(join(e.clauses)):
		return e, refusal
	case e.reply == language.DontKnow && q.to == 1:
		return e, errHedge
	case e.reply == language.NoAnswer && language.IsFiller(join(e.clauses)):
		return e, errUnsupported
	}
	// A neighbour in the sentence may supply a word: 一吃牛肉就起疹子，医生说是过敏.
	for _, c := range e.around {
		if c.sentence == e.clauses[0].sentence && c.informs(category) {
			e.context += c.text + " "
		}
	}
	e.leans = q.from == 0 && q.question.text != "" && length(q.Text) <= shortAnswer
	if e.leans || e.reply == language.Yes || e.reply == language.No {
		e.context += q.question.text + " "
	}
	if target != nil {
		e.context += target.Content
	}
	return e, nil
}

const (
	shortAnswer = 12 // the length up to which a message leans on the question before it
	reach       = 3  // how many clauses on either side bear on a quote
)

// reports tells whether the evidence passes on another person's word or wish.
func (e evidence) reports(group string) bool {
	return slices.ContainsFunc(e.clauses, func(c clause) bool { return c.about == otherPerson && stanceWords.has(c.text, group) })
}

// closest returns the clause that has most in common with text.
func (e evidence) closest(text string) clause {
	want := terms(text)
	return slices.MaxFunc(e.clauses, func(a, b clause) int { return shared(want, terms(a.text)) - shared(want, terms(b.text)) })
}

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
	translated := lang != "" && language.Detect(e.Text, lang) != lang && !strings.Contains(language.Key(e.Text), language.Key(content))
	switch {
	case translated && e.reply == language.NoAnswer, e.category == memory.Interaction && len(near) == 0:
		return e.ownWords(e.clauses), nil
	case len(near) == 0:
		// 胆小 may sum up 门铃一响就躲, but nothing of health is summed up so freely.
		own, err := e.ownWords(e.clauses), e.unsupported(want)
		if errors.Is(err, errUnsupported) && e.category != memory.Health && e.fills(content) == "" && categoryOf(own) != "" {
			return own, nil
		}
		return "", err
	}
	if e.flips(content) {
		if language.Negation.In(e.before) {
			return "", errDenied
		}
		return e.ownWords(near), nil
	}
	if !e.bearsOut(content, want) {
		return e.ownWords(near), nil
	}
	return content, nil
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
// Ordinary facts may be reworded; a number, a topic or a risk may not be changed.
func (e evidence) bearsOut(content string, want []string) bool {
	said := join(e.clauses) + " " + e.context
	dated := timeless(said, e.Time)
	added := missing(want, terms(said+" "+dated))
	slot, value := memory.ReadSlot("", content, e.Time)
	saidSlot, saidValue := memory.ReadSlot(slot, join(e.clauses), e.Time)
	main := e.closest(content)
	if saidSlot == "" { // 不是鸡肉，是牛肉 denies with one clause and states with the other
		saidSlot, saidValue = memory.ReadSlot(slot, main.text, e.Time)
	}
	switch {
	case main.planned && !stanceWords.has(content, "plan") && (main.date == "" || slot != "") && !slot.Safety():
		return false
	case slot != "" && (saidSlot != slot || saidValue.None != value.None || saidValue.Kg != value.Kg || !e.supports(slot)):
		return false
	case slot.Safety():
		return len(added) == 0
	case slot != "" && slot != memory.DietBrand:
		return value.Kind == saidValue.Kind || value.Kind == ""
	}
	for _, c := range e.around {
		if !c.informs(e.category) && shared(added, terms(c.text)) > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(added, isNumber) && len(newTopics(content, said)) == 0 && (2*len(added) <= len(want) || sharesTopic(content, said) && len(want) <= 4)
}

func (e evidence) ownWords(clauses []clause) string {
	return e.tidy(join(clauses), e.category, e.Time)
}

// supports reports whether the owner's words could be about a slot at all.
func (e evidence) supports(slot memory.Slot) bool {
	return slot == e.question.slot || hintWords.has(join(e.clauses)+" "+e.context, string(slot)) ||
		slices.ContainsFunc(e.clauses, func(c clause) bool { return e.fills(c.text) == slot })
}

// slot returns the slot that content fills. A hint counts only where the rules
// see none, and the owner's words allow it.
func (e evidence) slot(content string, hint memory.Slot) memory.Slot {
	if plain := e.fills(content); plain != "" || hint.Category() == "" {
		return plain
	}
	asked := hint == e.question.slot && e.answer.contents != nil
	procedure := hint == memory.Spayed || hint == memory.VaccineDate || hint == memory.DewormDate
	if !asked && (!hintWords.has(content, string(hint)) || procedure) && !slices.ContainsFunc(e.clauses, func(c clause) bool { return e.fills(c.text) == hint }) {
		return ""
	}
	slot, _ := memory.ReadSlot(hint, content, e.Time)
	return slot
}
