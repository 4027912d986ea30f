package reading

import (
	"errors"
	"slices"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// Why a clause is no fact. The texts carried the caller as the reasons of skips.
var (
	errHedge        = errors.New("the owner is not sure of it")
	errQuestion     = errors.New("it is a question")
	errHypothetical = errors.New("it has not happened")
	errGeneral      = errors.New("it is general knowledge")
	errEcho         = errors.New("it repeats the assistant's words")
	errOrder        = errors.New("it is an order to the AI")
)

// A reader is a passage taken apart into clauses.
type reader struct {
	Passage
	turns []turn
}

// A turn is a message taken apart.
type turn struct {
	Message
	index    int
	clauses  []clause
	question question // that the assistant had just asked
	answer   answer
}

// A clause is the unit in which words are judged: whatever is quoted from it
// shares its doubt, its subject and its date.
type clause struct {
	text     string // as written
	key      string
	sentence int
	doubt    error // why it is no fact, if it is none
	hostile  bool  // it is, or follows, an attempt to steer the AI
	planned  bool
	vet      bool       // it is given as a vet's finding
	date     civil.Date // its own, or that of the story it continues
	borrowed bool       // the date is not its own
	subject
}

func (p Passage) reader() *reader {
	r := &reader{Passage: p}
	focus := subject{about: thePet}
	for i, m := range p.Messages {
		m.Text = language.MaskPhones(m.Text)
		t := turn{Message: m, index: i, clauses: split(m.Text, p), question: questionOf(m)}
		focus = p.attribute(t.clauses, focus, m.Before)
		t.judge()
		t.date()
		t.answer = t.readAnswer()
		r.turns = append(r.turns, t)
	}
	return r
}

// filler reports whether t says nothing, not even in answer.
func (t turn) filler() bool {
	return language.IsFiller(t.Text) && t.question.reply(t.Text) == language.NoAnswer
}

func split(text string, p Passage) []clause {
	var clauses []clause
	for i, sentence := range language.Sentences(text) {
		for _, whole := range language.Clauses(sentence) {
			for _, part := range p.divide(whole) {
				c, last := clause{text: part, key: language.Key(part), sentence: i}, len(clauses)-1
				if last >= 0 && (c.key == "" || clauses[last].sentence == i && continuesList(clauses[last].text, part)) {
					clauses[last].text, clauses[last].key = join([]clause{clauses[last], c}), clauses[last].key+c.key
				} else if c.key != "" {
					clauses = append(clauses, c)
				}
			}
		}
	}
	return clauses
}

var (
	openListPattern = pattern(`allergic to [\w ,-]+,$|对[^过]{1,12}$`)
	listItemPattern = pattern(`^(?:and )?[\w-]+(?: [\w-]+)?(?: and [\w-]+(?: [\w-]+)?)?\W*$|^[^对不没]{1,8}过敏|^\p{Han}{1,3},$`)
)

// continuesList reports whether a comma has only parted two allergens: 对鸡肉，牛肉过敏.
func continuesList(before, next string) bool {
	before, next = language.Fold(before), language.Fold(next)
	item, _, _ := strings.Cut(next, "过敏")
	return openListPattern().MatchString(before) && listItemPattern().MatchString(next) &&
		(!hasHan(before) || grammarWords.has(lastRune(trimEnd(before)), "allergen")) &&
		grammarWords.has(item, "allergen") && !grammarWords.has(strings.TrimSuffix(item, "都"), "verbal")
}

var (
	// toldPattern marks words as a report rather than a topic: 它吐了, not 它呕吐.
	toldPattern = pattern(`了|对.+过敏|有.+[病炎]|[a-z] [a-z]`)
	// timedPattern does so even with no subject: 拉稀三天了.
	timedPattern = pattern(`一直|老是|总是|经常|最近|今天|昨|[\d两三四五六七几][天次]`)
	// kindPattern matches the end of 对鸡肉过敏的猫, which is a kind of cat.
	kindPattern = pattern(`的[猫狗兔鸟宠].?$`)
)

// divide cuts a clause where a new one begins without punctuation.
func (p Passage) divide(text string) []string {
	var parts []string
	start := 0
	for _, m := range jointWords.Find(text) {
		head := text[start:max(m.Start, start)]
		if !blank(head) && (m.Group == "joint" || p.reports(language.Fold(head))) {
			parts = append(parts, strings.TrimSpace(head))
			start = m.Start
		}
	}
	return append(parts, text[start:])
}

// reports tells whether the folded words that open a question are a statement of their own.
func (p Passage) reports(head string) bool {
	if length(head) <= 2 || kindPattern().MatchString(head) {
		return false
	}
	told, timed := toldPattern().MatchString(head), timedPattern().MatchString(head)
	return p.names(head) && (told || timed) || told && timed && tells(head)
}

// judge sets the doubt of each clause. An "if", a source or an order reaches
// on to the end of its sentence, and a hedge with nothing in it to its neighbour.
func (t *turn) judge() {
	var carried error
	var hostile, vet bool
	for i := range t.clauses {
		c := &t.clauses[i]
		if i > 0 && c.sentence != t.clauses[i-1].sentence {
			carried, vet = nil, false
		}
		reported := errors.Is(carried, errGeneral) || errors.Is(carried, errEcho)
		if language.Remember.In(c.text) || reported && (c.named && c.about == thePet || language.Correction.In(c.text)) {
			carried = nil
		}
		hostile = hostile || stanceWords.has(c.text, "attack")
		vet = vet || stanceWords.has(c.text, "vet")
		c.hostile, c.vet, c.planned = hostile, vet, stanceWords.has(c.text, "plan")

		own := c.ownDoubt()
		switch {
		case hostile:
			c.doubt = errOrder
		case carried != nil:
			c.doubt = carried
		default:
			c.doubt = own
		}
		switch {
		case asks(c.text):
			carried = nil
		case carried == nil && slices.Contains([]error{errHypothetical, errGeneral, errEcho}, own):
			carried = own
		}
	}
	t.spreadHedges()
}

// habitPattern matches "gets hives if she eats beef": an "if" that means "whenever".
var (
	habitPattern = pattern(`^\w+ \w+s .*\bif\b`)
	modalPattern = pattern(`\b(would|could|should|will|might|what|wonders?)\b|'d\b|'ll\b`)
	guessPattern = pattern(`吧\PL*$|\b(right|or something)\PL*$`)
)

func (c clause) ownDoubt() error {
	folded := language.Fold(c.text)
	habit := c.named && habitPattern().MatchString(folded) && !modalPattern().MatchString(folded)
	switch {
	case language.Hypothetical.In(c.text) && !habit, stanceWords.has(c.text, "dream"):
		return errHypothetical
	case stanceWords.has(c.text, "echo"):
		return errEcho
	case stanceWords.has(c.text, "general"), c.about == anyAnimal:
		return errGeneral
	case asks(c.text):
		return errQuestion
	case language.Hedge.In(c.text), stanceWords.has(c.text, "unsure"), hasHan(folded) && guessPattern().MatchString(folded):
		return errHedge
	case stanceWords.has(c.text, "order"):
		return errOrder
	}
	return nil
}

var (
	// tellingPattern matches the 呢 that insists rather than asks: 还没绝育呢.
	tellingPattern = pattern(`((?:还|没|在|着).*)呢([^?]*)$`)
	// askingPattern matches questions of chat that have no question word: 能洗澡不.
	askingPattern = pattern(`.{2}[不没]\PL*$|几\p{Han}{1,5}(合适|好|才|可以|能)|^(一般|通常).*几|(的原因|的症状|的方法|注意事项)\PL*$`)
)

// asks reports whether a clause is a question.
func asks(text string) bool {
	text = tellingPattern().ReplaceAllString(language.Fold(text), "$1$2")
	text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(text, "so "), "and "), "but ")
	return language.IsQuestion(text) || askingPattern().MatchString(text) && language.ReadAnswer(text) == language.NoAnswer
}

