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
	safety, core, likely []candidate // whatever is asked
	matches, related     []candidate // by the question's words, topics and time
	similar              []candidate // by its meaning too

	few bool // none was left off likely, and they might all fit
}

// petSurvey is one pass over a pet's facts, which sorts them into shortlists.
type petSurvey struct {
	set        *Set
	now        time.Time
	dawn       time.Time // the day's start, as of which facts are ranked so that their order holds all day
	since      time.Time // what is recent
	sinceDate  civil.Date
	evidence   []evidence
	troubles   []bool
	challenges map[string][]*Fact // by the id of the fact they dispute
	successors map[string]int     // by the id of the fact they replaced

	safety, slots                     []int
	core                              []shortlist // as coreQuotas
	likely, matches, related, similar shortlist
}

func (s *Set) petCandidates(q *query) petCandidates {
	if s == nil {
		return petCandidates{}
	}
	s.rlockIndexed()
	defer s.mu.RUnlock()
	dawn := civil.DateOf(q.Now).Start(q.Now.Location())
	since := dawn.AddDate(0, 0, -recentDays)
	v := &petSurvey{
		set: s, now: q.Now, dawn: dawn, since: since, sinceDate: civil.DateOf(since),
		evidence: s.weigh(q), troubles: s.troubles(),
		challenges: map[string][]*Fact{}, successors: map[string]int{},
		matches: shortlist{Limit: bestMatches, Floor: matchThreshold},
		similar: shortlist{Limit: bestMatches, Floor: matchThreshold},
		likely:  shortlist{Limit: q.mostFacts()},
		related: shortlist{Limit: q.mostFacts()},
	}
	for _, quota := range coreQuotas {
		v.core = append(v.core, shortlist{Limit: quota.facts})
	}
	for pos := range slices.Backward(s.facts) {
		v.visit(pos, v.fact(pos))
	}
	slices.SortStableFunc(v.safety, func(a, b int) int { return cmp.Compare(s.facts[a].Slot, s.facts[b].Slot) })
	likely, tokens := v.likely.Positions(), 0
	for _, pos := range likely {
		tokens += language.Tokens(s.facts[pos].Content)
	}
	return petCandidates{
		few:     len(likely) < v.likely.Limit && tokens < q.standingTokens(),
		safety:  v.candidates(v.safety, whySafety),
		core:    slices.Concat(v.readings(whySlot, isWeight), v.candidates(v.slots, whySlot), v.candidates(v.takeTurns(), whyStrong)),
		likely:  v.candidates(likely, whyLikely),
		matches: slices.Concat(v.readingsOfThen(q), v.readings(whyWords, q.names), v.answers(v.matches, "")),
		related: v.answers(v.related, whyLikely),
		similar: v.answers(v.similar, ""),
	}
}

// fact returns the fact at pos as it stands.
func (v *petSurvey) fact(pos int) *Fact {
	f := v.set.facts[pos]
	if f.Slot == "" {
		return f
	}
	return v.set.entries.placed(f).Standing(v.now)
}

func isWeight(f *Fact) bool { return f.Slot == Weight }

// readings offers the latest reading of each series that keep accepts.
func (v *petSurvey) readings(why reason, keep func(*Fact) bool) (out []candidate) {
	for _, f := range v.set.entries.latestReadings(1, keep) {
		out = append(out, candidate{fact: f, reason: why, recent: v.isRecent(f), dated: true})
	}
	return out
}

// readingsOfThen offers a few readings of the series and the time that the question names.
func (v *petSurvey) readingsOfThen(q *query) (out []candidate) {
	for _, run := range slices.Concat(v.set.entries.Runs(Weight), v.set.entries.Runs(Measurement)) {
		if then := run.Between(q.from, q.to); q.from != "" && q.names(run[len(run)-1]) {
			for i := 0; i < len(then); i += len(then)/readingsFound + 1 {
				out = append(out, candidate{fact: v.set.entries.placed(then[i]).Standing(v.now), reason: whyTime, dated: true})
			}
		}
	}
	return out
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
	e := v.evidence[pos]
	relevance, worth := e.literal().relevance(), f.salience(v.troubles[pos])
	if v.isRecent(f) {
		worth += f.freshness(v.dawn)
	}
	v.matches.Add(pos, relevance)
	if e.meaning > 0 {
		v.similar.Add(pos, e.relevance())
	}
	if relevance >= matchThreshold || relevance > 0 && f.Status != Outdated {
		v.related.Add(pos, relevance+worth)
	}
	if f.Status == Outdated {
		return // never volunteered
	}
	switch holds := f.Holds(v.now); {
	case holds && f.Slot.Safety(), f.Ahead(v.now) && f.Status == Active:
		v.safety = append(v.safety, pos)
		return
	case holds && f.Slot.rule().Profile:
		v.slots = append(v.slots, pos)
	case holds:
		v.offerToCore(pos, f)
	}
	v.likely.Add(pos, worth)
}

// visitPending puts f under the safety fact that it disputes. A risk is shown even if that is gone.
func (v *petSurvey) visitPending(pos int, f *Fact) {
	risk := f.Risk() && !f.ended(v.now)
	at, found := v.set.byID[f.Replaces]
	switch disputes := found && v.set.facts[at].Slot.Safety() && v.fact(at).Holds(v.now); {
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
		if score := f.firmness(v.dawn); score > fadedScore {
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
	old := v.fact(pos)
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

// answers offers the facts that the question found. The first few that need no other reason, and
// those of the time that it names, keep their dates.
func (v *petSurvey) answers(found shortlist, why reason) []candidate {
	out := v.candidates(slices.DeleteFunc(found.Positions(), v.holdsAgain), why)
	for i, c := range out {
		out[i].dated = why == "" && i < maxMatches || c.evidence.time > 0
	}
	return out
}

func (v *petSurvey) candidates(positions []int, why reason) []candidate {
	out := make([]candidate, len(positions))
	for i, pos := range positions {
		e := v.evidence[pos]
		if next, ok := v.successors[v.set.facts[pos].ID]; ok && v.fact(pos).Status == Outdated {
			pos = next // shows both, and which of them holds
		}
		f := v.fact(pos)
		old := v.set.replacedBy(f, v.now)
		if old != nil && why == whyLikely {
			if before := v.evidence[v.set.byID[old.ID]]; before.relevance() > e.relevance() {
				e = before // its line tells of both
			}
		}
		out[i] = candidate{fact: f, reason: why, evidence: e, recent: v.isRecent(f), replaced: old}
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
	if !ok || f.Status == Outdated || f.Status == Pending {
		return nil
	}
	old := s.entries.placed(s.facts[pos]).Standing(now)
	if old.Status != Outdated || !old.recallable(now) || language.Key(old.Content) == language.Key(f.Content) { // the same jab again is no change
		return nil
	}
	return old
}
