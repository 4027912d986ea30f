package importer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/width"

	"petlore/shared/civil"
)

var datePatterns = sync.OnceValue(func() (p struct{ epoch, clock, number *regexp.Regexp }) {
	// Seconds or milliseconds since 1970, from 2001 to 2033. Any wider, and
	// 2026030510 would pass for one.
	p.epoch = regexp.MustCompile(`^(1\d{9})(\d{3})?(?:\.\d+)?$`)
	p.clock = regexp.MustCompile(`(?i)^(.+?)[T ,]*?(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([AP]M)? ?(Z|UTC|GMT)?(?:([+-]\d\d?):?(\d\d)?)?(?: UTC| \(.*\))?$`)
	p.number = regexp.MustCompile(`^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$`)
	return p
})

// spelled are the layouts of a day that leave no doubt about its month.
var spelled = []string{
	"20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "Jan 2, 2006", "January 2 2006", "January 2, 2006",
	"Mon Jan 2 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
}

// readTime reads a month, a day or an instant, and returns its date in Beijing and
// its first moment. A time of day without a zone is Beijing's.
func readTime(cell string) (civil.Date, time.Time, error) {
	text := strings.Join(strings.Fields(width.Fold.String(cell)), " ")
	if m := datePatterns().epoch.FindStringSubmatch(text); m != nil {
		t := time.Unix(int64(digits(m[1])), 0).In(civil.Beijing)
		return civil.DateOf(t), t, nil
	}
	m := datePatterns().clock.FindStringSubmatch(text)
	if m == nil {
		date, err := calendarDay(text)
		return date, date.Start(civil.Beijing), err
	}
	date, err := calendarDay(m[1])
	if err != nil {
		return "", time.Time{}, err
	}
	hour, minute, second := digits(m[3]), digits(m[4]), digits(m[5])
	if date.IsMonth() || hour > 23 || minute > 59 || second > 59 {
		return "", time.Time{}, fmt.Errorf("%.40q is not a time: write YYYY-MM-DD hh:mm", cell)
	}
	switch strings.ToUpper(m[2] + m[6]) {
	case "AM", "上午":
		hour %= 12
	case "PM", "下午":
		hour = hour%12 + 12
	}
	zone := civil.Beijing
	if m[7]+m[8] != "" {
		zone = time.FixedZone("", digits(m[8])*60*60+digits(m[8][:min(len(m[8]), 1)]+m[9])*60)
	}
	t := date.Start(zone).Add(time.Duration(hour*60*60+minute*60+second) * time.Second).In(civil.Beijing)
	return civil.DateOf(t), t, nil
}

func calendarDay(text string) (civil.Date, error) {
	for _, layout := range spelled {
		if t, err := time.Parse(layout, text); err == nil {
			return civil.Parse(t.Format(time.DateOnly))
		}
	}
	return civil.Parse(text)
}

// digits reads a number that a pattern has matched, or 0 where it matched nothing.
func digits(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

// readNumber reads a number with a decimal point or comma. One such as 1,000, where
// the comma may also part thousands, is refused.
func readNumber(cell string) (float64, error) {
	text := strings.TrimSpace(width.Fold.String(cell))
	if whole, rest, _ := strings.Cut(text, ","); len(rest) == len("000") && digits(whole) != 0 {
		return 0, fmt.Errorf("%.40q is ambiguous: write it without the comma", cell)
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !datePatterns().number.MatchString(text) {
		return 0, fmt.Errorf("%.40q is not a number", cell)
	}
	return n, nil
}
