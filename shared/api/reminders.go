package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"petlore/shared/alert"
	"petlore/shared/record"
	"petlore/shared/store"
)

const calendarType = "text/calendar"

// Reminders is the routes of reminders, their marks and the day's list.
func Reminders(records record.Service) Routes {
	return func(r *router) {
		private(r, route{pattern: "GET /pets/{id}/due", summary: "List when each vaccine and deworming is next due"},
			func(ctx context.Context, a store.Access, in *Paged) (store.Page[alert.Care], error) {
				all, err := alert.Service{Store: records.Store}.CareDue(ctx, a)
				if err != nil {
					return store.Page[alert.Care]{}, err
				}
				return pageOf(all, *in, func(c alert.Care) string { return c.MemoryID })
			})
		reminderRoutes(r, records)
		markRoutes(r, records)
		todayRoute(r, records)
		calendarRoute(r, records)
	}
}

// OneReminder is the input that names a reminder. It is exported for huma.
type OneReminder struct {
	ID string `path:"rid"`
}

func reminderRoutes(r *router, records record.Service) {
	private(r, route{pattern: "GET /pets/{id}/reminders", summary: "List reminders, oldest first"},
		func(ctx context.Context, a store.Access, in *Paged) (store.Page[record.Reminder], error) {
			all, err := records.Reminders(ctx, a)
			if err != nil {
				return store.Page[record.Reminder]{}, err
			}
			return pageOf(all, *in, func(v record.Reminder) string { return v.ID })
		})
	operation(r, route{"POST /pets/{id}/reminders", "Set a reminder, or get the one that does the same", http.StatusCreated},
		func(ctx context.Context, pet *record.Record, in *body[record.ReminderChange]) (record.SetReminder, error) {
			return pet.Remind(ctx, in.Body)
		})

	type changeInput struct {
		OneReminder
		Body record.ReminderChange
	}
	operation(r, route{pattern: "PUT /pets/{id}/reminders/{rid}", summary: "Change a reminder"},
		func(ctx context.Context, pet *record.Record, in *changeInput) (record.SetReminder, error) {
			return pet.Move(ctx, in.ID, in.Body)
		})
	operation(r, route{pattern: "DELETE /pets/{id}/reminders/{rid}", summary: "Delete a reminder"},
		func(ctx context.Context, pet *record.Record, in *OneReminder) (record.SetReminder, error) {
			return pet.Cancel(ctx, in.ID, true)
		})

	type delayInput struct {
		OneReminder
		Body record.Delay
	}
	operation(r, route{pattern: "POST /pets/{id}/reminders/{rid}/later", summary: "Put off one occurrence"},
		func(ctx context.Context, pet *record.Record, in *delayInput) (record.Marked, error) {
			return pet.PutOff(ctx, in.ID, in.Body)
		})
}

func calendarRoute(r *router, service record.Service) {
	type file struct {
		Type        string `header:"Content-Type"`
		Disposition string `header:"Content-Disposition"`
		Body        []byte
	}
	op := r.authenticated(route{pattern: "GET /pets/{id}/reminders.ics", summary: "Read the reminders as iCalendar"})
	op.OperationID += "-file"
	op.Responses = map[string]*huma.Response{"200": {Content: map[string]*huma.MediaType{calendarType: {Schema: &huma.Schema{Type: huma.TypeString}}}}}
	huma.Register(r.api, op, func(ctx context.Context, _ *none) (*file, error) {
		ctx, cancel := within(ctx, r.Timeout)
		defer cancel()
		v := visitorOf(ctx)
		a, err := service.Store.Open(ctx, v.OwnerID, v.petID)
		var text string
		if err == nil {
			text, err = service.Calendar(ctx, a)
		}
		if err != nil {
			return nil, problemFor(ctx, err)
		}
		return &file{calendarType + "; charset=utf-8", `attachment; filename="reminders.ics"`, []byte(text)}, nil
	})
}
