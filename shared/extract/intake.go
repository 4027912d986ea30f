package extract

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/store"
)

const turnsPerCommit = 80

// intake stores a client's unread messages as a conversation and enqueues its
// extraction.
func (s Service) intake(ctx context.Context, access store.Access, req Request) (store.Conversation, error) {
	now := s.Store.Now().UTC()
	c := store.Conversation{ID: ids.At(now), PetID: access.Pet.ID, Origin: cmp.Or(req.Origin, memory.FromHealthChat), CreatedAt: now}
	prints, err := s.Store.Fingerprints(ctx, store.Subject{OwnerID: access.ID, PetID: access.Pet.ID})
	if err != nil {
		return c, err
	}
	earlier, turns, err := unreadTurns(c, req.Messages, prints, now.In(access.Zone()))
	if err != nil || len(turns) == 0 {
		return c, err
	}
	c.ExtractedThrough, turns = len(earlier), append(earlier, turns...)
	for batch := range slices.Chunk(turns, turnsPerCommit) {
		next := c
		err := s.Store.Update(ctx, access.TextScope(), func(tx *store.Tx) (err error) {
			if next = c; c.Turns > 0 {
				if next, err = tx.Conversation(ctx, c.ID); err != nil {
					return err
				}
			}
			for _, turn := range batch {
				tx.AddTurn(&next, turn)
			}
			tx.PutConversation(next)
			tx.Enqueue(JobFor(access.ID, next))
			return nil
		})
		if err != nil {
			return c, err
		}
		c = next
	}
	return c, nil
}

// unreadTurns returns the owner's unread messages, each after the assistant's
// words that it answers, and the few that were read before the first of them.
func unreadTurns(c store.Conversation, messages []reading.TranscriptMessage, prints store.Fingerprints, now time.Time) (earlier, unread []store.Turn, err error) {
	if messages, err = reading.CleanTranscript("messages", messages); err != nil {
		return nil, nil, err
	}
	var before string
	fromOwner := func(m reading.TranscriptMessage) bool { return m.Role == reading.UserRole }
	for i, m := range messages {
		if !fromOwner(m) {
			if m.Role == reading.AssistantRole {
				before = m.Content
			}
			continue
		}
		said, err := m.When(now.Location())
		if err != nil {
			return nil, nil, fault.NotATime.At("messages", "messages: time %.40s %v", m.Time, err)
		}
		turn := store.Turn{At: said.UTC(), Message: m.Content, Untimed: said.IsZero() && slices.ContainsFunc(messages[i+1:], fromOwner)}
		if said.IsZero() || said.After(now) {
			turn.At = now.UTC()
		}
		switch {
		case !alreadyRead(prints, c, fingerprint(m.Content, before), said):
			if before != "" {
				if len(unread) == 0 {
					unread = append(unread, store.Turn{At: turn.At})
				}
				unread[len(unread)-1].Reply = before
			}
			unread = append(unread, turn)
		case len(unread) == 0:
			earlier = append(earlier, turn)
		}
		before = ""
	}
	return earlier[max(len(earlier)-earlierTurns, 0):], unread, nil
}
