// Package care puts a slot's value into words, so that a form need only ask
// for the value and the two cannot disagree.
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
		Is, None, Stopped language.Phrase
		Kinds             map[memory.Kind]language.Phrase
	}
	Named, Joint, Until, Times, Daily, Twice, PerDay, EveryDays, PerDayEveryDays language.Phrase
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
	return words(text.In(lang, "{name}", v.Name, "{kind}", kind, "{prescription}", Prescription(v, lang), "{until}", until,
		"{kg}", Number(v.Kg), "{amount}", Number(v.Amount), "{unit}", v.Unit))
}

// Prescription says how much of a medicine is given and when, as far as v has it.
func Prescription(v memory.Value, lang language.Lang) string {
	s := sentences()
	var often, times language.Phrase
	switch {
	case v.EveryDays > 1 && v.PerDay > 1:
		often = s.PerDayEveryDays
	case v.EveryDays > 1:
		often = s.EveryDays
	case v.PerDay == 2:
		often = s.Twice
	case v.PerDay > 1:
		often = s.PerDay
	case v.PerDay == 1 || v.EveryDays == 1 && len(v.Times.List()) <= 1:
		often = s.Daily
	}
	if v.Times != "" {
		times = s.Times
	}
	return words(v.Dose,
		often.In(lang, "{n}", strconv.Itoa(v.PerDay), "{days}", strconv.Itoa(v.EveryDays)),
		times.In(lang, "{times}", strings.Join(v.Times.List(), "/")))
}

// WithNote adds the owner's own remark to a sentence.
func WithNote(sentence, note string, lang language.Lang) string {
	if note = strings.TrimSpace(note); note == "" {
		return sentence
	}
	return sentence + sentences().Joint.In(lang) + note
}

// Note returns the remark that WithNote put in content, in whichever language.
func Note(content string) string {
	joint := sentences().Joint
	_, note, _ := strings.Cut(strings.Replace(content, joint.Chinese, joint.English, 1), joint.English)
	return note
}

// Number writes a figure in full, never with an exponent.
func Number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
