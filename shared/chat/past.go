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
	h := hindsight{st, access, map[string]*memory.Set{}}
	for _, turn := range turns.Items {
		past, err := h.lookBack(ctx, turn)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, past)
	}
	return page, nil
}

// hindsight reads what has become of the things that past turns refer to.
type hindsight struct {
	store  *store.Store
	access store.Access
	sets   map[string]*memory.Set // that have been read, by pet id; "" is the owner
}

func (h hindsight) memory(ctx context.Context, of store.Access) (_ *memory.Set, err error) {
	if h.sets[of.Pet.ID] == nil {
		h.sets[of.Pet.ID], err = h.store.Memory(ctx, of.Subject())
	}
	return h.sets[of.Pet.ID], err
}

// lookBack returns a turn with its receipts as they stand, and its memories in the order that its result had them.
func (h hindsight) lookBack(ctx context.Context, turn store.Turn) (PastTurn, error) {
	past := PastTurn{turn, []Used{}}
	past.Receipts = append([]store.Receipt{}, turn.Receipts...)
	for i := range past.Receipts {
		if err := h.update(ctx, &past.Receipts[i]); err != nil {
			return past, err
		}
	}
	if past.Recalled = nil; turn.Recalled == nil {
		return past, nil
	}
	var seen []string
	for _, petID := range append([]string{h.access.Pet.ID, ""}, turn.Recalled.PetIDs...) {
		of, err := h.access.Open(petID)
		if err != nil || slices.Contains(seen, petID) { // a pet may be erased since
			continue
		}
		set, err := h.memory(ctx, of)
		if err != nil {
			return past, err
		}
		if seen = append(seen, petID); petID == h.access.Pet.ID {
			of.Pet.Name = ""
		}
		past.Memories = append(past.Memories, lookUp(turn.Recalled, set, of.Pet.Name, h.store.Now().In(of.Zone()))...)
	}
	return past, nil
}

// update says whether a receipt has been undone, or its question answered.
func (h hindsight) update(ctx context.Context, r *store.Receipt) (err error) {
	if of, erased := h.access.Open(r.PetID); r.MemoryID != "" && erased == nil {
		set, err := h.memory(ctx, of)
		if err != nil {
			return err
		}
		f, _ := set.Get(r.MemoryID)
		r.Answered = f.Status != memory.Pending
	}
	if r.Undo != "" {
		r.Undone, err = h.store.Undone(ctx, h.access.ID, r.Undo)
	}
	return err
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
