package memory

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"petlore/shared/language"
)

var (
	//go:embed words/slot_names.txt
	slotNamesFile string
	//go:embed words/slot_grammar.txt
	slotGrammarFile string

	slotNames   = language.NewLexicon(slotNamesFile)
	slotGrammar = language.NewLexicon(slotGrammarFile)
)

// slotClause is one folded clause with the listed words found in it.
type slotClause struct {
	text           string
	names, grammar []language.Match
	hollow         []bool // for each byte, whether it is in a name or in a plain or denying word
	unsure         bool   // a hedge, a hypothetical or a question
}

// slotClauses splits content into clauses, also before each "but".
func slotClauses(content string) []slotClause {
	var clauses []slotClause
	add := func(text string) {
		if language.Key(text) != "" {
			// A fact leaves out its subject, and "is neutered" asks nothing.
			unsure := language.Hedge.In(text) || language.Hypothetical.In(text) || language.IsQuestion("it "+text)
			c := slotClause{text, slotNames.Find(text), slotGrammar.Find(text), make([]bool, len(text)), unsure}
			for i, m := range slices.Concat(c.names, c.grammar) {
				if i < len(c.names) || m.Group == "plain" || isDenial(m) {
					c.hollowOut(m)
				}
			}
			clauses = append(clauses, c)
		}
	}
	for _, text := range language.Clauses(language.Fold(content)) {
		start := 0
		for _, m := range slotGrammar.Find(text) {
			if m.Group == "turn" {
				add(text[start:m.Start])
				start = m.End
			}
		}
		add(text[start:])
	}
	return clauses
}

// hollowOut makes a word count as no substance.
func (c slotClause) hollowOut(m language.Match) {
	for at := m.Start; at < m.End; at++ {
		c.hollow[at] = true
	}
}

func (c slotClause) named(groups ...string) []language.Match {
	return slices.DeleteFunc(slices.Clone(c.names), func(m language.Match) bool { return !slices.Contains(groups, m.Group) })
}

func (c slotClause) has(group string) bool { return c.hasBefore(group, len(c.text)) }

func (c slotClause) hasBefore(group string, at int) bool {
	return slices.ContainsFunc(c.grammar, func(m language.Match) bool { return m.Group == group && m.End <= at })
}

// substance returns the letters and digits between two offsets that belong to
// no name of a slot and to no plain or denying word.
func (c slotClause) substance(from, to int) string {
	var rest strings.Builder
	for i, r := range c.text[from:max(from, to)] {
		if !c.hollow[from+i] && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			rest.WriteRune(r)
		}
	}
	return rest.String()
}

func isDenial(m language.Match) bool { return m.Group == "not" || m.Group == "deny" }

// denial is how much of a slot a clause denies.
type denial int

const (
	deniesNothing denial = iota
	deniesOne            // "not allergic to chicken", "off the pills"
	deniesAll            // "no allergies", "not spayed"
	deniesOthers         // "allergic to nothing else"
)

// denial judges c, given the words in it that name the slot and the group of
// words that end it.
func (c slotClause) denial(names []language.Match, ended string) denial {
	if len(names) > 0 && names[0].Group == "intact" {
		return deniesAll
	}
	for _, m := range c.grammar {
		if m.Group != ended {
			continue
		}
		if m.Word != "anymore" && language.Negation.In(c.text[:m.Start]) || c.has("planned") {
			return deniesNothing // 一直没停药, "will stop in May"
		}
		return deniesOne
	}
	at := slices.IndexFunc(c.grammar, func(m language.Match) bool { return c.denies(m, names) })
	switch {
	case at < 0 || c.has("except"):
		return deniesNothing
	case c.has("others"):
		return deniesOthers
	case c.general(c.grammar[at], names):
		return deniesAll
	}
	return deniesOne
}

// denies reports whether the word m denies the slot rather than something else
// in the clause, as in 对没煮熟的蛋过敏.
func (c slotClause) denies(m language.Match, names []language.Match) bool {
	if !isDenial(m) {
		return false
	}
	if len(names) == 0 { // a bare 无, or a denial in words that no list has
		return c.substance(0, m.Start) == "" && (c.substance(m.End, len(c.text)) == "" || m.Group == "deny" || c.has("others") || c.changed()) ||
			c.has("others")
	}
	name := names[len(names)-1]
	if m.Start < name.End && m.End > name.Start { // inside the name: 不耐受 is no denial, "not fixed" is
		return name.Group == "spayed"
	}
	if m.Start >= name.End { // 绝育还没做, "allergies: none"
		return c.substance(name.End, len(c.text)) == ""
	}
	if c.hasBefore("object", m.Start) && c.substance(m.End, name.Start) != "" {
		return false
	}
	const oneWord = len("chicken")
	gap := c.substance(m.End, name.Start)
	return m.Group == "deny" || gap == "" || c.has("others") || hanCount(gap) == 0 && len(gap) <= oneWord
}

// changed reports whether c ends in the 了 of "no longer".
func (c slotClause) changed() bool { return strings.HasSuffix(language.Key(c.text), "了") }

// particular reports whether name is that of one thing, not of a whole slot.
func (c slotClause) particular(name language.Match) bool {
	slot := Slot(name.Group)
	whole := func(m language.Match) bool { return m.Group == "general" && m.Start == name.Start }
	return (slot.Category() == "" || slot.Safety()) && !slices.ContainsFunc(c.names, whole)
}

// general reports whether the denial m covers the whole slot.
func (c slotClause) general(m language.Match, names []language.Match) bool {
	from := m.Start // what stands before is the pet's name, unless it is an object
	if len(names) > 0 {
		from = min(from, names[0].Start)
	}
	if c.hasBefore("object", from) || m.Word == "不" || strings.ContainsAny(c.text[:from], "年月") {
		from = 0
	}
	return !slices.ContainsFunc(names, c.particular) && !c.changed() && m.Word != "no longer" && m.Word != "不是" && c.substance(from, len(c.text)) == ""
}

func hanCount(s string) int {
	n := 0
	for _, r := range s {
		if unicode.Is(unicode.Han, r) {
			n++
		}
	}
	return n
}
