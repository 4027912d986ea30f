package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/reminder"
	"petlore/shared/store"
)

const calendarType = "text/calendar"

// Reminders is the routes of reminders, their marks and the day's list.
func Reminders(service reminder.Service) Routes {
	return func(r *router) {
		reminderRoutes(r, service)
		markRoutes(r, service)
		calendarRoute(r, service)
	}
}

func reminderRoutes(r *router, service reminder.Service) {
	private(r, route{pattern: "GET /pets/{id}/reminders", summary: "List reminders, oldest first"},
		func(ctx context.Context, a store.Access, in *Paged) (store.Page[reminder.Reminder], error) {
			all, err := service.List(ctx, a)
			if err != nil {
				return store.Page[reminder.Reminder]{}, err
			}
			return pageOf(all, *in, func(v reminder.Reminder) string { return v.ID })
		})
	private(r, route{pattern: "GET /pets/{id}/due", summary: "List when each vaccine and deworming is next due"},
		func(ctx context.Context, a store.Access, in *Paged) (store.Page[reminder.Care], error) {
			all, err := service.CareDue(ctx, a)
			if err != nil {
				return store.Page[reminder.Care]{}, err
			}
			return pageOf(all, *in, func(c reminder.Care) string { return c.MemoryID })
		})
	private(r, route{"POST /pets/{id}/reminders", "Set a reminder", http.StatusCreated}, withBody(service.Add))

	type changeInput struct {
		ID   string `path:"rid"`
		Body reminder.Change
	}
	private(r, route{pattern: "PUT /pets/{id}/reminders/{rid}", summary: "Change a reminder"},
		func(ctx context.Context, a store.Access, in *changeInput) (reminder.Reminder, error) {
			return service.Update(ctx, a, in.ID, in.Body)
		})

	type deleteInput struct {
		ID string `path:"rid"`
	}
	private(r, route{pattern: "DELETE /pets/{id}/reminders/{rid}", summary: "Delete a reminder"},
		func(ctx context.Context, a store.Access, in *deleteInput) (reminder.Reminder, error) {
			return service.Delete(ctx, a, in.ID)
		})
}

func markRoutes(r *router, service reminder.Service) {
	type markInput struct {
		ID   string `path:"rid"`
		Body reminder.Marking
	}
	private(r, route{pattern: "POST /pets/{id}/reminders/{rid}/log", summary: "Mark an occurrence, or take its mark back"},
		func(ctx context.Context, a store.Access, in *markInput) (reminder.Occurrence, error) {
			return service.Mark(ctx, a, in.ID, in.Body)
		})

	type logInput struct {
		Paged
		ID   string `path:"rid"`
		From string `query:"from"`
		To   string `query:"to"`
	}
	private(r, route{pattern: "GET /pets/{id}/reminders/{rid}/log", summary: "List a reminder's marks, oldest first"},
		func(ctx context.Context, a store.Access, in *logInput) (store.Page[reminder.Occurrence], error) {
			from, fromErr := civil.ParseField("from", in.From)
			to, toErr := civil.ParseField("to", in.To)
			if err := cmp.Or(fromErr, toErr); err != nil {
				return store.Page[reminder.Occurrence]{}, err
			}
			return service.Marks(ctx, a, in.ID, from, to, in.paging())
		})

	type todayInput struct {
		Paged
		Date string `query:"date" doc:"A day in the owner's zone; by default today"`
	}
	type today struct {
		Date civil.Date `json:"date"`
		store.Page[reminder.Occurrence]
	}
	private(r, route{pattern: "GET /me/today", summary: "List every pet's occurrences on a day, in order of time"},
		func(ctx context.Context, a store.Access, in *todayInput) (out today, err error) {
			if out.Date, err = civil.ParseDay(cmp.Or(in.Date, string(civil.DateOf(service.Store.Now().In(a.Zone()))))); err != nil {
				return out, fault.NotADate.At("date", "date: %v", err)
			}
			day := out.Date
			if in.Date == "" {
				day = "" // it may be another day where a shared pet lives
			}
			all, err := service.Day(ctx, a.Account, day)
			if err == nil {
				out.Page, err = pageOf(all, in.Paged, reminder.Occurrence.Key)
			}
			return out, err
		})
}

func calendarRoute(r *router, service reminder.Service) {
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
