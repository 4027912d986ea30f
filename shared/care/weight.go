package care

import (
	"math"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file holds the rules on weight.

// A loss counts from LossPercent within MonthDays. Each further month between the two
// weighings asks for one per cent more, up to a year.
const (
	LossPercent = 5
	MonthDays   = 30
	YearDays    = 365
)

const (
	// A fall to under leastKept of a weight, or growth faster than a newborn's, is
	// taken for a slip of the finger, or 斤 for kg.
	leastKept    = 0.55
	mostGained   = 1.5
	gainedPerDay = 0.1
)

// With returns weights with further ones that are no facts, each on a day that has no other.
func (r Readings) With(others []Point) Readings {
	var run memory.Run
	for _, p := range others {
		if len(r.Facts(p.Date, p.Date)) == 0 {
			run = append(run, &memory.Fact{Date: p.Date, Value: memory.Value{Kg: p.Amount}})
		}
	}
	if len(run) > 0 {
		r.runs = append(slices.Clip(r.runs), run)
	}
	return r
}

// Loss compares the last weighing of the days from one to another with the highest in
// the month before it, or else with the latest earlier one that it has fallen far enough
// from. No fall is too steep to tell, but one from a weight that the species cannot have.
func (r Readings) Loss(from, to civil.Date, species string) (Trend, bool) {
	weighings := r.Facts(from.AddDays(-YearDays), to)
	for len(weighings) > 0 && weighings[len(weighings)-1].Date.IsMonth() {
		weighings = weighings[:len(weighings)-1]
	}
	if len(weighings) == 0 || weighings[len(weighings)-1].Date < from {
		return Trend{}, false
	}
	var peak Point
	last := PointOf(weighings[len(weighings)-1])
	for _, f := range slices.Backward(weighings) {
		p := PointOf(f)
		if p.Amount <= max(peak.Amount, last.Amount) {
			continue
		}
		days := p.Date.DaysUntil(last.Date)
		if days > YearDays || days > MonthDays && peak.Amount > 0 {
			break
		}
		enough := 100*MonthDays*(Grams(p.Amount)-Grams(last.Amount)) >= (LossPercent*MonthDays+max(days-MonthDays, 0))*Grams(p.Amount)
		if days > 0 && enough && (credible(p, last) || language.PossibleWeight(species, p.Amount)) {
			peak = p
		}
	}
	if peak.Amount == 0 {
		return Trend{}, false
	}
	percent := 100 * (Grams(peak.Amount) - Grams(last.Amount)) / Grams(peak.Amount)
	return Trend{peak.Date, last.Date, percent, peak.Amount, last.Amount}, true
}

// Grams keeps a percentage of a weight exact.
func Grams(kg float64) int { return int(math.Round(kg * 1000)) }

// credible reports whether one animal can have given both weighings.
func credible(earlier, later Point) bool {
	ratio := later.Amount / earlier.Amount
	return leastKept <= ratio && ratio <= mostGained+gainedPerDay*float64(earlier.Date.DaysUntil(later.Date))
}

// Doubt reports whether a new weighing is unlikely to be right, and returns the one
// that it is far from; that is zero if it is too much for the species. It is not
// doubted if any other of the month around it bears it out.
func (r Readings) Doubt(p Point, species string) (farFrom Point, doubted bool) {
	if !language.PossibleWeight(species, p.Amount) {
		return Point{}, true
	}
	for _, other := range r.Between(p.Date.AddDays(-MonthDays), p.Date.AddDays(MonthDays)) {
		earlier, later := other, p
		if other.Date > p.Date {
			earlier, later = p, other
		}
		switch {
		case other.Date == p.Date || !language.PossibleWeight(species, other.Amount):
		case credible(earlier, later):
			return Point{}, false
		default:
			farFrom, doubted = other, true
		}
	}
	return farFrom, doubted
}
