package memory

import (
	"slices"

	"petlore/shared/language"
)

// wantedIn is the owner's facts that each dialogue state calls for without any other trigger.
var wantedIn = map[language.State][]Category{
	language.StateGreeting:           {State},
	language.StateGoalSetting:        {Identity, State},
	language.StateContentDelivery:    nil,
	language.StateFeedbackCollection: {State},
	language.StateEmotionSupport:     {Identity, State},
	language.StateTransition:         {Identity},
	language.StateFarewell:           {State},
}

// What an owner's fact weighs, by how its scene compares with the question's.
const (
	sameScene  = 1.0
	noScene    = 0.7
	otherScene = 0.4
)

// The hours in which a fact of the night scene applies.
const nightFrom, nightUntil = 23, 5

// preferenceRank puts reply preferences ahead of any other fact about the owner.
const preferenceRank = 1e4

// ownerCues is what a message says about which of the owner's facts it wants.
type ownerCues struct {
	state                      language.State
	scenes                     []language.Scene
	reference, distress, night bool
}

// ownerCandidates returns the owner's facts that q calls for, best first.
func (s *Set) ownerCandidates(q *query) []candidate {
	if s == nil {
		return nil
	}
	cues := ownerCues{
		state:     language.StateOf(q.Text),
		scenes:    language.Scenes(q.Text),
		reference: language.Reference.In(q.Text),
		distress:  language.Distress.In(q.Text),
		night:     q.Now.Hour() >= nightFrom || q.Now.Hour() < nightUntil,
	}
	s.rlockIndexed()
	defer s.mu.RUnlock()
	evidence := s.weigh(q)
	best := shortlist{Limit: q.mostFacts()}
	for pos, f := range s.facts {
		if _, ok := cues.call(f, evidence[pos]); ok && f.Holds(q.Now) {
			rank := float32(f.Score(q.Now)*cues.sceneWeight(f)) * (1 + evidence[pos].literal().relevance())
			if f.Category == Interaction {
				rank += preferenceRank
			}
			best.Add(pos, rank)
		}
	}
	var out []candidate
	for _, pos := range best.Positions() {
		f := s.facts[pos]
		why, _ := cues.call(f, evidence[pos])
		out = append(out, candidate{fact: f, reason: why, evidence: evidence[pos], replaced: s.replacedBy(f, q.Now)})
	}
	return out
}

// call reports whether the message calls for f, and why if not for its evidence alone.
func (c ownerCues) call(f *Fact, e evidence) (reason, bool) {
	switch {
	case f.Scene == language.SceneNight:
		return whyNight, c.night
	case f.Category == Interaction:
		return whyPreference, true
	case c.reference:
		return whyReference, true
	case slices.Contains(c.scenes, f.Scene):
		return whyScene, true
	case c.distress && f.Category == State:
		return whyMood, true
	case slices.Contains(wantedIn[c.state], f.Category):
		return whyState, true
	}
	return "", e.convincing()
}

func (c ownerCues) sceneWeight(f *Fact) float64 {
	switch {
	case f.Scene == language.SceneNight, slices.Contains(c.scenes, f.Scene):
		return sameScene
	case f.Scene == "", len(c.scenes) == 0:
		return noScene
	}
	return otherScene
}
