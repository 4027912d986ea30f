package rules

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/reading/passage"
)

// A Mention is where a message speaks of one pet's medicine.
type Mention struct {
	Dosed   bool // it states a dose
	Changes bool // it states one that is not on record, or leaves the medicine off

	turn    *turn
	clauses []clause // those that name it
}

// MentionOf returns what a message of p says of a pet's medicine, if it names it for that pet.
func MentionOf(p passage.Passage, message, pet int, name string) (Mention, bool) {
	if !NamesMedicine(p.Messages[message].Text, name) {
		return Mention{}, false
	}
	p.Messages = p.Messages[:message+1]
	m := Mention{turn: turns(p)[message]}
	for _, c := range m.turn.clauses {
		if NamesMedicine(c.text, name) && c.party <= otherPerson && slices.Contains(c.pets, pet) {
			m.clauses = append(m.clauses, c)
			m.weigh(c, name, pet)
		}
	}
	return m, m.clauses != nil
}

// weigh notes what the sentence of c would change, unless it only asks or supposes.
func (m *Mention) weigh(c clause, name string, pet int) {
	if c.doubt > mere {
		return
	}
	if _, v := ReadSlot("", c.content(), m.turn.Time); v.Stopped || slotWords.has(c.text, "stopped") {
		m.Changes = true
	}
	var known []language.Amount
	for _, k := range m.turn.known(pet) {
		if k.Value.Name == name {
			known = append(known, language.FindAmounts(k.Value.Dose)...)
		}
	}
	for _, dose := range m.turn.dosesOf(name, c.sentence) {
		m.Dosed, m.Changes = true, m.Changes || !hasAmount(known, dose)
	}
}

func hasAmount(amounts []language.Amount, a language.Amount) bool {
	return slices.ContainsFunc(amounts, func(b language.Amount) bool { return a.Value == b.Value && a.Unit == b.Unit })
}

// dosesOf returns the different doses that a sentence states for a medicine. A dose is that of the medicine last named.
func (t *turn) dosesOf(name string, sentence int) (doses []language.Amount) {
	its := true
	for _, c := range t.clauses {
		if c.sentence != sentence {
			continue
		}
		words := clauseAt(c.text, 0, len(c.text))
		if named, medicines := NamesMedicine(c.text, name), len(words.medicines()); named || medicines > 0 {
			its = named && medicines <= 1
		}
		for _, dose := range words.doses() {
			denied, _ := words.denial(span{dose.Start, dose.End})
			if its && !denied && c.doubt <= mere && dose.Unit != "" && !hasAmount(doses, dose) {
				doses = append(doses, dose)
			}
		}
	}
	return doses
}

// Means reports whether m is about the dose that is due at a moment. Words that name no time
// mean the latest dose, unless the rest of the message speaks of another time.
func (m Mention) Means(due time.Time, latest bool) bool {
	t := m.turn
	return slices.ContainsFunc(m.clauses, func(c clause) bool {
		if c.candidates != nil {
			return false
		}
		day := cmp.Or(c.date, civil.DateOf(t.Time))
		if hours := hoursOf(c.text); hours != nil || day != civil.DateOf(t.Time) {
			return day == civil.DateOf(due) && hours.allow(due)
		}
		return latest && hoursOf(t.Text).allow(due) && cmp.Or(dateIn(t.Text, t.Time), day) == day
	})
}

// hours are some stretches of a day, each from one time after midnight to before another.
type hours [][2]time.Duration

// allow reports whether a moment is within h. With no stretch, any is.
func (h hours) allow(at time.Time) bool {
	clock := sinceMidnight(at)
	return h == nil || slices.ContainsFunc(h, func(s [2]time.Duration) bool { return s[0] <= clock && clock < s[1] })
}

func sinceMidnight(at time.Time) time.Duration {
	return time.Duration(at.Hour())*time.Hour + time.Duration(at.Minute())*time.Minute
}

// hoursOf returns the times of day that text names: around each clock time, or else its parts of the day.
func hoursOf(text string) (h hours) {
	const near, noon = 2 * time.Hour, 12 * time.Hour
	folded := language.Fold(text)
	periods := periodPattern().FindAllString(folded, -1)
	when := clocksOf(text, time.Time{})
	for _, clock := range when.found.Times {
		at, _ := time.Parse(civil.Clock, clock)
		d := sinceMidnight(at)
		if h = append(h, [2]time.Duration{d - near, d + near}); when.bareHour {
			h = append(h, [2]time.Duration{d + noon - near, d + noon + near})
		}
	}
	if h != nil {
		return h
	}
	for _, period := range periods {
		switch {
		case periodOf(period) == "a":
			h = append(h, [2]time.Duration{0, noon})
		case period == "中午":
			h = append(h, [2]time.Duration{noon - near, noon + near})
		case period == "下午", period == "afternoon":
			h = append(h, [2]time.Duration{noon, 18 * time.Hour})
		default:
			h = append(h, [2]time.Duration{17 * time.Hour, 2 * noon})
		}
	}
	return h
}
