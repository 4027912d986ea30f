package ids

import (
	"testing"
	"time"
)

func TestValid(t *testing.T) {
	id := New()
	for s, want := range map[string]bool{
		id: true, At(time.Now()): true, Of("a"): true,
		"": false, id + "0": false, id[:10] + "#" + id[11:]: false,
	} {
		if got := Valid(s); got != want {
			t.Errorf("Valid(%q) = %v, want %v", s, got, want)
		}
	}
}

func TestAtSortsByTime(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for step := time.Microsecond; step < 10000*time.Hour; step *= 3 {
		if a, b := At(now), At(now.Add(step)); a >= b {
			t.Errorf("%v later: %s does not sort after %s", step, b, a)
		}
	}
}

func TestOfKeepsPartsApart(t *testing.T) {
	if Of("ab", "c") == Of("a", "bc") {
		t.Error("different parts gave one id")
	}
}
