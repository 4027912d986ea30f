package reading

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// Read checks each fact in a model's reply to [Passage.Prompt], and adds what is
// too important to depend on a model: answers about the profile, and risks that
// the owner stated plainly. It fails only if the reply holds nothing readable,
// which is worth another try.
func (p Passage) Read(reply string) (Result, error) {
	entries, err := parseReply(reply)
	if err != nil {
		return Result{}, err
	}
	r := p.reader()
	var result Result
	var doubted []string // quotes that the model itself is unsure of
	for _, e := range entries {
		f, err := Finding{}, e.err
		if err == nil {
			f, err = r.check(e.Candidate)
		}
		if err != nil {
			result.skip(e.Content, err)
		} else if !r.answeredBy(f) {
			result.add(f)
		}
		if e.rated && e.Confidence < minConfidence && !blank(e.Quote) {
			doubted = append(doubted, language.Key(e.Quote))
		}
	}
	byModel := slices.Clone(result.Findings)
	for _, t := range r.turns {
		for _, f := range r.answers(t) {
			result.add(f)
		}
		for _, f := range r.essentials(t) {
			quote := language.Key(f.Claim.Quote)
			overlaps := func(other string) bool { return strings.Contains(quote, other) || strings.Contains(other, quote) }
			if !slices.ContainsFunc(doubted, overlaps) && !slices.ContainsFunc(byModel, f.foundAs) {
				result.add(f)
			}
		}
	}
	result.sort()
	return result, nil
}

// answeredBy reports whether the rules' reading of an answer stands in for f.
func (r *reader) answeredBy(f Finding) bool {
	t := r.turns[f.Message]
	return t.answer.contents != nil && (t.answer.complete || f.Claim.Slot == t.question.slot && !f.Claim.Slot.Safety())
}

// essentials returns the risks that t states and its answer in full words.
func (r *reader) essentials(t turn) []Finding {
	var ruled Result
	r.byRule(t, &ruled)
	return slices.DeleteFunc(ruled.Findings, func(f Finding) bool {
		slot, value := memory.ReadSlot(f.Claim.Slot, f.Claim.Content, t.Time)
		return slot == "" || slot != t.question.slot && (!slot.Safety() || value.None)
	})
}

// foundAs reports whether other, from the model, already says what f says.
func (f Finding) foundAs(other Finding) bool {
	mine, theirs := f.Claim, other.Claim
	if mine.Slot != theirs.Slot {
		return theirs.Slot.Safety() && language.Covers(theirs.Content, mine.Content)
	}
	if items := allergens(mine.Content); len(items) > 0 {
		return len(missing(terms(strings.Join(items, " ")), terms(theirs.Content))) == 0
	}
	a, b := particulars(mine.Content), particulars(theirs.Content)
	return !mine.Slot.Safety() && f.Message == other.Message || 2*shared(a, b) > min(len(a), len(b)) || len(a) == 0
}
