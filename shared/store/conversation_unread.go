package store

import (
	"context"
	"errors"

	"petlore/shared/fault"
)

// Extraction returns the job that reads the unread turns of an owner's conversation.
func (c Conversation) Extraction(ownerID string) Job {
	return Job{Kind: Extract, OwnerID: ownerID, PetID: c.PetID, Ref: c.ID}
}

// DropUnread gives up an owner's waiting extractions, for good: the words stay unread
// even if consent is given again. It goes by conversation, since a job that ran
// without consent has ended and left its words unread.
func (s *Store) DropUnread(ctx context.Context, ownerID string) error {
	unread, err := s.Conversations(ctx, ownerID, Paging{}, func(c Conversation) bool { return c.ExtractedThrough < c.Turns })
	for _, head := range unread.Items {
		err = errors.Join(err, s.Update(ctx, Scope{OwnerID: ownerID}, func(tx *Tx) error {
			tx.Cancel(head.Extraction(ownerID))
			c, err := tx.Conversation(ctx, head.ID)
			if errors.Is(err, fault.NotFound) {
				return nil
			}
			c.ExtractedThrough = c.Turns
			tx.PutConversation(c)
			return err
		}))
	}
	return err
}
