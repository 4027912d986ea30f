package care

import (
	"slices"
	"time"

	"petlore/shared/civil"
)

// apart returns how far apart two times of one day are.
func apart(a, b string) time.Duration {
	x, _ := time.Parse(civil.Clock, a) // both were checked when stored
	y, _ := time.Parse(civil.Clock, b)
	return x.Sub(y).Abs()
}

// nearest returns the index of the time that is nearest to clock. times must not be empty.
func nearest(times []string, clock string) int {
	return slices.Index(times, slices.MinFunc(times, func(a, b string) int { return int(apart(a, clock) - apart(b, clock)) }))
}

// usualTimes are the times of n doses a day, when nobody has chosen them.
func usualTimes(n int) []string {
	switch n {
	case 1:
		return []string{"09:00"}
	case 2:
		return []string{"08:00", "20:00"}
	}
	const first, awake = 7 * time.Hour, 16 * time.Hour
	times := make([]string, n)
	for i := range times {
		at := first + awake*time.Duration(i)/time.Duration(n-1)
		times[i] = time.Time{}.Add(at.Round(10 * time.Minute)).Format(civil.Clock)
	}
	return times
}

// Moved returns times with each of chosen in the place of the nearest. Their number
// stays, so that no choice of times adds a dose or drops one.
func Moved(times, chosen []string) []string {
	if len(chosen) >= len(times) {
		return chosen[:len(times)]
	}
	rest := slices.Clone(times)
	for _, clock := range chosen {
		i := nearest(rest, clock)
		rest = slices.Delete(rest, i, i+1)
	}
	return slices.Sorted(slices.Values(slices.Concat(rest, chosen)))
}

// Paired returns the times that as many others have become, in the order of those. Both
// lists are sorted, so a dose that has moved a few hours across midnight has changed its place.
func Paired(from, to []string) []string {
	const few = 6 * time.Hour
	distance := func(to []string) (sum time.Duration) {
		for i, clock := range from {
			sum += min(apart(clock, to[i]), oneDay-apart(clock, to[i]))
		}
		return sum
	}
	n, turned := len(to), to
	switch {
	case n != len(from) || n < 2:
		return to
	case oneDay-apart(from[n-1], to[0]) <= few:
		turned = slices.Concat(to[1:], to[:1])
	case oneDay-apart(from[0], to[n-1]) <= few:
		turned = slices.Concat(to[n-1:], to[:n-1])
	}
	if distance(turned) < distance(to) {
		return turned
	}
	return to
}

// OtherHalf reports whether two lists of times are for different parts of the day,
// as a morning and an evening are.
func OtherHalf(a, b []string) bool {
	const samePart = 4 * time.Hour
	return len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(clock string) bool { return apart(b[nearest(b, clock)], clock) < samePart })
}
