package record

import (
	_ "embed"
	"strings"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// The kinds of receipt.
const (
	adding     = "add"
	editing    = "edit"
	confirming = "confirm"
	deleting   = "delete"
	stopping   = "stop"
	marking    = "mark"
	reminding  = "remind"
	moving     = "move"
	cancelling = "cancel"
	checkingIn = "checkin"
	nicknaming = "nickname"
	undoing    = "undo"
)

var (
	//go:embed text.json
	textJSON []byte
	texts    = embedded.JSON[map[string]language.Phrase](textJSON)
)

// speaker words things for one person, about one pet.
type speaker struct {
	access store.Access
	now    time.Time // in the pet's zone
}

func (r *Record) speaker() speaker { return speaker{r.access, r.now} }

func (r *Record) say(name string, fill ...string) string { return r.speaker().say(name, fill...) }

func (s speaker) say(name string, fill ...string) string {
	return texts()[name].In(s.access.Lang(), fill...)
}

func (s speaker) list(things []string) string { return strings.Join(things, s.say("and")) }

// when gives a time of day, with its date unless that is today.
func (s speaker) when(t time.Time) string {
	if t = t.In(s.access.Zone()); civil.DateOf(t) != civil.DateOf(s.now) {
		return t.Format(time.DateOnly + " " + civil.Clock)
	}
	return t.Format(civil.Clock)
}

func (s speaker) who(signature string) string {
	if name := s.access.NameOf(signature); name != "" {
		return name
	}
	return s.say("formerMember")
}

// tooSoon says who gave the dose that another would come too close to, and when.
func (s speaker) tooSoon(given care.Mark) string {
	return s.say("tooSoon", "{who}", s.who(given.MarkedBy), "{when}", s.when(given.GivenAt(s.access.Zone())), "{what}", given.Text)
}

// question words the stop or change of a medicine that waits for the owner's word, if there is one.
func (s speaker) question(m *care.Medicine) string {
	switch {
	case m == nil || m.Question == nil:
		return ""
	case m.Question.Proposes == memory.Delete:
		return s.say("askDelete", "{old}", m.Name)
	case m.Question.Risk() && m.Question.Value.Until != "":
		return s.say("askLast", "{name}", m.Name, "{new}", describe(*m.Question, s.access))
	case m.Question.Risk():
		return s.say("askChange", "{name}", m.Name, "{new}", describe(*m.Question, s.access))
	}
	return s.say("askStop", "{name}", m.Name)
}

// schedule says when a reminder falls due.
func (s speaker) schedule(when care.Schedule) string {
	days := string(when.Date)
	switch {
	case when.Weekdays != "":
		days = s.say("onWeekdays", "{days}", care.WeekdayNames(when.Weekdays, s.access.Lang()))
	case when.EveryDays == 1:
		days = s.say("daily")
	case when.EveryDays > 1:
		days = s.say("everyDays", "{n}", care.Number(float64(when.EveryDays)))
	case when.EveryMonths > 0:
		days = s.say("everyMonths", "{n}", care.Number(float64(when.EveryMonths)))
	}
	text := days + " " + strings.Join(when.Times, "/")
	if when.Repeats() && (when.Date > civil.DateOf(s.now) || when.EveryDays > 1 || when.EveryMonths > 0) {
		text = s.say("from", "{what}", text, "{date}", string(when.Date))
	}
	if when.Until != "" {
		text = s.say("until", "{what}", text, "{date}", string(when.Until))
	}
	return text
}
