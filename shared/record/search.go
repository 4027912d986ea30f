package record

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/embedding"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/store"
)

// Service reads the subject that each method's Access is open on.
type Service struct {
	Store   *store.Store
	Vectors embedding.Service

	MemoryTokens int // as [memory.Question] takes it
}

func (s Service) now(a store.Access) time.Time { return s.Store.Now().In(a.Zone()) }

func (s Service) speaker(a store.Access) speaker { return speaker{a, s.now(a)} }

// View returns a fact as a person sees it at a moment, with its note.
func View(a store.Access, f memory.Fact, now time.Time) memory.View {
	view := a.View(f, now)
	view.Note = care.Note(view.Fact)
	return view
}

var statuses = []memory.Status{memory.Active, memory.Pending, memory.Archived, memory.Outdated, memory.Deleted}

// Filter narrows a list of memories. Every part is optional.
type Filter struct {
	Category memory.Category
	From, To string
	Status   string // several with commas, or "all"
	Query    string // ranks by relevance
}

// Memories lists facts, newest first or by relevance.
func (s Service) Memories(ctx context.Context, a store.Access, filter Filter, p store.Paging) (store.Page[memory.View], error) {
	page := store.Page[memory.View]{Items: []memory.View{}}
	wanted, err := filter.compile(a.Subject().Kind(), s.now(a))
	if err != nil {
		return page, err
	}
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return page, err
	}
	keep := func(f *memory.Fact) bool { return a.Sees(f) && wanted(f) }
	var facts []memory.Fact
	if filter.Query == "" {
		facts, page.NextCursor, err = newest(filter.among(set), keep, p)
	} else {
		facts, page.NextCursor, err = s.ranked(ctx, a, set, filter.Query, keep, p)
	}
	for _, f := range facts {
		page.Items = append(page.Items, View(a, f, s.Store.Now()))
	}
	return page, err
}

// newest pages by id, which sorts by time of creation.
func newest(among func(func(*memory.Fact) bool) []memory.Fact, keep func(*memory.Fact) bool, p store.Paging) ([]memory.Fact, string, error) {
	if p.Cursor != "" && !ids.Valid(p.Cursor) {
		return nil, "", store.ErrBadCursor
	}
	facts := among(func(f *memory.Fact) bool { return (p.Cursor == "" || f.ID < p.Cursor) && keep(f) })
	slices.SortFunc(facts, func(a, b memory.Fact) int { return cmp.Compare(b.ID, a.ID) })
	if len(facts) <= p.Limit {
		return facts, "", nil
	}
	return facts[:p.Limit], facts[p.Limit-1].ID, nil
}

// ranked pages by position in the ranking.
func (s Service) ranked(ctx context.Context, a store.Access, set *memory.Set, text string, keep func(*memory.Fact) bool, p store.Paging) ([]memory.Fact, string, error) {
	skip, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || skip < 0 || skip > set.Len() {
		return nil, "", store.ErrBadCursor
	}
	q, err := s.question(ctx, a, text)
	if err != nil {
		return nil, "", err
	}
	end := skip + p.Limit
	facts := search(set, q, keep, end+1)
	if len(facts) <= end {
		return facts[min(skip, len(facts)):], "", nil
	}
	return facts[skip:end], strconv.Itoa(end), nil
}

// search returns at least the first limit facts that bear on q. Those that hold its
// very letters come first, since they may be only part of a word.
func search(set *memory.Set, q memory.Question, keep func(*memory.Fact) bool, limit int) []memory.Fact {
	letters := language.Fold(strings.TrimSpace(q.Text))
	literal := set.SelectAll(func(f *memory.Fact) bool {
		return keep(f) && strings.Contains(language.Fold(f.Content+"\n"+f.Value.Name), letters)
	})
	isLiteral := map[string]bool{}
	for _, f := range literal {
		isLiteral[f.ID] = true
	}
	found := set.Search(q, func(f memory.Fact) bool { return isLiteral[f.ID] }, limit)
	for _, f := range slices.Backward(literal) {
		if len(found) < limit && !slices.ContainsFunc(found, func(g memory.Fact) bool { return g.ID == f.ID }) {
			found = append(found, f)
		}
	}
	return append(found, set.Search(q, func(f memory.Fact) bool { return !isLiteral[f.ID] && keep(&f) }, limit)...)
}

