package memory

import (
	"cmp"

	"petlore/shared/language"
)

// Layer is a part of the memory block, with a budget of its own.
type Layer string

// The layers.
const (
	CoreLayer    Layer = "core"    // slots, the strongest habits, personality
	RecentLayer  Layer = "recent"  // the last 30 days
	HistoryLayer Layer = "history" // older facts that the question calls for
	OwnerLayer   Layer = "owner"
)

// layers is their order in the block.
var layers = []Layer{CoreLayer, RecentLayer, HistoryLayer, OwnerLayer}

// budgets are in tokens, for a block of the default size.
var budgets = map[Layer]int{CoreLayer: 200, RecentLayer: 300, HistoryLayer: 500, OwnerLayer: 100}

const (
	defaultTokens = 700
	pastTokens    = 140 // more, for a question about the past
	reserveTokens = 400 // more, when safety facts leave no room for the profile and the best matches

	maxMatches  = 3 // gain a mention
	bestMatches = 6 // go in ahead of the ranking, each with its date
)

// Recollection is what the model is told for one question.
type Recollection struct {
	Context  string // a delimited block of data, or "" if nothing is known
	Tokens   int    // of all of Context
	Memories []Recalled

	// Standing and Asked are the lines of Context as two blocks, either of which may be "": those
	// that any question would get, which a provider can cache, and the rest.
	Standing, Asked string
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
// Safety facts are always included, even beyond every budget; all else is fitted into what they
// leave. If all the pet's facts fit, they are written the same way whatever is asked, so that a
// provider can cache them.
func Recall(pet, owner *Set, question Question) Recollection {
	question.Tokens = cmp.Or(question.Tokens, defaultTokens)
	q := &query{Question: question, smallTalk: true}
	if isSmallTalk(question.Text) {
		q.Vector = Vector{} // 早上好 asks nothing about mornings
	} else {
		q = analyze(question)
	}
	p, o := pet.petCandidates(q), owner.ownerCandidates(q)
	if p.few {
		if b := newBlock(q, true); b.fill(p, o) {
			return b.recollection()
		}
	}
	b := newBlock(q, false)
	b.fill(p, o)
	return b.recollection()
}

// RecallSafety is like [Recall] for a pet's safety facts alone.
func RecallSafety(pet *Set, question Question) Recollection {
	b := newBlock(&query{Question: Question{Now: question.Now, Lang: question.Lang}, smallTalk: true}, false)
	b.fill(petCandidates{safety: pet.petCandidates(b.q).safety}, nil)
	return b.recollection()
}

// fill adds the candidates in their order of precedence, and reports whether all of the pet's fit.
// What is left after the matches goes to guesses: a question often needs a fact that it shares no
// word with, and the model is a better judge of that than any ranking.
func (b *block) fill(pet petCandidates, owner []candidate) (all bool) {
	for _, c := range pet.safety {
		b.force(c, CoreLayer)
	}
	limit := b.q.Tokens + reserveTokens
	for _, c := range owner {
		b.fit(c, OwnerLayer, limit)
	}
	for _, c := range pet.core {
		b.fit(c, CoreLayer, limit)
	}
	for _, c := range pet.matches {
		if !b.fit(c, c.layer(), limit) {
			b.fit(c, HistoryLayer, limit)
		}
	}
	if limit = b.q.Tokens; language.Past.In(b.q.Text) {
		limit += pastTokens
	}
	all = true
	for _, c := range pet.likely {
		all = b.fit(c, c.layer(), limit) && all
	}
	return all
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

// layer is where a pet's fact belongs if it is not in the core.
func (c candidate) layer() Layer {
	if c.recent {
		return RecentLayer
	}
	return HistoryLayer
}
