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
		r.byRule(t, &result)
	}
	result.settle()
	return result
}

// byRule adds to result what the rules find in t, apart from a short answer.
func (r *reader) byRule(t turn, result *Result) {
	seen := map[[2]string]bool{}
	for _, c := range r.propose(t) {
		words := [2]string{c.Quote, c.Content}
		if seen[words] {
			continue
		}
		seen[words] = true
		if f, err := r.only(t).check(c); err != nil {
			result.skip(c.Content, err)
		} else {
			result.add(r.renewing(f))
		}
	}
}

// only returns the rules' reader, which looks for quotes in t alone.
func (r *reader) only(t turn) *reader {
	return &reader{Passage: r.Passage, turns: []turn{t}, strict: true}
}

// propose returns the candidates that the rules see in t.
func (r *reader) propose(t turn) []Candidate {
	if t.answer.complete {
		return nil
	}
	candidates := r.confirmed(t)
	swap, used := r.swapped(t)
	if used != nil {
		candidates = append(candidates, swap)
	}
	for i := 0; i < len(t.clauses); {
		category := r.categoryAt(t, i)
		if category == "" || slices.Contains(used, i) {
			i++
			continue
		}
		end := i + 1
		for end < len(t.clauses) && !slices.Contains(used, end) && r.continues(t, i, end, category) {
			end++
		}
		candidates = append(candidates, r.candidates(t, t.clauses[i:end], category)...)
		i = end
	}
	// Of 不吃皇家了，改吃渴望 the second half is the fact that takes the old one's place.
	replaced := map[string]bool{}
	for _, c := range candidates {
		replaced[c.Target] = replaced[c.Target] || c.Target != "" && !language.Negation.In(c.Content)
	}
	return slices.DeleteFunc(candidates, func(c Candidate) bool { return replaced[c.Target] && language.Negation.In(c.Content) })
}

// confirmed returns the fact in a yes to a question such as 它怕打雷吗.
func (r *reader) confirmed(t turn) []Candidate {
	statement := t.question.affirmed()
	category := categoryOf(statement)
	if t.question.slot != "" || category == "" || t.reply != language.Yes ||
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
	if category := c.ownerFact(); category != "" {
		return category
	}
	text := r.tidy(c.text, memory.Health, t.Time)
	slot, category := plainSlot(text, t.Time), categoryOf(text)
	switch known := r.revised(t, text, memory.Pet); {
	case !r.hasPet() && (!slot.Safety() || c.doubt != nil || !c.sibling && !c.ofPet()):
		return "" // a risk goes on to be skipped, so that the caller hears of it
	case t.answer.contents != nil && slices.Contains(t.answer.things, text):
		return "" // the answer has it
	case c.remark, c.planned && !slot.Safety(), !c.named && blank(slotWords.without(text, string(slot))): // a lone 疫苗 is a heading
		return ""
	case slot != "" && (known >= 0 || t.anchored(i, slot)):
		return slot.Category()
	case known >= 0:
		return r.Known[known].Category
	case grammarWords.has(text, "fine"), length(text) < 2, !t.anchored(i, slot):
		return ""
	case category == memory.Health && absentPattern().MatchString(language.Fold(text)):
		return ""
	}
	return category
}

// ownerFact returns the category of what c says of the owner, or "".
func (c clause) ownerFact() memory.Category {
	category, human := ownerCategory(c.text)
	var meant bool
	switch {
	case category == memory.Interaction:
		meant = !c.named || c.about != thePet
	case c.about == otherPerson:
		meant = c.ofOwner()
	case human:
		meant = !c.named || c.about == theOwner
	case c.about == theOwner && c.named:
		meant = !c.withPet || !c.ofPet() || category == memory.State && !partyWords.has(c.text, "care")
	case c.about == theOwner:
		meant = c.ailing || categoryOf(c.text) == ""
	}
	if !meant {
		return ""
	}
	return category
}

