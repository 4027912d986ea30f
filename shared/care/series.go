package care

import (
	"cmp"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

// The name and unit of the series of weights.
const (
	WeightName = string(memory.Weight)
	WeightUnit = "kg"
)

// Series is one figure over time.
type Series struct {
	Name   string  `json:"name"`
	Unit   string  `json:"unit"`
	Points []Point `json:"points"` // oldest first
}

// Point is one reading. It is a fact, and is corrected or deleted as one.
type Point struct {
	Date     civil.Date `json:"date"`
	Time     string     `json:"time,omitempty"`
	Bound    string     `json:"bound,omitempty" enum:"<,>"`
	Amount   float64    `json:"amount"`
	Low      float64    `json:"low,omitempty"`
	High     float64    `json:"high,omitempty"`
	MemoryID string     `json:"memoryId"`
}

// Readings are the entries of one series. Asking for some of them costs the same
// however many there are.
type Readings struct {
	Name, Unit string // as last written
	Weight     bool

	runs []memory.Run // with its unit and, if it is the only one of its name, with none
}

// AllReadings returns the pet's weights, if it has any, and then its other series by name.
func AllReadings(entries memory.Entries) (all []Readings) {
	if w := Weights(entries); len(w.runs) > 0 {
		all = append(all, w)
	}
	for runs := entries.Runs(memory.Measurement); len(runs) > 0; {
		name, n := memory.SeriesKey(runs[0][0].Value.Name), 1
		for n < len(runs) && memory.SeriesKey(runs[n][0].Value.Name) == name {
			n++
		}
		if n == 2 && runs[0][0].Value.Unit == "" {
			all = append(all, readingsOf(runs[:n]...))
		} else {
			for _, run := range runs[:n] {
				all = append(all, readingsOf(run))
			}
		}
		runs = runs[n:]
	}
	return all
}

// Weights returns the pet's weighings, in kilograms.
func Weights(entries memory.Entries) Readings {
	return Readings{WeightName, WeightUnit, true, entries.Runs(memory.Weight)}
}

func readingsOf(runs ...memory.Run) Readings {
	run := runs[len(runs)-1]
	last := run[len(run)-1].Value
	return Readings{Name: last.Name, Unit: last.Unit, runs: runs}
}

// Facts returns the readings from one date to another, both included. An empty bound is open.
func (r Readings) Facts(from, to civil.Date) memory.Run {
	return r.merge(func(run memory.Run) memory.Run { return run.Between(from, to) })
}

// Between is [Readings.Facts] as points.
func (r Readings) Between(from, to civil.Date) []Point { return points(r.Facts(from, to)) }

// Last returns the latest n points, oldest first.
func (r Readings) Last(n int) []Point {
	tail := func(run memory.Run) memory.Run { return run[max(len(run)-n, 0):] }
	return points(tail(r.merge(tail)))
}

// Extremes returns the lowest and the highest point from a day on, the later of two
// that are equal. There must be one.
func (r Readings) Extremes(from civil.Date) (lowest, highest Point) {
	facts := r.Facts(from, "")
	low, high := facts[0], facts[0]
	for _, f := range facts {
		if amountOf(f) <= amountOf(low) {
			low = f
		}
		if amountOf(f) >= amountOf(high) {
			high = f
		}
	}
	return PointOf(low), PointOf(high)
}

// Series returns the points from one date to another under their name.
func (r Readings) Series(from, to civil.Date) Series {
	return Series{r.Name, r.Unit, r.Between(from, to)}
}

func (r Readings) merge(part func(memory.Run) memory.Run) memory.Run {
	switch len(r.runs) {
	case 0:
		return nil
	case 1:
		return part(r.runs[0])
	}
	return slices.SortedFunc(slices.Values(slices.Concat(part(r.runs[0]), part(r.runs[1]))), memory.InOrder)
}

func points(facts memory.Run) []Point {
	all := make([]Point, len(facts))
	for i, f := range facts {
		all[i] = PointOf(f)
	}
	return all
}

// PointOf returns a reading or a weighing as a point.
func PointOf(f *memory.Fact) Point {
	return Point{f.Date, f.Value.Time, f.Value.Bound, amountOf(f), f.Value.Low, f.Value.High, f.ID}
}

func amountOf(f *memory.Fact) float64 { return f.Value.Amount + f.Value.Kg } // it has only one

// Flag says on which side of normal a reading lies. It is empty for neither.
type Flag string

// The flags.
const (
	Low  Flag = "low"
	High Flag = "high"
)

// OutOfRange compares p with the normal range that came with it.
func (p Point) OutOfRange() Flag {
	switch {
	case p.Low != 0 && p.Bound != ">" && (p.Amount < p.Low || p.Amount == p.Low && p.Bound == "<"):
		return Low
	case p.High != 0 && p.Bound != "<" && (p.Amount > p.High || p.Amount == p.High && p.Bound == ">"):
		return High
	}
	return ""
}

// Flag compares one of r's points with its normal range, and with the limits that warn.
func (r Readings) Flag(p Point, species string) Flag {
	_, past := pastLimit(memory.Value{Name: r.Name, Unit: r.Unit, Amount: p.Amount, Bound: p.Bound}, species)
	return cmp.Or(p.OutOfRange(), past)
}
