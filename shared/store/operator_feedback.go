package store

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// Rating is what an owner thinks of a reply.
type Rating struct {
	ConversationID string `json:"conversationId"`
	Turn           int    `json:"turn" minimum:"1"`
	Rating         string `json:"rating" enum:"up,down"`
	Comment        string `json:"comment,omitempty"`
	Share          bool   `json:"share,omitempty" doc:"Let the operator read this turn's message and reply, and the memories that the model was shown"`
}

// Feedback is a stored rating. It points at its turn and holds none of its text.
type Feedback struct {
	Rating
	OwnerID   string    `json:"ownerId"`
	PetID     string    `json:"petId,omitempty"`
	Advisor   string    `json:"advisor"`
	CreatedAt time.Time `json:"createdAt"`
}

// PutFeedback writes a rating of a turn of c, in place of any earlier one. It is
// kept as long as the conversation is at present.
func (tx *Tx) PutFeedback(c Conversation, r Rating) {
	tx.put(table.Item{Key: tx.feedbackKey(c, r.Turn), Expires: c.UpdatedAt.Add(conversationLife)}, Feedback{r, tx.scope.OwnerID, c.PetID, c.Advisor, tx.store.Now().UTC()})
}

// DropFeedback removes the rating of a turn of c, if it has one.
func (tx *Tx) DropFeedback(c Conversation, turn int) { tx.delete(tx.feedbackKey(c, turn)) }

func (tx *Tx) feedbackKey(c Conversation, turn int) table.Key {
	return Job{Kind: Rated, OwnerID: tx.scope.OwnerID, PetID: c.PetID, Ref: fmt.Sprintf("%s-%06d", c.ID, turn)}.key()
}

// Ratings lists the owner's ratings that keep accepts.
func (s *Store) Ratings(ctx context.Context, ownerID string, p Paging, keep func(Rating) bool) (Page[Rating], error) {
	return list(ctx, s, jobsQuery(Rated, ownerID), p, keep)
}

// Feedbacks yields every owner's feedback.
func (s *Store) Feedbacks(ctx context.Context) iter.Seq2[Feedback, error] {
	return eachOfKind[Feedback](ctx, s, Rated)
}

// SharedTurn is what an owner lets the operator see of a turn that they rated.
type SharedTurn struct {
	Message   string        `json:"message,omitempty"`
	Reply     string        `json:"reply,omitempty"`
	WrittenBy memory.Author `json:"writtenBy,omitzero"`
	// Memories are those that the model was shown, as they read today. What has been
	// deleted, another member's words and someone else's pet are left out.
	Memories []string `json:"memories,omitempty"`
}

// SharedTurn returns the turn that f rates if the operator may read it: its owner
// shared it and still consents, and it has not been erased. Otherwise it is zero.
func (s *Store) SharedTurn(ctx context.Context, f Feedback) (SharedTurn, error) {
	if !f.Share {
		return SharedTurn{}, nil
	}
	a, err := s.Open(ctx, f.OwnerID, f.PetID)
	if err != nil && !fault.Gone(err) {
		return SharedTurn{}, err
	}
	if !a.Consents() {
		return SharedTurn{}, nil
	}
	turn, _, _, err := get[Turn](ctx, s, conversationKey(f.OwnerID, turnSort(f.ConversationID, f.Turn)))
	shared := SharedTurn{Message: turn.Message, Reply: turn.Reply, WrittenBy: turn.WrittenBy}
	// A turn with no author is of a release that asked to share only its words.
	if err == nil && turn.Recalled != nil && turn.WrittenBy != (memory.Author{}) {
		shared.Memories, err = s.ownMemories(ctx, a.Account, slices.Concat(slices.Collect(maps.Values(turn.Recalled.Layers))...))
	}
	return shared, err
}

// ownMemories returns the content of those of these facts that are the owner's to share.
func (s *Store) ownMemories(ctx context.Context, a Account, ids []string) (contents []string, err error) {
	slices.Sort(ids)
	for _, pet := range append(a.OwnPets(), Pet{}) {
		set, err := s.Memory(ctx, Subject{OwnerID: a.ID, PetID: pet.ID})
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if f, ok := set.Get(id); ok && f.Status != memory.Deleted && f.MemberID == "" {
				contents = append(contents, f.Content)
			}
		}
	}
	return contents, nil
}
