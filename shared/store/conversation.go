package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const (
	headRows         = "head#"
	turnRows         = "turn#"
	conversationLife = 90 * 24 * time.Hour
)

var errNoConversation = fault.New(fault.NotFound, "there is no such conversation")

// Conversation is the head of a chat. Turns are numbered from 1.
type Conversation struct {
	ID      string        `json:"id"`
	PetID   string        `json:"petId,omitempty"`
	Advisor string        `json:"advisor,omitempty"` // "" for messages that a client sent only to be extracted
	Origin  memory.Origin `json:"origin"`
	Key     string        `json:"key,omitempty"` // the client's own name for it
	Title   string        `json:"title,omitempty"`
	Turns   int           `json:"turns"`

	Summary           string `json:"summary,omitempty"`
	SummarizedThrough int    `json:"summarizedThrough,omitempty"`
	Unsummarized      int    `json:"unsummarized,omitempty"` // characters in the turns after that

	ExtractedThrough int       `json:"extractedThrough,omitempty"`
	RisksThrough     int       `json:"risksThrough,omitempty"` // read by the rules for risks, while the model was down
	Guesses          []Guess   `json:"guesses,omitempty"`      // what they kept of those turns
	Pressing         int       `json:"pressing,omitempty"`     // the last turn that should not wait for the chat to go idle
	Learned          []Learned `json:"learned,omitempty"`      // since the last reply

	FollowUpTurn int       `json:"followUpTurn,omitempty"` // the turn whose reply ended in a question of ours
	Matches      int       `json:"matches,omitempty"`      // facts recalled as a match, over all turns
	CreatedAt    time.Time `json:"createdAt"`
	UpdatedAt    time.Time `json:"updatedAt"` // of the last turn
}

// IsChat reports whether c took place with one of our advisors.
func (c Conversation) IsChat() bool { return c.Advisor != "" }

// Learned points at a memory, or a reminder, that a conversation gave rise to.
type Learned struct {
	MemoryID string             `json:"memoryId"`
	Subject  memory.SubjectKind `json:"subject"`
	PetID    string             `json:"petId,omitempty"` // "" for the conversation's pet
	Action   memory.Action      `json:"action"`
	Reported bool               `json:"reported,omitempty"` // by extractMemory

	ReminderID string `json:"reminderId,omitempty"` // in place of MemoryID
	Told       bool   `json:"told,omitempty"`       // by a reply
}

// Guess is a fact that the rules kept while the model was down. It gives way to the model's reading of its turn.
type Guess struct {
	Turn     int    `json:"turn"`
	PetID    string `json:"petId,omitempty"`
	MemoryID string `json:"memoryId"`
	Version  int    `json:"version"`
}

// Turn is an owner's message and the reply to it.
type Turn struct {
	N        int       `json:"n"`
	At       time.Time `json:"at"`
	Message  string    `json:"message"`
	Reply    string    `json:"reply"`
	FollowUp *FollowUp `json:"followUp,omitempty"`
	Urgent   bool      `json:"urgent,omitempty"`
	Degraded bool      `json:"degraded,omitempty"` // no model wrote the reply, or it broke off

	Untimed   bool      `json:"untimed,omitempty"`   // a client sent it with no time, before a later message: it may be days older than At
	RequestID string    `json:"requestId,omitempty"` // asking again with it replaces a degraded reply
	Reason    string    `json:"reason,omitempty"`    // of the urgent warning, or of the caution
	Caution   bool      `json:"caution,omitempty"`   // a line of the reply stands for a warning that the model doubted
	Urgency   string    `json:"urgency,omitempty"`   // the model's verdict
	Recalled  *Recalled `json:"recalled,omitempty"`
	Receipts  []Receipt `json:"receipts,omitzero"` // of reading the message

	WrittenBy memory.Author `json:"writtenBy,omitzero"` // if a model wrote any of the reply
}

// Settled returns t's receipts without the one that says it is waiting.
func (t Turn) Settled() []Receipt {
	return slices.DeleteFunc(slices.Clone(t.Receipts), func(r Receipt) bool { return r.Status == Waiting })
}

// DropReceipts takes some receipts off one of c's turns, with the paragraphs of its reply that say them.
func (c *Conversation) DropReceipts(t *Turn, drop func(Receipt) bool) {
	before := utf8.RuneCountInString(t.Reply)
	for _, r := range t.Receipts {
		if drop(r) {
			t.Reply = strings.Replace(t.Reply, "\n\n"+r.Text, "", 1)
		}
	}
	if t.Receipts = slices.DeleteFunc(t.Receipts, drop); t.N > c.SummarizedThrough {
		c.Unsummarized -= before - utf8.RuneCountInString(t.Reply)
	}
}

// Recalled points at the memories that the model was shown for a turn.
type Recalled struct {
	PetIDs []string                  `json:"petIds,omitempty"` // whose, besides the owner's
	Layers map[memory.Layer][]string `json:"layers"`           // their ids
}

// storedTurn says whose a turn is, since expiry may remove its head first.
type storedTurn struct {
	Turn
	ConversationID string `json:"conversationId"`
	PetID          string `json:"petId,omitempty"`
}

