package api

import (
	"context"
	"net/http"

	"petlore/shared/account"
	"petlore/shared/record"
	"petlore/shared/store"
)

func privacyRoutes(r *router, records account.Records) {
	type exportInput struct {
		Limit  int    `query:"limit" minimum:"1" maximum:"200" doc:"By default, as many records as fit in 2 MB"`
		Cursor string `query:"cursor"`
	}
	private(r, route{pattern: "GET /me/export", summary: "Export everything stored about the caller"},
		func(ctx context.Context, a store.Access, in *exportInput) (store.Page[store.Record], error) {
			return record.Service{Store: records.Store}.Export(ctx, a.Account, store.Paging(*in))
		})

	type eraseInput struct {
		Confirm bool `query:"confirm" doc:"Must be true"`
	}
	type erasure struct {
		Status string `json:"status" enum:"erasing"`
	}
	private(r, route{"DELETE /pets/{id}", "Erase a pet and all that is stored about it", http.StatusAccepted},
		func(ctx context.Context, a store.Access, in *eraseInput) (erasure, error) {
			return erasure{"erasing"}, records.Erase(ctx, a.Scope(), in.Confirm)
		})
	// Not private, which would refuse a disabled owner.
	public(r, r.authenticated(route{"DELETE /me", "Erase the account and all that is stored about it", http.StatusAccepted}),
		func(ctx context.Context, in *eraseInput) (erasure, error) {
			return erasure{"erasing"}, records.Erase(ctx, store.Scope{OwnerID: visitorOf(ctx).OwnerID}, in.Confirm)
		})
}
