package api

import (
	"context"
	"net/http"
	"slices"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/record"
	"petlore/shared/store"
)

// subjects are the prefixes under which a memory's routes exist.
var subjects = []string{"/pets/{id}", "/me"}

// Paged is the input of a list. It is exported for huma, which skips embedded
// types that are not.
type Paged struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
	Cursor string `query:"cursor"`
}

func (p Paged) paging() store.Paging { return store.Paging(p) }

// pageOf returns a page of a list that is all at hand. Its cursor is the key of
// the page's last item.
func pageOf[T any](all []T, in Paged, key func(T) string) (store.Page[T], error) {
	last := slices.IndexFunc(all, func(item T) bool { return key(item) == in.Cursor })
	page := store.Page[T]{Items: append([]T{}, all[last+1:]...)}
	if in.Cursor != "" && last < 0 {
		return page, store.ErrBadCursor
	}
	if len(page.Items) > in.Limit {
		page.Items, page.NextCursor = page.Items[:in.Limit], key(page.Items[in.Limit-1])
	}
	return page, nil
}

// Records is the routes by which owners reach their own data.
func Records(records account.Records) Routes {
	return func(r *router) {
		ownerRoutes(r, records)
		petRoutes(r, records)
		familyRoutes(r, records)
		privacyRoutes(r, records)
		feedbackRoutes(r, records)
		memories := record.Service(records)
		snapshotRoutes(r, memories)
		careRoutes(r, memories)
		undoRoute(r)
		for _, subject := range subjects {
			memoryRoutes(r, memories, subject)
			conversationRoutes(r, records.Store, subject)
		}
	}
}

func ownerRoutes(r *router, records account.Records) {
	type me struct {
		store.Profile
		SupportID string `json:"supportId" doc:"Leads the operator to this owner's log lines"`
		Media     Media  `json:"media"`
	}
	private(r, route{pattern: "GET /me", summary: "Read the profile"},
		func(_ context.Context, a store.Access, _ *none) (me, error) { return me{a.Profile, a.ID, r.Media}, nil })
	private(r, route{pattern: "PUT /me", summary: "Change the profile or consent"},
		func(ctx context.Context, a store.Access, in *body[account.ProfileChange]) (me, error) {
			profile, err := records.UpdateProfile(ctx, a, in.Body)
			return me{profile, a.ID, r.Media}, err
		})

	type signal struct {
		Kind string `json:"kind" example:"skipped_long_reply"`
	}
	private(r, route{pattern: "POST /me/signals", summary: "Report something the owner did"},
		func(ctx context.Context, a store.Access, in *body[signal]) (signal, error) {
			return in.Body, chat.NoteSignal(ctx, records.Store, a.Account, in.Body.Kind)
		})
}

func petRoutes(r *router, records account.Records) {
	private(r, route{pattern: "GET /pets", summary: "List the caller's pets, oldest first, then those shared with them"},
		func(_ context.Context, a store.Access, in *Paged) (store.Page[store.Pet], error) {
			return pageOf(a.Pets, *in, func(p store.Pet) string { return p.ID })
		})
	private(r, route{"POST /pets", "Add a pet", http.StatusCreated}, withBody(records.AddPet))
	private(r, route{pattern: "GET /pets/{id}", summary: "Read a pet"},
		func(_ context.Context, a store.Access, _ *none) (store.Pet, error) { return a.Pet, nil })
	private(r, route{pattern: "PUT /pets/{id}", summary: "Change a pet"}, withBody(records.UpdatePet))
}

func conversationRoutes(r *router, st *store.Store, subject string) {
	private(r, route{pattern: "GET " + subject + "/conversations", summary: "List past chats, the last written in first"},
		func(ctx context.Context, a store.Access, in *Paged) (store.Page[store.Conversation], error) {
			return st.ConversationsByUse(ctx, a.ID, in.paging(), func(c store.Conversation) bool { return c.IsChat() && c.PetID == a.Pet.ID })
		})

	type chatInput struct {
		Paged
		ID string `path:"cid"`
	}
	type pastChat struct {
		store.Conversation
		store.Page[chat.PastTurn]
	}
	private(r, route{pattern: "GET " + subject + "/conversations/{cid}", summary: "Read a past chat, oldest turn first"},
		func(ctx context.Context, a store.Access, in *chatInput) (past pastChat, err error) {
			if past.Conversation, err = st.Conversation(ctx, a.ID, in.ID); err != nil {
				return past, err
			}
			if past.PetID != a.Pet.ID {
				return past, fault.New(fault.NotFound, "there is no such conversation")
			}
			past.Page, err = chat.PastTurns(ctx, st, a, in.ID, in.paging())
			return past, err
		})
}
