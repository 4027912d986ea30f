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
		if e.rated && e.Confidence < memory.MinConfidence && !blank(e.Quote) {
			doubted = append(doubted, e.Quote)
		}
	}
	byModel, skippedByModel := slices.Clone(result.Findings), slices.Clone(result.Skipped)
	for _, t := range r.turns {
		for _, f := range r.answers(t) {
			if !slices.ContainsFunc(byModel, f.foundAs) || !f.Claim.Slot.Safety() {
				result.add(f)
			}
		}
		essential := r.essentials(t)
		for _, s := range essential.Skipped {
			if !slices.ContainsFunc(skippedByModel, s.repeats) {
				result.Skipped = append(result.Skipped, s)
			}
		}
		for _, f := range essential.Findings {
			overlaps := func(quote string) bool { return overlap(quote, f.Claim.Quote) }
			if !slices.ContainsFunc(doubted, overlaps) && !slices.ContainsFunc(byModel, f.foundAs) {
				result.add(f)
			}
		}
	}
	result.settle()
	return result, nil
}

// answeredBy reports whether the rules' reading of an answer stands in for f.
func (r *reader) answeredBy(f Finding) bool {
	t := r.turns[f.Message]
	return t.answer.contents != nil && (t.answer.complete || f.Claim.Slot == t.question.slot && !f.Claim.Slot.Safety())
}

// essentials returns the risks that t states and its answer in full words, and
// the skips of risks that lack only the right pet.
func (r *reader) essentials(t turn) Result {
	var ruled Result
	r.byRule(t, &ruled)
	ruled.Skipped = slices.DeleteFunc(ruled.Skipped, func(s Skip) bool {
		return !strings.HasSuffix(s.Reason, givePetID) || !plainSlot(s.Content, t.Time).Safety()
	})
	ruled.Findings = slices.DeleteFunc(ruled.Findings, func(f Finding) bool {
		slot, value := memory.ReadSlot(f.Claim.Slot, f.Claim.Content, t.Time)
		return slot == "" || slot != t.question.slot && (!slot.Safety() || value.None)
	})
	return ruled
}

func (s Skip) repeats(other Skip) bool {
	return s.Reason == other.Reason && overlap(s.Content, other.Content)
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
	switch {
	case !mine.Slot.Safety() && f.Message == other.Message, len(missing(a, b)) == 0:
		return true
	case overlap(mine.Quote, theirs.Quote):
		return 2*shared(a, b) >= min(len(a), len(b))
	}
	return len(b) > 0 && len(missing(b, a)) == 0 // 肾脏病 is not 心脏病, however alike
}

// overlap reports whether one quote holds the other.
func overlap(a, b string) bool {
	a, b = language.Key(a), language.Key(b)
	return strings.Contains(a, b) || strings.Contains(b, a)
}
