package importer

import (
	"cmp"
	"slices"

	"petlore/shared/memory"
)

// merge keeps each fact once, from its best record, and returns them in the
// order to write them: as things happened, and then whatever yields.
func merge(entries []entry) []entry {
	slices.SortStableFunc(entries, better)
	var kept []*entry
	x := newIndex[*entry]()
	exported := map[string]bool{} // a page may be given twice
	for _, e := range entries {
		if exported[e.formerID] {
			continue
		}
		exported[e.formerID] = e.formerID != ""
		if found := x.repeated(e); len(found) > 0 && e.formerID == "" {
			found[0].learn(e)
			continue
		}
		x.add(&e)
		kept = append(kept, &e)
	}
	merged := make([]entry, len(kept))
	for i, e := range kept {
		merged[i] = *e
	}
	depth := depths(merged)
	slices.SortStableFunc(merged, func(a, b entry) int {
		return cmp.Or(cmp.Compare(depth[a.formerID], depth[b.formerID]), cmp.Compare(a.formerID, b.formerID),
			first(b.claim.Standing.Yields, a.claim.Standing.Yields),
			cmp.Compare(a.fact.Date, b.fact.Date), first(b.bare != "", a.bare != ""))
	})
	return merged
}

// depths says how many facts each exported fact comes after, by way of Replaces.
func depths(entries []entry) map[string]int {
	replaces, depth := map[string]string{}, map[string]int{}
	for _, e := range entries {
		replaces[e.formerID] = e.claim.Standing.Replaces
	}
	for id, earlier := range replaces {
		for ; earlier != "" && depth[id] < len(replaces); earlier = replaces[earlier] { // a file may hold a cycle
			depth[id]++
		}
	}
	return depth
}

// better orders the records of a fact, the one to keep first.
func better(a, b entry) int {
	return cmp.Or(
		first(a.liveRisk(), b.liveRisk()),
		first(a.claim.Standing.Status == memory.Active, b.claim.Standing.Status == memory.Active),
		first(a.claim.Standing.Status != "", b.claim.Standing.Status != ""),
		first(a.bare == "", b.bare == ""),
		cmp.Compare(b.claim.Date, a.claim.Date),
		cmp.Compare(b.detail, a.detail),
		b.claim.SaidAt.Compare(a.claim.SaidAt))
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// learn takes from another record of the same fact what e lacks.
func (e *entry) learn(o entry) {
	if e.key != o.key {
		return
	}
	e.claim.MentionCount = max(e.claim.MentionCount, o.claim.MentionCount)
	if e.claim.Slot == "" && o.fact.Risk() {
		e.claim.Slot, e.fact.Slot, e.fact.Value = o.fact.Slot, o.fact.Slot, o.fact.Value
	}
	if o.claim.Date != "" && (e.claim.Date == "" || e.claim.Date.IsMonth() && o.claim.Date.Within(e.claim.Date, e.claim.Date)) {
		e.claim.Date, e.claim.SaidAt, e.fact.Date, e.day = o.claim.Date, o.claim.SaidAt, o.fact.Date, o.day
	}
}
