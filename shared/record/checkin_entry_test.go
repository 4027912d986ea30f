package record

import (
	"testing"

	"petlore/shared/memory"
)

func TestTypedWeight(t *testing.T) {
	const refused = -1
	for _, tt := range []struct {
		typed, unit string
		want        float64
	}{
		{"4.3", "", 4.3}, {"4,3", "", 4.3}, {"4，3", "", 4.3}, {"4。3", "", 4.3}, {" ４．３ ", "", 4.3}, {"4,35 kg", "lb", 4.35},
		{".5", "", 0.5}, {"8.6", "jin", 4.3}, {"八斤半", "kg", 4.25}, {"9.5", "lb", 4.309}, {"9 lb 8 oz", "", 4.309}, {"10 lbs.", "", 4.536},
		{"4,300", "g", 4.3}, {"", "", 0},
		{"4,300", "", refused}, {"4 3", "", refused}, {"4.3.1", "", refused}, {"-4", "", refused}, {"0", "", refused},
		{"heavy", "", refused}, {"4 ml", "", refused}, {"4", "stone", refused}, {"4 stone", "", refused},
	} {
		v, err := typedWeight(tt.typed, tt.unit)
		v, unfit := memory.Weight.Fit(v)
		got := v.Kg
		if err != nil || unfit != nil {
			got = refused
		}
		if got != tt.want {
			t.Errorf("%q in %q: got %v, %v; want %v", tt.typed, tt.unit, got, err, tt.want)
		}
	}
}
