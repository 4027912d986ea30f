package extract

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"petlore/shared/extract/reading"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/transcript"
)

const (
	turnsPerCommit = 80
	shortAnswer    = 8               // characters; so few mean nothing without the question
	clockSlack     = 5 * time.Second // between two callers that bring the same message
)

// fingerprint identifies a message whichever way it arrives. before is what the
// assistant had just said.
func fingerprint(message, before string) string {
	key := language.Key(message)
	if utf8.RuneCountInString(key) > shortAnswer {
		before = ""
	}
	return ids.Of(key, language.Key(before))[:12]
}

// alreadyRead reports whether a message has been extracted. The same words said
// again since then are news; without a time they are taken for a resend.
func alreadyRead(prints store.Fingerprints, c store.Conversation, fingerprint string, said time.Time) bool {
	at, ok := prints[fingerprint]
	if !c.IsChat() { // a turn of our own bears the very time it was said
		said = said.Add(-clockSlack)
	}
	return ok && !time.UnixMilli(at).Before(said)
}

// intake stores a client's unread messages as a conversation that is owed an
// extraction.
func (s Service) intake(ctx context.Context, access store.Access, req Request) (store.Conversation, error) {
	now := s.Store.Now().UTC()
	c := store.Conversation{ID: ids.At(now), PetID: access.Pet.ID, Origin: cmp.Or(req.Origin, memory.FromHealthChat), CreatedAt: now}
	prints, err := s.Store.Fingerprints(ctx, access.Subject())
	if err != nil {
		return c, err
	}
	turns, err := unreadTurns(c, req.Messages, prints, now.In(access.Zone()))
	if err != nil {
		return c, err
	}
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

// Owe stores words that an owner wrote outside any chat as a conversation that
// is to be read at once, if they are pressing. tx must be of a text scope.
func Owe(tx *store.Tx, access store.Access, origin memory.Origin, m reading.Message, now time.Time) {
	if !reading.Pressing(m) {
		return
	}
	c := store.Conversation{ID: ids.At(now), PetID: access.Pet.ID, Origin: origin, CreatedAt: now.UTC(), Pressing: 1}
	tx.AddTurn(&c, store.Turn{At: m.Time.UTC(), Message: m.Text})
	tx.PutConversation(c)
	tx.Enqueue(JobFor(access.ID, c))
}

// unreadTurns keeps the owner's unread messages, each after the assistant's
// words that it answers.
func unreadTurns(c store.Conversation, messages []transcript.Message, prints store.Fingerprints, now time.Time) ([]store.Turn, error) {
	messages, err := transcript.Clean("messages", messages)
	if err != nil {
		return nil, err
	}
	var turns []store.Turn
	var before string
	for _, m := range messages {
		if m.Role != transcript.User {
			if m.Role == transcript.Assistant {
				before = m.Content
			}
			continue
		}
		said, err := m.When(now.Location())
		if err != nil {
			return nil, fault.New(fault.Invalid, "messages: time %.40s %v", m.Time, err)
		}
		if !alreadyRead(prints, c, fingerprint(m.Content, before), said) {
			if said.IsZero() || said.After(now) {
				said = now
			}
			if before != "" {
				if len(turns) == 0 {
					turns = append(turns, store.Turn{At: said.UTC()})
				}
				turns[len(turns)-1].Reply = before
			}
			turns = append(turns, store.Turn{At: said.UTC(), Message: m.Content})
		}
		before = ""
	}
	return turns, nil
}
