package memory

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

const (
	recentDays    = 30
	maxChallenges = 2  // shown beside one safety fact, the newest first; a risk is shown regardless
	coreLines     = 40 // more than the core layer has room for
)

// mostFacts is more than the block has room for.
func (q *query) mostFacts() int {
	const tokensPerFact = 6 // a very short one
	return q.Tokens / tokensPerFact
}

// coreQuotas is how many facts of each category the core layer volunteers. They take turns, so that
// none crowds out another.
var coreQuotas = []struct {
	category Category
	facts    int
}{{Diet, 3}, {Behavior, 3}, {Personality, coreLines}}

// petCandidates are the facts in line for each part of the block, best first.
type petCandidates struct {
	safety, core, matches, likely []candidate

	few bool // none was left off likely, and they might all fit
}

// petSurvey is one pass over a pet's facts, which sorts them into shortlists.
type petSurvey struct {
	set        *Set
	now        time.Time
	smallTalk  bool
	since      time.Time // what is recent
	sinceDate  civil.Date
	evidence   []evidence
	troubles   []bool
	challenges map[string][]*Fact // by the id of the fact they dispute
	successors map[string]int     // by the id of the fact they replaced

	safety, slots   []int
	core            []shortlist // as coreQuotas
	matches, likely shortlist
	best            []int // of matches
}

func (s *Set) petCandidates(q *query) petCandidates {
	if s == nil {
		return petCandidates{}
	}
	s.rlockIndexed()
	defer s.mu.RUnlock()
	since := q.Now.AddDate(0, 0, -recentDays)
	v := &petSurvey{
		set: s, now: q.Now, smallTalk: q.smallTalk, since: since, sinceDate: civil.DateOf(since),
		evidence: s.weigh(q), troubles: s.troubles(),
		challenges: map[string][]*Fact{}, successors: map[string]int{},
		matches: shortlist{Limit: bestMatches, Floor: matchThreshold},
		likely:  shortlist{Limit: q.mostFacts()},
	}
	for _, quota := range coreQuotas {
		v.core = append(v.core, shortlist{Limit: quota.facts})
	}
	for pos, f := range slices.Backward(s.facts) {
		v.visit(pos, f)
	}
	slices.SortStableFunc(v.safety, func(a, b int) int { return cmp.Compare(s.facts[a].Slot, s.facts[b].Slot) })
	v.best = slices.DeleteFunc(v.matches.Positions(), v.holdsAgain)
	likely, tokens := v.likely.Positions(), 0
	for _, pos := range likely {
		tokens += language.Tokens(s.facts[pos].Content)
	}
	return petCandidates{
		few:     len(likely) < v.likely.Limit && tokens < q.Tokens,
		safety:  v.candidates(v.safety, whySafety),
		core:    append(v.candidates(v.slots, whySlot), v.candidates(v.takeTurns(), whyStrong)...),
		matches: v.candidates(v.best, ""),
		likely:  v.candidates(slices.DeleteFunc(likely, v.holdsAgain), whyLikely),
	}
}

func (v *petSurvey) visit(pos int, f *Fact) {
	if f.Status == Pending {
		v.visitPending(pos, f)
	}
	if !f.recallable(v.now) {
		return
	}
	if f.Replaces != "" && f.Status != Outdated {
		v.successors[f.Replaces] = pos
	}
	relevance := v.evidence[pos].relevance()
	v.matches.Add(pos, relevance)
	if f.Status == Outdated && relevance < matchThreshold {
		return // never volunteered
	}
	switch holds := f.Holds(v.now); {
	case holds && f.Slot.Safety():
		v.safety = append(v.safety, pos)
		return
	case holds && f.Slot.rule().Profile:
		v.slots = append(v.slots, pos)
	case holds:
		v.offerToCore(pos, f)
	}
	if v.isRecent(f) {
		v.likely.Add(pos, relevance+f.salience(v.troubles[pos])+f.freshness(v.now))
	} else if !v.smallTalk {
		v.likely.Add(pos, relevance+f.salience(v.troubles[pos]))
	}
}

