package memory

// BestTexts returns the positions of up to limit texts that bear most on a question, best first. It
// weighs words and topics as for facts, and suits texts that are searched only once.
func BestTexts(texts []string, question string, limit int) []int {
	s := &Set{facts: make([]*Fact, len(texts))}
	for pos, text := range texts {
		s.facts[pos] = &Fact{Content: text}
	}
	s.rlockIndexed()
	defer s.mu.RUnlock()
	best := shortlist{Limit: limit, Floor: matchThreshold}
	for pos, e := range s.weigh(analyze(Question{Text: question})) {
		best.Add(pos, e.relevance())
	}
	return best.Positions()
}
