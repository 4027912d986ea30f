package language

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed words/household.txt
var householdFile string

var householdWords = NewLexicon(householdFile)

// A PetMention is a word for one or more of the pets.
type PetMention struct {
	Pets       []HouseholdPet // none for a pronoun
	Start, End int            // byte offsets in the folded clause

	sex    string         // of a pronoun, if it tells
	joined bool           // to the mention before, by "and"
	owns   bool           // it only says whose something is: 吃了旺财的药
	maybe  []HouseholdPet // others that it could stand for
}

// subject reports whether m, as the first of a text, says whom that is about.
func (m PetMention) subject() bool { return len(m.Pets)+len(m.maybe) > 0 && !m.owns }

func (m PetMention) fits(p HouseholdPet) bool { return m.sex == "" || p.Sex == "" || p.Sex == m.sex }

var (
	// groupOurs ends the words before a species that make it the owner's.
	groupOurs = mentionPattern(`(^\s*(?:[今昨前][天晚早]|[早晚]上|[上中下]午|刚[才刚]?|最近|现在|还有|然后|但是|可是|那)*|(?:我们?|咱们?)家?的?|家里的?)(那只|这只)?[小老]?$|\b(the|my|our) (old |little |poor )?$`)
	// groupSeveral ends the words before a species that mean more than one of it.
	groupSeveral = mentionPattern(`\b(both|all)( of)?( the| my| our)?( two| three| four| five| \d)? $|([两俩三四五六2-9][只条个]|俩|所有的?)$`)
	// groupSubject opens what follows "both" or "all three" when they are animals.
	groupSubject = mentionPattern(`^( of them)?( (are|were|have|had|has|got|get|ate|eat|need|take|took|threw|went|keep|just|\w+ed)\b|\W*$)`)
	// groupFood ends the words before a name that make it the food it is named after.
	groupFood = mentionPattern(`([吃喝啃]了?(一?[点些个根块口])?|\b(a|an|some) )$`)
	groupAnd  = mentionPattern(`^\s*(和|跟|与|及|还有|、|&|and)\s*$`)
)

func mentionPattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Mentions finds the words for pets in one clause, in order: names, "the cat"
// if there is only one, "both", and "he" or "she".
func (h Household) Mentions(clause string) []PetMention {
	return slices.DeleteFunc(h.mentions(clause), func(m PetMention) bool { return m.Pets == nil && m.maybe != nil })
}

// everyMention finds those of a whole text, and also "the cat" where there are several.
func (h Household) everyMention(text string) (all []PetMention) {
	for _, clause := range Clauses(text) {
		all = append(all, h.mentions(clause)...)
	}
	return all
}

func (h Household) mentions(clause string) []PetMention {
	text := Fold(clause)
	found := h.names(text)
	for _, w := range householdWords.Find(text) {
		m := PetMention{Start: w.Start, End: w.End}
		first := !slices.ContainsFunc(found, func(f PetMention) bool { return f.Start < m.Start })
		switch w.Group {
		case "it":
		case "male", "female":
			m.sex = w.Group
		default:
			if m.Pets, m.maybe = h.living().meantBy(w, text, first); len(m.Pets)+len(m.maybe) == 0 {
				continue
			}
		}
		found = addMention(found, m)
	}
	slices.SortFunc(found, func(a, b PetMention) int { return a.Start - b.Start })
	for i := 1; i < len(found); i++ {
		found[i].joined = groupAnd().MatchString(text[found[i-1].End:found[i].Start])
	}
	return found
}

// meantBy returns the pets that a word for a species or for several stands for, or
// may stand for. first says that the clause has mentioned no pet before it.
func (h Household) meantBy(w Match, text string, first bool) (pets, maybe []HouseholdPet) {
	before, after := lastWords(text[:w.Start]), text[w.End:]
	if slices.Contains(Species(), w.Group) {
		kind := h.where(func(p HouseholdPet) bool { return p.Species == w.Group })
		plural := text[w.End-1] == 's' || strings.HasPrefix(after, "们")
		switch {
		case groupSeveral().MatchString(before), plural && before != "" && groupOurs().MatchString(before):
			return kind, nil
		case plural || !groupOurs().MatchString(before):
			return nil, nil
		case len(kind) == 1:
			return kind, nil
		}
		return nil, kind
	}
	counted := w.Group == "all" || w.Group == "two" && len(h) == 2 || w.Group == "three" && len(h) == 3 || w.Group == "four" && len(h) == 4
	if counted && first && len(h) > 1 && (!latin(text, w.Start) || groupSubject().MatchString(after)) {
		return h, nil
	}
	return nil, nil
}

// names finds the pets' names and nicknames in a folded text. A longer name hides those in it.
func (h Household) names(text string) []PetMention {
	var names []string
	for _, p := range h {
		names = append(names, p.names()...)
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	var found []PetMention
	for _, name := range names {
		name = folded(name)
		for end := 0; name != ""; {
			i := strings.Index(text[end:], name)
			if i < 0 {
				break
			}
			start := end + i
			end = start + len(name)
			inWord := latin(text, start) && latin(text, start-1) || latin(text, end-1) && latin(text, end)
			before := lastWords(text[:start])
			// A name of one character is too common inside other words.
			if !inWord && !groupFood().MatchString(before) && (utf8.RuneCountInString(name) > 1 || groupOurs().MatchString(before)) {
				named := h.byName(name)
				owns := start > 0 && (strings.HasPrefix(text[end:], "的") || strings.HasPrefix(text[end:], "'s"))
				found = addMention(found, PetMention{Pets: named[:1:1], maybe: named[1:], owns: owns, Start: start, End: end})
			}
		}
	}
	return found
}

// addMention appends m unless it overlaps a mention already found.
func addMention(found []PetMention, m PetMention) []PetMention {
	if slices.ContainsFunc(found, func(f PetMention) bool { return f.Start < m.End && m.Start < f.End }) {
		return found
	}
	return append(found, m)
}

// lastWords returns more of the end of text than any pattern needs.
func lastWords(text string) string { return text[max(len(text)-48, 0):] }

func latin(text string, i int) bool {
	return i >= 0 && i < len(text) && 'a' <= text[i] && text[i] <= 'z'
}

func folded(name string) string { return strings.TrimSpace(Fold(name)) }
