package memory

import (
	"math/rand/v2"
	"testing"
)

func TestDotAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var a, b []byte
	want := 0
	for range 40 {
		if got := dot(a, b); got != want {
			t.Fatalf("%d dimensions: got %d, want %d", len(a), got, want)
		}
		x, y := rng.IntN(256)-128, rng.IntN(256)-128
		a, b, want = append(a, byte(x)), append(b, byte(y)), want+x*y
	}
}
