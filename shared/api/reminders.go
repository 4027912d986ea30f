package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/fault"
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

// Dates is the input of a list from one date to another. It is exported for huma.
type Dates struct {
	Paged
	From string `query:"from"`
	To   string `query:"to"`
}

func (in Dates) parse() (from, to civil.Date, err error) {
	from, fromErr := civil.ParseField("from", in.From)
	to, toErr := civil.ParseField("to", in.To)
	return from, to, cmp.Or(fromErr, toErr)
}

func markRoutes(r *router, records record.Service) {
	type markInput struct {
		OneReminder
		Confirm bool `query:"confirm" doc:"Needed for a dose that is too soon after the last"`
		Body    record.Marking
	}
	operation(r, route{pattern: "POST /pets/{id}/reminders/{rid}/log", summary: "Mark an occurrence, or take its mark back"},
		func(ctx context.Context, pet *record.Record, in *markInput) (record.Marked, error) {
			if in.Body.Confirmed = in.Confirm; in.Body.Due.IsZero() {
				return record.Marked{}, fault.Required.At("due", "due is required: give the occurrence's due")
			}
			return pet.Mark(ctx, in.ID, in.Body)
		})

	type logInput struct {
		OneReminder
		Dates
	}
	private(r, route{pattern: "GET /pets/{id}/reminders/{rid}/log", summary: "List a reminder's marks, oldest first"},
		func(ctx context.Context, a store.Access, in *logInput) (store.Page[record.Occurrence], error) {
			from, to, err := in.parse()
			if err != nil {
				return store.Page[record.Occurrence]{}, err
			}
			return records.Marks(ctx, a, in.ID, from, to, in.paging())
		})

	type doseInput struct {
		ID      string `path:"mid"`
		Confirm bool   `query:"confirm" doc:"Needed for a dose that is too soon after the last"`
		Body    *record.Marking
	}
	type markedDose struct {
		record.LoggedDose
		Receipt store.Receipt `json:"receipt"`
	}
	operation(r, route{pattern: "POST /pets/{id}/medicines/{mid}/doses", summary: "Mark a medicine's nearest open dose, or log an extra one"},
		func(ctx context.Context, pet *record.Record, in *doseInput) (markedDose, error) {
			m := *cmp.Or(in.Body, &record.Marking{})
			m.Confirmed = in.Confirm
			marked, err := pet.Mark(ctx, in.ID, m)
			return markedDose{record.Logged(marked.Occurrence), marked.Receipt}, err
		})
	private(r, route{pattern: "GET /pets/{id}/doses", summary: "List the doses that were given, skipped or taken back, oldest first"},
		func(ctx context.Context, a store.Access, in *Dates) (store.Page[record.LoggedDose], error) {
			from, to, err := in.parse()
			if err != nil {
				return store.Page[record.LoggedDose]{}, err
			}
			return records.Doses(ctx, a, from, to, in.paging())
		})
}

func todayRoute(r *router, records record.Service) {
	type input struct {
		Paged
		Date string `query:"date" doc:"By default today, which for each pet is the day where it lives"`
	}
	type today struct {
		Date civil.Date `json:"date"`
		store.Page[record.Occurrence]
		OnHand []record.OnHand `json:"onHand" doc:"Today's medicines that no reminder asks for, such as those given as needed"`
	}
	private(r, route{pattern: "GET /me/today", summary: "List every pet's occurrences on a day, in order of time"},
		func(ctx context.Context, a store.Access, in *input) (out today, err error) {
			var date civil.Date
			if in.Date != "" {
				if date, err = civil.ParseDay(in.Date); err != nil {
					return out, fault.NotADate.At("date", "date: %v", err)
				}
			}
			day, err := records.Day(ctx, a.Account, date)
			if out.Date, out.OnHand = cmp.Or(date, civil.DateOf(records.Store.Now().In(a.Zone()))), day.OnHand; err == nil {
				out.Page, err = pageOf(day.Occurrences, in.Paged, record.Occurrence.Key)
			}
			return out, err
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
