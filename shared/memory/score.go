package memory

import (
	"math"
	"time"
)

const (
	// MinConfidence is the least confidence at which a model's claim is kept.
	MinConfidence = 60

	fadedScore    = 40 // at or below it, a fact is no longer volunteered
	decayDays     = 180
	mentionBonus  = 0.1
	maxMentionMul = 2
	clashedWeight = 0.3
)

// weight is how much a source counts, or 0 if there is no such source.
func (s Source) weight() float64 {
	switch s {
	case VetConfirmed:
		return 1.5
	case UserStated:
		return 1
	case Inferred, External:
		return 0.6
	}
	return 0
}

// Score is the strength of f at a moment: its confidence, faded by age and
// weighted by mentions and source.
func (f *Fact) Score(now time.Time) float64 {
	return f.firmness(now) * min(1+mentionBonus*float64(f.MentionCount), maxMentionMul)
}

// firmness is the Score without mentions, which any turn of a chat may add to.
func (f *Fact) firmness(now time.Time) float64 {
	score := float64(f.Confidence) * f.Source.weight()
	if f.fades() {
		score *= math.Exp(-max(now.Sub(f.RenewedAt).Hours()/24, 0) / decayDays)
	}
	if f.Clashed {
		score *= clashedWeight
	}
	return score
}

// fades reports whether age weakens f. By decay alone an allergy would be
// forgotten in five months, so slots are exempt.
func (f *Fact) fades() bool { return f.Slot == "" && categories[f.Category].fades }
