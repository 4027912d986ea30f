package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

// Aimed is the input of a change to one memory. It is exported for huma.
type Aimed struct {
	ID      string `path:"mid"`
	Confirm bool   `query:"confirm" doc:"Needed to change a sensitive memory"`
	Version int    `query:"version" minimum:"1" doc:"May be given in the body instead"`
}

// Versioned is the part of a body that says which version the owner saw. It is
// exported for huma.
type Versioned struct {
	Version int `json:"version,omitempty" minimum:"1"`
}

func (in Aimed) target(v *Versioned) record.Target {
	if v != nil {
		in.Version = cmp.Or(v.Version, in.Version)
	}
	return record.Target{ID: in.ID, Version: in.Version, Confirmed: in.Confirm}
}

// Answered is the input of an addition. It is exported for huma.
type Answered struct {
	Confirm bool `query:"confirm" doc:"Needed for an unlikely weight, and to replace a prescription that is for another part of the same day"`
	Both    bool `query:"both" doc:"That prescription and this one are both meant"`
}

func (in Answered) answers() record.Answers {
	return record.Answers{Confirmed: in.Confirm, Both: in.Both}
}

func memoryRoutes(r *router, memories record.Service, subject string) {
	all, one := subject+"/memories", subject+"/memories/{mid}"

	type listInput struct {
		Paged
		Category memory.Category `query:"category"`
		From     string          `query:"from"`
		To       string          `query:"to"`
		Status   string          `query:"status" doc:"Several with commas, or all. By default active and pending, and with q archived too"`
		Query    string          `query:"q" doc:"Rank by relevance to this text"`
	}
	private(r, route{pattern: "GET " + all, summary: "List or search memories"},
		func(ctx context.Context, a store.Access, in *listInput) (store.Page[memory.View], error) {
			filter := record.Filter{Category: in.Category, From: in.From, To: in.To, Status: in.Status, Query: in.Query}
			return memories.Memories(ctx, a, filter, in.paging())
		})

	type addInput struct {
		Answered
		Body record.NewMemory
	}
	operation(r, route{"POST " + all, "Add a memory", http.StatusCreated},
		func(ctx context.Context, rec *record.Record, in *addInput) (record.Memory, error) {
			added, err := rec.Enter(ctx, in.answers(), in.Body)
			if err != nil {
				return record.Memory{}, err
			}
			return record.Memory{View: added.Items[0], Receipt: added.Receipt, Urgent: added.Urgent}, nil
		})

	type batch struct {
		Memories []record.NewMemory `json:"memories"`
	}
	type batchInput struct {
		Answered
		Body batch
	}
	operation(r, route{"POST " + all + "/batch", "Add up to 40 memories, all or none", http.StatusCreated},
		func(ctx context.Context, rec *record.Record, in *batchInput) (record.Memories, error) {
			return rec.Enter(ctx, in.answers(), in.Body.Memories...)
		})

	type readInput struct {
		ID string `path:"mid"`
	}
	private(r, route{pattern: "GET " + one, summary: "Read a memory"},
		func(ctx context.Context, a store.Access, in *readInput) (memory.View, error) {
			return memories.Memory(ctx, a, in.ID)
		})

	type edit struct {
		record.MemoryChange
		Versioned
	}
	type editInput struct {
		Aimed
		Body edit
	}
	operation(r, route{pattern: "PUT " + one, summary: "Change a memory"},
		func(ctx context.Context, rec *record.Record, in *editInput) (record.Memory, error) {
			return rec.Edit(ctx, in.target(&in.Body.Versioned), in.Body.MemoryChange)
		})

	actionRoute(r, route{pattern: "DELETE " + one, summary: "Delete a memory, or reject a pending one"}, (*record.Record).Delete)
	actionRoute(r, route{pattern: "POST " + one + "/confirm", summary: "Renew a memory, or accept a pending one"}, (*record.Record).Confirm)
	actionRoute(r, route{pattern: "POST " + one + "/undo", summary: "Revert a memory's last change"}, (*record.Record).UndoLast)
	logRoute(r, memories.Store, subject)
}

func actionRoute(r *router, rt route, do func(*record.Record, context.Context, record.Target) (record.Memory, error)) {
	type input struct {
		Aimed
		Body *Versioned
	}
	operation(r, rt, func(ctx context.Context, rec *record.Record, in *input) (record.Memory, error) {
		return do(rec, ctx, in.target(in.Body))
	})
}

func undoRoute(r *router) {
	type undo struct {
		Token string `json:"token" doc:"The undo of a receipt"`
	}
	type undone struct {
		Receipt store.Receipt `json:"receipt"`
	}
	operation(r, route{pattern: "POST /me/undo", summary: "Take back all that a receipt did"},
		func(ctx context.Context, rec *record.Record, in *body[undo]) (out undone, err error) {
			out.Receipt, err = rec.Undo(ctx, in.Body.Token)
			return out, err
		})
}

func logRoute(r *router, st *store.Store, subject string) {
	type input struct {
		Paged
		Correction bool   `query:"correction" doc:"Only the owner's corrections"`
		MemoryID   string `query:"memoryId" doc:"Only the history of this memory"`
	}
	private(r, route{pattern: "GET " + subject + "/events", summary: "List the changes to memory, newest first"},
		func(ctx context.Context, a store.Access, in *input) (store.Page[store.LogEntry], error) {
			return st.ViewLog(ctx, a, in.MemoryID, in.paging(), func(e store.LogEntry) bool { return e.Correction || !in.Correction })
		})
}

func snapshotRoutes(r *router, memories record.Service) {
	snapshotRoute(r, memories.Store, "/pets/{id}", (*memory.Set).PetSnapshot)
	snapshotRoute(r, memories.Store, "/me", (*memory.Set).OwnerSnapshot)

	type input struct {
		Query string `query:"q" doc:"The message to recall for"`
	}
	private(r, route{pattern: "GET /pets/{id}/recall", summary: "Show what a turn would put in front of the model"},
		func(ctx context.Context, a store.Access, in *input) (record.Preview, error) {
			return memories.Recall(ctx, a, in.Query)
		})
}

func snapshotRoute[S any](r *router, st *store.Store, subject string, snapshot func(*memory.Set, time.Time) S) {
	private(r, route{pattern: "GET " + subject + "/snapshot", summary: "Read the present state of memory"},
		func(ctx context.Context, a store.Access, _ *none) (s S, err error) {
			set, err := st.Memory(ctx, a.Subject())
			if err != nil {
				return s, err
			}
			return snapshot(set, st.Now().In(a.Zone())), nil
		})
}
