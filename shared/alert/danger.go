package alert

import (
	"context"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file tells the whole family of an emergency in the record. Whoever entered it
// may have been warned, but it may be someone else who gives the next dose.

const nightsEnd = "06:00"

// reviewDangers settles the dangerous readings and doubled doses of the last week. Those of
// yesterday are still raised, as the evening's dose may be told after midnight.
func (s Service) reviewDangers(ctx context.Context, l *Ledger) ([]Notice, error) {
	today, pet := civil.DateOf(l.now), l.access.Subject()
	from := today.AddDays(-care.WeekDays)
	d, err := l.draft(ctx)
	if err != nil {
		return nil, err
	}
	pages := care.Pages{Entries: d.Entries(), Zone: l.access.Zone()}
	if pages.Reminders, err = s.Store.Reminders(ctx, pet); err != nil {
		return nil, err
	}
	if pages.Log, err = s.Store.Marks(ctx, pet, from.AddDays(-care.LookBack), ""); err != nil {
		return nil, err
	}
	all := append(dangerousReadings(pages.Entries, from, l.access), doubledDoses(care.Open(pages))...)
	var latest []Alert
	for i, al := range all {
		if al.To >= today.AddDays(-1) && !slices.ContainsFunc(all[i+1:], al.sameMatter) {
			latest = append(latest, al)
		}
	}
	return l.settle(ctx, func(told Alert) (Alert, bool) {
		if told.Kind != store.DangerousReading && told.Kind != store.DoubledDose || told.To < from {
			return told, true
		}
		if i := slices.IndexFunc(all, told.covers); i >= 0 {
			return all[i], true
		}
		return told, false
	}, latest)
}

// dangerousReadings returns an alert for each run of readings past a limit, from a day on.
// One that was filled in after the night that followed it is history.
func dangerousReadings(entries memory.Entries, from civil.Date, a store.Access) (all []Alert) {
	for _, series := range care.AllReadings(entries) {
		var last Alert // of the run so far; it has no reading once the run is over
		for _, f := range series.Facts(from, "") {
			if f.Date != last.To {
				last = Alert{Kind: store.DangerousReading, Name: series.Name, From: f.Date, To: f.Date}
			}
			switch {
			case !care.Dangerous(f.Value, a.Pet.Species()):
				last.Reading = memory.Value{}
			case last.Reading == memory.Value{} && f.Origin != memory.FromImport && f.CreatedAt.Before(f.Date.AddDays(1).At(nightsEnd, a.Zone())):
				last.Reading, last.Count = f.Value, last.Count+1
				all = append(all, last)
			}
		}
	}
	return all
}

// doubledDoses returns an alert for each dose that was told although it came too soon, if it still does.
func doubledDoses(b *care.Book) (all []Alert) {
	for _, m := range b.Log {
		if !m.Doubled {
			continue
		}
		d := b.DoseOf(m)
		if _, soon := b.TooSoon(d, m.GivenAt(b.Zone)); soon {
			al := Alert{Kind: store.DoubledDose, Name: d.Plan.Medicine.Name, From: m.Date, To: m.Date, Count: 1}
			for slices.Contains(all, al) {
				al.Count++
			}
			all = append(all, al)
		}
	}
	return all
}
