package reading

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// answer is what the rules make of a message as the reply to a question about a slot.
type answer struct {
	reply    language.Answer
	things   []string // that it names
	contents []string // the facts it amounts to
	date     civil.Date
	complete bool // the message holds nothing else
}

// readAnswer reads t against the slot that was asked for: a yes or no, then a
// date or the names of things.
func (t turn) readAnswer() answer {
	slot := t.question.slot
	wordings, ok := answerWordings().Slots[slot]
	if !ok {
		return answer{}
	}
	a := answer{reply: t.reply, complete: true}
	procedure := wordings.Named[0] == ""
	settled := false // it is hedged, or put in full words that need no question
	for i, c := range t.clauses {
		switch {
		case language.IsFiller(c.text), language.ReadAnswer(c.text) != language.NoAnswer, i == 0 && t.question.reply(c.text) != language.NoAnswer:
			settled = settled || c.doubt != nil && t.question.reply(c.text) == a.reply
		case c.doubt != nil || c.planned || c.about != thePet:
			a.complete = false
		case procedure && c.date != "" && blank(strings.Map(dropDigit, grammarWords.without(c.text, "dated"))):
			a.date = c.date
		case slot != memory.Weight && plainSlot(trimEnd(c.text), t.Time) == slot:
			settled, a.complete = true, false
		case procedure && a.reply == language.NoAnswer && donePattern().MatchString(c.key) && !language.Negation.In(c.text):
			a.reply, a.date, a.complete = language.Yes, c.date, false
		case a.reply == language.No || !a.complete:
			a.complete = false
		case slot == memory.Medication && dosingPattern().MatchString(language.Fold(c.text)):
			a.complete = false // 一天两次 is no name
		default:
			named := t.things(c, a.reply)
			a.things, a.complete = append(a.things, named...), named != nil
		}
	}
	if a.reply == language.No {
		a.date = ""
	}
	if !settled {
		a.contents = t.word(a)
	}
	return a
}

// word returns the facts that an answer amounts to.
func (t turn) word(a answer) []string {
	q := t.question
	wordings := answerWordings().Slots[q.slot]
	_, asked := memory.ReadSlot(q.slot, q.text, t.Time)
	asksWhen := grammarWords.has(q.text, "wh")
	switch {
	case a.things != nil:
		contents, named := make([]string, len(a.things)), wordings.Named.in(t.Text, q.text)
		for i, thing := range a.things {
			contents[i] = fmt.Sprintf(named, thing)
		}
		return contents
	case wordings.Yes[0] == "": // a brand or a weight is not a yes or a no
	case a.reply == language.No:
		// A no to 今年打狂犬了吗, or one with a "but", is not a no in general.
		timed := q.slot != memory.Spayed && !q.slot.Safety() && !asksWhen && withoutTime(q.text) != language.Fold(q.text)
		qualified := q.slot.Safety() && !a.complete && hintWords.has(t.Text, string(q.slot))
		if asked.Kind == "" && !timed && !qualified {
			return []string{wordings.No.in(t.Text, q.text)}
		}
	case asksWhen && language.IsFiller(t.Text): // 嗯 does not say when
	case a.reply == language.Yes || a.date != "":
		return []string{cmp.Or(answerWordings().Kinds[asked.Kind], wordings.Yes).in(t.Text, q.text)}
	}
	return nil
}

// donePattern matches a yes to a procedure in words of its own: 三针都打完了.
var donePattern = pattern(`(?:打|做|驱)(?:完|过|齐|好|全)了?的?$|uptodate`)

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// things returns what c names, if it is no more than a name or a list of names
// that could fill the slot asked for.
func (t turn) things(c clause, reply language.Answer) []string {
	const longestName = 10
	slot := t.question.slot
	name := strings.TrimSuffix(trimEnd(grammarWords.trimLeft(c.text, "lead", "around")), "的")
	if slot == memory.Weight {
		if filled, _ := memory.ReadSlot(slot, name, t.Time); filled == "" || blank(strings.Map(dropDigit, name)) {
			return nil // a bare 9 may be 斤, kilograms or pounds
		}
		return []string{strings.TrimPrefix(strings.TrimPrefix(name, "体重"), "weighs ")}
	}
	if answerWordings().Slots[slot].Named[0] == "" || blank(name) || length(name) > longestName || grammarWords.has(name, "verbal") {
		return nil
	}
	switch slot {
	case memory.Allergy:
		if reply == language.Yes || grammarWords.has(name, "allergen") {
			return listed(name)
		}
	case memory.ChronicDisease:
		if reply == language.Yes || categoryOf(name) == memory.Health {
			return []string{name}
		}
	default:
		if category := categoryOf(name); category == "" || category == slot.Category() {
			return []string{name}
		}
	}
	return nil
}

var listPattern = pattern(`(?i)\s*(?:[、，/&和跟与與]|以?及|[还還]有|,? ?\band |,)\s*`)

// listed splits 鸡肉、牛肉和鱼 into its items.
func listed(text string) []string {
	if hasHan(text) {
		text = strings.ReplaceAll(text, " ", "、")
	}
	return slices.DeleteFunc(listPattern().Split(text, -1), blank)
}

// answers returns the findings of t's answer.
func (r *reader) answers(t turn) []Finding {
	var found []Finding
	for _, content := range t.answer.contents {
		if r.hasPet() {
			found = append(found, Finding{Message: t.index, Claim: memory.Claim{
				Category: t.question.slot.Category(), Content: content, Quote: t.Text, Date: t.answer.date, Slot: t.question.slot,
				Confidence: plainConfidence, Source: memory.UserStated, Action: memory.Append, SaidAt: t.Time,
			}})
		}
	}
	return found
}
