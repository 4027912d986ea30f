package reading

import (
	"fmt"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// How sure the rules are of a slot stated outright, and of any other clause.
const plainConfidence, topicConfidence = 90, 75

// Rules reads p without a model. It keeps the owner's own statements that name
// a known topic or slot, and would rather miss a fact than store a wrong one.
func (p Passage) Rules() Result {
	r := p.reader()
	var result Result
	for _, t := range r.turns {
		for _, f := range r.answers(t) {
			result.add(f)
		}
		for _, c := range r.propose(t) {
			if f, err := r.only(t).check(c); err != nil {
				result.skip(c.Content, err)
			} else {
				result.add(f)
			}
		}
	}
	return result
}

// only returns a reader that looks for quotes in t alone.
func (r *reader) only(t turn) *reader { return &reader{r.Passage, []turn{t}} }

// propose returns the candidates that the rules see in t.
func (r *reader) propose(t turn) []Candidate {
	if t.answer.complete {
		return nil
	}
	candidates := r.confirmed(t)
	swap, swapped := r.swapped(t)
	if swapped != nil {
		candidates = append(candidates, swap)
	}
	for i := 0; i < len(t.clauses); {
		category := r.categoryAt(t, i)
		if category == "" || slices.Contains(swapped, i) {
			i++
			continue
		}
		end := i + 1
		for end < len(t.clauses) && r.continues(t, i, end, category) {
			end++
		}
		candidates = append(candidates, r.candidates(t, t.clauses[i:end], category)...)
		i = end
	}
	return candidates
}

// confirmed returns the fact in a yes to a question such as 它怕打雷吗.
func (r *reader) confirmed(t turn) []Candidate {
	statement := t.question.affirmed()
	category := categoryOf(statement)
	if t.question.slot != "" || category == "" || t.question.reply(t.Text) != language.Yes ||
		grammarWords.has(statement, "fine") || r.subjectOf(statement, thePet, thePet).about > thePet {
		return nil
	}
	return []Candidate{{Quote: t.clauses[0].text, Category: string(category), Content: statement, Confidence: topicConfidence}}
}

// categoryAt returns the category of the fact that a clause opens, or "".
func (r *reader) categoryAt(t turn, i int) memory.Category {
	c := t.clauses[i]
	if i == 0 && t.question.reply(c.text) != language.NoAnswer || language.IsFiller(c.text) {
		return ""
	}
	if wishesStyle(c.text) && (!c.named || c.about != thePet) {
		return memory.Interaction
	}
	if kind, human := ownerCategory(c.text); kind != "" && (c.about == theOwner && (c.named || c.ailing || !c.withPet && categoryOf(c.text) == "") ||
		human && !c.named || c.about == otherPerson && c.ofOwner()) && !(c.withPet && kind == memory.Identity && !human && categoryOf(c.text) != "" && c.ofPet()) {
		return kind
	}
	slot := plainSlot(c.text, t.Time)
	text := r.tidy(c.text, memory.Health, t.Time)
	category := categoryOf(text)
	switch {
	case !r.hasPet(), c.planned && !slot.Safety():
		return ""
	case slot != "":
		return slot.Category()
	case r.revised(t, text, memory.Pet) >= 0:
		return r.Known[r.revised(t, text, memory.Pet)].Category
	case grammarWords.has(text, "fine"), length(c.text) < 2, category == memory.Health && absentPattern().MatchString(language.Fold(text)):
		return ""
	}
	return category
}

// absentPattern matches the report that a symptom is absent.
var absentPattern = pattern(`^[也都并还倒]?(?:没有?[^精力胃食劲]|不[吐拉咳痒疼发])|^(?:no|not|hasn't|has not|isn't|doesn't have) (?:been )?(?:vomit|diarr|cough|blood|fever|limp|pain)`)

// continues reports whether the clause at next adds detail to the fact that starts at first.
func (r *reader) continues(t turn, first, next int, category memory.Category) bool {
	const mostClauses = 3
	c, head := t.clauses[next], t.clauses[first]
	if next-first >= mostClauses || c.sentence != head.sentence || c.refuses(category) != nil || language.IsFiller(c.text) {
		return false
	}
	if category == memory.Interaction {
		return ownerWords.has(c.text, "length", "style")
	}
	whole := join(t.clauses[first : next+1])
	was := plainSlot(join(t.clauses[first:next]), t.Time)
	own := plainSlot(c.text, t.Time)
	now := plainSlot(whole, t.Time)
	switch {
	case category.Subject() == memory.Pet && own == memory.Allergy && was == "" && allergens(c.text) == nil && !language.Negation.In(c.text):
		return true // 一吃牛肉就起疹子，医生说是过敏
	case was == memory.Medication && now == was && !c.named && dosingPattern().MatchString(language.Fold(c.text)) && (own == "" || length(c.text) <= 6):
		return true
	case was != "" || now != "":
		return false
	}
	return !c.named && !c.planned && c.date == head.date && c.about == head.about && r.categoryAt(t, next) == "" &&
		!grammarWords.has(c.text, "fine") && !jointWords.has(c.text, "joint") && !language.Correction.In(c.text)
}

var dosingPattern = pattern(`[\d一二两三四五六七八九十半]+个?(?:天|周|月|星期|次|片|粒|颗|毫克| ?mg| ?ml)|[吃用]到|早晚|\b(?:daily|twice|once|days?|weeks?|until)\b`)

// candidates words the fact in some clauses; a list of allergens gives one each.
func (r *reader) candidates(t turn, clauses []clause, category memory.Category) []Candidate {
	quote := join(clauses)
	c := Candidate{Quote: quote, Category: string(category), Content: r.tidy(quote, category, t.Time), Confidence: topicConfidence}
	slot, value := memory.ReadSlot("", c.Content, t.Time)
	if slot != "" && category.Subject() == memory.Pet {
		c.Confidence = plainConfidence
	}
	items := allergens(c.Content)
	if slot != memory.Allergy || value.None || len(clauses) > 1 || items == nil || category.Subject() != memory.Pet {
		return []Candidate{r.revise(t, c)}
	}
	var each []Candidate
	for _, item := range items {
		c.Content = fmt.Sprintf(answerWordings[memory.Allergy].named.in(turn{Message: Message{Text: quote}}), item)
		if len(items) == 1 && !stanceWords.has(quote, "vet") && !strings.HasPrefix(quote, "是") && hasHan(quote) {
			c.Content = r.tidy(quote, category, t.Time) // as it was said, with its 严重
		}
		each = append(each, r.revise(t, c))
	}
	return each
}

var allergenPattern = pattern(`(?i)[对對]([^对對，,]+?)(?:都|也|会|會|有点|有點|有些|很|严重|嚴重|有)*[过過]敏|allergic to ((?:[\w-]+ ?){1,3}(?:(?:,|,? ?and|&) (?:[\w-]+ ?){1,2})*)\W*$`)

// allergens returns what text says the pet is allergic to, if it is worded plainly.
func allergens(text string) []string {
	m := allergenPattern().FindAllStringSubmatch(text, -1)
	if len(m) != 1 {
		return nil
	}
	items := listed(strings.TrimSpace(m[0][1] + m[0][2]))
	if slices.ContainsFunc(items, func(item string) bool {
		return grammarWords.has(item, "verbal") || !hasHan(item) && len(items) > 1 && categoryOf(item) == memory.Health
	}) {
		return nil
	}
	return items
}
