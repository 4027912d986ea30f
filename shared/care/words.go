package care

import (
	_ "embed"
	"strconv"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

//go:embed sentences.json
var sentencesFile []byte

var sentences = embedded.JSON[struct {
	Slots map[memory.Slot]struct {
		Is, Course, None, Stopped language.Phrase
		Kinds                     map[memory.Kind]language.Phrase
	}
	Named, Joint, Until, Times, Daily, Twice, PerDay, EveryDays, PerDayEveryDays language.Phrase
	OnWeekdays, Comma, DoseAt, AsNeeded, MinHours                                language.Phrase
	Weekdays                                                                     map[string]language.Phrase
}](sentencesFile)

// Knows reports whether a value is enough to word a fact of this slot.
func Knows(slot memory.Slot) bool { return sentences().Slots[slot].Is != language.Phrase{} }

// Sentence says what a value of a slot means. It returns "" if the value says too
// little, as an allergy with no name does.
func Sentence(slot memory.Slot, v memory.Value, lang language.Lang) string {
	s := sentences()
	text := s.Slots[slot].Is
	switch {
	case v.None:
		text = s.Slots[slot].None
	case v.Stopped:
		text = s.Slots[slot].Stopped
	case v.Until != "":
		text = s.Slots[slot].Course // which stays true when it is over
	}
	if needs := text.In(lang); v.Name == "" && strings.Contains(needs, "{name}") || v.Kg == 0 && strings.Contains(needs, "{kg}") {
		return ""
	}
	kind, until := s.Slots[slot].Kinds[v.Kind].In(lang), ""
	if v.Name != "" {
		kind = s.Named.In(lang, "{kind}", kind, "{name}", v.Name)
	}
	if v.Until != "" {
		until = s.Until.In(lang, "{date}", string(v.Until))
	}
	return words(text.In(lang, "{name}", v.Name, "{kind}", kind, "{prescription}", Regimen(v, lang), "{until}", until,
		"{kg}", Number(v.Kg), "{amount}", v.Bound+Number(v.Amount), "{unit}", v.Unit, "{time}", v.Time))
}

// Regimen says how much of a medicine is given and when, as far as v has it.
func Regimen(v memory.Value, lang language.Lang) string {
	s, times := sentences(), v.Times.List()
	var often, at, onDays, needed, gap language.Phrase
	switch {
	case v.EveryDays > 1 && v.PerDay > 1:
		often = s.PerDayEveryDays
	case v.EveryDays > 1:
		often = s.EveryDays
	case v.PerDay == 2:
		often = s.Twice
	case v.PerDay > 1:
		often = s.PerDay
	case v.Weekdays != "":
	case v.PerDay == 1 || v.EveryDays == 1 && len(times) <= 1:
		often = s.Daily
	}
	doses := v.Doses.List()
	if len(doses) == len(times) {
		for i, dose := range doses {
			doses[i] = s.DoseAt.In(lang, "{dose}", dose, "{time}", times[i])
		}
	} else if len(times) > 0 {
		at = s.Times
	}
	if v.Weekdays != "" {
		onDays = s.OnWeekdays
	}
	if v.AsNeeded {
		needed = s.AsNeeded
	}
	if v.MinHours > 0 {
		gap = s.MinHours
	}
	return words(v.Dose, strings.Join(doses, s.Comma.In(lang)), needed.In(lang), onDays.In(lang, "{days}", WeekdayNames(v.Weekdays, lang)),
		often.In(lang, "{n}", strconv.Itoa(v.PerDay), "{days}", strconv.Itoa(v.EveryDays)),
		at.In(lang, "{times}", strings.Join(times, "/")), gap.In(lang, "{n}", Number(v.MinHours)))
}

// WeekdayNames lists days of the week for people.
func WeekdayNames(days memory.Weekdays, lang language.Lang) string {
	names := days.List()
	for i, day := range names {
		names[i] = sentences().Weekdays[day].In(lang)
	}
	return strings.Join(names, sentences().Comma.In(lang))
}

// WithNote adds the owner's own remark to a sentence.
func WithNote(sentence, note string, lang language.Lang) string {
	if note = strings.TrimSpace(note); note == "" {
		return sentence
	}
	return sentence + sentences().Joint.In(lang) + note
}

// Number writes a figure in full, never with an exponent.
func Number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
