package api

import (
	"context"

	"petlore/shared/care"
	"petlore/shared/record"
	"petlore/shared/store"
)

// careRoutes are the parts of the care record that are read out of a pet's
// memories. Each list comes whole.
func careRoutes(r *router, memories record.Service) {
	private(r, route{pattern: "GET /slots", summary: "Describe each slot, for a form that asks for its value"},
		func(_ context.Context, a store.Access, _ *none) (store.Page[record.SlotForm], error) {
			return store.Page[record.SlotForm]{Items: record.SlotForms(a.Lang())}, nil
		})

	private(r, route{pattern: "GET /pets/{id}/medicines", summary: "List the medicines, current ones first, each with its earlier doses"},
		func(ctx context.Context, a store.Access, _ *none) (page store.Page[record.Medicine], err error) {
			page.Items, err = memories.Medicines(ctx, a)
			return page, err
		})

	type stop struct {
		Versioned
		Date string `json:"date,omitempty" doc:"By default today"`
	}
	type stopInput struct {
		Aimed
		Body *stop
	}
	operation(r, route{pattern: "POST /pets/{id}/medicines/{mid}/stop", summary: "Stop the medicine that a memory is a dose of"},
		func(ctx context.Context, pet *record.Record, in *stopInput) (record.Memory, error) {
			if in.Body == nil {
				in.Body = &stop{}
			}
			return pet.Stop(ctx, in.target(&in.Body.Versioned), in.Body.Date)
		})
}

func seriesRoute(r *router, service record.Service) {
	type seriesInput struct {
		Name string `query:"name" doc:"Only the series of this name, one for each unit"`
		From string `query:"from" doc:"The first day or month of the points"`
		To   string `query:"to" doc:"The last"`
	}
	private(r, route{pattern: "GET /pets/{id}/measurements", summary: "List the series of weights, lab values and other readings"},
		func(ctx context.Context, a store.Access, in *seriesInput) (page store.Page[care.Series], err error) {
			page.Items, err = service.Series(ctx, a, in.Name, in.From, in.To)
			return page, err
		})
}
