package language

import "slices"

// Covers reports whether a says all that b says: each content word of b is in a, affirmed or denied
// alike. A Chinese character counts only beside one of its neighbours, so 对牛肉过敏，对鸡蛋过敏 does
// not cover 对鸡肉过敏. A text with no content is covered by nothing.
func Covers(a, b string) bool {
	type phrase struct {
		first, second string
		denied        bool
	}
	said := map[phrase]bool{}
	for _, clause := range Clauses(a) {
		words, denied := contentOf(clause)
		for i, w := range words {
			said[phrase{w.key, "", denied}] = true
			if i > 0 {
				said[phrase{words[i-1].key, w.key, denied}] = true
			}
		}
	}
	covered := false
	for _, clause := range Clauses(b) {
		words, denied := contentOf(clause)
		for i, w := range words {
			var ways []phrase
			if i > 0 && joined(words[i-1], w) {
				ways = append(ways, phrase{words[i-1].key, w.key, denied})
			}
			if i+1 < len(words) && joined(w, words[i+1]) {
				ways = append(ways, phrase{w.key, words[i+1].key, denied})
			}
			if ways == nil {
				ways = append(ways, phrase{w.key, "", denied})
			}
			if covered = slices.ContainsFunc(ways, func(p phrase) bool { return said[p] }); !covered {
				return false
			}
		}
	}
	return covered
}

// contentOf returns the units of a clause that are neither grammar nor negation, and whether it has
// a negation.
func contentOf(clause string) (content []unit, denied bool) {
	folded := Fold(clause)
	all := unitsOf(folded)
	negations := cueWords[Negation].find(folded, all)
	rest := negations
	for _, u := range all {
		for len(rest) > 0 && rest[0].End <= u.start {
			rest = rest[1:]
		}
		if u.isContent() && (len(rest) == 0 || u.start < rest[0].Start) {
			content = append(content, u)
		}
	}
	return content, len(negations) > 0
}

// joined reports whether two units are Chinese characters with nothing between them.
func joined(a, b unit) bool { return a.kind == hanUnit && b.kind == hanUnit && a.end == b.start }
