package care

import (
	"testing"
	"time"

	"petlore/shared/memory"
)

// An imported mark may say any place in its day.
func TestAMarkWithNoSuchPlaceKeepsTheUsualGap(t *testing.T) {
	const usual = 6 * time.Hour
	medicine := &Medicine{Prescriptions: []Prescription{{Fact: &memory.Fact{}, From: "2026-03-01"}}}
	noon := Dose{Plan: &Plan{Medicine: medicine}, Slot: Slot{Time: "12:00"}, Date: "2026-03-11", Nth: 2, Times: []string{"08:00", "12:00"}}
	for nth, want := range map[int]time.Duration{1: usual / 2, 9: usual, -1: usual} {
		if got := noon.gapTo(Mark{Date: noon.Date, Nth: nth, Times: "08:00 12:00"}, usual); got != want {
			t.Errorf("place %d: got %v, want %v", nth, got, want)
		}
	}
}