// anchored reports whether a clause is plainly a statement about an animal, and
// does not merely have a topic's word in it.
func (t turn) anchored(i int, slot memory.Slot) bool {
	const label = 4 // the length of 关节炎 or 4.6公斤, which need no verb
	c := t.clauses[i]
	before := t.clauses[max(i-reach, 0):i]
	telling := slot != "" || tells(c.text)
	switch {
	case c.named && (c.about == theOwner || c.about == otherPerson):
		return c.withPet && slot != "" || partyWords.has(c.text, "care") && (c.withPet || telling)
	case c.named:
		return true
	case i > 0 && t.clauses[i-1].doubt != nil && consequencePattern().MatchString(language.Fold(c.text)):
		return false
	case telling && (c.date != "" || c.vet || t.corrects || t.question.text != "" || reportWords.has(c.text, "report") || openingVerbPattern().MatchString(c.text)):
		return true
	case slot != "" && (length(c.text) <= label || slot == memory.Weight || slot == memory.Allergy && hasHan(c.text)):
		return true
	case t.question.text != "" && petWords.has(c.text, string(memory.Behavior), string(memory.Personality)):
		return true
	}
	return slices.ContainsFunc(before, func(earlier clause) bool {
		return earlier.named && (earlier.about == thePet || earlier.withPet && telling) && earlier.doubt == nil && earlier.sentence == c.sentence
	})
}

var (
	// consequencePattern matches a clause that is only as true as the one before.
	consequencePattern = pattern(`^(所以|才|那就|那我|so )`)
	// openingVerbPattern matches English that drops its subject: "limping on one leg".
	openingVerbPattern = pattern(`(?i)^(?:and |also )?(?:\w+(?:ed|ing)|allergic) (?:to|on|at|in|up|a|all|the|his|her|and)\b`)
)

// absentPattern matches the report that a symptom is absent.
var absentPattern = pattern(`^[也都并还倒]?(?:没有?[^精力胃食劲]|不[吐拉咳痒疼发])|不过敏|排除了|^(?:no|not|hasn't|has not|isn't|doesn't have) (?:been )?(?:vomit|diarr|cough|blood|fever|limp|pain)`)

// continues reports whether the clause at next adds detail to the fact that starts at first.
func (r *reader) continues(t turn, first, next int, category memory.Category) bool {
	const mostClauses = 3
	c, head := t.clauses[next], t.clauses[first]
	if next-first >= mostClauses || c.sentence != head.sentence || c.remark || c.refuses(category) != nil || language.IsFiller(c.text) {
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
	case own == "" && plainSlot(head.text, t.Time) == "" && plainSlot(join([]clause{head, c}), t.Time) == memory.Allergy:
		return true // 查了过敏原，鸡肉阳性
	case was == memory.Medication && now == was && !c.named && dosingPattern().MatchString(language.Fold(c.text)) && (own == "" || length(c.text) <= 6):
		return true
	case was != "" || now != "":
		return false
	}
	if c.named || c.planned || c.date != head.date || c.about != head.about || grammarWords.has(c.text, "fine") ||
		jointWords.has(c.text, "joint") || language.Correction.In(c.text) || language.Reference.In(c.text) {
		return false
	}
	// A clause stands alone if it has a verb of its own and another topic.
	alone := r.categoryAt(t, next) != "" && (len(petWords.Find(c.text)) > 0 || tells(c.text) || category.Subject() == memory.Owner)
	return !alone || sharesTopic(c.text, head.text) && category != memory.Health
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
		c.Content = fmt.Sprintf(answerWordings().Slots[memory.Allergy].Named.in(quote, ""), item)
		if len(items) == 1 && !stanceWords.has(quote, "vet") && !strings.HasPrefix(quote, "是") && hasHan(quote) {
			c.Content = r.tidy(quote, category, t.Time) // as it was said, with its 严重
		}
		each = append(each, r.revise(t, c))
	}
	return each
}

var allergenPattern = pattern(`(?i)[对對]([^对對]+?)(?:都|也|会|會|有点|有點|有些|很|严重|嚴重|有)*[过過]敏|allergic to ((?:[\w-]+ ?){1,3}(?:(?:,|,? ?and|&) (?:[\w-]+ ?){1,2})*)\W*$`)

// allergens returns what text says the pet is allergic to, if it is worded plainly.
func allergens(text string) []string {
	m := allergenPattern().FindAllStringSubmatch(text, -1)
	if len(m) != 1 {
		return nil
	}
	items := listed(strings.TrimSpace(m[0][1] + m[0][2]))
	if slices.ContainsFunc(items, func(item string) bool {
		return grammarWords.has(item, "verbal") || len(items) > 1 && !hasHan(item) && length(item) > 1 && !grammarWords.has(item, "allergen")
	}) {
		return nil
	}
	return items
}
