package language

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed words/allergens.txt
var allergenFile string

var allergenWords = NewLexicon(allergenFile)

// surroundings is the kind of the allergens that nobody gives a pet.
const surroundings = "surroundings"

// FindAllergens returns the common allergens in any text. A match's Group is its kind, such as "dairy" for
// 酸奶. A word of several kinds, such as "poultry", is one match for each.
func FindAllergens(text string) []Match {
	return slices.DeleteFunc(allergenWords.Find(text), isGrammar)
}

// AllergensNamed returns the allergens of a statement or a list, common or not, each once and as written:
// 对鸡肉和袋鼠肉过敏，吃鸭肉没事 names 鸡肉 and 袋鼠肉. Any word that it does not know for grammar is
// taken for an allergen, so leave out the pet's name.
func AllergensNamed(statement string) []string {
	var names []string
	for _, clause := range allergyClauses(statement) {
		found := allergenWords.Find(clause)
		if hasGroup(found, ":tolerated") {
			continue
		}
		// A clause that neither states the allergy nor just goes on with its list describes it.
		describes := !hasGroup(found, ":allergy") && hasGroup(found, ":frame")
		for _, run := range allergenRuns(clause, found) {
			common, whole := commonAllergensIn(run)
			if !whole && !describes {
				common = []string{run}
			}
			for _, name := range common {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// AllergenMentions finds in text the allergens that [AllergensNamed] returned, under any name of their kind: "cheese"
// for 牛奶. A match's Group is the name, folded. Pollen, fleas and the like are left out, since
// advice that mentions them is about keeping them away.
func AllergenMentions(text string, names []string) []Match {
	var mentions []Match
	var own strings.Builder
	inText := FindAllergens(text)
	for _, name := range names {
		name = Fold(name)
		kinds := FindAllergens(name)
		if hasGroup(kinds, surroundings) {
			continue
		}
		for _, m := range inText {
			if hasGroup(kinds, m.Group) {
				m.Group = name
				mentions = append(mentions, m)
			}
		}
		if _, whole := commonAllergensIn(name); !whole {
			own.WriteString("[" + name + "]\n" + name + "\n")
			if stem := strings.TrimRight(name, "肉类"); utf8.RuneCountInString(stem) > 1 {
				own.WriteString(stem + "\n")
			}
		}
	}
	return append(mentions, NewLexicon(own.String()).Find(text)...)
}

// allergyClauses splits a statement into clauses, also at "but".
func allergyClauses(statement string) []string {
	var all []string
	for _, clause := range Clauses(statement) {
		at := 0
		for _, w := range allergenWords.Find(clause) {
			if w.Group == ":turn" {
				all, at = append(all, clause[at:w.Start]), w.End
			}
		}
		all = append(all, clause[at:])
	}
	return all
}

// allergenRuns returns what lies between a clause's grammar and punctuation.
func allergenRuns(clause string, found []Match) []string {
	rest := []byte(clause)
	for _, w := range found {
		if isGrammar(w) {
			copy(rest[w.Start:], strings.Repeat(",", w.End-w.Start))
		}
	}
	var all []string
	for run := range strings.FieldsFuncSeq(string(rest), func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' }) {
		if run = strings.Trim(run, " -"); run != "" {
			all = append(all, run)
		}
	}
	return all
}

// commonAllergensIn returns the common allergens in run, and whether they are all of it: 鸡肉牛肉 is two,
// but 鱼腥草 is a name of its own.
func commonAllergensIn(run string) (common []string, whole bool) {
	for _, m := range FindAllergens(run) {
		common = append(common, run[m.Start:m.End])
	}
	common = slices.Compact(common)
	return common, Key(strings.Join(common, "")) == Key(run)
}

func isGrammar(m Match) bool { return strings.HasPrefix(m.Group, ":") }

func hasGroup(matches []Match, group string) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.Group == group })
}
