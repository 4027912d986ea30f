package reading

import (
	"regexp"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file finds, without a model, the known fact that new words take back.

// revise aims c at the known fact it contradicts: as a correction if the owner
// says that was a mistake, and otherwise as a change.
func (r *reader) revise(t turn, c Candidate) Candidate {
	if i := r.revised(t, c.Content, memory.Category(c.Category).Subject()); i >= 0 {
		c.Action, c.Target = string(memory.Conflict), ShortID(i)
		if t.corrects {
			c.Action = string(memory.Correct)
		}
	}
	return c
}

// renewing gives f the words of the known fact that it only repeats, so that it
// renews that fact and does not stand beside it.
func (r *reader) renewing(f Finding) Finding {
	i := slices.IndexFunc(r.Known, func(k memory.Fact) bool { return f.Claim.Target == "" && repeats(f.Claim, k) })
	if i >= 0 {
		f.Claim.Content, f.Claim.Category = r.Known[i].Content, r.Known[i].Category
	}
	return f
}

func repeats(c memory.Claim, k memory.Fact) bool {
	said, known := particulars(c.Content), particulars(k.Content)
	added := missing(said, known)
	switch {
	case !current(k), c.Category.Subject() != k.Category.Subject(), c.Slot != k.Slot:
		return false
	case against(c.Content) != against(k.Content), slices.ContainsFunc(added, isNumber):
		return false
	case c.Slot == memory.Spayed:
		return c.Date == ""
	case c.Slot.Safety(), c.Slot == memory.DietBrand:
		return len(added) == 0 && len(missing(known, said)) == 0
	case c.Slot != "", c.Category == memory.Health, c.Category == memory.Events:
		return false // it may have happened again
	}
	all := len(known) > 1 && len(missing(known, said)) == 0
	return 2*len(added) < len(said) && (all || len(added) == 0 || sharesTopic(c.Content, k.Content) && 3*shared(known, said) >= 2*len(known))
}

func current(k memory.Fact) bool { return k.Status == memory.Active || k.Status == "" }

// revised returns the index of the known fact that content contradicts, or -1.
func (r *reader) revised(t turn, content string, subject memory.Subject) int {
	return slices.IndexFunc(r.Known, func(k memory.Fact) bool {
		return current(k) && k.Category.Subject() == subject && language.Key(k.Content) != language.Key(content) && r.contradicts(t, content, k)
	})
}

func (r *reader) contradicts(t turn, content string, k memory.Fact) bool {
	if k.Category.Subject() == memory.Owner {
		return slices.ContainsFunc([]string{"home", "job", "length"}, func(group string) bool {
			return ownerWords.has(content, group) && ownerWords.has(k.Content, group) && !language.Covers(k.Content, content)
		}) || opposes(content, k.Content)
	}
	slot, value := memory.ReadSlot("", content, t.Time)
	if k.Slot == "" {
		k.Slot, k.Value = memory.ReadSlot("", k.Content, t.Time)
	}
	switch {
	case k.Risk():
		return slot == "" && r.retracts(t, content, k)
	case k.Slot != "" && slot != "":
		// A later weight or jab simply follows the earlier one; only a mistake needs aiming.
		changed := slot == memory.DietBrand && !language.Covers(k.Content, content) || t.corrects
		return slot == k.Slot && value.Kind == k.Value.Kind && changed
	}
	return slot == "" && (opposes(content, k.Content) || t.corrects && differsInOne(content, k.Content))
}

// retracts reports whether content says that the risk k is over or never was.
func (r *reader) retracts(t turn, content string, k memory.Fact) bool {
	if slot, _ := memory.ReadSlot(k.Slot, content, t.Time); slot != "" {
		return false
	}
	named := particulars(content)
	if len(named) > 0 {
		return 2*shared(named, particulars(k.Content)) > min(len(named), len(particulars(k.Content)))
	}
	sameSlot := func(other memory.Fact) bool { return other.Slot == k.Slot && other.ID != k.ID }
	return hintWords.has(content, string(k.Slot)) && !slices.ContainsFunc(r.Known, sameSlot) // 药停了
}

var commonPattern = pattern(`过敏|不耐受|药|停|不再|每天|[好用完掉]了|\b(?:allerg\w+|longer|any ?more|stopped|off|daily|meds?|medic\w+)\b`)

// particulars returns the terms that tell one fact from another of its kind.
func particulars(text string) []string {
	return terms(framingWords.without(commonPattern().ReplaceAllString(language.Fold(text), " "), "framing"))
}

// opposes reports whether one text denies what the other affirms.
func opposes(a, b string) bool {
	x, y := particulars(a), particulars(b)
	fewer := min(len(x), len(y))
	return against(a) != against(b) && fewer > 0 && 3*shared(x, y) > 2*fewer && (fewer > 1 || len(x) == len(y))
}

// differsInOne reports whether two texts are alike but for one term, as 左耳发炎 and 右耳发炎 are.
func differsInOne(a, b string) bool {
	x, y := particulars(a), particulars(b)
	return len(missing(x, y)) == 1 && len(missing(y, x)) == 1 && shared(x, y) > 1
}

// swapPatterns match "not this but that". Each has the groups wrong and right.
var swapPatterns = []func() *regexp.Regexp{
	pattern(`不是(?P<wrong>[^，,。 ]+?)[，, ]*而?是(?P<right>[^，,。！! ]+)`),
	pattern(`是(?P<right>[^，,。 是]+?)[，, ]*而?不是(?P<wrong>[^，,。！! ]+)`),
	pattern(`(?i)\bnot (?P<wrong>\w+),? (?:but|it's|it is|it was) (?P<right>\w+)`),
	pattern(`(?i)(?P<right>[\w.]+),? not (?P<wrong>\w[\w.]*\w|\w)`),
}

// swapped reads 不是鸡肉，是牛肉 as a known fact with one thing replaced. It also
// returns the clauses that this uses up.
func (r *reader) swapped(t turn) (Candidate, []int) {
	for _, swap := range swapPatterns {
		m := swap().FindStringSubmatch(t.Text)
		if m == nil {
			continue
		}
		wrong, right := trimEnd(m[swap().SubexpIndex("wrong")]), trimEnd(m[swap().SubexpIndex("right")])
		places := r.only(t).locate(m[0])
		for i, k := range r.Known {
			if blank(wrong) || blank(right) || len(places) == 0 || !strings.Contains(k.Content, wrong) || language.Covers(k.Content, right) ||
				strings.Contains(language.Fold(wrong), "过敏") != strings.Contains(language.Fold(right), "过敏") {
				continue
			}
			var used []int
			for j := places[0].from; j < places[0].to; j++ {
				used = append(used, j)
			}
			return Candidate{
				Quote: m[0], Category: string(k.Category), Content: strings.Replace(k.Content, wrong, right, 1), Slot: string(k.Slot),
				Confidence: plainConfidence, Action: string(memory.Correct), Target: ShortID(i),
			}, used
		}
	}
	return Candidate{}, nil
}
