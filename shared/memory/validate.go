package memory

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
)

const (
	defaultImportance = 3
	maxImportance     = 5
	maxConfidence     = 100
)

// fact turns a claim into the fact it would be if nothing else were known.
func (d *Draft) fact(c Claim) (Fact, error) {
	f := Fact{
		Subject:             d.subject,
		Category:            c.Category,
		Content:             strings.TrimSpace(c.Content),
		Date:                cmp.Or(c.Date, civil.DateOf(c.SaidAt)),
		Dated:               c.Date != "" && !c.Undated,
		Slot:                c.Slot,
		Vague:               c.Vague,
		Confidence:          c.Confidence,
		Source:              cmp.Or(c.Source, UserStated),
		Origin:              cmp.Or(c.Origin, d.event.Origin),
		Quote:               language.Clip(c.Quote, maxQuote),
		Cues:                fitCues(c.Cues),
		Status:              Active,
		MotivationUncertain: c.OthersWish,
		CreatedAt:           d.event.At,
		Mentions:            Mentions{MentionCount: c.MentionCount},
	}
	if err := f.validate(); err != nil {
		return Fact{}, err
	}
	if id := d.event.ConversationID; id != "" {
		f.MentionedIn = []string{id} // saying it is not yet mentioning it again
	}

	if f.Subject == Owner {
		f.Scene = cmp.Or(c.Scene, language.SceneOf(f.Content))
	} else if err := f.fillSlot(c); err != nil {
		return Fact{}, err
	}

	if f.Entry() {
		f.CreatedAt = c.SaidAt.UTC() // words that are read late keep their place
	}

	// An old date ages a fact; a future one earns it nothing.
	held := c.SaidAt
	if f.Subject == Pet && f.Date < civil.DateOf(held) && f.Date != civil.MonthOf(held) {
		held = f.Date.Start(held.Location())
	}
	f.renew(held)

	f.Importance = min(max(cmp.Or(c.Importance, defaultImportance), 1), maxImportance)
	if c.Importance == 0 && f.Risk() {
		f.Importance = maxImportance
	}
	return f, nil
}

func (f *Fact) validate() error {
	switch {
	case language.Key(f.Content) == "":
		return fault.Required.At("content", "content has no words in it")
	case utf8.RuneCountInString(f.Content) > MaxContent:
		return fault.TooLong.At("content", "content is over the limit of %d characters", MaxContent)
	case f.Category.Subject() != f.Subject:
		return fault.NotAChoice.At("category", "category %.40q is not one of the %s's categories", f.Category, f.Subject)
	case f.Slot != "" && (f.Slot.Category() == "" || f.Subject != Pet):
		return fault.NotAChoice.At("slot", "slot %.40q is not one of the %s's slots", f.Slot, f.Subject)
	case f.Source.weight() == 0:
		return fault.NotAChoice.At("source", "source %.40q is not vet_confirmed, user_stated, inferred or external", f.Source)
	case f.Confidence < 0 || f.Confidence > maxConfidence:
		return fault.OutOfRange.At("confidence", "confidence must be from 0 to %d", maxConfidence)
	}
	return nil
}

// fillSlot sets the value, and the date of an entry.
func (f *Fact) fillSlot(c Claim) (err error) {
	if f.Dated {
		c.Value.Date = cmp.Or(c.Value.Date, c.Date)
	}
	if f.Value, err = c.Slot.Fit(c.Value); err != nil {
		return err
	}
	if f.Value.None {
		f.Value.Date = ""
	}
	switch {
	case f.Value.Date > civil.DateOf(c.SaidAt), f.Slot.rule().Series && !f.measured():
		f.Slot, f.Value = "", Value{} // an appointment is not a vaccination, nor words with no figure a reading
	case f.Entry() && f.Value.Date != "":
		f.Date, f.Dated = f.Value.Date, true
	}
	return nil
}

// renew records that f held at t.
func (f *Fact) renew(t time.Time) {
	if t.Before(f.RenewedAt) {
		return
	}
	f.RenewedAt = t.UTC()
	if days := categories[f.Category].validDays; days > 0 {
		f.ValidUntil = f.RenewedAt.AddDate(0, 0, days)
	}
}
