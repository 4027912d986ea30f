package memory

import (
	"cmp"
	"slices"
	"strings"

	"petlore/shared/language"
)

// Layer is a part of the memory block, with a budget of its own.
type Layer string

// The layers.
const (
	CoreLayer    Layer = "core"    // slots, the strongest habits, personality
	RecentLayer  Layer = "recent"  // the last 30 days
	HistoryLayer Layer = "history" // older facts
	OwnerLayer   Layer = "owner"
)

// layers is their order in the block.
var layers = []Layer{CoreLayer, RecentLayer, HistoryLayer, OwnerLayer}

// budgets are in tokens, for a block of the default size.
var budgets = map[Layer]int{CoreLayer: 200, RecentLayer: 400, HistoryLayer: 800, OwnerLayer: 100}

const (
	defaultTokens = 1000
	askedTokens   = 150 // of those, for the facts that depend on the question
	pastTokens    = 140 // more, for a question about the past
	meaningTokens = 50  // more, for what only an embedder finds
	reserveTokens = 400 // more, if the owner's facts and the best matches are long

	maxMatches  = 3 // gain a mention, and go with the question, each with its date
	bestMatches = 6 // go in ahead of the ranking
)

// Recollection is what the model is told for one question.
type Recollection struct {
	// Standing and Asked are delimited blocks of data, either of which may be "". Standing is the
	// same for any question on one day until a fact changes, so a provider can cache it.
	Standing, Asked string

	Context  string // both, or "" if nothing is known
	Tokens   int    // of Context
	Memories []Recalled
}

// Recalled is a fact in a Recollection.
type Recalled struct {
	Fact  Fact
	Layer Layer
	Why   string // in the question's language
	Match bool   // one of the three that answer the question best, which gain a mention
}

// Recall chooses the facts that a question needs and writes them out for the model. Either set may
// be nil. It changes no fact.
//
// Safety facts are always included, even beyond every budget.
func Recall(pet, owner *Set, question Question) Recollection {
	question.Tokens = cmp.Or(question.Tokens, defaultTokens)
	q := &query{Question: question}
	if isSmallTalk(question.Text) {
		q.Vector = Vector{} // 早上好 asks nothing about mornings
	} else {
		q = analyze(question)
	}
	p := pet.petCandidates(q)
	standing := standingBlock(q, p)
	return recollect(standing, askedBlock(standing, p, owner.ownerCandidates(q)))
}

// RecallSafety is like [Recall] for a pet's safety facts alone.
func RecallSafety(pet *Set, question Question) Recollection {
	q := &query{Question: Question{Now: question.Now, Lang: question.Lang}}
	return recollect(standingBlock(q, petCandidates{safety: pet.petCandidates(q).safety}), newBlock(q))
}

// standingBlock holds what any question gets. Most of it is guesses: a question often needs a fact
// that it shares no word with, and the model is a better judge of that than any ranking.
func standingBlock(q *query, pet petCandidates) *block {
	fill := func(b *block) (all bool) {
		for _, c := range pet.safety {
			b.force(c, CoreLayer)
		}
		for _, c := range pet.core {
			b.fit(c, CoreLayer, q.standingTokens())
		}
		return b.fitAll(pet.likely, q.standingTokens())
	}
	b := newBlock(q)
	if b.whole = true; pet.few && fill(b) {
		return b
	}
	b = newBlock(q)
	fill(b)
	return b
}

func (q *query) standingTokens() int { return q.Tokens - askedTokens }

// askedBlock holds what this question needs beyond standing. What only an embedder finds comes
// last and has room of its own, so that it displaces nothing.
func askedBlock(standing *block, pet petCandidates, owner []candidate) *block {
	b := newBlock(standing.q)
	b.after = standing
	limit := askedTokens
	if language.Past.In(b.q.Text) {
		limit += pastTokens
	}
	var byMeaning []candidate
	for _, c := range owner {
		if c.reason == "" && !c.evidence.literal().convincing() {
			byMeaning = append(byMeaning, c)
		} else {
			b.fit(c, OwnerLayer, b.q.Tokens)
		}
	}
	b.fitAll(pet.matches, int(b.total)+reserveTokens)
	for _, c := range pet.related {
		if c.dated && standing.shown[c.fact.ID] == absent { // ahead of those that only lack their date
			b.fit(c, c.layer(), limit)
		}
	}
	b.fitAll(pet.related, limit)

	limit = max(limit, int(b.total)) + meaningTokens
	b.fitAll(slices.Concat(byMeaning, pet.similar), limit)
	return b
}

// recollect writes out the blocks, and lists each of their facts once.
func recollect(standing, asked *block) Recollection {
	picks := slices.Clone(asked.picks)
	for _, p := range standing.picks {
		if asked.shown[p.fact.ID] == absent {
			picks = append(picks, p)
		}
	}
	slices.SortStableFunc(picks, func(x, y pick) int { return slices.Index(layers, x.layer) - slices.Index(layers, y.layer) })
	r := Recollection{Standing: standing.String(), Asked: asked.String(), Memories: slices.Grow([]Recalled(nil), len(picks))}
	r.Context = strings.TrimSpace(r.Standing + "\n" + r.Asked)
	r.Tokens = language.Tokens(r.Context)
	matches := shortlist{Limit: maxMatches}
	for i, p := range picks {
		r.Memories = append(r.Memories, Recalled{Fact: *p.fact, Layer: p.layer, Why: asked.labels.why(p.candidate, asked.q)})
		if p.evidence.convincing() {
			matches.Add(i, p.evidence.relevance())
		}
	}
	for _, i := range matches.Positions() {
		r.Memories[i].Match = true
	}
	return r
}

// isSmallTalk reports whether text only greets, thanks or takes leave.
func isSmallTalk(text string) bool {
	return language.IsFiller(text) || language.StateOf(text) == language.StateFarewell && len(language.Topics(text)) == 0
}

// A candidate is a fact that may go into the block.
type candidate struct {
	fact       *Fact
	reason     reason // for being included whatever its evidence, if any
	evidence   evidence
	recent     bool
	dated      bool    // its day matters to the question, and not only its year
	replaced   *Fact   // what held before, to be shown as a change
	challenges []*Fact // pending facts that dispute it
}

// layer is where a fact belongs if it is not in the core.
func (c candidate) layer() Layer {
	switch {
	case c.fact.Subject == Owner:
		return OwnerLayer
	case c.recent:
		return RecentLayer
	}
	return HistoryLayer
}
