package upkeep

import (
	"context"
	"slices"
	"time"

	"petlore/shared/memory"
	"petlore/shared/store"
)

// window is how far back the health figures look.
const window = 30 * 24 * time.Hour

// count is a census being taken.
type count struct {
	store.Census
	since time.Time
}

func (s Service) takeCensus(ctx context.Context, access store.Access) (store.Census, error) {
	now := s.Store.Now()
	c := count{since: now.Add(-window), Census: store.Census{
		TakenAt: now.UTC(), Deceased: access.Pet.Deceased, Turns: store.Daily{}, Matches: store.Daily{},
	}}
	set, err := s.Store.Memory(ctx, access.Subject())
	if err != nil {
		return c.Census, err
	}
	for _, f := range set.Select(func(*memory.Fact) bool { return true }) {
		c.addFact(&f, now.In(access.Zone()))
	}
	if access.Pet.ID != "" {
		c.Missing = set.Missing(now.In(access.Zone()))
	}

	corrected := map[string]bool{}
	for e, err := range s.Store.EventsSince(ctx, access.Subject(), c.since) {
		if err != nil {
			return c.Census, err
		}
		c.addEvent(e, corrected)
	}

	chats, err := s.Store.Conversations(ctx, access.ID, store.Paging{}, func(chat store.Conversation) bool {
		return chat.IsChat() && chat.PetID == access.Pet.ID && chat.UpdatedAt.After(c.since)
	})
	if err != nil {
		return c.Census, err
	}
	for _, chat := range chats.Items {
		c.Turns.Add(chat.UpdatedAt, chat.Turns)
		c.Matches.Add(chat.UpdatedAt, chat.Matches)
		c.activeAt(chat.UpdatedAt)
	}
	return c.Census, s.Store.Update(ctx, access.Scope(), func(tx *store.Tx) error {
		tx.PutCensus(c.Census)
		return nil
	})
}

func (c *count) addFact(f *memory.Fact, now time.Time) {
	group := c.groupOf(f)
	group.Stored++
	if f.Status == memory.Active {
		group.Active++
		if f.TouchedAt().After(c.since) {
			group.Touched.Add(f.TouchedAt(), 1)
		}
	}
	if f.Slot != "" && f.Holds(now) {
		c.Slots++
	}
	held := f.Status == memory.Active || f.Status == memory.Archived && f.Expired(now)
	if f.Category == memory.Identity && held && f.ValidUntil.After(c.IdentityUntil) {
		c.IdentityUntil = f.ValidUntil
	}
}

// addEvent counts the corrections in an event, but for facts already counted.
func (c *count) addEvent(e memory.Event, counted map[string]bool) {
	if len(e.Changes) > 0 && e.Origin != memory.FromUpkeep {
		c.activeAt(e.At)
	}
	for _, change := range e.Changes {
		if change.Correction() && !counted[change.After.ID] {
			counted[change.After.ID] = true
			c.groupOf(&change.After).Corrected.Add(e.At, 1)
		}
	}
}

func (c *count) activeAt(t time.Time) {
	if t.After(c.ActiveAt) {
		c.ActiveAt = t
	}
}

func (c *count) groupOf(f *memory.Fact) *store.FactGroup {
	i := slices.IndexFunc(c.Groups, func(g store.FactGroup) bool { return g.Origin == f.Origin && g.Category == f.Category })
	if i < 0 {
		i = len(c.Groups)
		c.Groups = append(c.Groups, store.FactGroup{Origin: f.Origin, Category: f.Category, Touched: store.Daily{}, Corrected: store.Daily{}})
	}
	return &c.Groups[i]
}
