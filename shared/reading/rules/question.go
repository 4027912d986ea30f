package rules

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// question is the one that the advisor's last message ends with.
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

func questionOf(m passage.Message) question {
	const trailing = 2 // a question may be followed by its reason
	q := question{slot: m.Asked}
	sentences := language.Sentences(m.Before)
	for _, s := range sentences[max(len(sentences)-trailing, 0):] {
		if strings.ContainsAny(s, "?？") || strings.HasSuffix(language.Key(s), "吗") {
			q.text = language.Clip(s, longestClause)
		}
	}
	if strings.ContainsAny(q.text, `「“"`) {
		return question{} // it is about the words it quotes, as when a record is to be confirmed
	}
	asking := language.Fold(strings.Join(slices.DeleteFunc(language.Clauses(q.text), func(c string) bool { return !language.IsQuestion(c) }), ""))
	q.negated = language.Negation.In(eitherPattern().ReplaceAllString(asking, ""))
	if q.slot == "" && !questionWords.has(asking, "aside") {
		q.slot = slotAsked(asking)
	}
	return q
}

// slotAsked returns the one slot that a folded question asks for, if any.
func slotAsked(text string) memory.Slot {
	if questionWords.has(text, string(memory.Allergy)) { // 药物过敏 asks for no medicine
		m := particularPattern().FindStringSubmatch(strings.ReplaceAll(text, "有没有", "有"))
		if m != nil && !questionWords.has(strings.Join(m[1:], ""), "any") && len(language.Terms(strings.Join(m[1:], ""))) > 0 {
			return ""
		}
		return memory.Allergy
	}
	var asked memory.Slot
	for _, m := range questionWords().Find(text) {
		switch slot := memory.Slot(m.Group); {
		case slot.Category() == "":
		case asked != "" && asked != slot:
			return "" // a yes to two questions answers neither
		default:
			asked = slot
		}
	}
	return asked
}

// reply reads how text opens as a reply to q. Chinese says yes by repeating the verb.
func (q question) reply(text string) language.Answer {
	const longestVerb = 2
	clauses := language.Clauses(text)
	if q.text == "" && q.slot == "" || len(clauses) == 0 {
		return language.NoAnswer
	}
	reply := language.ReadAnswer(text)
	verb, denied := strings.CutPrefix(strings.TrimRight(language.Key(clauses[0]), "了过的啊呀"), "不")
	verb = strings.TrimPrefix(verb, "已")
	echoes := reply == language.NoAnswer && hasHan(verb) && length(verb) <= longestVerb && strings.Contains(language.Key(q.text), verb) &&
		!language.IsQuestion(clauses[0]) && !language.IsFiller(verb) && !questionWords.has(q.text, "any", "when")
	switch {
	case echoes && denied:
		return language.No
	case echoes:
		return language.Yes
	case reply != language.Yes || !q.negated:
		return reply
	case language.IsFiller(text) || strings.ContainsAny(language.Fold(clauses[0]), "对是"):
		return language.No
	case !hasHan(text):
		return language.DontKnow // "Isn't she spayed?" "Yes" goes either way
	}
	return reply
}

var (
	askingWords     = pattern(`[吗嗎呢?？]|^(?:那[么麼]?|[请請][问問])|有[没沒]|是不是|是否|[会會]不`)
	invertedPattern = pattern(`(?i)^(?:and |so )?(?:(is|was|has)|does|did) (\S+) `)
	openPattern     = pattern(`或|还是|、|你|您|\b(or|you|your)\b`)
)

// affirmed returns what a yes to q says, or "" if that is not plain.
func (q question) affirmed() string {
	clauses := language.Clauses(q.text)
	if len(clauses) == 0 || q.negated || q.slot != "" || questionWords.has(q.text, "any", "when", "aside") {
		return ""
	}
	text := askingWords().ReplaceAllString(clauses[len(clauses)-1], "")
	if m := invertedPattern().FindStringSubmatch(text); m != nil {
		text = strings.Join(strings.Fields(m[2]+" "+strings.ToLower(m[1])+" "+text[len(m[0]):]), " ")
	}
	if language.IsQuestion(text) || openPattern().MatchString(language.Fold(text)) {
		return ""
	}
	return text
}
