package memory

import (
	"math"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// Question is what facts are looked up for.
type Question struct {
	Text     string
	MemberID string    // of who asks, as on a [Fact]; only their own quotes are searched
	Vector   Vector    // of Text; zero without an embedder
	Now      time.Time // in the owner's zone
	Lang     language.Lang
	Tokens   int // how much [Recall] may write; 0 for 1,000
}

// Relevance is counted in rare words: sharing a word that no other fact has is worth 1.
const (
	topicWeight   = 1.0
	timeWeight    = 1.5
	meaningWeight = 0.35 // for each standard deviation above the subject's mean similarity

	readingsFound = 3 // of a series that a search names

	matchThreshold = 0.7 // from here a fact matches the question
)

// evidence is why a fact bears on a question.
type evidence struct {
	words, topics, time, meaning float32
	topic                        topicRef // that gave most of topics
}

// A topicRef is a place in query.topics.
type topicRef struct{ named, association int16 }

func (e evidence) relevance() float32 { return e.words + e.topics + e.time + e.meaning }

// literal is e as it would be without an embedder.
func (e evidence) literal() evidence {
	e.meaning = 0
	return e
}

// convincing reports whether the fact is about what was asked, and not merely the best on offer:
// something always happened at the time, and something is always nearest in meaning.
func (e evidence) convincing() bool { return e.words+e.topics+e.meaning/2 >= matchThreshold }

// Search returns up to limit facts that bear on q, the most relevant first, of any status that keep
// accepts. keep must not use the set.
func (s *Set) Search(q Question, keep func(Fact) bool, limit int) []Fact {
	s.rlockIndexed()
	defer s.mu.RUnlock()
	asked := analyze(q)
	var found []Fact
	for _, f := range s.entries.latestReadings(readingsFound, asked.names) {
		if s.apart(f) && keep(*f) {
			found = append(found, *f)
		}
	}
	best := shortlist{Limit: limit}
	for pos, e := range s.weigh(asked) {
		if r := e.relevance(); r > 0 && best.Admits(r) && keep(*s.entries.placed(s.facts[pos])) {
			best.Add(pos, r)
		}
	}
	for _, pos := range best.Positions() {
		found = append(found, *s.entries.placed(s.facts[pos]))
	}
	return found[:min(len(found), limit)]
}

// names reports whether the question names the series of a reading.
func (q *query) names(reading *Fact) bool {
	if reading.Slot == Weight {
		return slices.ContainsFunc(q.topics, func(near []language.Association) bool { return near[0].Topic == Weight.rule().Topic })
	}
	return strings.Contains(language.Key(q.Text), language.Key(reading.Value.Name))
}

// A query is a Question read once, for however many sets.
type query struct {
	Question
	terms    []string
	topics   [][]language.Association // for each topic named
	from, to civil.Date               // of the time named, if any
}

func analyze(q Question) *query {
	terms, topics := language.Analyze(q.Text)
	slices.Sort(terms)
	out := &query{Question: q, terms: slices.Compact(terms)}
	for _, topic := range topics {
		out.topics = append(out.topics, language.Associations(topic))
	}
	if span, ok := language.When(q.Text, q.Now); ok {
		out.from, out.to = civil.DateOf(span.From), civil.DateOf(span.To).AddDays(-1)
	}
	return out
}

// weigh returns the evidence for each fact, by position. The caller holds rlockIndexed.
func (s *Set) weigh(q *query) []evidence {
	all := make([]evidence, len(s.facts))
	s.weighWords(q, all)
	s.weighTopics(q, all)
	s.weighTime(q, all)
	s.weighMeaning(q, all)
	return all
}

func (s *Set) weighWords(q *query, all []evidence) {
	var hits []hit
	for _, term := range q.terms {
		hits = s.index.Term(hits[:0], term, q.MemberID)
		for _, h := range hits {
			all[h.Pos].words += h.Score
		}
	}
}

// weighTopics credits a fact once for each topic of the question, by its closest association.
func (s *Set) weighTopics(q *query, all []evidence) {
	if len(q.topics) == 0 {
		return
	}
	credited := make([]float32, len(all)) // for the topic in hand
	var hits []hit
	for i, associations := range q.topics {
		for j, a := range associations {
			hits = s.index.Topic(hits[:0], a.Topic)
			weight := topicWeight * float32(a.Strength) * s.index.Rarity(len(hits))
			for _, h := range hits {
				e, w := &all[h.Pos], weight*h.Score
				if w > e.topics {
					e.topic = topicRef{int16(i), int16(j)}
				}
				if w > credited[h.Pos] {
					e.topics, credited[h.Pos] = e.topics+w-credited[h.Pos], w
				}
			}
		}
		clear(credited)
	}
}

// weighTime treats the time asked about as one more term, which the facts of that time have.
func (s *Set) weighTime(q *query, all []evidence) {
	if q.from == "" {
		return
	}
	var within []int
	for pos, f := range s.facts {
		if f.Date != "" && f.Date.Within(q.from, q.to) {
			within = append(within, pos)
		}
	}
	weight := timeWeight * s.index.Rarity(len(within))
	for _, pos := range within {
		all[pos].time = weight
	}
}

// weighMeaning credits similarity by how far it stands out among this subject's facts, since each
// embedding model has its own idea of a high cosine.
func (s *Set) weighMeaning(q *query, all []evidence) {
	if q.Vector.Model == "" {
		return
	}
	const leastSpread = 0.02 // so that rounding does not stand out among near-equal facts
	var n, sum, squares float64
	embedded := make([]int32, 0, len(all))
	for pos, v := range s.vectors {
		if c, ok := q.Vector.cosine(v); ok {
			all[pos].meaning = float32(c)
			embedded = append(embedded, int32(pos))
			n, sum, squares = n+1, sum+c, squares+c*c
		}
	}
	mean := sum / (n + 1) // as if with one unrelated fact, so that a lone fact can stand out
	spread := max(math.Sqrt(max(squares/(n+1)-mean*mean, 0)), leastSpread)
	for _, pos := range embedded {
		all[pos].meaning = meaningWeight * max(all[pos].meaning-float32(mean), 0) / float32(spread)
	}
}
