package report

import (
	"cmp"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Weight is one weighing.
type Weight struct {
	Date civil.Date `json:"date"`
	Kg   float64    `json:"kg"`
}

// figures returns the weights, the other series with their latest points, and how
// many series there was no room for.
func figures(all []care.Series) (weights []Weight, series []care.Series, more int) {
	weights, series = []Weight{}, []care.Series{}
	for _, s := range all {
		if s.Name == string(memory.Weight) && s.Unit == "kg" {
			weights = weekly(s.Points)
			continue
		}
		s.Name, s.Unit, s.Points = language.OneLine(s.Name), language.OneLine(s.Unit), s.Points[max(len(s.Points)-maxPoints, 0):]
		series = append(series, s)
	}
	latest := func(s care.Series) civil.Date { return s.Points[len(s.Points)-1].Date }
	slices.SortStableFunc(series, func(a, b care.Series) int { return cmp.Compare(latest(b), latest(a)) })
	shown := min(len(series), maxSeries)
	return weights, series[:shown], len(series) - shown
}

// weekly thins weights to one a week, so that daily weighing still shows a trend.
func weekly(points []care.Point) (kept []Weight) {
	for _, p := range slices.Backward(points) {
		if n := len(kept); n < maxWeights && (n == 0 || p.Date <= kept[n-1].Date.AddDays(-7)) {
			kept = append(kept, Weight{p.Date, p.Amount})
		}
	}
	return kept
}
