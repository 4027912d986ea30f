package reading

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// modelEntry is a fact, a reminder or an action as a model writes it, which is not
// always with the types it was asked for.
type modelEntry struct {
	Quote, Subject, Pet, Category, Content, Confidence         scalar
	Action, Target, Slot, Date, Importance, Source, OthersWish scalar
	Cues                                                       list
	Value                                                      modelValue

	Text, EveryDays, EveryMonths, Until scalar
	Times, Weekdays                     list

	Do, Status, Due, Time, Dose, Note, ByOther, Extra, Once, Appetite, Name scalar
}

type modelValue struct {
	Name, None, Stopped, Kind, Date, Due               scalar
	Dose, PerDay, EveryDays, AsNeeded, MinHours, Until scalar
	Doses, Times, Weekdays                             list
	Kg, Amount, Unit, Bound, Time, Low, High           scalar
}

func (v modelValue) value() memory.Value {
	return memory.Value{
		Name: string(v.Name), None: v.None.yes(), Stopped: v.Stopped.yes(), Kind: memory.Kind(v.Kind.name()),
		Date: v.Date.date(), Due: v.Due.date(), Until: v.Until.date(),
		Dose: string(v.Dose), Doses: memory.DosesOf(v.Doses...), PerDay: whole(v.PerDay.number()), Times: memory.TimesOf(v.Times...),
		EveryDays: whole(v.EveryDays.number()), Weekdays: v.Weekdays.weekdays(), AsNeeded: v.AsNeeded.yes(), MinHours: v.MinHours.number(),
		Kg: v.Kg.number(), Amount: v.Amount.number(), Unit: string(v.Unit), Low: v.Low.number(), High: v.High.number(),
		Bound: language.Clip(string(v.Bound), 1), Time: v.Time.clock(),
	}
}

// verb returns what m asks to have done: "remind" for a reminder, and "" for a fact.
func (m modelEntry) verb() string {
	switch {
	case m.Do != "":
		return m.Do.name()
	case m.Content != "":
		return ""
	case m.Text != "":
		return "remind"
	}
	return m.Action.name() // a fact's field, written for "do"
}

func (m modelEntry) confidence() int {
	if n := m.Confidence.number(); n > 1 {
		return whole(n)
	}
	return whole(100 * m.Confidence.number()) // a probability
}

func (m modelEntry) entry() passage.Entry {
	v := m.Value
	e := passage.Entry{
		Quote: string(m.Quote), Pet: string(m.Pet), Content: string(m.Content), Confidence: m.confidence(),
		Action: memory.Action(m.Action.name()), Target: m.Target.name(), Date: cmp.Or(m.Date.date(), v.Date.date()),
		Importance: whole(m.Importance.number()), OthersWish: m.OthersWish.yes(), Cues: m.Cues,
		Value: v.value(),
	}
	if e.Category, e.Slot = m.filing(); e.Slot == "" || e.Slot == memory.Measurement && v.Amount.number() == 0 && v.Amount != "0" {
		e.Value = memory.Value{} // "negative" is no point of a series
	}
	if source := memory.Source(m.Source.name()); slices.Contains([]memory.Source{memory.VetConfirmed, memory.Inferred, memory.External}, source) {
		e.Source = source
	}
	return e
}

var (
	//go:embed categories.txt
	categoriesFile string
	categoryNames  = language.NewLexicon(categoriesFile)
)

// filing returns the category that m names or comes nearest to, and its slot.
func (m modelEntry) filing() (memory.Category, memory.Slot) {
	slot, category := memory.Slot(m.Slot.name()), memory.Category(m.Category.name())
	if slot.Category() == "" {
		slot = ""
	}
	if near := categoryNames.Find(strings.ReplaceAll(string(category), "_", " ")); category.Subject() == "" && near != nil {
		category = memory.Category(near[0].Group)
	}
	category = cmp.Or(slot.Category(), memory.Slot(m.Category.name()).Category(), category)
	if memory.SubjectKind(m.Subject.name()) == memory.Owner && category.Subject() == memory.Pet && slot != memory.Plan {
		return memory.Identity, "" // the owner's own allergy is not the pet's
	}
	return category, slot
}

// scalar is a JSON string, number or boolean as text. Anything else reads as "".
type scalar string

// unescape restores the signs that the prompt showed in another form, as in "T4 ‹0.5".
var unescape = strings.NewReplacer("‹", "<", "›", ">")

func (s *scalar) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil && data[0] != '[' && data[0] != '{' {
		text = string(data)
	}
	*s = scalar(unescape.Replace(strings.TrimSpace(text)))
	return nil
}

func (s scalar) name() string { return language.Fold(string(s)) }

func (s scalar) yes() bool { return s.name() == "true" }

func (s scalar) date() civil.Date {
	date, _ := civil.Parse(string(s)) // "" if it is none
	return date
}

func (s scalar) clock() string {
	clock, _ := civil.ParseClock("", language.Clip(string(s), len(civil.Clock))) // without any seconds; "" if it is none
	return clock
}

func (s scalar) number() float64 {
	n, err := strconv.ParseFloat(strings.TrimSuffix(string(s), "%"), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return n
}

func whole(n float64) int { return int(math.Round(min(max(n, 0), math.MaxInt32))) }

// list is a JSON list of texts, or one text with commas in it.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var items []scalar
	if json.Unmarshal(data, &items) != nil {
		items = make([]scalar, 1)
		_ = items[0].UnmarshalJSON(data) // it never fails
	}
	for _, item := range items {
		*l = append(*l, strings.FieldsFunc(string(item), func(r rune) bool { return strings.ContainsRune(",，、", r) })...)
	}
	return nil
}

func (l list) clocks() []string {
	var times []string
	for _, text := range l {
		times = append(times, scalar(text).clock())
	}
	return times
}

// weekdays takes the first three letters of each day's name.
func (l list) weekdays() memory.Weekdays {
	var days []string
	for _, text := range l {
		days = append(days, language.Clip(language.Key(text), len("mon")))
	}
	return memory.WeekdaysOf(days...)
}
