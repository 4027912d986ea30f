package rules

import (
	"slices"
	"strings"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file decides which slot a text states.

// A reader knows one slot.
type slotReader struct {
	slot  memory.Slot
	names []string // the groups of names.txt that name it
	// states reports whether clause i, which denies nothing, states the slot.
	states func(t parsed, i int, names []language.Match) bool
	// things finds the allergens, medicines or the like that a clause names.
	things func(slotClause) []span
	// value reads the rest of the value from clause i; false means that it fills nothing.
	value func(t parsed, i int) (memory.Value, bool)
}

// readers is in order of precedence: a text fills the first slot it states.
var slotReaders = []slotReader{
	{memory.Allergy, []string{"allergy"}, statesAllergy, slotClause.allergens, noValue},
	{memory.ChronicDisease, []string{"chronic_disease"}, statesCondition, slotClause.conditions, noValue},
	{memory.Medication, []string{"medication"}, statesMedication, slotClause.medicines, medicineValue},
	{memory.Spayed, []string{"spayed", "intact"}, statesProcedure, noThings, careValue(memory.Spayed)},
	{memory.VaccineDate, []string{"vaccine_date", "core", "rabies"}, statesProcedure, slotClause.vaccines, careValue(memory.VaccineDate)},
	{memory.DewormDate, []string{"deworm_date", "internal", "external"}, statesProcedure, slotClause.dewormers, careValue(memory.DewormDate)},
	{memory.Measurement, []string{"measurement"}, statesMeasurement, slotClause.measured, measurementValue},
	{memory.Weight, nil, statesWeight, noThings, weightValue},
	{memory.DietBrand, []string{"diet_brand", "food", "brand"}, statesDiet, noThings, noValue},
}

// parsed is a text being read for its slot.
type parsed struct {
	clauses []slotClause
	said    time.Time
	hint    memory.Slot
	before  string // for a point of a curve, the time of the next
}

func parse(hint memory.Slot, content string, said time.Time) parsed {
	if hint.Category() == "" {
		hint = "" // there is no such slot
	}
	return parsed{clauses: clausesOf(content), said: said, hint: hint}
}

func (t parsed) slotReaders() []slotReader {
	return slices.DeleteFunc(slices.Clone(slotReaders), func(r slotReader) bool { return t.hint != "" && r.slot != t.hint })
}

// A stance is what a clause says of a slot. Of several, the greatest counts.
type stance int

const (
	silent     stance = iota
	deniesAll         // "no allergies", "not spayed"
	deniesSome        // "not allergic to chicken", "FIV negative", "stopped the prednisolone"
	states
)

// read returns the value that t gives to r's slot.
func (t parsed) read(r slotReader) (memory.Value, bool) {
	strongest, at := silent, 0
	for i := range t.clauses {
		if s := t.stance(r, i); s > strongest {
			strongest, at = s, i
		}
	}
	switch {
	case strongest != states && slices.ContainsFunc(t.clauses, func(c slotClause) bool { return language.ReadAnswer(c.text) == language.DontKnow }):
		return memory.Value{}, false
	case strongest == deniesAll:
		return memory.Value{None: true}, r.slot != memory.Weight && r.slot != memory.Measurement && (t.hint != "" || r.slot != memory.DietBrand)
	case strongest == deniesSome && !r.slot.Safety(), len(t.clauses) == 0, strongest == silent && t.hint == "":
		return memory.Value{}, false
	}
	c, name := t.clauses[at], ""
	if r.slot == memory.Allergy && at > 0 && r.things(c) == nil && t.clauses[at-1].has("unable", "whenever") {
		c = t.clauses[at-1] // 不能吃鸡肉，会过敏
	}
	if things := r.things(c); len(things) == 1 {
		name = c.text[things[0].from:things[0].to]
	} else if t.hint.Safety() && len(things) == 0 && len(c.names) == 0 {
		name = c.onlyName()
	}
	if strongest == deniesSome {
		// A test that found no diabetes, or a drug never taken, is only a note.
		return memory.Value{Name: name, Stopped: true}, t.hint != "" || name != "" && (r.slot == memory.Allergy || r.slot == memory.Medication && (c.changed() || c.has("stopped")))
	}
	value, ok := r.value(t, at)
	if r.slot.Safety() || r.slot == memory.Measurement || value.Kind == memory.OtherVaccine {
		value.Name = name
	}
	return value, ok
}

func (t parsed) stance(r slotReader, i int) stance {
	c := t.clauses[i]
	names := c.named(r.names...)
	if t.hint == "" && (c.unsure || len(names) == 0 && r.names != nil && !c.has("positive") && c.dose() == "") {
		return silent
	}
	subject := span{0, len(c.text)}
	denied := t.hint != "" && len(c.negations) > 0 && c.bare(0, c.negations[0].Start) && (c.bare(0, len(c.text)) || c.changed())
	if len(names) > 0 {
		subject = span{names[len(names)-1].Start, names[len(names)-1].End}
		if things := r.things(c); things != nil && c.negatesThing(r.slot, things[0], subject) {
			subject.from = things[0].from
		}
		var plainly bool
		if denied, plainly = c.denial(subject); denied && (!plainly || c.has("flare")) {
			return silent // "no sign of diabetes", 没有癫痫发作
		}
	}
	switch {
	case len(names) > 0 && names[0].Group == "intact", t.hint != "" && language.Key(c.text) == "false" || t.hint != "" && language.Key(c.text) == "否":
		return deniesAll
	case r.slot == memory.Medication && c.has("stopped", "unable"):
		if len(c.negations) == 0 && !c.has("planned") && c.beside(c.words("stopped"), subject) && !cyclePattern().MatchString(c.text) { // not 一直没停药
			return deniesSome
		}
	case r.slot == memory.DietBrand && c.has("stopped"), (r.slot == memory.Allergy || r.slot == memory.ChronicDisease) && t.cleared(i):
		return deniesSome
	case c.has("neither"), denied && c.has("others"), denied && len(names) == 0 && len(t.clauses) > 1 && !c.changed():
		return silent // "allergic to nothing else"
	case denied && r.slot == memory.Medication && t.hint == "" && !c.changed() && !c.has("regimen", "on", "any"):
		return silent // 今天没吃药 is a missed dose
	case denied && c.deniesAll(names):
		return deniesAll
	case denied:
		return deniesSome
	}
	if r.states(t, i, names) {
		return states
	}
	return silent
}

// cyclePattern matches days on and days off, which stop nothing: 吃一天停一天.
var cyclePattern = anyCase(numeral + `(?:天|周|星期|月)停` + numeral + `|days? on.+days? off`)

// cleared reports whether clause i, or the result that follows it, says that a
// risk is over or was never there.
func (t parsed) cleared(i int) bool {
	says := func(c slotClause) bool {
		over := c.words("cleared")
		return len(over) > 0 && !c.has("positive") && (len(c.negations) == 0 || c.negations[0].Start >= over[0].Start)
	}
	return says(t.clauses[i]) || i+1 < len(t.clauses) && says(t.clauses[i+1]) && len(language.Topics(t.clauses[i+1].text)) == 0
}

func statesAllergy(t parsed, i int, names []language.Match) bool {
	c := t.clauses[i]
	tested := slices.ContainsFunc(t.clauses, func(c slotClause) bool { return c.has("allergy_test") })
	// 容易过敏 is a tendency, but 对鸡肉容易过敏 names a risk.
	return len(names) > 0 && (!c.has("checked") || c.has("object", "positive")) || tested && c.has("positive") && len(c.negations) == 0
}

// statesCondition leaves out a test for one, a vaccine against one, and one that
// is only the reason for a medicine.
func statesCondition(t parsed, i int, names []language.Match) bool {
	c := t.clauses[i]
	if len(names) == 0 || len(c.named("vaccine_date")) > 0 || c.has("checked") && !c.has("positive") {
		return false
	}
	medicines := c.named("medication")
	return t.hint != "" || len(medicines) == 0 || !statesMedication(t, i, medicines)
}

func statesMedication(t parsed, i int, names []language.Match) bool {
	c := t.clauses[i]
	regular := slices.ContainsFunc(t.details(i), func(c slotClause) bool { return c.has("regimen") })
	medicines := c.medicines()
	switch {
	case c.has("fussy", "lapse"):
		return false
	case len(names) == 0:
		return regular && strings.ContainsAny(c.dose(), "片粒颗毫m单") && !strings.ContainsAny(c.dose(), "升l") && len(language.Topics(c.text)) == 0
	case regular || len(medicines) == 0:
		return regular
	}
	// Beside the name of a drug, "on", a dose and 吃了一个月了 are a regimen too.
	lasts := slices.ContainsFunc(c.amounts, func(a language.Amount) bool { return a.Hours() >= hoursPerDay })
	return c.beside(c.words("on"), medicines[0]) || c.bare(0, medicines[0].from) && c.bare(medicines[0].to, len(c.text)) && !c.has("once") && (lasts || c.dose() != "")
}

// statesProcedure tells 打了疫苗 from 打完疫苗没精神, "sore since the spay" and "a steroid shot".
func statesProcedure(t parsed, i int, names []language.Match) bool {
	c := t.clauses[i]
	if len(names) == 0 || c.has("planned", "setting", "fussy") || len(c.medicines()) > 0 {
		return false
	}
	end := names[len(names)-1].End
	rest := slices.DeleteFunc(c.substance(end, len(c.text)), func(r rune) bool { return !isHan(r) || strings.ContainsRune(dateCharacters, r) })
	// As the subject of an English clause it must be said to be done: not "his worming tablets ran out".
	subject := c.bare(0, names[0].Start) && !c.has("once") && !strings.HasSuffix(c.text[:end], "ed")
	return len(rest) <= 1 && (!subject || wasDonePattern().MatchString(c.text[end:]))
}

// donePattern matches what may follow a procedure that is the subject of its clause.
var wasDonePattern = anyCase(`^[^a-z]*$|\p{Han}|\d|\b(?:done|given|complete|current|up to date|today|yesterday|ago)|^ (?:(?:shot|vaccin\w+|booster)s? ?)?(?:was |were )?(?:$|(?:in|on|last|this) )`)

// dateCharacters are those that Chinese dates are written with, numerals apart.
const dateCharacters = "年月日号號天周週星期礼禮拜个個上这這本今昨前去初底中份"

func statesDiet(t parsed, i int, names []language.Match) bool {
	c := t.clauses[i]
	verbs := c.words("switch", "eats")
	switch {
	case len(names) == 0 || c.has("treat", "planned", "fussy", "told"):
		return false
	case len(c.named("brand")) > 0:
		return len(verbs) > 0 || c.has("regimen") || len(c.named("diet_brand")) > 0
	}
	says := c.has("switch") || len(verbs) > 0 && len(c.named("diet_brand")) > 0
	return says && (len(c.substance(verbs[0].End, len(c.text))) > 1 || strings.Contains(language.Fold(c.text), "处方"))
}

func statesWeight(t parsed, i int, _ []language.Match) bool { return t.kg(i) > 0 }

func statesMeasurement(t parsed, i int, _ []language.Match) bool {
	return len(t.clauses[i].measured()) > 0
}