// visitPending puts f under the safety fact that it disputes. A risk is shown even if that is gone.
func (v *petSurvey) visitPending(pos int, f *Fact) {
	risk := f.Risk() && !f.ended(v.now)
	at, found := v.set.byID[f.Replaces]
	switch disputes := found && v.set.facts[at].Slot.Safety() && v.set.facts[at].Holds(v.now); {
	case disputes && (risk || len(v.challenges[f.Replaces]) < maxChallenges):
		v.challenges[f.Replaces] = append(v.challenges[f.Replaces], f)
	case risk:
		v.safety = append(v.safety, pos)
	}
}

func (v *petSurvey) offerToCore(pos int, f *Fact) {
	for i, quota := range coreQuotas {
		if f.Category != quota.category {
			continue
		}
		if score := f.Score(v.now); score > fadedScore {
			v.core[i].Add(pos, float32(score))
		}
	}
}

// recallable reports whether the model may see f: as it stands, or marked as what once held.
func (f *Fact) recallable(now time.Time) bool {
	switch f.Status {
	case Active, Archived:
		return f.OutdatedReason != Merge && !f.Expired(now)
	case Outdated:
		return f.OutdatedReason == Conflict && !f.Expired(now)
	}
	return false
}

// holdsAgain reports whether the fact at pos is a retired risk that a present one repeats, so that
// calling it no longer true would mislead.
func (v *petSurvey) holdsAgain(pos int) bool {
	old := v.set.facts[pos]
	return old.Risk() && old.Status == Outdated && slices.ContainsFunc(v.safety, func(at int) bool {
		return v.set.facts[at].Risk() && language.Covers(v.set.facts[at].Content, old.Content)
	})
}

func (v *petSurvey) isRecent(f *Fact) bool {
	return f.Status == Active && (f.Date >= v.sinceDate || f.RenewedAt.After(v.since))
}

// takeTurns lists the best of each core category, then the second best, and so on.
func (v *petSurvey) takeTurns() []int {
	lists := make([][]int, len(v.core))
	for i := range v.core {
		lists[i] = v.core[i].Positions()
	}
	var order []int
	for turn := range coreLines {
		for _, list := range lists {
			if turn < len(list) {
				order = append(order, list[turn])
			}
		}
	}
	return order
}

func (v *petSurvey) candidates(positions []int, why reason) []candidate {
	out := make([]candidate, len(positions))
	for i, pos := range positions {
		e := v.evidence[pos]
		dated := e.time > 0 || slices.Contains(v.best, pos)
		if next, ok := v.successors[v.set.facts[pos].ID]; ok && v.set.facts[pos].Status == Outdated {
			pos = next // shows both, and which of them holds
		}
		f := v.set.facts[pos]
		out[i] = candidate{fact: f, reason: why, evidence: e, recent: v.isRecent(f), dated: dated, replaced: v.set.replacedBy(f, v.now)}
		switch {
		case why == whySafety:
			out[i].challenges = v.challenges[f.ID]
		case why == whyLikely && e.relevance() >= matchThreshold:
			out[i].reason = "" // its evidence says why
		case why == whyLikely && out[i].recent:
			out[i].reason = whyRecent
		}
	}
	return out
}

// replacedBy returns the fact that held before f, if things changed rather than were corrected.
func (s *Set) replacedBy(f *Fact, now time.Time) *Fact {
	pos, ok := s.byID[f.Replaces]
	if !ok || f.Status == Outdated || f.Status == Pending || s.facts[pos].Status != Outdated || !s.facts[pos].recallable(now) {
		return nil
	}
	if language.Key(s.facts[pos].Content) == language.Key(f.Content) {
		return nil // the same weight or jab again is no change
	}
	return s.facts[pos]
}
