package extract

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/record"
	"petlore/shared/store"
)

const (
	relatedFacts   = 8 // of one pet, beside its risks; half as many of the owner
	smallHousehold = 5 // up to which every pet's facts are shown, since "the old boy" may be any of them
)

// addKnown gives a chunk's passage what its messages may repeat, contradict or act on.
func (s Service) addKnown(ctx context.Context, access store.Access, ch *chunk) error {
	p := &ch.passage
	if len(p.Messages) == 0 {
		return nil
	}
	said := strings.Join(wordsOf(p.Messages), "\n")
	q := memory.Question{Text: said, Now: s.Store.Now().In(access.Zone()), Lang: language.Detect(said, access.Language)}
	q.Vector = s.Vectors.For(access.Identity).Query(ctx, said)
	owner, err := s.Store.Memory(ctx, access.SubjectOf(memory.Owner))
	if err != nil {
		return err
	}
	p.Owner = ch.related(owner, q, relatedFacts/2)

	spokenOf := access.Household().About(said, wordsOf(p.Earlier), access.Pet.ID)
	books := make([]*care.Book, len(p.Pets))
	g, ctx := errgroup.WithContext(ctx)
	for i := range p.Pets {
		pet := &p.Pets[i]
		if len(p.Pets) <= smallHousehold || slices.ContainsFunc(spokenOf, func(h language.HouseholdPet) bool { return h.ID == pet.ID }) {
			g.Go(func() (err error) {
				about, _ := access.Open(pet.ID) // the passage has this account's pets
				books[i], err = s.describe(ctx, about, ch, pet, q)
				return err
			})
		}
	}
	err = g.Wait()
	ch.books = map[string]*care.Book{}
	for i, pet := range p.Pets {
		ch.books[pet.ID] = books[i]
	}
	return err
}

// describe gives a pet of the passage its facts, its reminders and the doses of the messages' days.
func (s Service) describe(ctx context.Context, about store.Access, ch *chunk, pet *passage.Pet, q memory.Question) (*care.Book, error) {
	q.MemberID = about.MemberID()
	var days []civil.Date
	for _, m := range ch.passage.Messages {
		days = append(days, civil.DateOf(m.Time.In(about.Zone())))
	}
	last := slices.Max(days)
	first := max(slices.Min(days), last.AddDays(-care.LookBack))
	set, err := s.Store.Memory(ctx, about.Subject())
	if err != nil {
		return nil, err
	}
	b, err := record.Book(ctx, s.Store, about, first, last)
	if err != nil {
		return nil, err
	}
	standing := set.Select(func(f *memory.Fact) bool {
		return f.Slot.Safety() && f.Slot != memory.Medication || f.Slot == memory.DietBrand
	})
	ch.know(&pet.Known, slices.DeleteFunc(standing, func(f memory.Fact) bool { return !f.Holds(q.Now) || f.Value.Stopped })...)
	shown := map[*care.Plan]string{} // of each medicine, the entry that its doses go under
	for _, p := range b.Medicines() {
		for _, pr := range p.Medicine.Prescriptions {
			if (pr.To == "" || pr.To >= max(first, pr.From)) && (!ch.guessed(*pr.Fact) || b.InUse(pr.ID)) {
				pet.Known = append(pet.Known, *pr.Fact)
				shown[p] = cmp.Or(shown[p], pr.ID)
			}
		}
	}
	ch.know(&pet.Known, ch.related(set, q, relatedFacts)...)
	for _, p := range b.Plans {
		if schedule, _ := p.On(last); p.Reminds() && p.Reminder.First(first.AddDays(-care.LookBack)) != "" {
			pet.Reminders = append(pet.Reminders, passage.Scheduled{ID: p.Reminder.ID, Text: p.Reminder.Text, MemoryID: shown[p], Schedule: passage.Schedule(schedule)})
		}
	}
	for _, d := range b.Doses(first, last) {
		if d.Plan != nil && (shown[d.Plan] != "" || d.Reminded()) && (d.Scheduled() || d.Mark.Marked()) {
			pet.Doses = append(pet.Doses, passage.Dose{MemoryID: shown[d.Plan], ReminderID: d.Plan.Reminder.ID, At: d.Due, Extra: !d.Scheduled(), Status: string(d.Status())})
		}
	}
	return b, nil
}

// related returns the facts that bear on q, and those that "forget that" may mean: on the message before it.
func (ch *chunk) related(set *memory.Set, q memory.Question, limit int) (facts []memory.Fact) {
	ch.know(&facts, search(set, q, limit)...)
	if earlier := ch.passage.Earlier; len(earlier) > 0 {
		ch.know(&facts, search(set, memory.Question{Text: earlier[len(earlier)-1].Text, Now: q.Now, Lang: q.Lang}, limit/2)...)
	}
	return facts
}

// know adds facts to those that are shown. A guess of the rules is left out, or the
// model would take it for known and not say it.
func (ch *chunk) know(known *[]memory.Fact, facts ...memory.Fact) {
	for _, f := range facts {
		if !ch.guessed(f) && !slices.ContainsFunc(*known, func(k memory.Fact) bool { return k.ID == f.ID }) {
			*known = append(*known, f)
		}
	}
}

func (ch *chunk) guessed(f memory.Fact) bool {
	return !ch.provisional && slices.ContainsFunc(ch.conversation.Guesses, func(g store.Guess) bool { return g.MemoryID == f.ID && g.Version == f.Version })
}

func wordsOf(messages []passage.Message) []string {
	all := make([]string, len(messages))
	for i, m := range messages {
		all[i] = m.Text
	}
	return all
}

// search returns up to limit true facts that bear on q.
func search(set *memory.Set, q memory.Question, limit int) []memory.Fact {
	return set.Search(q, func(f memory.Fact) bool {
		return (f.Status == memory.Active || f.Status == memory.Archived) && !f.Expired(q.Now)
	}, limit)
}

// Related returns up to limit true facts that bear on q, a third of them at most
// about the owner. pet may be nil.
func Related(pet, owner *memory.Set, q memory.Question, limit int) []memory.Fact {
	ofOwner := search(owner, q, limit/3)
	if pet == nil {
		return ofOwner
	}
	return append(search(pet, q, limit-len(ofOwner)), ofOwner...)
}
