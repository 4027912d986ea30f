package report

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"petlore/shared/care"
	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/store"
)

//go:embed labels.json
var labelsJSON []byte

var labels = embedded.JSON[map[string]language.Phrase](labelsJSON)

// writer writes the report as plain text in one person's language and unit of weight.
type writer struct{ access store.Access }

func (w writer) report(r Report) string {
	pet := r.Pet
	sections := []string{
		line(pet.Name, cmp.Or(w.say("type "+pet.Type), pet.Type), pet.Breed, cmp.Or(w.say("sex "+pet.Sex), pet.Sex), w.with("born", string(pet.Birthday))),
		w.section("allergies", each(r.Allergies, w.item)),
		w.section("conditions", each(r.Conditions, w.item)),
		w.section("medicines", each(r.Medicines, w.item)),
		w.optional("doses", each(r.Doses, w.doses)),
		w.optional("endedMedicines", each(r.EndedMedicines, w.item)),
		w.section("vaccines", each(r.Vaccines, w.item)),
		w.optional("earlierVaccines", each(r.EarlierVaccines, w.item)),
		w.section("deworming", each(r.Deworming, w.item)),
		w.section("spayed", each(r.Spayed, w.item)),
		w.section("diet", each(r.Diet, w.item)),
		w.section("weights", w.weights(r)),
		w.optional("series", w.allSeries(r)),
		w.section("checkins", w.checkins(r.Checkins)),
		w.section("events", each(r.Events, w.item)),
		w.with("footer", string(r.Date)),
	}
	return join(sections, "\n\n")
}

// section says so if it is empty, since a vet would read a missing one as "none".
func (w writer) section(name string, lines []string) string {
	return cmp.Or(w.optional(name, lines), w.optional(name, []string{w.say("empty")}))
}

func (w writer) optional(name string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return w.say(name) + "\n- " + strings.Join(lines, "\n- ")
}

func (w writer) item(it Item) string {
	source := w.say(string(it.Source))
	if it.Pending {
		source = w.say("pending")
	}
	date := string(it.Date)
	if it.Upcoming {
		date = w.with("starts", date)
	}
	next := each(it.Next, func(s Step) string {
		return line(w.say("then", "{date}", string(s.Date), "{dose}", s.Regimen), w.with("until", string(s.Until)))
	})
	return line(cmp.Or(it.Medicine, it.Content), it.Note, date, w.with("was", it.Was),
		w.with("until", string(it.Until)), line(next...), w.with("ended", string(it.Ended)), w.with("due", string(it.Due)), source)
}

func (w writer) weights(r Report) []string {
	weighing := func(v Weight) string { return string(v.Date) + " " + w.access.Weight(v.Kg) }
	lines := each(r.Weights, weighing)
	if l := r.WeightLoss; l != nil {
		lines = slices.Insert(lines, 0, w.say("loss", "{percent}", strconv.Itoa(l.Percent), "{from}", weighing(l.From), "{to}", weighing(l.To)))
	}
	return lines
}

func (w writer) doses(d Doses) string {
	tally := w.say("tally", "{given}", strconv.Itoa(d.Given), "{skipped}", strconv.Itoa(d.Skipped), "{unmarked}", strconv.Itoa(d.Unmarked))
	return line(d.Name, tally, w.with("lastSkipped", string(d.LastMissed)))
}

func (w writer) allSeries(r Report) []string {
	lines := each(r.Series, func(s Series) string {
		var extremes string
		if s.Lowest != nil {
			extremes = line(w.with("lowest", reading(*s.Lowest)), w.with("highest", reading(*s.Highest)))
		}
		return line(strings.TrimSpace(s.Name+" "+s.Unit), strings.Join(each(s.Points, reading), " → "), extremes, w.with("normal", normalRange(s.Points)))
	})
	if r.MoreSeries > 0 {
		lines = append(lines, w.with("moreSeries", strconv.Itoa(r.MoreSeries)))
	}
	return lines
}

var arrows = map[care.Flag]string{care.Low: "↓", care.High: "↑"}

func reading(p Point) string {
	return p.Bound + care.Number(p.Amount) + arrows[p.Flag] + " (" + strings.TrimSpace(string(p.Date)+" "+p.Time) + ")"
}

// normalRange returns the latest that the owner's own reports gave, if any did.
func normalRange(points []Point) string {
	for _, p := range slices.Backward(points) {
		switch low, high := care.Number(p.Low), care.Number(p.High); {
		case p.Low != 0 && p.High != 0:
			return low + "–" + high
		case p.High != 0:
			return "≤ " + high
		case p.Low != 0:
			return "≥ " + low
		}
	}
	return ""
}

func (w writer) checkins(c Checkins) []string {
	figures := []string{"{count}", strconv.Itoa(c.Count), "{poor}", strconv.Itoa(c.PoorAppetite)}
	switch {
	case c.Average != nil:
		return []string{w.say("scored", append(figures, "{mean}", care.Number(*c.Average))...)}
	case c.Count > 0:
		return []string{w.say("summary", figures...)}
	}
	return nil
}

// say returns a label, or "" if there is none of that name.
func (w writer) say(name string, fill ...string) string {
	return labels()[name].In(w.access.Lang(), fill...)
}

// with returns a label around a value, or "" if there is no value.
func (w writer) with(name, value string) string {
	if value == "" {
		return ""
	}
	return w.say(name, "{}", value)
}

func line(parts ...string) string { return join(parts, " · ") }

// join joins the parts that are not empty.
func join(parts []string, joint string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), joint)
}

func each[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
