package wechattest

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The rules follow WeChat's table of field types, and share nothing with the
// client's own fitting.
const (
	clock = `([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?`
	date  = `([0-9]{4}年[0-9]{1,2}月([0-9]{1,2}日)?|[0-9]{1,2}月[0-9]{1,2}日|([0-9]{4}[-/.])?[0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{4}[-/.][0-9]{1,2})`

	timePoint = `(` + date + ` )?` + clock
	datePoint = date + `( ` + clock + `)?`
)

var rules = map[string]*regexp.Regexp{
	"thing":            whole(`.{1,20}`),
	"short_thing":      whole(`.{1,5}`),
	"number":           whole(`[0-9]+(\.[0-9]+)?`),
	"letter":           whole(`[A-Za-z]{1,32}`),
	"symbol":           whole(`[\pP\pS]{1,5}`),
	"character_string": whole(`[!-~]{1,32}`),
	"time":             whole(timePoint + `( ?~ ?` + timePoint + `)?`),
	"date":             whole(datePoint + `( ?~ ?` + datePoint + `)?`),
	"amount":           whole(`\p{Sc}[0-9]{1,10}(\.[0-9]+)?元?`),
	"phone_number":     whole(`[0-9\pP\pS]{1,17}`),
	"phrase":           whole(`\p{Han}{1,5}`),
	"name":             whole(`[\p{Han}A-Za-z\pP\pS ]{1,10}|[A-Za-z\pP\pS ]{1,20}`),
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// Valid reports whether WeChat's documented rules let field hold value.
func Valid(field, value string) bool {
	kind := strings.TrimRightFunc(field, unicode.IsDigit)
	switch rule, known := rules[kind]; {
	case !known, kind == field, strings.TrimSpace(value) == "":
		return false
	case !utf8.ValidString(value), strings.ContainsFunc(value, unicode.IsControl):
		return false
	case kind == "number" && len(value) > 32:
		return false
	default:
		return rule.MatchString(value)
	}
}
