package triage

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"petlore/shared/language"
)

// A Medicine is one that the pet takes.
type Medicine struct {
	Name   string
	Dose   string // as prescribed, such as "2.5mg" or "半片"; "" if unknown
	PerDay int    // 0 if unknown
}

// brandPattern matches a word that stands out in a sentence: by its capital, or among Chinese.
var brandPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z] ([A-Z][a-z]{3,})|\p{Han} ?([A-Za-z]{4,})`) })

// BrandIn returns what looks like the name in a note about a medicine that has none on record, such
// as "Takes Zorbix every morning", or "".
func (p Pet) BrandIn(note string) string {
	for _, m := range brandPattern().FindAllStringSubmatch(note, -1) {
		if word := m[1] + m[2]; !slices.Contains(p.names(), language.Fold(word)) {
			return word
		}
	}
	return ""
}

// drugWords has a group for each drug of drugs.txt, which holds all its names.
var drugWords = sync.OnceValue(func() *language.Lexicon {
	return language.NewLexicon(regexp.MustCompile(`(?m)^\[(.+)\]$`).ReplaceAllString(dataFile("drugs"), "$0\n$1"))
})

// A drug is the name of a medicine in a text.
type drug struct {
	language.Match           // its Group is its heading in drugs.txt, if it has one
	own            *Medicine // nil if it is not on the pet's record
}

// drug returns m's heading in drugs.txt, or "".
func (m Medicine) drug() string {
	if found := drugWords().Find(m.Name); found != nil {
		return found[0].Group
	}
	return ""
}

// findDrugs finds the pet's medicines in a folded text, under any of their names, and other known drugs.
func findDrugs(text string, pet Pet) (drugs []drug) {
	for i, own := range pet.Medicines {
		for _, m := range language.NewLexicon("[]\n" + own.Name).Find(text) {
			m.Group = own.drug()
			drugs = append(drugs, drug{m, &pet.Medicines[i]})
		}
	}
	for _, m := range drugWords().Find(text) {
		d := drug{Match: m}
		if i := slices.IndexFunc(pet.Medicines, func(own Medicine) bool { return own.drug() == m.Group }); i >= 0 {
			d.own = &pet.Medicines[i]
		}
		drugs = append(drugs, d)
	}
	return drugs
}

// asPills returns drugs as words, so that one that no other list has is a pill too.
func asPills(drugs []drug) (words []language.Match) {
	for _, d := range drugs {
		words = append(words, language.Match{Group: "pill", Start: d.Start, End: d.End})
	}
	return words
}

// markDrugs ties each token that names a drug to it. A longer name has hidden a stem such as 地平,
// which makes it a human medicine, so the token takes that stem's groups.
func (m *message) markDrugs(words []language.Match) {
	for _, d := range m.drugs {
		i, found := slices.BinarySearchFunc(m.tokens, d.Start, func(t token, at int) int { return t.start - at })
		if !found || m.tokens[i].end != d.End || m.tokens[i].medicine != nil {
			continue
		}
		t := &m.tokens[i]
		t.medicine = d.own
		t.add("pill")
		if d.own != nil {
			t.drop("epilepsy") // naming it tells of no fit
		}
		j, _ := slices.BinarySearchFunc(words, d.Start, func(w language.Match, at int) int { return w.Start - at })
		for ; j < len(words) && words[j].End <= d.End; j++ {
			if groups := strings.Fields(words[j].Group); slices.Contains(groups, "medicine") {
				t.groups = append(t.groups, groups...)
			}
		}
	}
}

// takes reports whether a drug of drugs.txt is on the pet's record, or named in the message.
func (m *message) takes(name string) bool {
	return slices.ContainsFunc(m.drugs, func(d drug) bool { return d.Group == name }) ||
		slices.ContainsFunc(m.pet.Medicines, func(own Medicine) bool { return own.drug() == name })
}

// classPattern matches a word for a kind of medicine, such as 降压药, as opposed to the name of one.
var classPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`药$|\b(?:pill|med|tablet|inhaler)`) })

// markPrescribed turns a drug that could be a poison into a mere pill when it is the pet's: it is on
// its record, a vet is said to have prescribed it, or vets often do and it was given on purpose. The
// rules for pills still catch a double dose or a chewed bottle.
func (m *message) markPrescribed() {
	prescribed := slices.ContainsFunc(m.index["prescribed"], func(i int) bool { return !m.has(i, '+', "person", "human") })
	mistaken, taken := m.affirms("mishap", "spilled"), m.affirms("eat", "gone")
	for _, i := range slices.Concat(m.index["medicine"], m.index["prescribable"]) {
		t := &m.tokens[i]
		recorded := t.medicine != nil || slices.ContainsFunc(m.pet.Medicines, func(own Medicine) bool { return strings.Contains(language.Fold(own.Name), m.word(i)) })
		usual := len(m.pet.Medicines) > 0 && classPattern().MatchString(m.word(i)) && !m.affirms("stolen", "gone")
		routine := t.is("vet-drug") && (!taken || usual || m.has(i, '+', "given", "daily"))
		if !m.isHumans(i) && (recorded || !mistaken && (prescribed || routine)) {
			t.groups = nil
		}
		t.add("pill")
	}
	for _, i := range m.index["paracetamol"] { // vets prescribe it for dogs, and never for cats
		if t := &m.tokens[i]; t.medicine != nil && m.pet.Species == "dog" && !m.isHumans(i) {
			t.drop("paracetamol")
		}
	}
}

// isHumans reports whether the pill at i is a person's. In "my husband gave her Prozac" it is not.
func (m *message) isHumans(i int) bool {
	for j := i - 1; m.follows(j+1, closeBy) && m.gap(j, i) <= closeBy; j-- {
		if t := &m.tokens[j]; t.is("animal", "given") {
			return false
		} else if t.is("human") {
			return true
		}
	}
	return false
}

func (m *message) isOtherSpecies(i int) bool {
	t := &m.tokens[i]
	return m.pet.Species != "" && (t.is("for-dogs") && m.pet.Species != "dog" || t.is("animal") && !t.is(m.pet.Species))
}

// isHousematesPill reports whether the pet took the pill at i, which is another animal's: 吃了旺财的药,
// "gave her the dog's Vetmedin". Merely "gave Rex's pill" is Rex's dose.
func (m *message) isHousematesPill(i int) bool {
	first, _ := m.part(i)
	before := strings.TrimSpace(m.text[m.clauseStart(i):m.tokens[i].start])
	owner := strings.TrimSuffix(strings.TrimSuffix(before, "的"), "'s")
	other := slices.ContainsFunc(m.pet.Housemates, func(name string) bool { return strings.HasSuffix(owner, language.Fold(name)) }) ||
		i > first && m.isOtherSpecies(i-1)
	if owner == before || !other {
		return false
	}
	named := slices.ContainsFunc(m.pet.names(), func(name string) bool { return name != "" && strings.Contains(owner, name) })
	return slices.ContainsFunc(m.tokens[first:i], func(t token) bool {
		return t.is("ate") && !t.denied && (!t.is("given") || named || m.anyOf(first, i, "pet"))
	})
}
