package triage

import (
	"slices"
	"strings"

	"petlore/shared/language"
)

// Warning returns fixed text to add to a reply that recommends something poisonous to this species
// or on this pet's allergy list. It returns "" for any other reply, one that warns against the
// thing included.
func Warning(reply string, pet Pet, lang language.Lang) string {
	m, book := readMessage(reply, pet), rules()
	recommended := recommendations(m.text)
	var warnings []string
	for _, p := range book.poisons {
		advised := func(i int) bool { return m.affects(i, p.species) && recommended(m.tokens[i].start, m.tokens[i].end) }
		if p.inReplies && slices.ContainsFunc(m.index[p.name], advised) {
			warnings = append(warnings, book.messages["poison-warning"].In(lang, "{thing}", p.title.In(lang)))
		}
	}
	for _, a := range language.AllergenMentions(m.text, pet.allergens()) {
		warning := book.messages["allergy-warning"].In(lang, "{thing}", a.Group)
		if recommended(a.Start, a.End) && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return join(lang, warnings...)
}

func (p Pet) allergens() []string {
	var names []string
	for _, fact := range p.Allergies {
		names = append(names, language.AllergensNamed(strings.TrimPrefix(language.Fold(fact), language.Fold(strings.TrimSpace(p.Name))))...)
	}
	return names
}

// recommendations returns a test of whether a folded reply speaks in favour of text[start:end].
func recommendations(text string) func(start, end int) bool {
	cues := tokenize(text, stanceWords().Find(text))
	for i := 1; i < len(cues); i++ {
		// In "不要给它喂" and "never give" the verb takes the side of the word before it.
		if before := cues[i-1]; cues[i].is("for") && before.is("avoid", "harm") && before.clause == cues[i].clause && cues[i].from-before.to <= closeBy {
			cues[i].groups = []string{"avoid"}
		}
	}
	sentences, clauses := ends(text, language.Sentences(text)), ends(text, language.Clauses(text))
	return func(start, end int) bool {
		thing := token{start: start, end: end}
		thing.sentence, _ = slices.BinarySearch(sentences, start+1)
		thing.clause, _ = slices.BinarySearch(clauses, start+1)
		return favoured(text, cues, thing)
	}
}

// favoured takes the stance on a thing from its clause, else its sentence, else the heading of the
// list that it is in.
func favoured(text string, cues []token, thing token) bool {
	next, _ := slices.BinarySearchFunc(cues, thing.end, func(t token, at int) int { return t.start - at })
	before, after := cues[:next], cues[next:]
	for len(before) > 0 && before[len(before)-1].start >= thing.start { // part of the thing's own name
		before = before[:len(before)-1]
	}
	if condemned(after, thing) {
		return false
	}
	if n := len(before); n > 0 && before[n-1].sentence == thing.sentence {
		ownVerdict := before[n-1].clause != thing.clause && len(after) > 0 && after[0].clause == thing.clause
		if !ownVerdict {
			return before[n-1].is("for", "switch")
		}
	}
	if len(after) > 0 && after[0].sentence == thing.sentence {
		return after[0].is("for") && !condemned(after, after[0])
	}
	colon := strings.LastIndex(text[:thing.start], ":\n")
	for _, cue := range slices.Backward(before) {
		if cue.start < colon {
			return cue.is("for", "switch") && !strings.Contains(text[cue.end:colon], "\n")
		}
	}
	return false
}

// condemned reports whether the rest of a thing's clause speaks against it: "…is toxic", "…-free",
// "把…换成".
func condemned(after []token, thing token) bool {
	for i, cue := range after {
		if cue.clause != thing.clause {
			break
		}
		if cue.is("harm") || i == 0 && (cue.is("switch") || cue.is("free") && cue.start <= thing.end+1) {
			return true
		}
	}
	return false
}
