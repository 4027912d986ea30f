package triage

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petlore/shared/language"
)

// allergenMentions finds the pet's allergens in a folded text. A match's Group is the allergen as
// the pet's record words it.
func allergenMentions(text string, pet Pet) []language.Match {
	if len(pet.Allergies) == 0 {
		return nil
	}
	listed, unlisted := allergensOf(pet)
	var mentions []language.Match
	for _, m := range allergenWords().Find(text) {
		if name, ok := listed[m.Group]; ok {
			m.Group = name
			mentions = append(mentions, m)
		}
	}
	var source strings.Builder
	for _, name := range unlisted {
		source.WriteString("[" + name + "]\n" + name + "\n")
		if stem := strings.TrimRight(name, "肉类"); utf8.RuneCountInString(stem) > 1 {
			source.WriteString(stem + "\n")
		}
	}
	return append(mentions, language.NewLexicon(source.String()).Find(text)...)
}

// allergensOf reads the allergy facts. It returns the recorded word for each group of allergens.txt
// that they name, and whatever else they name.
func allergensOf(pet Pet) (listed map[string]string, unlisted []string) {
	listed = map[string]string{}
	for _, fact := range pet.Allergies {
		for _, clause := range allergyClauses(language.Fold(fact)) {
			words := allergenWords().Find(clause)
			if hasGroup(words, ":tolerated") {
				continue
			}
			for _, w := range words {
				if !strings.HasPrefix(w.Group, ":") {
					listed[w.Group] = w.Word
				}
			}
			// A clause that neither states the allergy nor just goes on with its list describes it.
			if hasGroup(words, ":allergy") || !hasGroup(words, ":frame") {
				unlisted = append(unlisted, leftovers(clause, words, pet.Name)...)
			}
		}
	}
	return listed, unlisted
}

// allergyClauses splits a fact into clauses, also at "but".
func allergyClauses(fact string) []string {
	var clauses []string
	for _, clause := range language.Clauses(fact) {
		at := 0
		for _, w := range allergenWords().Find(clause) {
			if w.Group == ":turn" {
				clauses, at = append(clauses, clause[at:w.Start]), w.End
			}
		}
		clauses = append(clauses, clause[at:])
	}
	return clauses
}

// leftovers returns the runs of letters in a clause that are not the pet's name or grammar, and not
// just a listed allergen. A run keeps the listed words inside it, so 鹰嘴豆 and 鱼腥草 stay whole.
func leftovers(clause string, words []language.Match, petName string) []string {
	rest := []byte(clause)
	for _, w := range words {
		if strings.HasPrefix(w.Group, ":") {
			copy(rest[w.Start:], strings.Repeat(",", w.End-w.Start))
		}
	}
	text := string(rest)
	if name := language.Fold(strings.TrimSpace(petName)); name != "" {
		text = strings.TrimPrefix(text, name)
	}
	var runs []string
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' }) {
		run = strings.Trim(run, " -")
		if run != "" && !slices.ContainsFunc(words, func(w language.Match) bool { return clause[w.Start:w.End] == run }) {
			runs = append(runs, run)
		}
	}
	return runs
}

func hasGroup(words []language.Match, group string) bool {
	return slices.ContainsFunc(words, func(w language.Match) bool { return w.Group == group })
}
