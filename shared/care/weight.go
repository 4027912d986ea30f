package care

import "petlore/shared/language"

const (
	// A fall to under leastKept of a weight, or growth faster than a newborn's, is
	// taken for a slip of the finger, or 斤 for kg.
	leastKept    = 0.55
	mostGained   = 1.5
	gainedPerDay = 0.1

	comparedDays = 30
)

// Credible reports whether one animal can have given both weighings.
func Credible(earlier, later Point) bool {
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
	for _, other := range r.Between(p.Date.AddDays(-comparedDays), p.Date.AddDays(comparedDays)) {
		earlier, later := other, p
		if other.Date > p.Date {
			earlier, later = p, other
		}
		switch {
		case other.Date == p.Date || !language.PossibleWeight(species, other.Amount):
		case Credible(earlier, later):
			return Point{}, false
		default:
			farFrom, doubted = other, true
		}
	}
	return farFrom, doubted
}
