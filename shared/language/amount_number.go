package language

import (
	"slices"
	"strconv"
	"strings"
)

// aFew is the number that 几 and "a few" are taken for.
const aFew = 3

// number reads a number. A vague one, such as "a" or 几, counts only before a unit.
func (r *amountReader) number() (n float64, vague, ok bool) {
	start := r.at
	if n, ok := r.fraction(); ok {
		return n, false, true
	}
	if n, ok = r.chinese(); !ok {
		return r.english()
	}
	if r.take("分", "之") {
		if top, ok := r.chinese(); ok && n > 0 {
			return top / n, false, true
		}
		r.at -= 2
	}
	if isNumeral(r.peek(-1)) && n == float64(int(n)) && n < 10 { // 1½, 1 1/2
		if part, ok := r.vulgar(); ok {
			return n + r.note(part), false, true
		}
	}
	return n, r.at == start+1 && r.peek(-1) == "几", true
}

var fractions = map[string]float64{
	"½": 0.5, "¼": 0.25, "¾": 0.75, "⅓": 1.0 / 3, "⅔": 2.0 / 3, "⅛": 0.125,
	"half": 0.5, "quarter": 0.25, "quarters": 0.25, "third": 1.0 / 3, "thirds": 1.0 / 3, "eighth": 0.125,
}

// fraction reads a number below one: 半, 一半, ½, 1/2, "half a", "three quarters of a".
func (r *amountReader) fraction() (float64, bool) {
	if r.take("半") || r.take("一", "半") {
		return 0.5, true
	}
	start := r.at
	n, ok := r.vulgar()
	if !ok {
		count := float64(slices.Index(englishOnes, r.peek(0)))
		if r.takeAny("a", "an") || count < 0 {
			count = 1
		} else {
			r.at++
			r.take("-")
		}
		word := r.peek(0)
		ordinal := (word == "third" || word == "eighth") && r.peek(1) != "of" && r.peek(-1) != "one"
		if n = count * fractions[word]; n == 0 || n >= 1 || ordinal {
			r.at = start
			return 0, false
		}
		r.at++
	}
	end := r.at
	r.take("of")
	if r.takeAny("a", "an"); !r.counts() {
		r.at = end
	}
	return n, true
}

// vulgar reads ½ or 1/2, but no part of a date such as 12/25 or 1/2/2026.
func (r *amountReader) vulgar() (float64, bool) {
	if n, ok := fractions[r.peek(0)]; ok && r.peek(0)[0] > 'z' {
		r.at++
		return n, true
	}
	const finest = 8
	if r.peek(1) != "/" || r.peek(-1) == "/" || r.peek(3) == "/" && isNumeral(r.peek(4)) {
		return 0, false
	}
	top, bottom := parseNumber(r.peek(0)), parseNumber(r.peek(2))
	if top == 0 || top >= bottom || bottom > finest {
		return 0, false
	}
	r.at += 3
	return r.note(top) / r.note(bottom), true
}

// digits reads 4, 4.6, .5, "1,150", "6,3" or 3rd.
func (r *amountReader) digits() (float64, bool) {
	if r.digitsFollow(".") && !r.touches(0) {
		r.at += 2
		return parseNumber("0." + r.peek(-1)), true
	}
	whole := r.peek(0)
	if !isNumeral(whole) {
		return 0, false
	}
	inChain := r.touches(0) && isNumeral(r.peek(-2)) && (r.peek(-1) == "." || r.peek(-1) == ",")
	for r.at++; !inChain && r.touches(0) && r.digitsFollow(",", ".", "。"); {
		mark, group := r.peek(0), r.peek(1)
		rest := amountReader{tokens: r.tokens, at: r.at + 2}
		chained, counted := rest.touches(0) && rest.digitsFollow(mark), rest.counts()
		unit := rest.unit()
		decimal := parseNumber(whole + "." + group)
		if mark != "." { // it can be read either way
			r.parts = append(r.parts, parseNumber(whole), parseNumber(group), decimal)
		}
		_, weight := kilograms[unit]
		switch {
		case mark == "," && len(group) == len("000") && whole != "0" && unit != "kg":
			whole, r.at = whole+group, r.at+2
		case chained, mark == "。" && !weight, mark == "," && counted && !weight && !slices.Contains([]string{"mg", "ml", "degree"}, unit):
			return parseNumber(whole), true // 2026.1.5, or 肌酐200,3天后复查
		default:
			r.at += 2
			return decimal, true
		}
	}
	if r.touches(0) {
		r.takeAny("st", "nd", "rd", "th")
	}
	return parseNumber(whole), true
}

// digitsFollow reports whether one of the marks comes next, with digits hard after it.
func (r *amountReader) digitsFollow(marks ...string) bool {
	return slices.Contains(marks, r.peek(0)) && r.touches(1) && isNumeral(r.peek(1))
}

func isNumeral(s string) bool { return s != "" && isDigit(rune(s[0])) }

// parseNumber returns the value of digits, and 0 for anything else or for more of them than any amount has.
func parseNumber(digits string) float64 {
	const longest = 30
	if !isNumeral(digits) || len(digits) > longest {
		return 0
	}
	n, _ := strconv.ParseFloat(digits, 64)
	return n
}

