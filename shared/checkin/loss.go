package checkin

import (
	"fmt"
	"slices"

	"petlore/shared/alert"
	"petlore/shared/care"
	"petlore/shared/language"
	"petlore/shared/store"
)

// This file holds the rules on weight. They do no I/O and read no clock.

const (
	// A loss counts from lossPercent within lossDays. Each further lossDays between
	// the two weighings asks for one per cent more, up to a year.
	lossPercent = alert.LossPercent
	lossDays    = 30
	yearDays    = 365

	// A fall to under leastKept of a weight, or growth faster than a newborn's, is
	// asked about, as it may be a slip of the finger, or 斤 for kg.
	leastKept    = 0.55
	mostGained   = 1.5
	gainedPerDay = 0.1
)

// weights are a pet's weighings in kilograms, oldest first.
type weights []care.Point

// loss compares the span's last weighing with the highest in the lossDays before
// it, or else with the latest earlier one that it has fallen far enough from. No
// fall is too steep to tell, but one from a weight that the species cannot have.
func (w weights) loss(in span, species string) (alert.Alert, bool) {
	for len(w) > 0 && (w[len(w)-1].Date > in.to || w[len(w)-1].Date.IsMonth()) {
		w = w[:len(w)-1]
	}
	if len(w) == 0 || w[len(w)-1].Date < in.from {
		return alert.Alert{}, false
	}
	var from care.Point
	last := w[len(w)-1]
	for _, p := range slices.Backward(w) {
		days := p.Date.DaysUntil(last.Date)
		if days > yearDays || days > lossDays && from.Amount > 0 {
			break
		}
		enough := 100*lossDays*(grams(p)-grams(last)) >= (lossPercent*lossDays+max(days-lossDays, 0))*grams(p)
		if days > 0 && enough && p.Amount > from.Amount && (credible(p, last) || language.PossibleWeight(species, p.Amount)) {
			from = p
		}
	}
	if from.Amount == 0 {
		return alert.Alert{}, false
	}
	percent := 100 * (grams(from) - grams(last)) / grams(from)
	return alert.Alert{Kind: store.WeightLoss, From: from.Date, To: last.Date, Count: percent, Was: from.Amount, Now: last.Amount}, true
}

func grams(p care.Point) int { return alert.Grams(p.Amount) }

// credible reports whether one animal can have given both weighings.
func credible(earlier, later care.Point) bool {
	ratio := later.Amount / earlier.Amount
	return leastKept <= ratio && ratio <= mostGained+gainedPerDay*float64(earlier.Date.DaysUntil(later.Date))
}

// doubt says why a new weighing is unlikely to be right, or nothing. It is not
// doubted if any other within lossDays bears it out.
func (w weights) doubt(p care.Point, species string) (why string) {
	if !language.PossibleWeight(species, p.Amount) {
		return fmt.Sprintf("%s kg is a great deal for a %s", number(p.Amount), species)
	}
	for _, other := range w {
		earlier, later := other, p
		if other.Date > p.Date {
			earlier, later = p, other
		}
		switch days := earlier.Date.DaysUntil(later.Date); {
		case days == 0 || days > lossDays || !language.PossibleWeight(species, other.Amount):
		case credible(earlier, later):
			return ""
		default:
			why = fmt.Sprintf("%s kg is far from the %s kg of %s", number(p.Amount), number(other.Amount), other.Date)
		}
	}
	return why
}