// FollowUp is a question that ends a reply.
type FollowUp struct {
	Slot     memory.Slot `json:"slot"`
	Question string      `json:"question"`
	PetID    string      `json:"petId,omitempty"`    // "" for the conversation's pet
	MemoryID string      `json:"memoryId,omitempty"` // the pending fact it asks about, if any
}

func conversationKey(ownerID, sort string) table.Key {
	return table.Key{Table: table.Conversations, Partition: ownerID, Sort: sort}
}

func turnSort(conversationID string, n int) string {
	return fmt.Sprintf("%s%s#%06d", turnRows, conversationID, n)
}

func turnsAfter(ownerID, conversationID string, n int) table.Query {
	q := prefixed(table.Conversations, ownerID, turnRows+conversationID+"#")
	q.From = turnSort(conversationID, n+1)
	return q
}

// Conversation reads the head of one of an owner's conversations.
func (s *Store) Conversation(ctx context.Context, ownerID, id string) (Conversation, error) {
	return s.begin(Scope{OwnerID: ownerID}).Conversation(ctx, id)
}

// Conversations lists the conversations that keep accepts, by falling id: for
// those without a Key, the last started comes first.
func (s *Store) Conversations(ctx context.Context, ownerID string, p Paging, keep func(Conversation) bool) (Page[Conversation], error) {
	q := prefixed(table.Conversations, ownerID, headRows)
	q.Descending = true
	return list(ctx, s, q, p, keep)
}

// ConversationsByUse lists the conversations that keep accepts, the last written
// in first. It reads all of the owner's heads to do so.
func (s *Store) ConversationsByUse(ctx context.Context, ownerID string, p Paging, keep func(Conversation) bool) (Page[Conversation], error) {
	if _, id, _ := strings.Cut(p.Cursor, "-"); p.Cursor != "" && !ids.Valid(id) {
		return Page[Conversation]{}, ErrBadCursor
	}
	place := func(c Conversation) string { return fmt.Sprintf("%017d-%s", c.UpdatedAt.UnixMicro(), c.ID) }
	page, err := s.Conversations(ctx, ownerID, Paging{}, func(c Conversation) bool {
		return keep(c) && (p.Cursor == "" || place(c) < p.Cursor)
	})
	slices.SortFunc(page.Items, func(a, b Conversation) int { return strings.Compare(place(b), place(a)) })
	if p.Limit > 0 && len(page.Items) > p.Limit {
		page.Items, page.NextCursor = page.Items[:p.Limit], place(page.Items[p.Limit-1])
	}
	return page, err
}

// Turns lists the turns of a conversation after turn n, oldest first.
func (s *Store) Turns(ctx context.Context, ownerID, conversationID string, n int, p Paging) (Page[Turn], error) {
	return list[Turn](ctx, s, turnsAfter(ownerID, conversationID, n), p, nil)
}

// LastTurns returns up to limit of a conversation's latest turns, oldest first.
func (s *Store) LastTurns(ctx context.Context, ownerID, conversationID string, limit int) ([]Turn, error) {
	if !ids.Valid(conversationID) {
		return nil, errNoConversation
	}
	q := turnsAfter(ownerID, conversationID, 0)
	q.Descending = true
	page, err := list[Turn](ctx, s, q, Paging{Limit: limit}, nil)
	slices.Reverse(page.Items)
	return page.Items, err
}

// Conversation reads the head of one of the scope's owner's conversations.
func (tx *Tx) Conversation(ctx context.Context, id string) (Conversation, error) {
	if !ids.Valid(id) {
		return Conversation{}, errNoConversation
	}
	return require[Conversation](ctx, tx, conversationKey(tx.scope.OwnerID, headRows+id), errNoConversation)
}

// PutConversation writes the head of a conversation.
func (tx *Tx) PutConversation(c Conversation) {
	tx.put(table.Item{Key: conversationKey(tx.scope.OwnerID, headRows+c.ID), Expires: c.UpdatedAt.Add(conversationLife)}, c)
}

// AddTurn writes t as the next turn of c. The caller goes on to write c.
func (tx *Tx) AddTurn(c *Conversation, t Turn) {
	if c.IsChat() && (c.Turns == 0 || !NextVisit(c.UpdatedAt).After(tx.store.Now())) {
		tx.enqueueVisit(Subject{tx.scope.subject().OwnerID, c.PetID})
	}
	c.Turns++
	t.N = c.Turns
	tx.PutTurn(c, t)
}

// Turn reads turn n of a conversation, if it is still kept.
func (tx *Tx) Turn(ctx context.Context, conversationID string, n int) (Turn, bool, error) {
	return load[Turn](ctx, tx, conversationKey(tx.scope.OwnerID, turnSort(conversationID, n)))
}

// PutTurn writes t in place of the turn of its number. The caller goes on to write c.
func (tx *Tx) PutTurn(c *Conversation, t Turn) {
	c.UpdatedAt = tx.store.Now().UTC()
	tx.PutReceipts(*c, t)
}

// PutReceipts writes a turn whose receipts have changed, which is no new activity in c.
func (tx *Tx) PutReceipts(c Conversation, t Turn) {
	key := conversationKey(tx.scope.OwnerID, turnSort(c.ID, t.N))
	tx.put(table.Item{Key: key, Expires: c.UpdatedAt.Add(conversationLife)}, storedTurn{t, c.ID, c.PetID})
}
