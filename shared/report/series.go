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

// Loss is a fall in weight.
type Loss struct {
	Percent int    `json:"percent"`
	From    Weight `json:"from"`
	To      Weight `json:"to"`
}

// Series is the latest of one figure, with its extremes.
type Series struct {
	Name     string  `json:"name"`
	Unit     string  `json:"unit"`
	Points   []Point `json:"points" doc:"The last 4, oldest first"`
	Lowest   *Point  `json:"lowest,omitempty" doc:"Of those and of the 90 days up to the last; absent if all are alike"`
	Highest  *Point  `json:"highest,omitempty"`
	Abnormal bool    `json:"abnormal,omitempty" doc:"One of those is outside its normal range, or past a limit"`
}

// Point is one reading.
type Point struct {
	care.Point
	Flag care.Flag `json:"flag,omitempty" enum:"low,high" doc:"It is outside its normal range, or past a limit"`
}

// series returns them with the most recently measured first, and how many there was
// no room for. One with an abnormal result always has room.
func (k known) series() (shown []Series, more int) {
	shown = []Series{}
	for _, r := range care.AllReadings(k.set.Entries()) {
		if !r.Weight {
			shown = append(shown, k.summary(r))
		}
	}
	latest := func(s Series) civil.Date { return s.Points[len(s.Points)-1].Date }
	slices.SortStableFunc(shown, func(a, b Series) int { return cmp.Compare(latest(b), latest(a)) })
	for i := len(shown) - 1; i >= 0 && len(shown) > maxSeries; i-- {
		if !shown[i].Abnormal {
			shown, more = slices.Delete(shown, i, i+1), more+1
		}
	}
	return shown, more
}

func (k known) summary(r care.Readings) Series {
	flagged := func(p care.Point) Point { return Point{p, r.Flag(p, k.access.Pet.Species())} }
	s := Series{Name: language.OneLine(r.Name), Unit: language.OneLine(r.Unit), Points: each(r.Last(maxPoints), flagged)}
	from := min(s.Points[0].Date, s.Points[len(s.Points)-1].Date.AddDays(-recentDays))
	low, high := r.Extremes(from)
	lowest, highest := flagged(low), flagged(high)
	if low.Amount != high.Amount {
		s.Lowest, s.Highest = &lowest, &highest
	}
	s.Abnormal = lowest.Flag != "" || highest.Flag != "" ||
		slices.ContainsFunc(r.Facts(from, ""), func(f *memory.Fact) bool { return care.PointOf(f).OutOfRange() != "" })
	return s
}

// weights returns the weighings to show, and a fall that the last month ends on.
func (k known) weights(all care.Readings) ([]Weight, *Loss) {
	shown := weekly(all.Facts("", ""))
	fall, fell := all.Loss(k.today().AddDays(1-care.MonthDays), k.today(), k.access.Pet.Type)
	if !fell {
		return shown, nil
	}
	loss := &Loss{fall.Count, Weight{fall.From, fall.Was}, Weight{fall.To, fall.Now}}
	if !slices.Contains(shown, loss.From) {
		shown = append(shown, loss.From)
		slices.SortStableFunc(shown, func(a, b Weight) int { return cmp.Compare(b.Date, a.Date) })
	}
	return shown, loss
}

// weekly thins weighings to one a week, newest first, so that daily weighing still shows a trend.
func weekly(weighings memory.Run) []Weight {
	kept := []Weight{}
	for len(weighings) > 0 && len(kept) < maxWeights {
		last := weighings[len(weighings)-1]
		kept = append(kept, Weight{last.Date, last.Value.Kg})
		weighings = weighings.Between("", last.Date.AddDays(-care.WeekDays))
	}
	return kept
}
