package store

import (
	"context"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/memory"
)

// This file decides what each person sees of a shared pet's memory. The family
// shares the facts. What has been taken out of them is not shared, nor are the
// chats that they were drawn from.

// wrote reports whether f rests on the person's own words.
func (a Access) wrote(f *memory.Fact) bool { return f.MemberID == a.MemberID() }

// Sees reports whether the person may know of f. One that was deleted, found to be
// wrong or merged into another is there only for the pet's owner and for whoever wrote it.
func (a Access) Sees(f *memory.Fact) bool {
	return !f.Withdrawn() && f.OutdatedReason != memory.Merge || a.MemberID() == "" || a.wrote(f)
}

// Reach refuses a fact that the person asks for by its id and may not see. One
// that they deleted themselves is within reach, so that they can undo that.
func (s *Store) Reach(ctx context.Context, a Access, f *memory.Fact) error {
	if a.Sees(f) {
		return nil
	}
	last, err := s.Event(ctx, a.Subject(), f.Seq)
	if err == nil && last.MemberID != a.MemberID() {
		return fault.New(fault.NotFound, "there is no such memory")
	}
	return err
}

// SeesLogOf reports whether the person's log reaches back to a moment. A member's begins when they joined.
func (a Access) SeesLogOf(at time.Time) bool {
	return a.MemberID() == "" || slices.ContainsFunc(a.Pet.sharing.family.Members, func(m member) bool { return m.ID == a.MemberID() && !at.Before(m.JoinedAt) })
}

// View returns a fact as the person sees it at a moment.
func (a Access) View(f memory.Fact, now time.Time) memory.View {
	a.hideChats(&f)
	view := f.View(now.In(a.Zone()))
	if a.Pet.Members > 0 && f.Subject == memory.Pet && f.Source != memory.Inferred {
		view.By = a.NameOf(f.MemberID)
	}
	return view
}

// ViewLog is [Store.Log] as the person sees it. A member's begins when they joined,
// and has nothing of the facts that they may not see.
func (s *Store) ViewLog(ctx context.Context, a Access, factID string, p Paging, keep func(LogEntry) bool) (Page[LogEntry], error) {
	sees := func(LogEntry) bool { return true }
	if a.MemberID() != "" {
		set, err := s.Memory(ctx, a.Subject())
		if err != nil {
			return Page[LogEntry]{}, err
		}
		sees = func(e LogEntry) bool {
			f, _ := set.Get(e.MemoryID) // if it is newer than the set, the entry has it
			return e.MemberID == a.MemberID() || a.SeesLogOf(e.At) && a.Sees(&f) && a.Sees(&e.After)
		}
	}
	page, err := s.Log(ctx, a.Subject(), factID, p, func(e LogEntry) bool { return sees(e) && keep(e) })
	for i := range page.Items {
		e := &page.Items[i]
		if a.MemberID() != "" || e.MemberID != "" {
			e.ConversationID = ""
		}
		if a.hideChatsIn(&e.Change); a.Pet.Members > 0 && e.Origin != memory.FromUpkeep && e.After.Source != memory.Inferred {
			e.By = a.NameOf(e.MemberID)
		}
	}
	return page, err
}

// hideChats keeps other people's chats from the person: the quote, which may go on
// about anything, and the ids of the owner's conversations. Those of a member's
// never reach the record; see [Access.sign].
func (a Access) hideChats(f *memory.Fact) {
	if f.Subject != memory.Pet {
		return // it is the person's own
	}
	if !a.wrote(f) {
		f.Quote = ""
	}
	if a.MemberID() != "" {
		f.MentionedIn = nil
	}
}

func (a Access) hideChatsIn(c *memory.Change) {
	if a.hideChats(&c.After); c.Before != nil {
		a.hideChats(c.Before)
	}
}
