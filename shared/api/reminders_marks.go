package api

import (
	"cmp"
	"context"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/record"
	"petlore/shared/store"
)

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
