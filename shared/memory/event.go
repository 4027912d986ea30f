package memory

import "time"

// Event is one commit to a subject's memory. It carries the whole new state of
// whatever it touched, so applying it a second time changes nothing.
type Event struct {
	Seq            int64     `json:"seq"`
	At             time.Time `json:"at"`
	Origin         Origin    `json:"origin,omitempty"`
	ConversationID string    `json:"conversationId,omitempty"`
	MemberID       string    `json:"memberId,omitempty"` // of the carer who made it, if not the owner
	Changes        []Change  `json:"changes,omitempty"`  // each fact at most once
	ReadBy         Author    `json:"readBy,omitzero"`    // if it was made from someone's words

	// Bookkeeping, which owners do not see in their log.
	Mentions   map[string]Mentions `json:"mentions,omitempty"` // by fact id
	Embeddings []Embedding         `json:"embeddings,omitempty"`
	Cues       map[string][]string `json:"cues,omitempty"` // by fact id
}

// Empty reports whether e changes nothing.
func (e Event) Empty() bool { return len(e.Changes)+len(e.Mentions)+len(e.Embeddings)+len(e.Cues) == 0 }

// Change is what one event did to one fact.
type Change struct {
	Action Action `json:"action"`
	Before *Fact  `json:"before,omitempty"` // nil for a new fact
	After  Fact   `json:"after"`
	Cause  string `json:"cause,omitempty"` // the fact whose change brought this one about

	SaidAt time.Time `json:"saidAt,omitzero"` // of the words behind it, if they came before the event
}

// Correction reports whether c is the owner putting Petlore right.
func (c Change) Correction() bool {
	return c.Before != nil && (c.Action == Correct || c.Action == Edit || c.Action == Delete || c.Action == Undo)
}

// Reworded reports whether c changed the content of an existing fact.
func (c Change) Reworded() bool { return c.Before != nil && c.Before.Content != c.After.Content }

// Apply brings s forward by these events, oldest first. It ignores any that is
// not the next in line.
func (s *Set) Apply(events ...Event) {
	if len(events) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range events {
		if e.Seq != s.seq+1 {
			continue
		}
		s.seq = e.Seq
		for _, c := range e.Changes {
			after := c.After // a copy, so that the set does not keep the event alive
			s.put(&after)
		}
		for id, m := range e.Mentions {
			if old := s.stored(id); old != nil {
				f := *old
				f.Mentions = m
				s.put(&f)
			}
		}
		for id, cues := range e.Cues {
			if pos, ok := s.byID[id]; ok {
				s.put(s.facts[pos].withCues(cues))
				if len(cues) > 0 {
					s.vectors[pos] = Vector{} // it was made without them
				}
			}
		}
		s.embed(e.Embeddings)
	}
}
