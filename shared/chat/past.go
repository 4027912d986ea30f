package chat

import (
	"context"
	"slices"
	"time"

	"petlore/shared/memory"
	"petlore/shared/store"
)

// PastTurn is a stored turn as a client shows it again.
type PastTurn struct {
	store.Turn
	Memories []Used `json:"memories" doc:"What the model was shown, as it reads today, without what has been deleted"`
}

// PastTurns lists the turns of one of the conversations of access, oldest first.
func PastTurns(ctx context.Context, st *store.Store, access store.Access, conversationID string, p store.Paging) (store.Page[PastTurn], error) {
	turns, err := st.Turns(ctx, access.ID, conversationID, 0, p)
	page := store.Page[PastTurn]{Items: []PastTurn{}, NextCursor: turns.NextCursor}
	if err != nil {
		return page, err
	}
	sets := map[string]*memory.Set{}
	for _, turn := range turns.Items {
		past, err := lookBack(ctx, st, access, turn, sets)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, past)
	}
	return page, nil
}

// lookBack returns a turn with its memories, in the order that its result had them.
// sets keeps what has been read, by pet id; "" is the owner.
func lookBack(ctx context.Context, st *store.Store, access store.Access, turn store.Turn, sets map[string]*memory.Set) (PastTurn, error) {
	past := PastTurn{turn, []Used{}}
	past.Receipts = append([]store.Receipt{}, turn.Receipts...)
	if past.Recalled = nil; turn.Recalled == nil {
		return past, nil
	}
	var seen []string
	for _, petID := range append([]string{access.Pet.ID, ""}, turn.Recalled.PetIDs...) {
		of, err := access.Open(petID)
		if err != nil || slices.Contains(seen, petID) { // a pet may be erased since
			continue
		}
		if seen = append(seen, petID); sets[petID] == nil {
			if sets[petID], err = st.Memory(ctx, of.Subject()); err != nil {
				return past, err
			}
		}
		if petID == access.Pet.ID {
			of.Pet.Name = ""
		}
		past.Memories = append(past.Memories, lookUp(turn.Recalled, sets[petID], of.Pet.Name, st.Now().In(of.Zone()))...)
	}
	return past, nil
}

func lookUp(recalled *store.Recalled, set *memory.Set, petName string, now time.Time) (used []Used) {
	for _, layer := range []memory.Layer{memory.CoreLayer, memory.RecentLayer, memory.HistoryLayer, memory.OwnerLayer} {
		for _, id := range recalled.Layers[layer] {
			if f, ok := set.Get(id); ok && f.Status != memory.Deleted {
				used = append(used, Used{id, layer, f.Content, petName, f.Standing(now).Status})
			}
		}
	}
	return used
}

// pointers is how a turn stores the memories that it used: by id, so that a
// deleted one leaves no copy behind.
func (t *turn) pointers() *store.Recalled {
	if len(t.result.Memories) == 0 || t.result.Degraded {
		return nil
	}
	recalled := &store.Recalled{Layers: map[memory.Layer][]string{}}
	for _, p := range t.pets() {
		recalled.PetIDs = append(recalled.PetIDs, p.ID)
	}
	for _, m := range t.result.Memories {
		recalled.Layers[m.Layer] = append(recalled.Layers[m.Layer], m.ID)
	}
	return recalled
}
