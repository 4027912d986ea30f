package triage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"petlore/shared/language"
)

// This file compares what was given with what is prescribed. A pill that was given in the ordinary
// way earns the group "dosed", which excuses it from the loosest rules, and too much of one "overdose".

const (
	tooMuch      = 1.5 // times the prescribed dose
	usualTablets = 2   // at most, where the dose is not told in tablets
)

// dosings are the groups of words for a medicine going in.
var dosings = []string{"given", "ate", "injected"}

func (m *message) markDoses() {
	if len(m.pet.Medicines) == 0 && !m.mentions("pill") {
		return
	}
	accident := m.affirms("stolen", "mishap", "misdose", "gone", "panic")
	// To the owner of a pet on medicine, "the pill" is that one unless something says otherwise.
	usual := len(m.pet.Medicines) > 0 && !m.mentions("excess", "spilled", "unknown-thing", "unsure") &&
		!slices.ContainsFunc(m.drugs, func(d drug) bool { return d.own == nil })
	for _, i := range m.index["pill"] {
		if !accident && !m.isHumans(i) && (usual || m.tokens[i].medicine != nil || m.has(i, '+', "given", "injected")) {
			m.markDosed(i)
		}
		if m.isHousematesPill(i) {
			m.markOverdose(i)
		}
	}
	m.compareAmounts()
	m.compareCounts()
	m.findSecondGiver()
}

// markDosed marks a pill, and the words for taking it, as an ordinary dose. It is one even if it fell
// on the floor first, and a bottle elsewhere in the sentence is only where it came from.
func (m *message) markDosed(pill int) {
	m.tokens[pill].add("dosed")
	for i := range m.around(pill, "eat", "fallen", "pack") {
		first, end := m.part(i)
		switch t := &m.tokens[i]; {
		case t.is("pack"):
			if m.tokens[pill].is("unit-iu") || m.has(i, '>', "meal") || m.has(i, '+', "given") && !m.anyOf(first, end, "eat") {
				t.drop("pack")
			}
		case t.is("fallen"):
			if m.tokens[pill].medicine != nil && !m.mentions("container", "pack") {
				t.drop("excess")
			}
		case t.clause == m.tokens[pill].clause || i > pill && m.endsClause(i):
			t.add("dosed")
		}
	}
}

// markOverdose marks a token. Whoever gave it, it is said of the pet.
func (m *message) markOverdose(i int) {
	m.tokens[i].add("overdose")
	if m.tokens[i].subject.person {
		m.tokens[i].subject = subject{}
	}
}

// A dose is an amount of one of the pet's medicines.
type dose struct {
	language.Amount
	of    *Medicine
	at    int  // a token of its clause
	taken bool // it went in, and is not only spoken of
}

// compareAmounts looks for a dose that is well over the prescribed one. The message may tell of a
// newer prescription than the record's, or add up a day's doses.
func (m *message) compareAmounts() {
	doses, mistake := m.doses(), m.affirms("mishap", "excess", "unsure")
	for _, d := range doses {
		var allowed float64
		for _, a := range language.FindAmounts(d.of.Dose) {
			if a = inMilligrams(a); a.Unit == d.Unit {
				allowed = max(allowed, a.Value)
			}
		}
		if !mistake && m.mentions("daily", "unit-day", "unit-times") && d.Value <= allowed*float64(d.of.PerDay) {
			allowed = max(allowed, d.Value)
		}
		recorded := allowed > 0
		for _, told := range doses {
			if told.of == d.of && told.Unit == d.Unit && !told.taken && (!mistake || !recorded) {
				allowed = max(allowed, told.Value)
			}
		}
		if d.Unit == "tablet" && !recorded && (allowed == 0 || !mistake) {
			allowed = max(allowed, usualTablets)
		}
		switch {
		case allowed == 0:
		case d.taken && d.Value > tooMuch*allowed:
			m.markOverdose(d.at)
		case d.Unit == "tablet" && d.Value <= allowed:
			m.tokens[m.tokenNear(d.Start)].drop("pack")
		}
	}
}

// doses returns the amounts in the message that are of the pet's medicines.
func (m *message) doses() (doses []dose) {
	// One who tells of a slip and names a dose gave it, in whatever words, unless they say not.
	slip := m.affirms("mishap") && !m.mentions("not", "given", "injected")
	const most = 100 // so that a long list cannot slow the warning
	for _, a := range m.amounts[:min(len(m.amounts), most)] {
		at := m.tokenNear(a.Start)
		if at < 0 || strings.HasPrefix(strings.TrimSpace(m.text[a.End:]), "/") { // mg/dL, mg/kg
			continue
		}
		if t := m.tokens[at]; a.Unit == "" && t.medicine != nil && t.start == a.End+len(" ") { // "ten Zorbix"
			a.Unit = "tablet"
		}
		d := dose{Amount: inMilligrams(a), at: at}
		first, end := m.part(at)
		if d.of = m.medicineOf(d); d.of == nil || m.anyOf(first, end, "gone") { // so many are left
			continue
		}
		if d.Unit == "mg" {
			d.Value *= m.fractionNear(a)
		}
		verb := slices.IndexFunc(m.tokens[first:end], func(t token) bool { return t.is(dosings...) && !t.denied })
		d.taken = (verb >= 0 || slip) && !m.anyOf(first, end, "prescribed", "hearsay", "may", "ought")
		if verb >= 0 {
			d.at = first + verb
		}
		doses = append(doses, d)
	}
	return doses
}

