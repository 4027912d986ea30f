package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const (
	// exportBytes bounds a page as JSON. Quoting it for API Gateway can at most
	// double that, which is well within the 6 MB that a Lambda may reply.
	exportBytes = 2 << 20
	// exportReadBytes bounds the time a page takes when most rows are left out.
	exportReadBytes = 16 << 20
)

// Record is one stored row as its owner gets it.
type Record struct {
	Kind      RecordKind      `json:"kind" example:"memory"`
	PetID     string          `json:"petId,omitempty" doc:"Absent for a record about the owner"`
	Key       string          `json:"key" doc:"Tells apart the records of one kind and pet"`
	ExpiresAt time.Time       `json:"expiresAt,omitzero"`
	Data      json.RawMessage `json:"data"`
}

// RecordKind says what a Record's Data is. Rows that have no constant here go
// by the first word of their key.
type RecordKind string

// The kinds of record that make up an owner's history.
const (
	ProfileRecord      RecordKind = "profile"      // an Owner
	PetRecord          RecordKind = "pet"          // a Pet; they all come before any memory
	MemoryRecord       RecordKind = "memory"       // a memory.Fact, of any status
	EventRecord        RecordKind = "event"        // a memory.Event
	ConversationRecord RecordKind = "conversation" // a Conversation
	TurnRecord         RecordKind = "turn"         // a Turn, with its conversationId
	CheckinRecord      RecordKind = "checkin"      // a Checkin
	MoodRecord         RecordKind = "mood"         // a Mood
)

// recordKinds renames the rows whose keys would mean little to an owner.
var recordKinds = map[string]RecordKind{
	factRows: MemoryRecord, headRow: "sequence", headRows: ConversationRecord, readRows: "fingerprints",
	dayRows: CheckinRecord, inboxRows: "notification", identityRow: "identity",
}

func recordKind(key table.Key) RecordKind {
	word, _, _ := strings.Cut(strings.TrimPrefix(key.Sort, accountRows), "#")
	switch key.Table {
	case table.MemoryEvents:
		return EventRecord
	case table.Jobs:
		if kind := kindOfJob(key); kind == Spent || kind == Rated {
			return RecordKind(kind)
		}
		return RecordKind("job:" + kindOfJob(key))
	}
	return cmp.Or(recordKinds[key.Sort], recordKinds[word+"#"], RecordKind(word))
}

// Export returns a page of all that is stored about an account, but for vectors,
// checkpoints, expired rows and what is being erased. Without a limit a page holds as
// much as a reply can. A page may be empty and still not be the last.
func (s *Store) Export(ctx context.Context, a Account, p Paging) (Page[Record], error) {
	page := Page[Record]{Items: []Record{}}
	start, err := parsePlace(p.Cursor)
	if err != nil {
		return page, err
	}
	var sent, read int
	last := start
	for _, h := range a.exported() {
		if h.name < start.holding {
			continue
		}
		for item, err := range s.rows(ctx, h.from(start)) {
			if err != nil {
				return page, err
			}
			record, size, err := s.record(a, h, item)
			if err != nil {
				return page, err
			}
			full := size > 0 && sent > 0 && (sent+size > exportBytes || len(page.Items) == p.Limit)
			if full || read > exportReadBytes {
				page.NextCursor = last.cursor()
				return page, nil
			}
			if size > 0 {
				page.Items = append(page.Items, record)
			}
			sent, read, last = sent+size, read+len(item.Data), place{h.name, item.Sort}
		}
	}
	return page, nil
}

// holdings returns the account's holdings, and what is kept under its identity.
func (a Account) holdings() []holding {
	var petIDs []string
	for _, p := range a.OwnPets() {
		petIDs = append(petIDs, p.ID)
	}
	all := holdings(a.ID, petIDs...)
	identity := prefixed(table.Accounts, identityKey(a.Identity, "").Partition, "")
	return slices.Insert(all, 1, holding{name: all[0].name + "identity", query: identity})
}

// record returns a row as it is exported and its size as JSON, which is 0 if the
// row is left out.
func (s *Store) record(a Account, h holding, item table.Item) (Record, int, error) {
	r := Record{Kind: recordKind(item.Key), PetID: h.petOf(item), Key: item.Sort, ExpiresAt: item.Expires.UTC(), Data: item.Data}
	about, gone := a.Open(r.PetID)
	if gone != nil || s.expired(item) || Derived(item.Key) {
		return r, 0, nil //nolint:nilerr // a pet that is gone is being erased
	}
	if r.Kind == EventRecord {
		e, err := decode[memory.Event](item)
		if err != nil {
			return r, 0, err
		}
		e.Embeddings = nil
		for i := range e.Changes {
			about.hideChatsIn(&e.Changes[i])
		}
		r.Data, _ = json.Marshal(e) // it has just been decoded
	}
	if strings.HasPrefix(item.Sort, undoRows) { // the rest repeats the record, with what others have said
		u, err := decode[Undo](item)
		if err != nil {
			return r, 0, err
		}
		r.Data, _ = json.Marshal(Undo{PetID: u.PetID, Kind: u.Kind, Text: u.Text}) // it has just been decoded
	}
	if keep, err := about.exportShared(h, item, &r); !keep {
		return r, 0, err
	}
	text, err := json.Marshal(r)
	return r, len(text) + len(","), err
}