var (
	chineseDigits = map[string]float64{
		"零": 0, "一": 1, "二": 2, "两": 2, "俩": 2, "三": 3, "仨": 3, "几": aFew, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9,
	}
	chinesePlaces = map[string]float64{"十": 10, "百": 100, "千": 1000, "万": 10000}
)

// chinese reads a number in characters, digits or both: 三十八, 两百三, 1万2, 四点六, 二零二四.
func (r *amountReader) chinese() (float64, bool) {
	start := r.at
	if year := r.decimals(); len(year) == len("2024") && r.at > start+1 && r.peek(0) == "年" {
		return parseNumber(year), true
	}
	r.at = start
	var sum, last float64
	for r.at == start || r.touches(0) {
		skipped := r.at > start && r.take("零")
		n, ok := r.digit()
		place := chinesePlaces[r.peek(0)]
		if r.peek(0)+r.peek(1) == "千克" || !r.touches(0) && r.at > start || !ok && place != 10 && (sum == 0 || place <= last) || place == last {
			place = 0
		}
		if place == 0 {
			if last > 10 && !skipped && n < 10 { // 两百三
				n *= last / 10
			}
			sum += n
			break
		}
		if r.at++; !ok && place == 10 {
			n = 1
		}
		if last = place; sum > 0 && sum < place { // 十二万
			sum, n = 0, sum+n
		}
		sum += n * place
	}
	if r.at == start {
		return 0, false
	}
	if point := r.at; r.touches(0) && r.take("点") {
		if digits := r.decimals(); digits != "" && r.peek(0) != "十" && r.peek(0) != "分" && r.peek(0) != "点" && !r.digitsFollow(".") { // not 12点3.4
			return r.note(sum) + parseNumber("0."+digits), true
		}
		r.at = point
	}
	return sum, true
}

// digit reads what can stand before a place such as 百. Of a guess such as 七八 it takes the top.
func (r *amountReader) digit() (float64, bool) {
	n, ok := chineseDigits[r.peek(0)]
	if !ok {
		return r.digits()
	}
	if r.peek(0) == "两" && r.peek(-1) == "十" {
		return 0, false
	}
	r.at++
	pair := r.peek(-1) + r.peek(0)
	next, ok := chineseDigits[r.peek(0)]
	if ok && r.touches(0) && (next == n+1 || pair == "三五" || pair == "三两") && (r.peek(0) != "两" || r.beginsAmount()) {
		r.note(n * max(1, chinesePlaces[r.peek(1)]))
		r.at++
		return max(n, next), true
	}
	return n, true
}

// decimals reads digits that are said one by one, as after a decimal point.
func (r *amountReader) decimals() string {
	if isNumeral(r.peek(0)) {
		r.at++
		r.note(parseNumber(r.peek(-1)))
		return r.peek(-1)
	}
	const most = 4
	var digits string
	for len(digits) < most {
		n, ok := chineseDigits[r.peek(0)]
		if word := slices.Index(englishOnes[:10], r.peek(0)); word >= 0 {
			n, ok = float64(word), true
		}
		if !ok || strings.ContainsAny(r.peek(0), "两俩仨几") {
			break
		}
		digits += strconv.Itoa(int(r.note(n)))
		r.at++
	}
	return digits
}

var (
	englishOnes = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
		fourteen fifteen sixteen seventeen eighteen nineteen`)
	englishOrdinals = strings.Fields("zeroth first second third fourth fifth sixth seventh eighth ninth tenth")
	englishTens     = map[string]float64{
		"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	}
	englishPlaces  = map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1000}
	englishGuesses = map[string]float64{"couple": 2, "few": aFew, "several": aFew, "many": aFew, "multiple": aFew}
)

// english reads "forty-eight", "a hundred and five", "four point six", "third", "a couple of" or "a".
func (r *amountReader) english() (n float64, vague, ok bool) {
	start := r.at
	article := r.takeAny("a", "an")
	if guess, ok := englishGuesses[r.peek(0)]; ok {
		r.at++
		r.take("of")
		return guess, true, true
	}
	if _, counted := englishPlaces[r.peek(0)]; article && !counted {
		return 1, true, true
	}
	n = r.belowHundred()
	var thousands float64
	for place := englishPlaces[r.peek(0)]; place > n; place = englishPlaces[r.peek(0)] {
		if n, r.at = max(n, 1)*place, r.at+1; place == 1000 {
			thousands, n = n, 0
		}
		end := r.at
		r.take("and")
		rest := r.belowHundred()
		if n += rest; rest == 0 {
			r.at = end
		}
	}
	n += thousands
	if point := r.at; r.take("point") {
		if digits := r.decimals(); digits != "" {
			return r.note(n) + parseNumber("0."+digits), false, true
		}
		r.at = point
	}
	return n, false, r.at > start
}

func (r *amountReader) belowHundred() float64 {
	tens, end := englishTens[r.peek(0)], r.at
	if tens > 0 {
		r.at, end = end+1, end+1
		r.take("-")
	}
	ones := max(slices.Index(englishOnes, r.peek(0)), slices.Index(englishOrdinals, r.peek(0)))
	if ones < 0 || tens > 0 && ones >= 10 {
		r.at = end
		return tens
	}
	r.at++
	return tens + float64(ones)
}