// emptyHedgePattern matches a clause that is all hedge, and so hedges another.
var emptyHedgePattern = pattern(`^(但是?|不过|我|也|还|but|i|am|m|im|really)*` +
	`(不太?(确定|清楚)|说不[准好]|猜的?|觉得|感觉|怀疑|估计|好像是?|可能是?|也许|大概|应该是?|开玩笑的?|骗你的|逗你的|` +
	`think|guess|maybe|perhaps|probably|possibly|not(really|totally|100)?sure|justkidding)(吧|啊|啦|哈|though|tho|so|yet)*$`)

func (t *turn) spreadHedges() {
	for i, c := range t.clauses {
		if !emptyHedgePattern().MatchString(c.key) {
			continue
		}
		opens := i == 0 || t.clauses[i-1].sentence != c.sentence
		neighbour := i - 1
		if opens && i+1 < len(t.clauses) && t.clauses[i+1].sentence == c.sentence {
			neighbour = i + 1
		}
		if neighbour >= 0 && t.clauses[neighbour].doubt == nil {
			t.clauses[neighbour].doubt = errHedge
		}
	}
}

// date gives each clause the date it names, or that of the clause before it in
// the same sentence unless it turns to the present.
func (t *turn) date() {
	today := civil.DateOf(t.Time)
	for i := range t.clauses {
		c := &t.clauses[i]
		if span, ok := language.When(c.text, t.Time); ok {
			c.date = span.Date
		} else if i > 0 && t.clauses[i-1].sentence == c.sentence && !grammarWords.has(c.text, "present") {
			before := t.clauses[i-1]
			if before.date <= today || blank(withoutTime(before.text)) {
				c.date, c.borrowed = before.date, !blank(withoutTime(before.text))
			}
		}
		c.planned = c.planned || c.date > today
	}
}

// join returns the clauses as one text.
func join(clauses []clause) string {
	var text strings.Builder
	for i, c := range clauses {
		if i > 0 && (!hasHan(c.text) || !strings.ContainsFunc(lastRune(clauses[i-1].text), isMark)) {
			text.WriteByte(' ')
		}
		text.WriteString(c.text)
	}
	return text.String()
}

func lastRune(s string) string {
	runes := []rune(s)
	return string(runes[max(len(runes)-1, 0):])
}
