package memory

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"petlore/shared/language"
)

// The lightest and heaviest pets, from a finch to a mastiff.
const minKg, maxKg = 0.005, 150

var kgPerUnit = map[string]float64{
	"公斤": 1, "千克": 1, "kg": 1, "kilo": 1, "kilogram": 1, "斤": 0.5, "台斤": 0.6,
	"磅": 0.45359237, "lb": 0.45359237, "pound": 0.45359237, "克": 0.001, "公克": 0.001, "g": 0.001, "gram": 0.001,
}

// amountPattern matches a number, its unit, and what may follow 斤: 七斤半, 七斤二两.
var amountPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d+(?:\.\d+)?|[一二两三四五六七八九十百]+(?:点[零一二三四五六七八九]+)?)多?[ -]?` +
		`(?:(公斤|千克|台斤|斤|磅|公克|克)(半|[\d一二三四五六七八九]两|[一二三四五六七八九]$)?|(kg|kilogram|kilo|lb|pound|gram|g)s?\b)`)
})

// weight returns the last amount in c that is what the pet weighs, or 0.
func (c slotClause) weight(expected bool) float64 {
	for _, at := range slices.Backward(amountPattern().FindAllStringSubmatchIndex(c.text, -1)) {
		part := func(i int) string { return c.text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		perUnit := kgPerUnit[part(2)+part(4)]
		kg := (numberOf(part(1)) + fractionOf(part(3))) * perUnit
		const nameLength = 8 // in bytes of English or characters of Chinese: the pet's name may stand by the amount
		weighed := expected || len(c.named("weight")) > 0
		alone := perUnit > kgPerUnit["g"] && c.substance(at[1], len(c.text)) == "" && len([]rune(c.substance(0, at[0]))) <= nameLength
		if (weighed || alone) && !c.differs(at[0]) && minKg <= kg && kg <= maxKg {
			return math.Round(kg*1000) / 1000
		}
	}
	return 0
}

// differs reports whether the amount at an offset is a difference, an aim, a
// load or denied, going by the words just before it.
func (c slotClause) differs(at int) bool {
	const reach = 6 // bytes of substance: two Chinese characters or a short word
	return slices.ContainsFunc(c.grammar, func(m language.Match) bool {
		return (m.Group == "difference" || m.Group == "planned" || isDenial(m)) && m.End <= at && len(c.substance(m.End, at)) <= reach
	})
}

func statesWeight(t slotText, c slotClause, _ []language.Match) bool { return c.weight(t.hinted) > 0 }

func weightValue(t slotText, c slotClause) (Value, bool) {
	value := Value{Kg: c.weight(t.hinted), Date: t.date(c)}
	if kg, err := strconv.ParseFloat(strings.TrimSpace(c.text), 64); err == nil && minKg <= kg && kg <= maxKg {
		value = Value{Kg: kg} // a bare number, as in a form
	}
	return value, value.Kg > 0 && !t.future(value.Date)
}

// fractionOf reads what follows 斤: 半, or tenths.
func fractionOf(s string) float64 {
	if s == "半" {
		return 0.5
	}
	return numberOf(strings.TrimSuffix(s, "两")) / 10
}

// numberOf reads digits, or a Chinese numeral under a thousand such as 四点六.
func numberOf(s string) float64 {
	if n, err := strconv.ParseFloat(s, 64); err == nil {
		return n
	}
	digitOf := func(r rune) float64 { return float64(slices.Index([]rune("零一二三四五六七八九"), r)) }
	whole, decimals, _ := strings.Cut(strings.ReplaceAll(s, "两", "二"), "点")
	var total, digit float64
	for _, r := range whole {
		switch r {
		case '百':
			total, digit = total+100*max(digit, 1), 0
		case '十':
			total, digit = total+10*max(digit, 1), 0
		default:
			digit = digitOf(r)
		}
	}
	for i, r := range []rune(decimals) {
		total += digitOf(r) / math.Pow10(i+1)
	}
	return total + digit
}
