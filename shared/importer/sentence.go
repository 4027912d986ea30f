package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
)

// This file turns a snapshot's cells into sentences that can stand alone.

const closingMarks = "。.；;，,！! \n"

// split parts a snapshot's text into its facts.
func split(text string, category memory.Category) (facts []string) {
	joints := "，"
	if category == memory.Personality {
		joints = "，、,"
	}
	for _, sentence := range language.Sentences(text) {
		var parts []string
		for part := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(joints, r) }) {
			parts = append(parts, strings.Trim(part, closingMarks))
			if from := riskStart(parts); from < len(parts)-1 {
				parts = append(parts[:from], strings.Join(parts[from:], "，"))
			}
		}
		facts = append(facts, parts...)
	}
	return facts
}

// riskStart returns where the list of allergens begins that the last part belongs
// to, or else that part's own index. To part 对鸡肉，牛肉过敏 or 过敏原：鸡肉，牛肉 would
// take an allergen out of the slot.
func riskStart(parts []string) int {
	last := len(parts) - 1
	if last == 0 {
		return last
	}
	const unslotted = memory.Slot("")
	slotOf := func(i int) memory.Slot {
		slot, _ := rules.ReadSlot("", parts[i], time.Time{})
		return slot
	}
	has := func(i int, marks []string) bool {
		return slices.ContainsFunc(marks, func(m string) bool { return strings.Contains(language.Fold(parts[i]), m) })
	}
	switch list := words().AllergenList; slotOf(last) {
	case unslotted:
		if slotOf(last-1) == memory.Allergy && (has(last-1, list.Label) || has(last, list.Also)) {
			return last - 1
		}
	case memory.Allergy:
		for i := last - 1; i >= 0 && !has(last, list.Object) && slotOf(i) == unslotted; i-- {
			if has(i, list.Object) {
				return i
			}
		}
	}
	return last
}

// answerOf reads a cell that is nothing but a yes, a no or a "don't know".
func answerOf(text string) language.Answer {
	switch key := language.Key(text); {
	case slices.Contains(words().Yes, key):
		return language.Yes
	case slices.Contains(words().No, key):
		return language.No
	case len(language.Clauses(text)) > 1:
		return language.NoAnswer // 有，鸡肉 has more to say
	}
	return language.ReadAnswer(text)
}

// findingOf reads a cell that holds nothing but findings, such as 健康 or "TBD", as a
// no or a "don't know". Only a risk can be ruled out so.
func findingOf(slot memory.Slot, text string) language.Answer {
	w := words()
	known := slices.Concat(w.AllClear, w.Unsettled, w.Padding)
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	answer := language.NoAnswer
	for rest := language.Key(text); rest != ""; {
		i := slices.IndexFunc(known, func(word string) bool { return strings.HasPrefix(rest, word) })
		switch {
		case i < 0:
			return language.NoAnswer
		case slices.Contains(w.Padding, known[i]):
		case slices.Contains(w.AllClear, known[i]) && slot.Safety() && answer != language.DontKnow:
			answer = language.No
		default:
			answer = language.DontKnow
		}
		rest = rest[len(known[i]):]
	}
	return answer
}

// slotClaims returns what the column of a slot says. said is when it was written,
// if that is known.
func slotClaims(slot memory.Slot, cell string, said, now time.Time) (claims []memory.Claim, err error) {
	items, err := listItems(cell)
	for _, text := range items {
		c := memory.Claim{Category: slot.Category(), Slot: slot, Confidence: defaultConfidence, SaidAt: said}
		contents, errItem := slotSentences(&c, given(text), now)
		err = cmp.Or(err, errItem)
		for _, c.Content = range contents {
			claims = append(claims, c)
		}
	}
	return claims, err
}

// slotSentences words one value of c's slot, and gives c the date or the denial
// in it.
func slotSentences(c *memory.Claim, text string, now time.Time) ([]string, error) {
	fixed := words().Sentences[c.Slot]
	answer := cmp.Or(answerOf(text), findingOf(c.Slot, text))
	switch {
	case isNested(text):
		return nil, errNested
	case language.Key(text) == "", answer == language.DontKnow, answer != language.NoAnswer && fixed.Yes.Chinese == "":
		return nil, nil
	case answer == language.Yes:
		return []string{fixed.Yes.Chinese}, nil
	case answer == language.No:
		c.Value.None = true
		return []string{fixed.No.Chinese}, nil
	case c.Slot == memory.VaccineDate || c.Slot == memory.Spayed:
		date, at, err := readTime(text)
		switch {
		case err == nil && date > civil.DateOf(now):
			return nil, errors.New("the date is in the future")
		case err == nil:
			c.Date, c.SaidAt = date, at
			return []string{fixed.Yes.Chinese}, nil
		case strings.ContainsFunc(text, unicode.IsDigit) && !hasDate(text, cmp.Or(c.SaidAt, now)) && looksDated(text):
			return nil, err
		}
	}
	return asSentences(c.Slot, strings.Trim(text, closingMarks), cmp.Or(c.SaidAt, now)), nil
}

func hasDate(text string, said time.Time) bool {
	span, _ := language.When(text, said)
	return span.Date != "" && strings.ContainsFunc(text, unicode.IsLetter)
}

// looksDated tells 03/05/2026 and 46086 from 打了3针.
func looksDated(text string) bool {
	const fewest = 3 // digits
	return len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })) > 1 ||
		len(slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsDigit(r) })) >= fewest
}

// asSentences makes sentences of a slot's text, unless it is one: 鸡肉、牛肉 becomes
// 对鸡肉过敏 and 对牛肉过敏.
func asSentences(slot memory.Slot, text string, said time.Time) []string {
	plain, _ := rules.ReadSlot("", text, said)
	hinted, value := rules.ReadSlot(slot, text, said)
	if plain == slot || hinted != slot {
		return []string{text}
	}
	lang := language.English
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		lang = language.Chinese
	}
	say := words().Sentences[slot]
	switch {
	case value.None:
		return []string{cmp.Or(say.No.Chinese, text)}
	case say.One.In(lang) == "" || len(language.Clauses(text)) > 1 || language.Hedge.In(text) || language.Negation.In(text) || strings.Contains(text, "过敏"):
		return []string{say.Label.In(lang, "{text}", text)}
	}
	var sentences []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '、' }) {
		sentences = append(sentences, say.One.In(lang, "{text}", strings.TrimSpace(name)))
	}
	return sentences
}
