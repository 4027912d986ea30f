package care

import (
	"maps"
	"slices"
	"testing"
)

// weighed takes kilograms by days before sunday.
func weighed(kg map[int]float64) Readings {
	var w []Point
	for _, ago := range slices.Backward(slices.Sorted(maps.Keys(kg))) {
		w = append(w, Point{Date: sunday.AddDays(-ago), Amount: kg[ago]})
	}
	return Readings{}.With(w)
}

func TestLoss(t *testing.T) {
	for _, tt := range []struct {
		name string
		kg   map[int]float64
		from float64 // 0 for no alert
	}{
		{"exactly 5%", map[int]float64{20: 4.6, 0: 4.37}, 4.6},
		{"a gram short of it", map[int]float64{20: 4.6, 0: 4.371}, 0},
		{"5% in 30 days", map[int]float64{30: 4.6, 0: 4.37}, 4.6},
		{"20% in 31", map[int]float64{31: 5, 0: 4}, 5},
		{"6% in two months", map[int]float64{60: 5, 0: 4.7}, 5},
		{"6% in three", map[int]float64{90: 5, 0: 4.7}, 0},
		{"10% in six, little by little", map[int]float64{180: 5, 120: 4.8, 60: 4.65, 0: 4.5}, 5},
		{"over a year ago", map[int]float64{366: 5, 0: 3.5}, 0},
		{"from the month's peak", map[int]float64{40: 6, 25: 4.9, 15: 5, 5: 4.9, 1: 4.5}, 5},
		{"regained", map[int]float64{20: 5, 5: 4.5, 1: 5}, 0},
		{"not weighed this month", map[int]float64{40: 5, 30: 4.5}, 0},
		{"weighed once", map[int]float64{0: 5}, 0},
		{"a missing decimal point", map[int]float64{1: 42, 0: 4.2}, 0},
		{"a steep fall", map[int]float64{1: 6, 0: 3.2}, 6},
		{"a giant", map[int]float64{9: 22, 0: 20.5}, 22},
		{"a real loss beside a slip", map[int]float64{10: 42, 9: 4.2, 0: 3.7}, 4.2},
	} {
		if got, _ := weighed(tt.kg).Loss(sunday.AddDays(1-MonthDays), sunday, "cat"); got.Was != tt.from {
			t.Errorf("%s: got %+v, want a loss from %v kg", tt.name, got, tt.from)
		}
	}
}

func TestDoubt(t *testing.T) {
	for _, tt := range []struct {
		name, species string
		others        map[int]float64
		kg            float64
		want          bool
	}{
		{"a cat of 42 kg", "cat", nil, 42, true},
		{"a dog of 42 kg", "dog", nil, 42, false},
		{"a dog that was 4.2", "dog", map[int]float64{20: 4.2}, 42, true},
		{"a dog that is 4.2 the day after", "dog", map[int]float64{-1: 4.2}, 42, true},
		{"twice yesterday's", "cat", map[int]float64{1: 4.2}, 8.4, true},
		{"half of it", "cat", map[int]float64{1: 8.4}, 4.2, true},
		{"a puppy that doubles in a week", "dog", map[int]float64{7: 0.4}, 0.8, false},
		{"a grave but real loss", "dog", map[int]float64{1: 30}, 24, false},
		{"after an impossible one", "cat", map[int]float64{1: 42}, 4.2, false},
		{"after a slip, like the one before", "dog", map[int]float64{2: 4.2, 1: 42}, 4.2, false},
		{"in place of that day's slip", "dog", map[int]float64{0: 42}, 4.2, false},
		{"long after the last", "dog", map[int]float64{200: 3}, 30, false},
	} {
		if _, got := weighed(tt.others).Doubt(Point{Date: sunday, Amount: tt.kg}, tt.species); got != tt.want {
			t.Errorf("%s: got %v, want a doubt: %v", tt.name, got, tt.want)
		}
	}
}
