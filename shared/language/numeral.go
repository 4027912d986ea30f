package language

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// pattern compiles a regular expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	calendarUnits = map[string]string{"day": "天", "week": "周", "month": "个月", "year": "年"}
	agePattern    = pattern(`^(?:大|龄|[ -]olds?\b| of age)`)
	weekPattern   = pattern(`个?(?:星期|礼拜)`)
)

// withDigits folds text and writes each amount in one way, so that one pattern reads 两周, "two
// weeks" and "a fortnight": all become 2周. An age is no length of time, and loses its unit. The
// result is for matching only: 一起 becomes 1起.
func withDigits(text string) string {
	text = Fold(text)
	var out strings.Builder
	at := 0
	for _, a := range FindAmounts(text) {
		if a.Unit == "" && isDigit(lastRune(text[:a.End])) {
			continue // perhaps part of a date
		}
		unit, onCalendar := calendarUnits[a.Unit]
		switch {
		case !onCalendar:
			unit = a.Unit
		case agePattern().MatchString(text[a.End:]):
			unit = "age"
		case a.Unit == "month" && a.Value < 1:
			a.Value, unit = a.Value*daysPerMonth, "天"
		}
		out.WriteString(text[at:a.Start] + strconv.FormatFloat(a.Value, 'f', -1, 64) + unit)
		at = a.End
	}
	return weekPattern().ReplaceAllString(out.String()+text[at:], "周")
}