func (f Filter) compile(subject memory.SubjectKind, now time.Time) (func(*memory.Fact) bool, error) {
	if f.Category != "" && f.Category.Subject() != subject {
		return nil, fault.New(fault.Invalid, "category %.40q is not one of the %s's categories", f.Category, subject)
	}
	var from, to civil.Date
	var err error
	if from, err = civil.ParseField("from", f.From); err != nil {
		return nil, err
	}
	if to, err = civil.ParseField("to", f.To); err != nil {
		return nil, err
	}
	wanted, err := f.statuses()
	return func(fact *memory.Fact) bool {
		return cmp.Or(f.Category, fact.Category) == fact.Category && slices.Contains(wanted, fact.Standing(now).Status) && fact.Date.Within(from, to)
	}, err
}

// among returns the selection that f can match. All readings but the latest are outdated.
func (f Filter) among(set *memory.Set) func(func(*memory.Fact) bool) []memory.Fact {
	if f.Status == "" {
		return set.Select
	}
	return set.SelectAll
}

func (f Filter) statuses() (wanted []memory.Status, err error) {
	switch {
	case f.Status == "all":
		return statuses, nil
	case f.Status == "" && f.Query == "":
		return []memory.Status{memory.Active, memory.Pending}, nil
	case f.Status == "":
		return []memory.Status{memory.Active, memory.Pending, memory.Archived}, nil
	}
	for name := range strings.SplitSeq(f.Status, ",") {
		if wanted = append(wanted, memory.Status(name)); !slices.Contains(statuses, memory.Status(name)) {
			return nil, fault.New(fault.Invalid, "status must be all, or some of %v", statuses)
		}
	}
	return wanted, nil
}

// Memory returns one fact, whatever its status.
func (s Service) Memory(ctx context.Context, a store.Access, id string) (memory.View, error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return memory.View{}, err
	}
	f, ok := set.Get(id)
	if !ok {
		return memory.View{}, fault.New(fault.NotFound, "there is no such memory")
	}
	return View(a, f, s.Store.Now()), s.Store.Reach(ctx, a, &f)
}

// Preview is what a turn would put in front of the model.
type Preview struct {
	Context  string          `json:"context"`
	Tokens   int             `json:"tokens"`
	Memories []PreviewMemory `json:"memories"`
}

// PreviewMemory is one recalled fact, with the reason.
type PreviewMemory struct {
	ID      string       `json:"id"`
	Layer   memory.Layer `json:"layer"`
	Content string       `json:"content"`
	Why     string       `json:"why"`
}

// Recall shows what a message would bring to mind. It changes nothing.
func (s Service) Recall(ctx context.Context, a store.Access, text string) (Preview, error) {
	preview := Preview{Memories: []PreviewMemory{}}
	q, err := s.question(ctx, a, text)
	if err != nil {
		return preview, err
	}
	pet, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return preview, err
	}
	owner, err := s.Store.Memory(ctx, a.SubjectOf(memory.Owner))
	if err != nil {
		return preview, err
	}
	q.Tokens = s.MemoryTokens
	recalled := memory.Recall(pet, owner, q)
	preview.Context, preview.Tokens = recalled.Context, recalled.Tokens
	for _, m := range recalled.Memories {
		preview.Memories = append(preview.Memories, PreviewMemory{m.Fact.ID, m.Layer, m.Fact.Content, m.Why})
	}
	return preview, nil
}

func (s Service) question(ctx context.Context, a store.Access, text string) (memory.Question, error) {
	if utf8.RuneCountInString(text) > reading.MaxMessage {
		return memory.Question{}, fault.New(fault.TooLarge, "q is over the limit of %d characters", reading.MaxMessage)
	}
	return memory.Question{Text: text, MemberID: a.MemberID(), Vector: s.Vectors.For(a.Identity).Query(ctx, text), Now: s.now(a), Lang: language.Detect(text, a.Language)}, nil
}
