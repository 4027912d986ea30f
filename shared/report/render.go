package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed labels.json
var labelsJSON []byte

// labels are the report's own words in one language, by name.
type labels map[string]string

var allLabels = embedded.JSON[map[language.Lang]labels](labelsJSON)

// render writes the report as plain text.
func (r Report) render(lang language.Lang) string {
	l := allLabels()[lang]
	var weights, checkins []string
	for _, w := range r.Weights {
		weights = append(weights, fmt.Sprintf("%s %v kg", w.Date, w.Kg))
	}
	if c := r.Checkins; c.Average != nil {
		checkins = append(checkins, fmt.Sprintf(l["summary"], c.Count, *c.Average, c.PoorAppetite))
	}
	pet := r.Pet
	return strings.Join([]string{
		line(pet.Name, l["type "+pet.Type], pet.Breed, cmp.Or(l["sex "+pet.Sex], pet.Sex), l.dated("born", string(pet.Birthday))),
		l.section("allergies", l.lines(r.Allergies)),
		l.section("conditions", l.lines(r.Conditions)),
		l.section("medicines", l.lines(r.Medicines)),
		l.section("vaccines", l.lines(r.Vaccines)),
		l.section("deworming", l.lines(r.Deworming)),
		l.section("spayed", l.lines(r.Spayed)),
		l.section("diet", l.lines(r.Diet)),
		l.section("weights", weights),
		l.section("checkins", checkins),
		l.section("events", l.lines(r.Events)),
		l.dated("footer", string(r.Date)),
	}, "\n\n")
}

func (l labels) section(name string, lines []string) string {
	if len(lines) == 0 {
		lines = []string{l["empty"]}
	}
	return l[name] + "\n- " + strings.Join(lines, "\n- ")
}

func (l labels) lines(items []Item) []string {
	lines := make([]string, len(items))
	for i, it := range items {
		standing := l[string(it.Source)]
		if it.Pending {
			standing = l["pending"]
		}
		lines[i] = line(it.Content, string(it.Date), l.dated("until", string(it.Until)), l.dated("due", string(it.Due)), standing)
	}
	return lines
}

func (l labels) dated(name, date string) string {
	if date == "" {
		return ""
	}
	return fmt.Sprintf(l[name], date)
}

// line joins the parts that are not empty. It keeps an owner's text on one line,
// where it cannot pass for a heading.
func line(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(p string) bool { return p == "" })
	return strings.Join(strings.Fields(strings.Join(parts, " · ")), " ")
}
