package rules

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// slotClause is one clause, as written, with what was found in it.
type slotClause struct {
	span                      // in the whole text
	text                      string
	names, grammar, negations []language.Match
	amounts                   []language.Amount
	masked                    []bool // for each byte, whether it is in a name, an amount or a small word
	unsure                    bool   // a hedge, a hypothetical or a question
}

// A span is a range of bytes.
type span struct{ from, to int }

func (s span) covers(a language.Amount) bool { return s.from <= a.Start && a.End <= s.to }

func anyCovers(spans []span, a language.Amount) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.covers(a) })
}

// clausesOf splits content into clauses, also before each "but". A list of
// allergens stays whole, and so do a measurement and its figure.
func clausesOf(content string) []slotClause {
	var clauses []slotClause
	add := func(from, to int) {
		c, last := clauseAt(content, from, to), len(clauses)-1
		if last >= 0 && (c.goesOnListing(clauses[last]) || c.answers(clauses[last])) {
			clauses[last] = clauseAt(content, clauses[last].from, to)
		} else if language.Key(c.text) != "" {
			clauses = append(clauses, c)
		}
	}
	if !utf8.ValidString(content) {
		return nil
	}
	end := 0
	for _, text := range language.Clauses(content) {
		start := end + strings.Index(content[end:], text)
		from := start
		for _, m := range slotWords().Find(text) {
			if m.Group == "turn" {
				add(from, start+m.Start)
				from = start + m.Start
			}
		}
		end = start + len(text)
		add(from, end)
	}
	return clauses
}

// bloodCountPattern matches a line of a blood count, whichever cells it is of: NEU%, LYM#.
var bloodCountPattern = pattern(`\b[A-Z]{3,5}[%#]`)

func clauseAt(content string, from, to int) slotClause {
	text := content[from:to]
	c := slotClause{
		span: span{from, to}, text: text, masked: make([]bool, len(text)),
		names: nameWords().Find(text), grammar: slotWords().Find(text), negations: language.Negation.Find(text), amounts: language.FindAmounts(text),
		// A fact leaves out its subject, and "is neutered" asks nothing.
		unsure: language.Hedge.In(text) || language.Hypothetical.In(text) || language.IsQuestion("it "+text),
	}
	if strings.ContainsAny(text, "%#") {
		for _, at := range bloodCountPattern().FindAllStringIndex(text, -1) {
			c.names = append(c.names, language.Match{Group: "measurement", Start: at[0], End: at[1]})
		}
	}
	small := c.words("plain", "regimen", "turn", "stopped", "next", "once", "no_longer")
	for _, m := range slices.Concat(c.names, c.negations, small) {
		c.mask(m.Start, m.End)
	}
	for _, a := range c.amounts {
		c.mask(a.Start, a.End)
	}
	return c
}

func (c slotClause) mask(from, to int) {
	for at := from; at < to; at++ {
		c.masked[at] = true
	}
}

// matches returns where a pattern matches within a part of c.
func (c slotClause) matches(p func() *regexp.Regexp, within span) (all []span) {
	for _, at := range p().FindAllStringIndex(c.text[within.from:within.to], -1) {
		all = append(all, span{within.from + at[0], within.from + at[1]})
	}
	return all
}

// unmasked returns the text between two offsets, with spaces for what is masked.
func (c slotClause) unmasked(from, to int) string {
	text := []byte(c.text[from:max(from, to)])
	for i := range text {
		if c.masked[from+i] {
			text[i] = ' '
		}
	}
	return string(text)
}

func inGroups(found []language.Match, groups []string) []language.Match {
	return slices.DeleteFunc(slices.Clone(found), func(m language.Match) bool { return !slices.Contains(groups, m.Group) })
}

func (c slotClause) named(groups ...string) []language.Match { return inGroups(c.names, groups) }

func (c slotClause) words(groups ...string) []language.Match { return inGroups(c.grammar, groups) }

func (c slotClause) has(groups ...string) bool { return len(c.words(groups...)) > 0 }

// substance returns the letters between two offsets that are not masked.
func (c slotClause) substance(from, to int) []rune {
	var rest []rune
	for i, r := range c.text[from:max(from, to)] {
		if !c.masked[from+i] && unicode.IsLetter(r) {
			rest = append(rest, r)
		}
	}
	return rest
}

// bare reports whether nothing of substance stands between two offsets.
func (c slotClause) bare(from, to int) bool { return len(c.substance(from, to)) == 0 }

// beside reports whether one of the words stands next to s.
func (c slotClause) beside(words []language.Match, s span) bool {
	return slices.ContainsFunc(words, func(m language.Match) bool { return c.bare(min(m.End, s.to), max(m.Start, s.from)) })
}

// restartPattern matches what parts a negation from a statement that follows: 没精神|还对鸡肉过敏.
var restartPattern = anyCase(`[^现現出是][有对對]|[还還又]|\b(?:and|because|as|s?he)\b`)

// denial reports whether a negation bears on the words at s and, if so, whether
// it does so plainly. That in 对没煮熟的蛋过敏 bears on something else.
func (c slotClause) denial(s span) (denied, plainly bool) {
	for _, m := range c.negations {
		governed := slices.ContainsFunc(c.words("object", "unable"), func(w language.Match) bool { return w.Start <= m.Start })
		switch {
		case c.has("except"):
		case m.Start >= s.to: // 绝育还没做, "allergies: none"
			if c.bare(s.to, len(c.text)) && !c.has("regimen") {
				return true, true
			}
		case m.End < s.from && (governed && !c.bare(m.End, s.from) || restartPattern().MatchString(c.text[m.End:s.from])):
		case c.bare(m.End, s.from):
			return true, true
		default:
			denied = true
		}
	}
	return denied, false
}

// negatesThing reports whether a negation leads to a thing that belongs with the
// name after it, as in "no beef allergy" but not in 不吃牛肉会过敏.
func (c slotClause) negatesThing(slot memory.Slot, thing, name span) bool {
	if len(c.negations) == 0 || c.negations[0].End > thing.from || thing.from >= name.from || c.has("unable") {
		return false
	}
	between := c.text[c.negations[0].End:name.from]
	return !restartPattern().MatchString(between) && (slot != memory.Allergy || !strings.Contains(between, "吃"))
}

// deniesAll reports whether a denial covers a whole slot, as "no allergies" does
// and "not allergic to beef" and 不过敏了 do not.
func (c slotClause) deniesAll(names []language.Match) bool {
	from := c.negations[0].Start // what stands before is the pet's name, unless it is an object or a time
	if len(names) > 0 {
		from = min(from, names[0].Start)
	}
	if c.has("object") || strings.HasPrefix(c.negations[0].Word, "不") || strings.ContainsAny(c.text[:from], "年月") {
		from = 0
	}
	return c.bare(from, len(c.text)) && !slices.ContainsFunc(names, c.particular) && !c.changed() && !c.has("others", "fussy", "unable")
}

// changed reports whether c speaks of what is so no longer.
func (c slotClause) changed() bool {
	return len(c.negations) > 0 && (strings.HasSuffix(language.Key(c.text), "了") || c.has("no_longer"))
}

// particular reports whether name is that of one thing, not of a whole slot.
func (c slotClause) particular(name language.Match) bool {
	whole := func(m language.Match) bool { return m.Group == "general" && m.Start == name.Start }
	switch memory.Slot(name.Group) {
	case memory.Spayed, memory.VaccineDate, memory.DewormDate, memory.Measurement, memory.Weight, memory.DietBrand:
		return false
	}
	return !slices.ContainsFunc(c.names, whole)
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }
