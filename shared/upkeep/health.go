package upkeep

import (
	"context"
	"slices"
	"time"

	"petlore/shared/jobs"
	"petlore/shared/memory"
	"petlore/shared/observe"
	"petlore/shared/store"
)

// publishAfter is the time that the night's visits get before they are added up.
const publishAfter = 3 * time.Hour

// Health is the state of memory across the owners who were active in the last
// 30 days.
type Health struct {
	At           time.Time `json:"at"`
	ActiveOwners int       `json:"activeOwners"`

	// Coverage is the owners with a valid identity fact and the living pets with a
	// filled slot, of all. It is broken down by "subject", and has what is missing as "gap".
	Coverage Figure `json:"coverage"`
	// Freshness is the facts touched in 30 days, of the active ones, by "category" and "origin".
	Freshness Figure `json:"freshness"`
	// Invocation is the facts recalled as a match, over turns, by the "memory" a chat had.
	Invocation Figure `json:"invocationRate"`
	// Corrections is the facts that owners put right in 30 days, of all stored, by
	// "category" and "origin".
	Corrections Figure `json:"corrections"`
}

// Figure is a ratio, with the ratios of its parts.
type Figure struct {
	Ratio
	By map[string]map[string]Ratio `json:"by"` // by dimension, then by value
}

// Ratio is one count over another.
type Ratio struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// Value returns the quotient, and false if there was nothing to count.
func (r Ratio) Value() (float64, bool) { return float64(r.Count) / float64(max(r.Of, 1)), r.Of > 0 }

func (r Ratio) plus(o Ratio) Ratio { return Ratio{r.Count + o.Count, r.Of + o.Of} }

// oneIf is one case, which counts or does not.
func oneIf(counts bool) Ratio {
	if counts {
		return Ratio{1, 1}
	}
	return Ratio{0, 1}
}

// add counts r in the whole and in one part.
func (f *Figure) add(r Ratio, dimension, value string) {
	f.Ratio = f.plus(r)
	f.note(r, dimension, value)
}

// note counts r in one part alone.
func (f *Figure) note(r Ratio, dimension, value string) {
	if r.Of == 0 {
		return
	}
	if f.By[dimension] == nil {
		f.By[dimension] = map[string]Ratio{}
	}
	f.By[dimension][value] = f.By[dimension][value].plus(r)
}

// Health adds up the censuses, as of now.
func (s Service) Health(ctx context.Context) (Health, error) {
	h := Health{At: s.Store.Now().UTC()}
	for _, f := range []*Figure{&h.Coverage, &h.Freshness, &h.Invocation, &h.Corrections} {
		f.By = map[string]map[string]Ratio{}
	}
	var household []store.Census
	for shard := range store.Shards {
		for c, err := range s.Store.Censuses(ctx, shard) {
			if err != nil {
				return h, err
			}
			if len(household) > 0 && household[0].OwnerID != c.OwnerID {
				h.addHousehold(household)
				household = nil
			}
			household = append(household, c)
		}
	}
	h.addHousehold(household)
	return h, nil
}

func (h *Health) addHousehold(subjects []store.Census) {
	since := h.At.Add(-window)
	if !slices.ContainsFunc(subjects, func(c store.Census) bool { return c.ActiveAt.After(since) }) {
		return
	}
	h.ActiveOwners++
	for _, c := range subjects {
		if c.Deceased {
			continue
		}
		active := 0
		for _, g := range c.Groups {
			h.Freshness.addGroup(Ratio{g.Touched.Since(since), g.Active}, g)
			h.Corrections.addGroup(Ratio{g.Corrected.Since(since), g.Stored}, g)
			active += g.Active
		}
		h.Invocation.add(Ratio{c.Matches.Since(since), c.Turns.Since(since)}, "memory", memorySize(c, active))
		if c.PetID == "" {
			h.coverOwner(c)
		} else {
			h.coverPet(c, active)
		}
	}
}

func (f *Figure) addGroup(r Ratio, g store.FactGroup) {
	f.add(r, "category", string(g.Category))
	f.note(r, "origin", string(g.Origin))
}

func (h *Health) coverOwner(c store.Census) {
	valid, never := c.IdentityUntil.After(h.At), c.IdentityUntil.IsZero()
	h.Coverage.add(oneIf(valid), "subject", string(memory.Owner))
	h.Coverage.note(oneIf(never), "gap", "owner has no identity fact")
	h.Coverage.note(oneIf(!valid && !never), "gap", "owner's identity has expired")
}

func (h *Health) coverPet(c store.Census, facts int) {
	h.Coverage.add(oneIf(c.Slots > 0), "subject", string(memory.Pet))
	h.Coverage.note(oneIf(facts == 0), "gap", "pet has no facts")
	h.Coverage.note(oneIf(facts > 0 && c.Slots == 0), "gap", "pet has facts but no slot")
	for _, slot := range new(memory.Set).Missing(h.At) {
		h.Coverage.note(oneIf(slices.Contains(c.Missing, slot)), "gap", "pet lacks "+string(slot))
	}
}

// memorySize tells a low rate for want of facts from one for want of relevance.
func memorySize(c store.Census, facts int) string {
	const few = 10
	switch {
	case c.PetID == "":
		return "no pet"
	case facts == 0:
		return "no facts"
	case facts < few:
		return "1 to 9 facts"
	}
	return "10 facts or more"
}

// EnsurePublished enqueues the daily job that publishes the figures, if it is not queued.
func (s Service) EnsurePublished(ctx context.Context) error {
	return s.ensureBy(ctx, store.Job{Kind: store.Health, Due: s.nextPublication()})
}

// Publish emits the three figures as metrics, and runs again the next day. A
// figure with nothing to count is left out, so that it raises no alarm.
func (s Service) Publish(ctx context.Context, _ store.Job) error {
	h, err := s.Health(ctx)
	if err != nil {
		return err
	}
	figures := []observe.Metric{observe.Count("ActiveOwners", h.ActiveOwners)}
	if v, ok := h.Coverage.Value(); ok {
		figures = append(figures, observe.Percent("MemoryCoverage", v))
	}
	if v, ok := h.Freshness.Value(); ok {
		figures = append(figures, observe.Percent("MemoryFreshness", v))
	}
	if v, ok := h.Invocation.Value(); ok {
		figures = append(figures, observe.Gauge("MemoryInvocationRate", v))
	}
	observe.Emit(ctx, figures...)
	return jobs.Resume{At: s.nextPublication()}
}

func (s Service) nextPublication() time.Time {
	return store.NextVisit(s.Store.Now().Add(-publishAfter)).Add(publishAfter)
}
