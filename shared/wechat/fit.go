package wechat

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"petlore/shared/civil"
)

// WeChat's limits for each type of field.
const (
	maxThing       = 20
	maxShort       = 5 // phrase, short_thing and symbol
	maxString      = 32
	maxChineseName = 10
	maxName        = 20
	maxPhone       = 17
)

const (
	placeholder        = "-"
	chinesePlaceholder = "提醒"
)

// fit makes value acceptable to a template field such as thing1 or time3.
// What the field's type forbids is dropped, and long text is cut at a clause
// where possible. If nothing is left, the result is a placeholder, or the time
// in Beijing for a time or date. Fitting a fitted value changes nothing.
func fit(field, value string) string {
	value = oneLine(value)
	switch fieldType(field) {
	case "thing":
		return cmp.Or(shorten(value, maxThing), placeholder)
	case "short_thing":
		return cmp.Or(shorten(value, maxShort), placeholder)
	case "phrase":
		return cmp.Or(only(value, maxShort, isHan), chinesePlaceholder)
	case "name":
		return cmp.Or(fitName(value), placeholder)
	case "letter":
		return cmp.Or(only(narrow(value), maxString, isLetter), "NA")
	case "symbol":
		return cmp.Or(only(value, maxShort, isSymbol), placeholder)
	case "character_string":
		return cmp.Or(only(strings.ReplaceAll(narrow(value), " ", "_"), maxString, isVisibleASCII), placeholder)
	case "phone_number":
		return cmp.Or(only(narrow(value), maxPhone, func(r rune) bool { return strings.ContainsRune(digits+"+-", r) }), "0")
	case "number":
		return fitNumber(value)
	case "amount":
		return fitAmount(value)
	case "time":
		return fitMoment(patterns().time, value)
	case "date":
		return fitMoment(patterns().date, value)
	default:
		return cmp.Or(value, placeholder)
	}
}

type patternSet struct{ number, amount, time, date, iso *regexp.Regexp }

var patterns = sync.OnceValue(func() patternSet {
	const (
		clock = `(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d)?`
		month = `(?:1[0-2]|0?[1-9])`
		day   = `(?:3[01]|[12]\d|0?[1-9])`
		date  = `(?:(?:\d{4}年)?` + month + `月` + day + `日|\d{4}年` + month + `月|` +
			`\d{4}[-/.]` + month + `(?:[-/.]` + day + `)?\b|` + month + `[-/.]` + day + `\b)`
	)
	span := func(point string) *regexp.Regexp { return regexp.MustCompile(`\b` + point + `(?: ?~ ?` + point + `)?`) }
	return patternSet{
		number: regexp.MustCompile(`\d+(?:\.\d+)?`),
		amount: regexp.MustCompile(`([¥$€£]?)(\d{1,10})(\.\d{1,2})?(元?)`),
		time:   span(`(?:` + date + ` )?` + clock),
		date:   span(date + `(?: ` + clock + `)?`),
		iso:    regexp.MustCompile(`(\d)T(\d)`),
	}
})

func fitName(value string) string {
	allowed := func(r rune) bool { return isHan(r) || isLetter(r) || isSymbol(r) || r == ' ' }
	name := only(narrow(value), maxName, allowed)
	if strings.ContainsFunc(name, isHan) {
		return only(name, maxChineseName, allowed)
	}
	return name
}

// plainNumbers rewrites full-width digits and drops thousands separators.
func plainNumbers(value string) string { return strings.ReplaceAll(narrow(value), ",", "") }

func fitNumber(value string) string {
	number := patterns().number.FindString(plainNumbers(value))
	return cmp.Or(strings.TrimSuffix(number[:min(len(number), maxString)], "."), "0")
}

func fitAmount(value string) string {
	match := patterns().amount.FindStringSubmatch(plainNumbers(value))
	if match == nil {
		return "¥0"
	}
	return cmp.Or(match[1], "¥") + match[2] + match[3] + match[4]
}

func fitMoment(pattern *regexp.Regexp, value string) string {
	value = patterns().iso.ReplaceAllString(narrow(value), "$1 $2")
	if moment := pattern.FindString(value); moment != "" {
		return moment
	}
	if day := patterns().date.FindString(value); day != "" { // a time field given only a day
		first, _, _ := strings.Cut(day, "~")
		return strings.TrimSpace(first) + " 00:00"
	}
	return time.Now().In(civil.Beijing).Format(timeLayout)
}

// oneLine replaces each run of spaces and control characters with one space.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// only returns the allowed characters of s, as many as fit in limit.
func only(s string, limit int, allowed func(rune) bool) string {
	kept := oneLine(strings.Map(func(r rune) rune {
		if !allowed(r) {
			return -1
		}
		return r
	}, s))
	return strings.TrimSpace(strings.Join(leadingCharacters(kept, limit), ""))
}

func narrow(s string) string { return width.Fold.String(s) }

func isHan(r rune) bool          { return unicode.Is(unicode.Han, r) && unicode.Is(unicode.Lo, r) }
func isLetter(r rune) bool       { return isVisibleASCII(r) && unicode.IsLetter(r) }
func isVisibleASCII(r rune) bool { return r > ' ' && r <= '~' }

func isSymbol(r rune) bool {
	return unicode.IsPunct(r) || (isVisibleASCII(r) && unicode.IsSymbol(r))
}
