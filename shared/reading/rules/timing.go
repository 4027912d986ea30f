package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// These patterns only find where the times of a request are. Package language reads
// their numbers, and language.When their dates.
const (
	numeral = `(?:\d+|[零一二两三四五六七八九十]+|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)`
	zhDay   = `(?:周|星期|礼拜)[一二三四五六日天]`
	enDay   = `(?:mon|tues|wednes|thurs|fri|satur|sun)day\b`
	enMonth = `\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	enNth   = `\d\d?(?:st|nd|rd|th)?\b`
	aDate   = `\d{4}[-/]\d\d?[-/]\d\d?|(?:\d{4}年|[今明]年)?` + numeral + `月` + numeral + `[日号]|下个?月` + numeral + `[日号]|` +
		`(?:下下?|这|本)?个?` + zhDay + `|大?后天|[今明][天日早晚]|` + numeral + `(?:天|周|个?星期)[以之]?后|` +
		`\b(?:this |next )?` + enDay + `|` + enMonth + ` ` + enNth + `(?:,? \d{4})?|\b` + enNth + ` (?:of )?` + enMonth + `(?: \d{4})?|` +
		`\b(?:today|tonight|tomorrow)\b|\bin ` + numeral + ` (?:day|week)s?\b`
	morningWords = `凌晨|清晨|早上|早晨|上午|早|\bmorning\b`
	eveningWords = `下午|傍晚|晚上|晚|\b(?:afternoon|evening|night|tonight)\b`
)

var (
	lastDayPattern  = pattern(`(?:一?直?到|\b(?:until|till|through) )(` + aDate + `)(?:为止)?`)
	firstDayPattern = pattern(`(?:从|\b(?:on|from|starting) )?(` + aDate + `)(?:开始|起)?`)
	lastingPattern  = pattern(`(?:连续|持续|连着|一共|为期|连?[吃喂用]|\bfor )` + numeral + ` ?(?:天|周|个?星期|(?:day|week)s?\b)`)
	soonPattern     = pattern(`(?:` + numeral + `个?半?|半个?)(?:分钟|小时)[以之]?后|\bin (?:` + numeral + `|an|half an) (?:minute|hour)s?\b`)
	weeklyPattern   = pattern(`每个?` + zhDay + `(?:[、和]?(?:周|星期|礼拜)?[一二三四五六日天])*|\bevery ` + enDay + `(?:,? (?:and )?` + enDay + `)*`)
	weekdayPattern  = pattern(`[一二三四五六日天]|` + enDay)
	monthlyPattern  = pattern(`每个?月的?(` + numeral + `)[日号]|\bon the (\d\d?)(?:st|nd|rd|th) of (?:every|each) month\b`)
	everyPattern    = pattern(`(每?隔一?天|\bevery other day\b)|每(` + numeral + `)?个?([天日早晚周月年]|星期|礼拜)|(天天)|` +
		`\b(?:every|each) (?:(` + numeral + `) )?(day|morning|evening|night|week|month|year)s?\b|\b(?:(her|his|its|their|the|a) )?(dai|week|month)ly\b`)
	clockPattern     = pattern(`(早晚各?|中午|` + morningWords + `|` + eveningWords + `)?的?(` + numeral + `)(?:点钟?(半|` + numeral + `)?分?|:(\d\d)(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)`)
	hourPattern      = pattern(`\bat (` + numeral + `)(?: o'?clock)?\b|\b(?:at )?noon\b`)
	periodPattern    = pattern(`(` + morningWords + `)|` + eveningWords + `|中午`)
	partOfDayPattern = pattern(`\b(?:in the|this) (?:morning|afternoon|evening)\b|\x00 (?:morning|afternoon|evening|night)\b`)
	tiePattern       = pattern(`\b(?:at|on) \x00|\x00 ?(?:和|跟|、|and) ?\x00`)
)

// timing is what a text says about when. Each phrase is struck out as it is read.
type timing struct {
	written, left []rune // left is folded
	said          time.Time
	found         passage.Schedule
	unsure        bool
	bareHour      bool // nothing says which half of the day an hour is in,
	mayBeEvening  bool // and it has passed this morning
}

const struck = '\x00'

func timingOf(text string, said time.Time) *timing {
	t, folded := clocksOf(text, said), language.Fold(text)
	t.readInterval(folded)
	t.readDays(folded)
	t.take(string(t.left), tiePattern)
	t.take(string(t.left), tiePattern) // those that the first laid bare
	return t
}

// clocksOf reads only the times of day.
func clocksOf(text string, said time.Time) *timing {
	t := &timing{written: []rune(text), left: []rune(language.Fold(text)), said: said}
	t.readClocks(string(t.left))
	return t
}

// take returns the groups of each match in text, which has the runes of t.left or
// had them before some were struck out, and strikes the matches out.
func (t *timing) take(text string, pattern func() *regexp.Regexp) [][]string {
	for _, at := range pattern().FindAllStringIndex(text, -1) {
		start := utf8.RuneCountInString(text[:at[0]])
		for i := range utf8.RuneCountInString(text[at[0]:at[1]]) {
			t.left[start+i] = struck
		}
	}
	return pattern().FindAllStringSubmatch(text, -1)
}

// rest returns the text without its times, as it was written.
func (t *timing) rest() string {
	var rest []rune
	for i, r := range t.written {
		if t.left[i] != struck {
			rest = append(rest, r)
		}
	}
	return string(rest)
}

// schedule returns what was read, and whether it is surely a time to come.
func (t *timing) schedule() (passage.Schedule, bool) {
	r := t.found
	return r, !t.unsure && (r.Date != "" || r.Times != nil || t.repeats())
}

func (t *timing) repeats() bool {
	return t.found.EveryDays+t.found.EveryMonths+len(t.found.Weekdays) > 0
}

func numberIn(text string) int {
	for _, a := range language.FindAmounts(text) {
		return int(a.Value)
	}
	return 0
}

func (t *timing) readClocks(folded string) {
	period := "" // "a" or "p", if the text as a whole names one
	periods := periodPattern().FindAllStringSubmatch(folded, -1)
	if len(periods) == 1 {
		period = periodOf(periods[0][0])
	}
	for _, m := range t.take(folded, clockPattern) {
		hour, minute := numberIn(m[2]), numberIn(m[3]+m[4])
		if m[3] == "半" {
			minute = 30
		}
		switch named := cmp.Or(m[5], m[6], periodOf(m[1])); {
		case strings.HasPrefix(m[1], "早晚"):
			t.addClock(hour, minute, "a")
			t.addClock(hour, minute, "p")
		case strings.HasPrefix(m[2], "0") && named == "":
			t.addClock(hour, minute, "a")
		case hour == 12 && m[1] != "" && m[1] != "中午", hour == 11 && m[1] == "中午":
			t.unsure = true // 晚上12点 is on which day?
		default:
			t.addClock(hour, minute, cmp.Or(named, period))
		}
	}
	for _, m := range t.take(string(t.left), hourPattern) {
		t.addClock(cmp.Or(numberIn(m[1]), 12), 0, period)
	}
	for _, m := range t.take(string(t.left), soonPattern) {
		if amounts := language.FindAmounts(m[0]); len(amounts) == 1 && t.found.Times == nil {
			at := t.said.Add(time.Duration(amounts[0].Hours() * float64(time.Hour)))
			t.found.Date, t.found.Times = civil.DateOf(at), []string{at.Format("15:04")}
		} else {
			t.unsure = true
		}
	}
	t.unsure = t.unsure || periods != nil && t.found.Times == nil // "in the evening" is no time
}

// periodOf returns "a" for words that name the morning, "p" for later ones, and else "".
func periodOf(words string) string {
	switch m := periodPattern().FindStringSubmatch(words); {
	case m == nil:
		return ""
	case m[1] != "":
		return "a"
	}
	return "p"
}

// addClock notes a time. With no period, an hour from 7 is taken as written; an
// earlier one may as well be in the afternoon.
func (t *timing) addClock(hour, minute int, period string) {
	const noon, earliest = 12, 7
	switch {
	case period == "p" && hour < noon:
		hour += noon
	case period == "a" && hour == noon:
		hour = 0
	case period == "" && hour < earliest:
		t.unsure = true
	}
	clock := fmt.Sprintf("%02d:%02d", hour, minute)
	bare := period == "" && hour < noon
	t.bareHour = t.bareHour || bare
	t.mayBeEvening = t.mayBeEvening || bare && clock <= t.said.Format("15:04")
	t.found.Times = append(t.found.Times, clock)
}

// intervals gives the days, or if negative the months, of each unit.
var intervals = map[string]int{
	"周": 7, "星期": 7, "礼拜": 7, "week": 7, "月": -1, "month": -1, "年": -12, "year": -12,
}

func (t *timing) readInterval(folded string) {
	r, today := &t.found, civil.DateOf(t.said)
	// 每周一三点 has one day: the clock has been struck out.
	weekly, monthly := t.take(string(t.left), weeklyPattern), t.take(folded, monthlyPattern)
	for _, m := range weekly {
		var days []string
		for _, name := range weekdayPattern().FindAllString(m[0], -1) {
			if hasHan(name) {
				name = "周" + name
			}
			r.Date = t.day(name)
			days = append(days, strings.ToLower(r.Date.Weekday().String()[:len("mon")]))
		}
		if len(days) == 1 {
			r.EveryDays = 7
		} else {
			r.Date, r.Weekdays = "", memory.WeekdaysOf(days...)
		}
	}
	for _, m := range monthly {
		r.EveryMonths = 1
		for ahead := 62; ahead >= 0; ahead-- { // within which every day of the month comes round
			if day := today.AddDays(ahead); day.Start(time.UTC).Day() == numberIn(m[1]+m[2]) {
				r.Date = day
			}
		}
		t.unsure = t.unsure || r.Date == ""
	}
	if len(weekly)+len(monthly) > 0 {
		t.unsure = t.unsure || len(weekly)+len(monthly) > 1
		return
	}
	for i, m := range t.take(folded, everyPattern) {
		n := cmp.Or(numberIn(m[2]+m[5]), 1) * cmp.Or(intervals[m[3]+m[6]+m[8]], 1)
		if m[1] != "" {
			n = 2
		}
		t.unsure = t.unsure || i > 0 && n != r.EveryDays || m[7] != "" // "her daily pill" may be bought once
		r.EveryDays, r.EveryMonths = max(n, 0), max(-n, 0)
	}
}

func (t *timing) readDays(folded string) {
	r, today := &t.found, civil.DateOf(t.said)
	repeats := t.repeats()
	for _, m := range t.take(string(t.left), lastDayPattern) {
		r.Until = t.day(m[1])
	}
	text := string(t.left)
	if !repeats {
		text = folded // in which 明早8点 is still whole
	}
	for _, m := range t.take(text, firstDayPattern) {
		day := t.day(m[1])
		r.Date, t.unsure = day, t.unsure || r.Date != "" && r.Date != day
	}
	for _, m := range t.take(string(t.left), lastingPattern) {
		days, ok := language.Duration(m[0])
		r.Until, t.unsure = cmp.Or(r.Date, today).AddDays(days-1), t.unsure || !ok
	}
	if r.Times != nil {
		t.take(string(t.left), partOfDayPattern)
	}
	t.unsure = t.unsure || !repeats && (r.Until != "" || t.mayBeEvening && r.Date <= today)
}

// day reads the words for a day that is to come.
func (t *timing) day(words string) civil.Date {
	span, ok := language.When("will "+words, t.said)
	t.unsure = t.unsure || !ok || span.Date.IsMonth() || span.Date < civil.DateOf(t.said)
	return span.Date
}
