package memory

import (
	_ "embed"
	"math"
	"time"

	"petlore/shared/embedded"
)

// What a fact is worth before anything is asked, in units of relevance. They mostly
// order the facts that the question says little about.
const (
	perImportance = 0.05
	troubleWeight = 0.2
	perCue        = 0.03 // a model gives more cues to a fact that matters more often

	freshWeight = 1.0 // of today's fact
	freshDays   = 8.0 // in which that falls to about a third
)

// salience is how likely f is to matter to some later question.
func (f *Fact) salience(trouble bool) float32 {
	worth := perImportance*float32(f.Importance) + perCue*float32(len(f.Cues))
	if trouble {
		worth += troubleWeight
	}
	return worth
}

// freshness is what f is worth for having just been told.
func (f *Fact) freshness(now time.Time) float32 {
	days := max(now.Sub(f.RenewedAt).Hours()/24, 0)
	return float32(freshWeight * math.Exp(-days/freshDays))
}

var (
	//go:embed troubles.json
	troubleFile []byte
	// troubleTopics tell of something that went wrong, which advice must reckon with for years.
	troubleTopics = embedded.JSON[[]string](troubleFile)
)

// troubles returns, by position, whether a fact is on a topic of trouble. The caller holds
// rlockIndexed.
func (s *Set) troubles() []bool {
	all := make([]bool, len(s.facts))
	var hits []hit
	for _, topic := range troubleTopics() {
		hits = s.index.Topic(hits[:0], topic)
		for _, h := range hits {
			all[h.Pos] = all[h.Pos] || h.Score >= 1 // one cue alone counts for less
		}
	}
	return all
}
