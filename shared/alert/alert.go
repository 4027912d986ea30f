// Package alert tells an owner about a trend or a date, once for each episode.
// An alert's inbox entry, its fact and its WeChat message are one commit.
package alert

import (
	"cmp"
	_ "embed"
	"strconv"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Service runs the jobs that raise alerts.
type Service struct{ Store *store.Store }

func (s Service) now(a store.Access) time.Time { return s.Store.Now().In(a.Zone()) }

func (s Service) today(a store.Access) civil.Date { return civil.DateOf(s.now(a)) }

// Alert is something about a pet that its owner should hear.
type Alert struct {
	Kind     store.AlertKind
	Care     memory.Kind // which vaccine or deworming
	Name     string      // of a vaccine of the kind "other", a series or a medicine; or the id of the member who is asked how the pet is
	From, To civil.Date  // the days it is about

	// The figures that its texts quote.
	Count    int
	Was, Now float64
	Reading  memory.Value
}

// Notice is an alert as the API shows it.
type Notice struct {
	Kind    store.AlertKind `json:"kind"`
	Message string          `json:"message"`
}

// covers reports whether next is no news to someone who has been told al.
func (al Alert) covers(next Alert) bool {
	if !al.sameMatter(next) {
		return false
	}
	switch al.Kind {
	case store.LowMood, store.Declining: // a run grows at both ends as check-ins come in
		return next.From <= al.To && al.From <= next.To
	case store.WeightLoss:
		fell := func(from, to int) bool { return 100*to <= (100-care.LossPercent)*from }
		was, now, nextWas, nextNow := care.Grams(al.Was), care.Grams(al.Now), care.Grams(next.Was), care.Grams(next.Now)
		lighter, steeper := fell(now, nextNow), fell(now*nextWas, nextNow*was)
		return next.From < al.To && !lighter && !steeper
	case store.DangerousReading, store.DoubledDose: // a day can have several
		return next.To == al.To && next.Count == al.Count
	default:
		return next.To == al.To
	}
}

func (al Alert) sameMatter(other Alert) bool {
	return al.Kind == other.Kind && al.Care == other.Care && al.Name == other.Name
}

// Wanted reports whether alerts of a kind may be raised for a pet: anyone in its
// family may want them.
func Wanted(pet store.Pet, kind store.AlertKind) bool {
	return !pet.Deceased && !pet.MutedByAll(kind)
}

// Notice words the alert for the owner of a pet.
func (al Alert) Notice(a store.Access) Notice { return Notice{al.Kind, al.words(a).Message} }

// wording is the texts of one kind of alert.
type wording[T any] struct {
	Title   T // for WeChat, which shows 20 characters
	Message T
	Fact    T // empty if it is nothing to remember
}

//go:embed text.json
var textJSON []byte

var texts = embedded.JSON[struct {
	Alerts map[store.AlertKind]wording[language.Phrase]
	Longer map[store.AlertKind]wording[language.Phrase] // for what has lasted more than a day
	Care   map[memory.Kind]language.Phrase
}](textJSON)

// careName names the vaccine or deworming that the alert is about.
func (al Alert) careName(lang language.Lang) string {
	return cmp.Or(al.Name, texts().Care[al.Care].In(lang))
}

// fact words the alert for the pet's record, which is in its owner's language whoever has raised it.
func (al Alert) fact(a store.Access) string {
	a.Language = a.OwnersLang()
	return al.words(a).Fact
}

func (al Alert) words(a store.Access) wording[string] {
	lang := a.Lang()
	fill := []string{
		"{pet}", a.Pet.Name, "{care}", al.careName(lang), "{from}", string(al.From), "{to}", string(al.To),
		"{days}", strconv.Itoa(al.From.DaysUntil(al.To) + 1),
		"{count}", strconv.Itoa(al.Count), "{was}", care.Number(al.Was), "{now}", care.Number(al.Now),
		"{weighed}", a.Weight(al.Was), "{weighs}", a.Weight(al.Now), // a fact is the family's, and stays in kilograms
	}
	if warning := care.Warn(al.Reading, a.Pet.Species(), lang); warning != nil {
		fill = append(fill, "{reason}", warning.Reason, "{advice}", warning.Advice)
	}
	w := texts().Alerts[al.Kind]
	if longer, ok := texts().Longer[al.Kind]; ok && al.From < al.To {
		w = longer
	}
	return wording[string]{w.Title.In(lang, fill...), w.Message.In(lang, fill...), w.Fact.In(lang, fill...)}
}