func inMilligrams(a language.Amount) language.Amount {
	if a.Unit == "mcg" {
		a.Value, a.Unit = a.Value/1000, "mg"
	}
	return a
}

// medicineOf returns the medicine that an amount is of: the nearest that is named or, if none is, the
// only one that is prescribed in its unit. Food and water are also told in tablets and millilitres.
func (m *message) medicineOf(d dose) *Medicine {
	switch d.Unit {
	case "mg", "iu":
	case "ml", "tablet":
		if first, end := m.part(d.at); !m.anyOf(first, end, "pill") && (!m.endsAt(d.End) || !m.mentions("pill", "unsure", "mishap") || m.anyOf(first, end, "meal", "food", "drink")) {
			return nil
		}
	default:
		return nil
	}
	named, distance := -1, 0
	for _, drug := range m.drugs {
		i := m.tokenNear(drug.Start)
		if i < 0 {
			continue
		}
		apart := max(m.gap(i, d.at), 0)
		if m.tokens[i].clause != m.tokens[d.at].clause {
			apart += nearby
		}
		if named < 0 || apart < distance {
			named, distance = i, apart
		}
	}
	if named >= 0 {
		return m.tokens[named].medicine
	}
	if len(m.pet.Medicines) == 1 && d.Unit == "tablet" {
		return &m.pet.Medicines[0]
	}
	var only *Medicine
	for i, own := range m.pet.Medicines {
		if slices.ContainsFunc(language.FindAmounts(own.Dose), func(a language.Amount) bool { return inMilligrams(a).Unit == d.Unit }) {
			if only != nil {
				return nil
			}
			only = &m.pet.Medicines[i]
		}
	}
	return only
}

// fractionNear returns the part of a tablet that was given, as in "half a 16 mg tablet", or else 1.
func (m *message) fractionNear(strength language.Amount) float64 {
	const reach = 40 // bytes
	for _, a := range m.amountsFrom(strength.Start - reach) {
		if a.Start > strength.End+reach {
			break
		}
		if a.Value < 1 && (a.Unit == "" || a.Unit == "tablet") && !m.affirms("excess", "mishap") {
			return a.Value
		}
	}
	return 1
}

var (
	morningPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`早|上午|morning|breakfast`) })
	eveningPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`晚|evening|night|dinner`) })
)

// compareCounts judges "twice today" by how often the medicine is due: in a day, or once in a morning.
func (m *message) compareCounts() {
	for _, i := range m.index["unit-times"] {
		first, end := m.part(i)
		named := slices.IndexFunc(m.tokens[first:end], func(t token) bool { return t.medicine != nil && t.medicine.PerDay > 0 })
		if named < 0 || m.hasSign(first, end) || !m.anyOf(first, end, "now", "unit-day") || m.mentions("prescribed", "hearsay") || m.anyOf(first, end, "may") {
			continue
		}
		due, words := m.tokens[first+named].medicine.PerDay, m.text[m.tokens[first].start:m.tokens[end-1].end]
		if morningPattern().MatchString(words) != eveningPattern().MatchString(words) {
			due = 1
		}
		if m.amountAt(&m.tokens[i]).Value <= float64(due) {
			m.tokens[i].drop("twice")
		} else if m.anyOf(first, end, dosings...) {
			m.markOverdose(first + named)
		}
	}
}

// findSecondGiver looks for a dose that one person gave and then another too, unless one gave the
// morning's and the other the evening's.
func (m *message) findSecondGiver() {
	if !m.mentions("pill", "injected") || morningPattern().MatchString(m.text) && eveningPattern().MatchString(m.text) {
		return
	}
	persons := map[string]bool{}
	for _, i := range m.index["person"] {
		persons[m.word(i)] = true
	}
	var given bool
	var last *Medicine
	for i, t := range m.tokens {
		if !t.is("given", "injected") || t.denied {
			continue
		}
		first, end := m.part(i)
		var medicine *Medicine
		for _, other := range m.tokens[first:end] {
			medicine = cmp.Or(medicine, other.medicine)
		}
		same := (medicine == nil || medicine == last) && !m.anyOf(first, end, "meal", "food") && (t.is("injected") || m.endsAt(t.end) || m.anyOf(i, end, "pill", "unit-times", "unit-tablet"))
		if given && same && len(persons) > 1 && m.anyOf(first, i, "again", "with") && !m.anyOf(first, i, "not") {
			m.markOverdose(i)
		}
		given, last = true, medicine
	}
}
