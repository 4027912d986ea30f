package care

import (
	_ "embed"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

var (
	//go:embed filler.txt
	fillerFile  string
	fillerWords = language.NewLexicon(fillerFile)
)

const edgeMarks = " ,;:.，；：。、()（）/-~"

// Note returns what the words of f say beyond its value, such as 必须饭后吃. A form shows
// it, and it follows the new sentence when the value is changed, so that no words
// are dropped and no old figure stays.
func Note(f memory.Fact) string {
	if !Knows(f.Slot) {
		return ""
	}
	for _, lang := range []language.Lang{language.Chinese, language.English} {
		if rest, worded := strings.CutPrefix(f.Content+sentences().Joint.In(lang), Sentence(f.Slot, f.Value, lang)+sentences().Joint.In(lang)); worded {
			return strings.TrimSuffix(rest, sentences().Joint.In(lang))
		}
	}
	var kept []string
	for _, clause := range language.Clauses(f.Content) {
		if rest := beyond(clause, f.Value); rest != "" {
			kept = append(kept, rest)
		}
	}
	return strings.Join(kept, sentences().Joint.In(language.Detect(f.Content, language.Chinese)))
}

// beyond returns a clause without what v says. It stays whole if it has none of that.
func beyond(clause string, v memory.Value) string {
	rest := clause
	for _, part := range slices.Concat([]string{v.Name, v.Dose, string(v.Until), string(v.Date), string(v.Due), v.Time, v.Unit}, v.Doses.List(), v.Times.List()) {
		if at := strings.Index(strings.ToLower(rest), strings.ToLower(part)); part != "" && at >= 0 && len(strings.ToLower(rest)) == len(rest) {
			rest = rest[:at] + " " + rest[at+len(part):]
		}
	}
	for _, a := range slices.Backward(language.FindAmounts(rest)) {
		if states(v, a, rest[a.Start:a.End]) {
			rest = rest[:a.Start] + " " + rest[a.End:]
		}
	}
	var kept []string
	for piece := range strings.SplitSeq(rest, "  ") {
		if rest != clause || language.Key(trimFiller(piece)) == "" {
			piece = trimFiller(piece)
		}
		if language.Key(piece) != "" {
			kept = append(kept, strings.Trim(piece, edgeMarks))
		}
	}
	return words(kept...)
}

// states reports whether an amount is one of the figures in v. A numeral with no
// unit may be part of a word, as in 二期.
func states(v memory.Value, a language.Amount, written string) bool {
	if kg, weighed := language.Kg(a.Value, a.Unit); weighed && kg == v.Kg {
		return true
	}
	if a.Unit == "" && !strings.ContainsAny(written, "0123456789") {
		return false
	}
	counts := a.Unit == "times" && int(a.Value) == v.PerDay || a.Hours() > 0 && (a.Hours() == float64(24*max(v.EveryDays, 1)) || v.Until != "")
	inDate := slices.ContainsFunc(language.FindAmounts(strings.ReplaceAll(string(v.Date+" "+v.Due+" "+v.Until), "-", " , ")), func(part language.Amount) bool {
		return part.Value == a.Value && (a.Unit == "" || a.Hours() > 0)
	})
	return counts || inDate || a.Value != 0 && slices.Contains([]float64{v.Amount, v.Kg, v.Low, v.High}, a.Value) ||
		slices.ContainsFunc(language.FindAmounts(v.Dose+" "+string(v.Doses)), func(dose language.Amount) bool { return dose.Value == a.Value && dose.Unit == a.Unit })
}

// trimFiller takes the filler off the start of a text, and all of it if nothing else is there.
func trimFiller(text string) string {
	start := 0
	for _, m := range fillerWords.Find(text) {
		if language.Key(text[start:max(m.Start, start)]) != "" {
			break
		}
		start = m.End
	}
	return text[start:]
}
