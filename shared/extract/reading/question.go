package reading

import (
	"slices"
	"strings"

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
