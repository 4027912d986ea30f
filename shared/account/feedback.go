package account

import (
	"context"
	"strings"
	"unicode/utf8"

	"petlore/shared/fault"
	"petlore/shared/store"
)

const maxComment = 500 // characters

// Rate keeps the owner's rating of one reply. Rating it again replaces all of it,
// which is also how sharing is taken back. Only a comment or sharing needs consent.
func (r Records) Rate(ctx context.Context, a store.Access, rating store.Rating) (store.Rating, error) {
	if rating.Comment = strings.TrimSpace(rating.Comment); utf8.RuneCountInString(rating.Comment) > maxComment {
		return rating, fault.TooLong.At("comment", "comment is over the limit of %d characters", maxComment)
	}
	c, err := r.Store.Conversation(ctx, a.ID, rating.ConversationID)
	if err != nil {
		return rating, err
	}
	if !c.IsChat() || rating.Turn > c.Turns {
		return rating, fault.New(fault.NotFound, "this conversation has no turn %d", rating.Turn)
	}
	if a, err = a.Open(c.PetID); err != nil {
		return rating, err
	}
	scope := a.ReadScope()
	scope.Text = rating.Share || rating.Comment != ""
	return rating, r.Store.Update(ctx, scope, func(tx *store.Tx) error {
		tx.PutFeedback(c, rating)
		return nil
	})
}
