package record

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file reads check-ins and series, each with what the other holds of it.

// Checkin is a day's check-in with the weight and the readings of its date, wherever
// those came from.
type Checkin struct {
	store.Checkin
	Measurements []Measurement `json:"measurements,omitempty"`
}

// MarshalJSON leaves out a score that was not given.
func (c Checkin) MarshalJSON() ([]byte, error) {
	type plain Checkin
	return json.Marshal(struct {
		plain
		Score *int `json:"score,omitempty"`
	}{plain(c), scoreOf(c.Checkin)})
}

func scoreOf(c store.Checkin) *int {
	if c.Unscored {
		return nil
	}
	return &c.Score
}

// Checkins returns those from one day or month to another, oldest first. Either may be
// empty. A check-in with nothing left in it is passed over.
func (s Service) Checkins(ctx context.Context, a store.Access, from, to string, p store.Paging) (page store.Page[Checkin], err error) {
	first, last, err := parseSpan(from, to)
	if err != nil {
		return page, err
	}
	known, err := s.figures(ctx, a)
	if err != nil {
		return page, err
	}
	rows, err := s.Store.Checkins(ctx, a.Subject(), first, last, p)
	page = store.Page[Checkin]{Items: []Checkin{}, NextCursor: rows.NextCursor}
	for _, row := range rows.Items {
		if c := known.checkin(a, row); !c.Empty() || len(c.Measurements) > 0 {
			page.Items = append(page.Items, c)
		}
	}
	return page, err
}

// Series returns a pet's series of one name, or for "" all with weight first, from one
// day or month to another. A weight that only a check-in holds has no MemoryID.
func (s Service) Series(ctx context.Context, a store.Access, name, from, to string) ([]care.Series, error) {
	first, last, err := parseSpan(from, to)
	if err != nil {
		return nil, err
	}
	known, err := s.figures(ctx, a)
	if err != nil {
		return nil, err
	}
	rows, err := s.Store.Checkins(ctx, a.Subject(), first, last, store.Paging{})
	all := []care.Series{}
	for _, r := range append([]care.Readings{known.weights.With(store.WeightsOf(rows.Items))}, known.series...) {
		if (name == "" || memory.SeriesKey(name) == memory.SeriesKey(r.Name)) && len(r.Facts(first, last)) > 0 {
			all = append(all, r.Series(first, last))
		}
	}
	return all, err
}

func parseSpan(from, to string) (first, last civil.Date, err error) {
	first, badFrom := civil.ParseField("from", from)
	last, badTo := civil.ParseField("to", to)
	if err = cmp.Or(badFrom, badTo); err == nil && last != "" && first > last.Last() {
		err = fault.BeforeStart.At("to", "from is after to")
	}
	return first, last, err
}

// Export is [store.Store.Export] with each check-in as its owner sees it: the
// stored row lacks the day's weight, and the names beside its notes.
func (s Service) Export(ctx context.Context, account store.Account, p store.Paging) (store.Page[store.Record], error) {
	page, err := s.Store.Export(ctx, account, p)
	if err != nil {
		return page, err
	}
	for _, pet := range account.OwnPets() {
		if err := s.complete(ctx, store.Access{Account: account, Pet: pet}, page.Items); err != nil {
			return page, err
		}
	}
	return page, nil
}

// complete rewrites those of the records that are check-ins of a's pet.
func (s Service) complete(ctx context.Context, a store.Access, records []store.Record) error {
	read := sync.OnceValues(func() (petFigures, error) { return s.figures(ctx, a) })
	for i, r := range records {
		if r.Kind != store.CheckinRecord || r.PetID != a.Pet.ID {
			continue
		}
		var c store.Checkin
		known, err := read()
		if err = cmp.Or(err, json.Unmarshal(r.Data, &c)); err != nil {
			return err
		}
		records[i].Data, _ = json.Marshal(known.checkin(a, c).Checkin) // it has just been decoded
	}
	return nil
}

// petFigures are the weights and the other series in a pet's memory.
type petFigures struct {
	weights care.Readings
	series  []care.Readings
}

func figuresOf(entries memory.Entries) petFigures {
	return petFigures{care.Weights(entries), slices.DeleteFunc(care.AllReadings(entries), func(r care.Readings) bool { return r.Weight })}
}

func (s Service) figures(ctx context.Context, a store.Access) (petFigures, error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return petFigures{}, err
	}
	return figuresOf(set.Entries()), nil
}

// checkin returns a stored check-in as a person sees it.
func (p petFigures) checkin(a store.Access, row store.Checkin) Checkin {
	c, weight := Checkin{Checkin: a.ViewCheckin(row)}, p.weight(row)
	c.WeightKg, c.MemoryID = weight.Amount, weight.MemoryID
	for _, series := range p.series {
		for _, point := range series.Between(c.Date, c.Date) {
			c.Measurements = append(c.Measurements, Measurement{series.Name, &point.Amount, series.Unit, point.Time, point.Bound})
		}
	}
	return c
}

// weight returns the last weighing of a stored check-in's day, or the zero point.
func (p petFigures) weight(row store.Checkin) care.Point {
	if day := p.weights.Facts(row.Date, row.Date); len(day) > 0 {
		return care.PointOf(day[len(day)-1])
	}
	return care.Point{Amount: row.OwnWeight()}
}

// seriesOf returns the series that m belongs in, or nil if it starts one. A reading
// with no unit goes with the only series of its name.
func (p petFigures) seriesOf(m Measurement) *care.Readings {
	var named []*care.Readings
	for i, series := range p.series {
		if memory.SeriesKey(series.Name) != memory.SeriesKey(m.Name) {
			continue
		}
		if named = append(named, &p.series[i]); memory.UnitKey(series.Unit) == memory.UnitKey(m.Unit) {
			return &p.series[i]
		}
	}
	if len(named) == 1 && (m.Unit == "" || named[0].Unit == "") {
		return named[0]
	}
	return nil
}

// checkedIn reports whether a check-in gave any figure of a day.
func (p petFigures) checkedIn(day civil.Date) bool {
	return slices.ContainsFunc(append([]care.Readings{p.weights}, p.series...), func(r care.Readings) bool {
		return slices.ContainsFunc(r.Facts(day, day), madeByCheckin)
	})
}
