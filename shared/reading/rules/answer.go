package rules

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

//go:embed answers.json
var answersFile []byte

// wordings put a bare answer into words that can stand alone, by slot or kind of care.
var wordings = embedded.JSON[map[string]struct{ Yes, No, Named language.Phrase }](answersFile)

// longestName is the most characters or words in the name of a thing.
const longestName = 10

// donePattern matches a yes to a procedure in words of its own: 三针都打完了.
var donePattern = pattern(`(?:打|做|驱)(?:完|过|齐|好|全)了?的?$|uptodate$`)

// answer reads t against the slot that was asked for: a yes or a no, then a date
// or the names of things. It uses up those clauses, and reports whether they are all.
func (t *turn) answer() (entries []passage.Entry, whole bool) {
	slot := t.question.slot
	say, ok := wordings()[string(slot)]
	if !ok || t.asked == nil {
		return nil, false
	}
	reply, procedure := t.question.reply(t.Text), say.Named == language.Phrase{}
	var date civil.Date
	var things []string
	void := false // it is hedged, or put in full words that need no question
	whole = true
	for i := range t.clauses {
		c := &t.clauses[i]
		switch short := language.ReadAnswer(c.text); {
		case short != language.NoAnswer, language.IsFiller(c.text), i == 0 && t.question.reply(c.text) != language.NoAnswer:
			c.used = true
			if short == language.DontKnow { // "Yes, I forget when" stands, and "No, I don't know" does not
				void = void || reply == language.No
			} else {
				void = void || c.doubt != sure
			}
		case c.doubt != sure || c.party != ourPets || !slices.Equal(c.pets, t.asked):
		case procedure && c.ownDate && onlyDate(c.text):
			c.used, date = true, c.date
		case slotOf(c.content()) == slot && t.nameIn(*c, reply) == "":
			void, c.told = true, true
		case procedure && reply == language.NoAnswer && donePattern().MatchString(language.Key(c.text)) && !language.Negation.In(c.text):
			reply, date, whole = language.Yes, c.date, false
		case reply != language.No && whole:
			if name := t.nameIn(*c, reply); name != "" {
				c.used, things = true, append(things, name)
			}
		}
		whole = whole && c.used
	}
	if void {
		return nil, whole
	}
	e := passage.Entry{Quote: t.Text, Category: slot.Category(), Slot: slot, Confidence: slotConfidence, Source: memory.UserStated}
	for _, e := range t.word(e, reply, date, things) {
		entries = append(entries, t.forEach(t.asked, e)...)
	}
	return entries, whole
}

// word returns the facts that an answer amounts to.
func (t *turn) word(e passage.Entry, reply language.Answer, date civil.Date, things []string) (entries []passage.Entry) {
	say, q := wordings()[string(e.Slot)], t.question
	lang := language.Detect(q.text, language.Detect(t.Text, language.Chinese))
	if hasHan(t.Text) {
		lang = language.Chinese
	}
	for _, thing := range things {
		for _, part := range Things(memory.Claim{Slot: e.Slot, Content: say.Named.In(lang, "{name}", thing), SaidAt: t.Time}) {
			e.Content = part.Content
			if _, e.Value = ReadSlot(e.Slot, e.Content, t.Time); e.Slot.Safety() && e.Value == (memory.Value{}) && part.Slot == e.Slot {
				e.Value.Name = thing
			}
			entries = append(entries, e)
		}
	}
	_, asked := ReadSlot(e.Slot, q.text, t.Time)
	when := questionWords.has(q.text, "when")
	_, timed := language.When(q.text, t.Time)
	switch {
	case things != nil || say.Yes == language.Phrase{}: // a brand or a weight is not a yes or a no
	case reply == language.No:
		// A no to 今年打狂犬了吗 is not a no in general, nor is one that goes on to tell of an illness.
		qualified := e.Slot.Safety() && slices.ContainsFunc(t.clauses, func(c clause) bool { return !c.used && (c.doubt == unsure || c.category() == memory.Health) })
		if asked.Kind == "" && !qualified && (!timed || when || e.Slot == memory.Spayed || e.Slot.Safety()) {
			e.Content, e.Value.None = say.No.In(lang), true
			entries = append(entries, e)
		}
	case when && language.IsFiller(t.Text): // 嗯 does not say when
	case reply == language.Yes || date != "":
		e.Content, e.Date = cmp.Or(wordings()[string(asked.Kind)].Yes, say.Yes).In(lang), date
		if e.Value.Date = date; asked.Kind != memory.OtherVaccine {
			e.Value.Kind = asked.Kind
		}
		entries = append(entries, e)
	}
	return entries
}

// onlyDate reports whether text has no words but those of a date.
func onlyDate(text string) bool {
	return datedWords.trim(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return ' '
		}
		return r
	}, text), "dated") == ""
}

// nameIn returns what c names, if it is no more than a name, or a list of names,
// that could fill the slot asked for.
func (t *turn) nameIn(c clause, reply language.Answer) string {
	slot := t.question.slot
	name := strings.TrimSuffix(grammarWords.trim(c.content(), "lead", "around"), "的")
	sentence := wordings()[string(slot)].Named.In(language.Chinese, "{name}", name)
	if slot == memory.Weight {
		if slotOf(sentence) != slot {
			return "" // a bare 9 may be 斤, kilograms or pounds
		}
		return strings.TrimPrefix(strings.TrimPrefix(name, "体重"), "weighs ")
	}
	if sentence == "" || blank(name) || length(name) > longestName || grammarWords.has(name, "verbal") {
		return ""
	}
	category := categoryOf(name)
	var fits bool
	switch slot {
	case memory.Allergy:
		fits = reply == language.Yes && category != memory.Health || len(language.FindAllergens(name)) > 0
	case memory.ChronicDisease:
		fits = category == memory.Health || reply == language.Yes && category == ""
	case memory.Medication:
		fits = reply == language.Yes && category != memory.Diet || slotOf(sentence) == slot
	default:
		fits = category == "" || category == slot.Category()
	}
	if !fits {
		return ""
	}
	return name
}

// confirmed returns the fact in a yes to a question such as 它怕打雷吗.
func (t *turn) confirmed() []passage.Entry {
	statement := t.question.affirmed()
	if statement == "" || len(t.clauses) == 0 || t.clauses[0].doubt != sure || t.question.reply(t.Text) != language.Yes {
		return nil
	}
	talk := newTalk(t.passage)
	if who, _ := talk.partyOf(statement); who != ourPets {
		return nil
	}
	t.clauses[0].used = true
	var entries []passage.Entry
	for _, e := range t.ofPet(clause{text: statement, subject: subject{told: true, rest: talk.withoutSubject(statement)}}) {
		e.Quote = t.clauses[0].text
		entries = append(entries, t.forEach(t.asked, e)...)
	}
	return entries
}
