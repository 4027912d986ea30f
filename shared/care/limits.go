package care

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// vital is a row of limits.json: a reading that has fixed limits.
type vital struct {
	Species     []string // that its warnings hold for
	Scales      []scale
	Under, Over struct{ Reason, Advice language.Phrase }
}

// scale is a vital's limits in one unit.
type scale struct {
	Unit        string  // a part of the unit as it is written
	UsualUpTo   float64 // a figure with no unit is taken for this one up to here
	Least, Most float64 // that any animal can show
	Under, Over float64 // from where it is an emergency
}

var (
	//go:embed limits.json
	limitsFile []byte
	vitals     = embedded.JSON[map[string]vital](limitsFile)

	//go:embed vitals.txt
	vitalsFile string
	vitalNames = language.NewLexicon(vitalsFile)
)

// IsWeight reports whether a measurement is the pet's weight under another slot.
func IsWeight(name string) bool {
	found := vitalNames.Find(name)
	return len(found) == 1 && found[0].Group == WeightName && language.Key(found[0].Word) == language.Key(name)
}

func scaleOf(v memory.Value) (vital, scale, bool) {
	for _, name := range vitalNames.Find(v.Name) {
		row, unit := vitals()[name.Group], strings.NewReplacer("℃", "c", "℉", "f", "华氏", "f").Replace(memory.UnitKey(v.Unit))
		i := slices.IndexFunc(row.Scales, func(s scale) bool { return s.Unit != "" && strings.Contains(unit, s.Unit) })
		if i < 0 {
			i = slices.IndexFunc(row.Scales, func(s scale) bool { return s.UsualUpTo == 0 || v.Amount <= s.UsualUpTo })
		}
		if i >= 0 {
			return row, row.Scales[i], true
		}
	}
	return vital{}, scale{}, false
}

// Possible reports whether an animal can have given a reading.
func Possible(v memory.Value) bool {
	_, s, limited := scaleOf(v)
	return !limited || s.Least <= v.Amount && v.Amount <= s.Most
}

// Warning is a reading past its limit, with what to do.
type Warning struct {
	Reason string `json:"reason"`
	Advice string `json:"advice"`
}

// Warn returns the warning that a reading taken today calls for, or nil. species is ""
// if it is not known.
func Warn(v memory.Value, species string, lang language.Lang) *Warning {
	row, past := pastLimit(v, species)
	if past == "" {
		return nil
	}
	text := row.Under
	if past == High {
		text = row.Over
	}
	reading := words(v.Bound+Number(v.Amount), v.Unit)
	return &Warning{text.Reason.In(lang, "{reading}", reading), text.Advice.In(lang, "{reading}", reading)}
}

// Dangerous reports whether a reading is past a limit that warns. species is as for [Warn].
func Dangerous(v memory.Value, species string) bool {
	_, past := pastLimit(v, species)
	return past != ""
}

func pastLimit(v memory.Value, species string) (vital, Flag) {
	row, s, limited := scaleOf(v)
	if !limited || !Possible(v) || !slices.Contains(row.Species, cmp.Or(species, "cat")) {
		return row, ""
	}
	return row, Point{Amount: v.Amount, Bound: v.Bound, Low: s.Under, High: s.Over}.OutOfRange()
}
