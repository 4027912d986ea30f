package reading

import (
	"fmt"
	"slices"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// question is the one that the assistant's last message ends with.
type question struct {
	text    string
	slot    memory.Slot // that it asks for in general; "" for 对鸡肉过敏吗
	negated bool        // 还没绝育吗: a yes to it is a no
}

var (
	// eitherPattern matches the negations that only make a question.
	eitherPattern     = pattern(`有没有|是不是|会不会|了没有?|过没有?|还是没有?|or not`)
	particularPattern = pattern(`对(.+)过敏|allergic to (.+)|有(.+)过敏|\ban? (.+) allergy`)
)

func questionOf(m Message) question {
	var q question
	sentences := language.Sentences(m.Before)
	const trailing = 2 // a question may be followed by its reason
	for _, s := range slices.Backward(sentences[max(len(sentences)-trailing, 0):]) {
		if strings.ContainsAny(s, "?？") || strings.HasSuffix(language.Key(s), "吗") {
			q.text = s
			break
		}
	}
	if strings.ContainsAny(q.text, `「“"`) {
		return question{} // it is about the words it quotes, as when a record is to be confirmed
	}
	var asking string
	for _, c := range language.Clauses(q.text) {
		if language.IsQuestion(c) {
			asking += language.Fold(c)
		}
	}
	q.negated = language.Negation.In(eitherPattern().ReplaceAllString(asking, ""))
	if q.slot = m.Asked; q.slot == "" {
		q.slot = slotAsked(asking)
	}
	return q
}

// slotAsked returns the one slot that a folded question asks for, if any.
func slotAsked(text string) memory.Slot {
	named := slotWords.Find(text)
	if len(named) == 0 || grammarWords.has(text, "aside") {
		return ""
	}
	slot := memory.Slot(named[len(named)-1].Group)
	if slotWords.has(text, string(memory.Allergy)) {
		m := particularPattern().FindStringSubmatch(strings.ReplaceAll(text, "有没有", "有"))
		if m != nil && !grammarWords.has(strings.Join(m[1:], ""), "any") && len(terms(strings.Join(m[1:], ""))) > 0 {
			return ""
		}
		return memory.Allergy // 药物过敏 asks for no medicine
	}
	if slices.ContainsFunc(named, func(m language.Match) bool { return memory.Slot(m.Group) != slot }) {
		return "" // a yes to two questions answers neither
	}
	return slot
}

// reply reads how text opens as a reply to q. Chinese says yes by repeating the verb.
func (q question) reply(text string) language.Answer {
	clauses := language.Clauses(text)
	if q.text == "" && q.slot == "" || len(clauses) == 0 {
		return language.NoAnswer
	}
	reply := language.ReadAnswer(text)
	const longestVerb = 2
	verb, denied := strings.CutPrefix(strings.TrimRight(language.Key(clauses[0]), "了过的啊呀"), "不")
	verb = strings.TrimPrefix(verb, "已")
	echoes := hasHan(verb) && length(verb) <= longestVerb && strings.Contains(language.Key(q.text), verb) &&
		!language.IsQuestion(clauses[0]) && !language.IsFiller(verb) && !grammarWords.has(q.text, "any", "wh")
	switch {
	case reply == language.NoAnswer && echoes && denied:
		return language.No
	case reply == language.NoAnswer && echoes:
		return language.Yes
	case reply == language.Yes && q.negated && language.IsFiller(text), reply == language.Yes && q.negated && strings.ContainsAny(language.Fold(clauses[0]), "对是"):
		return language.No
	case reply == language.Yes && q.negated && !hasHan(text):
		return language.DontKnow // "Isn't she spayed?" "Yes" goes either way
	}
	return reply
}

// answer is what the rules make of a message as the reply to a question about a slot.
type answer struct {
	contents []string
	date     civil.Date
	complete bool // the message holds nothing else
}

// A wording is a fact in simplified Chinese, traditional Chinese and English.
type wording [3]string

var answerWordings = map[memory.Slot]struct{ yes, no, named wording }{
	memory.Allergy: {
		wording{"有过敏，过敏原待确认", "有過敏，過敏原待確認", "has an allergy, allergen to be confirmed"},
		wording{"没有已知过敏", "沒有已知過敏", "no known allergies"},
		wording{"对%s过敏", "對%s過敏", "allergic to %s"},
	},
	memory.ChronicDisease: {
		wording{"有慢性病，病名待确认", "有慢性病，病名待確認", "has a chronic condition, name to be confirmed"},
		wording{"没有慢性病", "沒有慢性病", "no chronic conditions"},
		wording{"患有%s", "患有%s", "has %s"},
	},
	memory.Medication: {
		wording{"在用药，药名待确认", "在用藥，藥名待確認", "is on medication, name to be confirmed"},
		wording{"没有在用药", "沒有在用藥", "not on any medication"},
		wording{"在用%s", "在用%s", "takes %s"},
	},
	memory.Spayed:      {yes: wording{"已绝育", "已絕育", "spayed or neutered"}, no: wording{"未绝育", "未絕育", "not spayed or neutered"}},
	memory.VaccineDate: {yes: wording{"打过疫苗", "打過疫苗", "vaccinated"}, no: wording{"没打过疫苗", "沒打過疫苗", "not vaccinated"}},
	memory.DewormDate:  {yes: wording{"做过驱虫", "做過驅蟲", "dewormed"}, no: wording{"没做过驱虫", "沒做過驅蟲", "not dewormed"}},
	memory.DietBrand:   {named: wording{"主粮是%s", "主糧是%s", "main food is %s"}},
	memory.Weight:      {named: wording{"体重%s", "體重%s", "weighs %s"}},
}

var kindWordings = map[memory.Kind]wording{
	memory.CoreVaccine:    {"打过核心疫苗", "打過核心疫苗", "had the core vaccine"},
	memory.RabiesVaccine:  {"打过狂犬疫苗", "打過狂犬疫苗", "had the rabies vaccine"},
	memory.InternalDeworm: {"做过体内驱虫", "做過體內驅蟲", "had internal deworming"},
	memory.ExternalDeworm: {"做过体外驱虫", "做過體外驅蟲", "had flea treatment"},
}

// in returns the wording in the language and script of t.
func (w wording) in(t turn) string {
	both := t.Text + t.question.text
	lang := language.Detect(t.question.text, language.Detect(t.Text, language.Chinese))
	switch {
	case lang == language.English && !hasHan(t.Text):
		return w[2]
	case strings.ContainsFunc(both, func(r rune) bool { return isHan(r) && language.Fold(string(r)) != string(r) }):
		return w[1]
	}
	return w[0]
}

// readAnswer reads t against the slot that was asked for: a yes or no, then a
// date or the names of things.
func (t turn) readAnswer() answer {
	slot := t.question.slot
	wordings, ok := answerWordings[slot]
	if !ok {
		return answer{}
	}
	reply := t.question.reply(t.Text)
	a := answer{complete: true}
	var things []string
	var stated, doubted bool
	for i, c := range t.clauses {
		plain := plainSlot(trimEnd(c.text), t.Time)
		switch {
		case language.IsFiller(c.text), language.ReadAnswer(c.text) != language.NoAnswer, i == 0 && t.question.reply(c.text) != language.NoAnswer:
			doubted = doubted || c.doubt != nil && t.question.reply(c.text) == reply
		case c.doubt != nil || c.planned || c.about != thePet:
			a.complete = false
		case wordings.named[0] == "" && c.date != "" && blank(strings.Map(dropDigit, grammarWords.without(c.text, "dated"))):
			a.date = c.date
		case plain == slot && slot != memory.Weight:
			stated, a.complete = true, false
		case wordings.named[0] == "" && reply == language.NoAnswer && donePattern().MatchString(c.key) && !language.Negation.In(c.text):
			reply, a.date, a.complete = language.Yes, c.date, false
		default:
			named := t.things(c, reply)
			if reply == language.No || !a.complete {
				named = nil
			}
			things, a.complete = append(things, named...), a.complete && named != nil
		}
	}
	// "When was the last jab?" is not answered by 嗯, nor "a rabies jab this year?" in general by no.
	asksWhen := grammarWords.has(t.question.text, "wh")
	_, kind := memory.ReadSlot(slot, t.question.text, t.Time)
	lately := kind.Kind != "" || slot != memory.Spayed && !slot.Safety() && !asksWhen && withoutTime(t.question.text) != language.Fold(t.question.text)
	switch {
	case doubted, stated:
	case things != nil:
		for _, thing := range things {
			a.contents = append(a.contents, fmt.Sprintf(wordings.named.in(t), thing))
		}
	case reply == language.No && wordings.no[0] != "" && !lately && (a.complete || !slot.Safety() || !t.qualified()):
		a.contents, a.date = []string{wordings.no.in(t)}, ""
	case reply != language.No && a.date != "", reply == language.Yes && wordings.yes[0] != "" && !(asksWhen && language.IsFiller(t.Text)):
		yes, ok := kindWordings[kind.Kind]
		if !ok {
			yes = wordings.yes
		}
		a.contents = []string{yes.in(t)}
	}
	return a
}

// donePattern matches a yes to a procedure in words of its own: 三针都打完了.
var donePattern = pattern(`(?:打|做|驱)(?:完|过|齐|好|全)了?的?$|uptodate`)

// qualified reports whether a no is followed by a "but" about the same thing.
func (t turn) qualified() bool {
	return hintWords.has(t.Text, string(t.question.slot))
}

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
	if answerWordings[slot].named[0] == "" || blank(name) || length(name) > longestName || grammarWords.has(name, "verbal") {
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

var (
	questionMarks   = pattern(`[吗嗎呢?？]|^(?:那麼|那么|那|请问|請問)`)
	eitherWords     = strings.NewReplacer("有没有", "有", "有沒有", "有", "是不是", "", "是否", "", "会不会", "会", "會不會", "會")
	invertedPattern = pattern(`(?i)^(?:and |so )?(?:(is|was|has)|does|did) (\S+) (.+)`)
)

// affirmed returns what a yes to q says, or "" if that is not plain.
func (q question) affirmed() string {
	clauses := language.Clauses(q.text)
	if len(clauses) == 0 || q.negated || grammarWords.has(q.text, "any", "wh", "aside") {
		return ""
	}
	text := questionMarks().ReplaceAllString(eitherWords.Replace(clauses[len(clauses)-1]), "")
	if m := invertedPattern().FindStringSubmatch(text); m != nil {
		text = strings.Join(strings.Fields(m[2]+" "+strings.ToLower(m[1])+" "+m[3]), " ")
	}
	if language.IsQuestion(text) || alternativePattern().MatchString(language.Fold(text)) {
		return ""
	}
	return text
}

var alternativePattern = pattern(`或|还是|、|你|您|\b(or|you|your)\b`)
