package language

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed words/measures.txt
var measureFile string

// measureNames gives the canonical name of each spelling.
var measureNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(measureFile) {
		if spellings := strings.Fields(line); !strings.HasPrefix(line, "#") {
			for _, spelling := range spellings {
				names[spelling] = spellings[0]
			}
		}
	}
	return names
})

// readAmount returns the amounts in text, and every number that they are made of.
func readAmount(text string) (amounts []Amount, numbers []float64) {
	r := amountReader{tokens: tokenize(text)}
	for r.at < len(r.tokens) {
		start := r.at
		a, ok := r.simple()
		if !ok {
			r.at++
			continue
		}
		a.Value = r.note(math.Round((a.Value+r.remainder(a.Unit))*1e9) / 1e9)
		a.Start, a.End = r.tokens[start].start, r.tokens[r.at-1].end
		amounts = append(amounts, a)
	}
	return amounts, r.parts
}

// simple reads a number and its unit.
func (r *amountReader) simple() (Amount, bool) {
	if a, ok := wholeWords[r.peek(0)]; ok {
		r.at++
		return a, true
	}
	start := r.at
	n, vague, ok := r.number()
	if !ok {
		return Amount{}, false
	}
	r.note(n)
	if r.take("个", "半") || r.andAHalf() {
		n += r.note(0.5)
	}
	unit := r.unit()
	if vague && unit == "" {
		r.at = start
		return Amount{}, false
	}
	return Amount{Value: r.note(n), Unit: unit}, true
}

var wholeWords = map[string]Amount{
	"once": {Value: 1, Unit: "times"}, "twice": {Value: 2, Unit: "times"}, "thrice": {Value: 3, Unit: "times"},
	"fortnight": {Value: 2, Unit: "week"},
}

func (r *amountReader) andAHalf() bool {
	return r.take("and", "a", "half") || r.take("-", "and", "-", "a", "-", "half")
}

// unit reads a unit, and the words that may stand between it and its number: 两个多月, "3 whole days".
func (r *amountReader) unit() string {
	start := r.at
	counted := r.peek(-1) == "半"
	for r.takeAny("个", "多", "来", "余", "整", "+", "-", "whole", "full", "more", "straight") {
		counted = counted || r.peek(-1) == "个"
	}
	if counted && r.take("月") {
		return "month"
	}
	for length := 2; length > 0; length-- {
		spelling := r.peek(0)
		if length == 2 {
			if spelling += r.peek(1); !r.touches(1) {
				continue
			}
		}
		if unit, ok := measureNames()[spelling]; ok && (unit != "liang" || r.at == start && !r.beginsAmount()) {
			r.at += length
			return unit
		}
	}
	r.at = start
	return ""
}

// beginsAmount reports whether the next token is followed by what it counts, as 两 is in 两天.
func (r *amountReader) beginsAmount() bool {
	rest := amountReader{tokens: r.tokens, at: r.at + 1}
	return rest.peek(0) != "两" && rest.counts()
}

// counts reports whether a unit or a measure word comes next.
func (r *amountReader) counts() bool {
	rest := amountReader{tokens: r.tokens, at: r.at}
	return rest.takeAny("个", "只", "针", "月", "号", "日", "点", "顿", "夜") || rest.unit() != ""
}

// smaller gives, for a unit, the one that its remainder is told in and how many of those it holds.
var smaller = map[string]Amount{
	"kg": {Value: 1000, Unit: "g"}, "jin": {Value: 10, Unit: "liang"}, "taijin": {Value: 16, Unit: "liang"},
	"lb": {Value: 16, Unit: "oz"}, "hour": {Value: 60, Unit: "minute"},
}

// remainder reads what follows a unit and adds to it: 七斤半, 七斤二两, 4公斤6, "2 lb 14 oz".
func (r *amountReader) remainder(unit string) float64 {
	if unit == "" || unit == "times" {
		return 0
	}
	start := r.at
	if r.andAHalf() || r.take("半") && !r.counts() {
		return r.note(0.5)
	}
	r.at = start
	if small, ok := smaller[unit]; ok {
		r.takeAny(",", "and", "零")
		if a, ok := r.simple(); ok && a.Unit == small.Unit && a.Value < small.Value {
			return a.Value / small.Value
		}
		r.at = start
	}
	if slices.Contains([]string{"kg", "jin", "degree"}, unit) && r.touches(0) {
		digits := r.decimals()
		inWord := r.peek(-1) == "一" && strings.ContainsFunc(r.peek(0), unicode.IsLetter) && r.peek(0) != "了" // 5公斤一直没变
		if digits != "" && !inWord && !r.counts() && !r.digitsFollow(".") {
			return parseNumber("0." + digits)
		}
		r.at = start
	}
	return 0
}
