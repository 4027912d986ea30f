package reading

import (
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// A reader is a passage taken apart into clauses.
type reader struct {
	Passage
	turns  []turn
	strict bool // no model vouches for the candidates
}

// A turn is a message taken apart.
type turn struct {
	Message
	index    int
	clauses  []clause
	question question // that the assistant had just asked
	answer   answer

	// What every fact of the message needs, worked out once.
	key      string          // those of the clauses, joined
	starts   []int           // where each clause starts in key
	reply    language.Answer // to the question
	lang     language.Lang   // "" if the text does not show it
	short    bool            // it leans on the question before it
	corrects bool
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
	remark   bool       // it, or its sentence so far, only talks about a topic
	habit    bool       // its "if" may mean "whenever"
	vet      bool       // it is given as a vet's finding
	date     civil.Date // its own, or that of the story it continues
	borrowed bool       // the date is not its own
	subject
}

func (p Passage) reader() *reader {
	r := &reader{Passage: p}
	focus := subject{about: thePet}
	for i, m := range p.Messages {
		t := p.turn(i, m)
		focus = p.attribute(t.clauses, focus, m.Before)
		t.judge()
		t.date()
		t.answer = t.readAnswer()
		r.turns = append(r.turns, t)
	}
	return r
}

func (p Passage) turn(index int, m Message) turn {
	const shortAnswer = 12
	m.Text = language.MaskPhones(m.Text)
	t := turn{Message: m, index: index, clauses: p.split(m.Text), question: questionOf(m)}
	var key strings.Builder
	for _, c := range t.clauses {
		t.starts = append(t.starts, key.Len())
		key.WriteString(c.key)
	}
	t.key, t.reply, t.lang = key.String(), t.question.reply(m.Text), language.Detect(m.Text, "")
	t.short, t.corrects = length(m.Text) <= shortAnswer, language.Correction.In(m.Text)
	return t
}

// filler reports whether t says nothing, not even in answer.
func (t turn) filler() bool {
	return language.IsFiller(t.Text) && t.question.reply(t.Text) == language.NoAnswer
}

// date gives each clause the date it names, or that of the clause before it in
// the same sentence unless it turns to the present.
func (t *turn) date() {
	today := civil.DateOf(t.Time)
	for i := range t.clauses {
		c := &t.clauses[i]
		if span, ok := language.When(comparedPattern().ReplaceAllString(language.Fold(c.text), " "), t.Time); ok {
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
