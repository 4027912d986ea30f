package language

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// pattern compiles a regular expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var englishNumbers = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
	thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty`)

var (
	chineseNumber = pattern(`[零〇一二两三四五六七八九十几]+`)
	englishNumber = pattern(`\b(?:(?:twenty[ -])?(?:` + strings.Join(englishNumbers, "|") + `)|thirty|(?:an? )?(?:couple(?: of)?|few)|several|an?)\b`)
	andAHalf      = pattern(`(\d+)(?:(年)半|个半(月)| and 1 half| (years?|months?|weeks?) and 1 half)`)
	timeSynonyms  = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(
			"个星期", "周", "个礼拜", "周", "星期", "周", "礼拜", "周",
			"半年", "6个月", "半个月", "15天", "半个多月", "18天",
			"half 1 year", "6 months", "1 fortnight", "2 weeks",
		)
	})
)

// withDigits folds text and writes its numbers in digits, so that one pattern reads 两周, "two
// weeks" and "a fortnight". The result is for matching only: 一起 becomes 1起.
func withDigits(text string) string {
	text = chineseNumber().ReplaceAllStringFunc(Fold(text), func(s string) string { return strconv.Itoa(chineseValue(s)) })
	text = englishNumber().ReplaceAllStringFunc(text, func(s string) string { return strconv.Itoa(englishValue(s)) })
	text = andAHalf().ReplaceAllString(text, "$1.5 $2$3$4")
	return timeSynonyms().Replace(strings.ReplaceAll(text, ".5 月", ".5个月"))
}

// aFew is the number that 几 and "a few" are taken for.
const aFew = 3

// chineseValue reads a number below 100, or a year spelt digit by digit. Of a guess such as 两三 it
// takes the last.
func chineseValue(s string) int {
	const yearDigits = 4
	var tens, ones, spelt, digits int
	for _, r := range s {
		switch r {
		case '十':
			tens, ones = max(ones, 1), 0
			continue
		case '两':
			ones = 2
		case '几':
			ones = aFew
		default:
			ones = max(slices.Index([]rune("零一二三四五六七八九"), r), 0)
		}
		spelt, digits = spelt*10+ones, digits+1
	}
	if digits == yearDigits && tens == 0 {
		return spelt
	}
	return tens*10 + ones
}

func englishValue(s string) int {
	switch {
	case s == "a", s == "an":
		return 1
	case s == "thirty":
		return 30
	case strings.Contains(s, "couple"):
		return 2
	case strings.HasSuffix(s, "few"), s == "several":
		return aFew
	}
	sum := 0
	for word := range strings.FieldsSeq(strings.ReplaceAll(s, "-", " ")) {
		sum += slices.Index(englishNumbers, word)
	}
	return sum
}
