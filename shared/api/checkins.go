package api

import (
	"context"
	"net/http"

	"petlore/shared/account"
	"petlore/shared/civil"
	"petlore/shared/record"
	"petlore/shared/report"
	"petlore/shared/store"
)

// Checkins is the routes of check-ins, mood readings, the inbox and the report.
func Checkins(service record.Service) Routes {
	return func(r *router) {
		dayRoutes(r, service)
		seriesRoute(r, service)
		private(r, route{"POST /pets/{id}/moods", "Add a mood reading", http.StatusCreated}, withBody(service.AddMood))
		private(r, route{pattern: "GET /pets/{id}/moods", summary: "List mood readings, newest first"},
			func(ctx context.Context, a store.Access, in *Paged) (store.Page[store.Mood], error) {
				return service.Store.Moods(ctx, a.Subject(), in.paging())
			})
		private(r, route{pattern: "GET /me/notifications", summary: "List the inbox, newest first"},
			func(ctx context.Context, a store.Access, in *Paged) (store.Page[store.Notification], error) {
				return service.Store.Inbox(ctx, a.Account, in.paging())
			})
		private(r, route{pattern: "PUT /me/notifications/read", summary: "Mark the inbox as read, up to an entry"}, withBody(account.Records{Store: service.Store}.MarkRead))
		private(r, route{pattern: "GET /pets/{id}/report", summary: "Sum up a pet for a vet"},
			func(ctx context.Context, a store.Access, _ *none) (report.Report, error) {
				return report.Make(ctx, service.Store, a)
			})
	}
}

func dayRoutes(r *router, service record.Service) {
	type dayInput struct {
		Date    string `path:"date" doc:"A day in the owner's zone" example:"2026-03-05"`
		Confirm bool   `query:"confirm" doc:"Needed for a weight that is unlikely for the pet"`
		Body    record.Entry
	}
	// The service reads the account itself, after it has looked for an emergency.
	public(r, r.authenticated(route{pattern: "PUT /pets/{id}/checkins/{date}", summary: "Make or correct a day's check-in"}),
		func(ctx context.Context, in *dayInput) (record.CheckedIn, error) {
			v := visitorOf(ctx)
			in.Body.Confirmed = in.Confirm
			return service.CheckIn(ctx, v.OwnerID, v.petID, civil.Date(in.Date), in.Body, func(ctx context.Context, a store.Access) error {
				return moderate(ctx, r.Moderator, a, body[record.Entry]{in.Body})
			})
		})

	type daysInput struct {
		Paged
		From string `query:"from"`
		To   string `query:"to"`
	}
	private(r, route{pattern: "GET /pets/{id}/checkins", summary: "List check-ins, oldest first"},
		func(ctx context.Context, a store.Access, in *daysInput) (store.Page[record.Checkin], error) {
			return service.Checkins(ctx, a, in.From, in.To, in.paging())
		})
}
