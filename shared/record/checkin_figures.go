package record

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file turns a check-in's weight and readings into facts.

const maxMeasurements = 40

// madeByCheckin reports whether a check-in gave f as a figure, and not within its note.
func madeByCheckin(f *memory.Fact) bool { return f.Origin == memory.FromCheckin && f.Quote == "" }

// measure puts the readings given of each series in the place of those that this person
// checked in for the day. One that the day has already, however it came, is that one sent back.
func (w *dayWriter) measure(given []Measurement) error {
	if len(given) == 0 {
		return nil
	}
	known := figuresOf(w.draft.Entries())
	var (
		unsent  memory.Run // of the day's, in the series that are named
		fresh   []memory.Value
		named   = map[*care.Readings]bool{}
		ownKept int
	)
	for _, m := range given {
		series := known.seriesOf(m)
		var day memory.Run
		if series != nil {
			if day = series.Facts(w.day.Date, w.day.Date); !named[series] {
				unsent, named[series] = append(unsent, day...), true
			}
		}
		if m.Amount == nil {
			continue
		}
		var twin *memory.Fact
		for _, f := range day {
			same := f.Value.Amount == *m.Amount && f.Value.Time == m.Time && f.Value.Bound == m.Bound
			if same && slices.Contains(unsent, f) && (twin == nil || madeByCheckin(f)) {
				twin = f
			}
		}
		if twin == nil {
			fresh = append(fresh, m.value())
		} else if unsent = slices.DeleteFunc(unsent, func(f *memory.Fact) bool { return f == twin }); madeByCheckin(twin) {
			ownKept++
		}
		if len(fresh)+ownKept > maxMeasurements {
			return fault.TooMany.At("measurements", "measurements is over the limit of %d", maxMeasurements)
		}
	}
	for _, v := range fresh {
		c := w.claim(memory.Measurement, v, v)
		c.Another = true
		if _, err := w.addFigure(c, Answers{}); err != nil {
			return inField("measurements", err)
		}
	}
	for _, f := range unsent {
		if madeByCheckin(f) && f.MemberID == w.access.MemberID() {
			w.draft.Retract(f.ID)
			w.tell(w.say("without", "{what}", f.Content))
		}
	}
	return nil
}

// weigh makes v, or for the zero value nothing, the weight that the day shows. The one
// that it showed was in front of the person, so this corrects it, however it came.
func (w *dayWriter) weigh(ctx context.Context, v memory.Value, e Entry) error {
	day, answers := w.day.Date, Answers{Confirmed: e.Confirmed}
	fitted, err := memory.Weight.Fit(v)
	if err != nil {
		return inField("weight", err)
	}
	shown := figuresOf(w.draft.Entries()).weight(w.day)
	if fitted.Kg == shown.Amount {
		w.access.Reports(&w.day.Reporters.Weight, false)
		w.weighedIn, w.day.MemoryID = v.Unit, cmp.Or(shown.MemoryID, w.day.MemoryID)
		return nil
	}
	if !e.Confirmed {
		around, err := w.tx.Checkins(ctx, w.access.Subject(), day.AddDays(-care.MonthDays), day.AddDays(care.MonthDays))
		if w.rowWeights = store.WeightsOf(around); err != nil {
			return err
		}
	}
	c := w.claim(memory.Weight, v, fitted)
	if _, err = w.plausible(c, answers); errors.Is(err, fault.ConfirmationRequired) && e.alarmed {
		c.Proposed, answers.Confirmed = true, true
	} else if err != nil {
		return inField("weight", err)
	}
	var f memory.Fact
	switch {
	case fitted.Kg == 0:
		w.tell(w.say("without", "{what}", w.describe(memory.Fact{Slot: memory.Weight, Value: memory.Value{Kg: shown.Amount}})))
	case !w.access.Consents() && !c.Proposed: // a figure is no text, so the row may hold it
		f = memory.Fact{Slot: memory.Weight, Value: fitted}
		w.tell(w.describe(f))
	default:
		if f, err = w.addFigure(c, answers); err != nil || f.Status == memory.Pending {
			return err
		}
	}
	w.access.Reports(&w.day.Reporters.Weight, true)
	if w.day.WeightKg, w.day.MemoryID, w.weighed = 0, f.ID, true; f.ID == "" {
		w.day.WeightKg = fitted.Kg
	}
	if shown.MemoryID != "" {
		w.draft.Retract(shown.MemoryID)
	}
	return nil
}

// claim words a figure of the day. v is as it was given, and stored as it will be kept.
func (w *dayWriter) claim(slot memory.Slot, v, stored memory.Value) memory.Claim {
	return memory.Claim{
		Category: memory.Health, Content: care.Sentence(slot, stored, w.access.Lang()), Date: w.day.Date,
		Slot: slot, Value: v, Confidence: 100, Origin: memory.FromCheckin, SaidAt: w.moment(),
	}
}

func (w *dayWriter) addFigure(c memory.Claim, answers Answers) (memory.Fact, error) {
	if err := w.storesText(); err != nil {
		return memory.Fact{}, err
	}
	outcomes, err := w.add(c, answers)
	if err != nil {
		return memory.Fact{}, err
	}
	f := outcomes[0].Fact
	if f.Status == memory.Pending {
		w.question = f
	} else {
		w.tell(w.describe(f))
	}
	return f, nil
}
