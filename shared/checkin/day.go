package checkin

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Day is a check-in with the weight and the measurements of its date, wherever
// those came from.
type Day struct {
	store.Checkin
	Measurements []Measurement `json:"measurements,omitempty"`
}

// MarshalJSON leaves out a score that was not given.
func (d Day) MarshalJSON() ([]byte, error) {
	type plain Day
	return json.Marshal(struct {
		plain
		Score *int `json:"score,omitempty"`
	}{plain(d), scoreOf(d.Checkin)})
}

func scoreOf(c store.Checkin) *int {
	if c.Unscored {
		return nil
	}
	return &c.Score
}

// Days returns the check-ins from one day or month to another, oldest first.
// Either may be empty. A check-in with nothing left in it is passed over.
func (s Service) Days(ctx context.Context, a store.Access, from, to string, p store.Paging) (page store.Page[Day], err error) {
	first, err1 := civil.ParseField("from", from)
	last, err2 := civil.ParseField("to", to)
	if err := cmp.Or(err1, err2); err != nil {
		return page, err
	}
	if last != "" && first > last.Last() {
		return page, fault.BeforeStart.At("to", "from is after to")
	}
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return page, err
	}
	rows, err := s.Store.Checkins(ctx, a.Subject(), first, last, p)
	page = store.Page[Day]{Items: []Day{}, NextCursor: rows.NextCursor}
	known := readingsOf(seriesOf(set.Entries()))
	for _, c := range rows.Items {
		if d := known.day(a.ViewCheckin(c)); !d.Empty() || len(d.Measurements) > 0 {
			page.Items = append(page.Items, d)
		}
	}
	return page, err
}

// readings are the figures in a pet's memory.
type readings struct {
	weights  weights
	measured []care.Series
}

func seriesOf(entries memory.Entries) (all []care.Series) {
	for _, r := range care.AllReadings(entries) {
		all = append(all, r.Series("", ""))
	}
	return all
}

func readingsOf(all []care.Series) readings {
	if len(all) > 0 && all[0].Name == string(memory.Weight) && all[0].Unit == weightUnit {
		return readings{all[0].Points, all[1:]}
	}
	return readings{measured: all}
}

// day returns a stored check-in with the last readings of its date.
func (r readings) day(c store.Checkin) Day {
	d := Day{Checkin: c}
	d.WeightKg, d.MemoryID = unremembered(c), ""
	if points := pointsOn(r.weights, c.Date); len(points) > 0 {
		last := points[len(points)-1]
		d.WeightKg, d.MemoryID = last.Amount, last.MemoryID
	}
	for _, series := range r.measured {
		if points := pointsOn(series.Points, c.Date); len(points) > 0 {
			d.Measurements = append(d.Measurements, Measurement{series.Name, &points[len(points)-1].Amount, series.Unit})
		}
	}
	return d
}

func pointsOn(points []care.Point, day civil.Date) []care.Point {
	first, _ := slices.BinarySearchFunc(points, day, func(p care.Point, d civil.Date) int { return cmp.Compare(p.Date, d) })
	end := first
	for end < len(points) && points[end].Date == day {
		end++
	}
	return points[first:end]
}

// withdraw takes back a day's readings to make way for a new amount, and reports
// whether that is still to be added: it is not if the last of them has it.
func withdraw(d *memory.Draft, points []care.Point, amount *float64) (wanted bool) {
	if amount != nil && len(points) > 0 && points[len(points)-1].Amount == *amount {
		return false
	}
	for _, p := range points {
		d.Retract(p.MemoryID)
	}
	return amount != nil
}

// measure makes each measurement the one of its series for a day.
func measure(d *memory.Draft, a store.Access, day civil.Date, measurements []Measurement) error {
	for _, m := range measurements {
		var points []care.Point
		for _, series := range readingsOf(seriesOf(d.Entries())).measured {
			if language.Key(series.Name) == language.Key(m.Name) && language.Key(series.Unit) == language.Key(m.Unit) {
				points = pointsOn(series.Points, day)
			}
		}
		if !withdraw(d, points, m.Amount) {
			continue
		}
		content := texts().Measurement.In(a.Lang(), "{name}", strings.TrimSpace(m.Name), "{amount}", number(*m.Amount), "{unit}", m.Unit)
		if _, err := d.Add(readingClaim(day, content, memory.Measurement, memory.Value{Name: m.Name, Amount: *m.Amount, Unit: m.Unit})); err != nil {
			return err
		}
	}
	return nil
}

func readingClaim(day civil.Date, content string, slot memory.Slot, v memory.Value) memory.Claim {
	return memory.Claim{Category: memory.Health, Content: content, Date: day, Slot: slot, Value: v, Confidence: 100}
}
