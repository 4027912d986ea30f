package reading

import (
	"strings"
	"time"
	"unicode"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

const (
	zhCount = `(?:\d+|[一二两三四五六七八九十几半]+)`
	zhTime  = `(?:大?前天|昨[天晚日]|今[天早晚]|明[天早晚]|大?后天)(?:早上|上午|中午|下午|晚上|夜里|半夜|凌晨)?|` +
		`(?:上上|[上这本下])个?(?:周|星期|礼拜)(?:[一二三四五六日天末]|$|)|(?:上上|[上这本下])个?月(?:` + zhCount + `[日号]|[初底])?|` +
		`(?:前年|去年|今年|明年)(?:` + zhCount + `月份?(?:` + zhCount + `[日号])?|[春夏秋冬]天|年?[初底])?|` +
		zhCount + `个?[多半]?(?:天|周|星期|礼拜|月|年)多?[以之]?前|[这前][两几]天|前阵子|前段时间|最近|刚刚|刚才`
	enTime = `\b(?:yesterday(?: morning| afternoon| evening)?|today|tonight|tomorrow|recently|lately|just now|` +
		`(?:last|this|next) (?:night|morning|afternoon|evening|weekend|week|month|year|spring|summer|fall|autumn|winter|(?:mon|tues|wednes|thurs|fri|satur|sun)day)|` +
		`(?:about )?(?:a few|a couple(?: of)?|\w+) (?:day|week|month|year)s? ago)\b`
)

// timePattern matches a relative time. The first group is a word that cannot
// stand without it, and the last a word that goes with it.
var timePattern = pattern(`(吃到|用到|直到|持续到|比|\buntil |\bsince |\bthan |\bfrom )?(从|自从)?(` + zhTime + `|` + enTime + `)(的时候|开始|以来|起(?:就)|的)?`)

// withoutTime returns the folded text less its relative times.
func withoutTime(text string) string { return timePattern().ReplaceAllString(language.Fold(text), "") }

// comparedPattern matches a time that the present is compared with, and so dates nothing.
var comparedPattern = pattern(`(?:比|\bthan )(?:` + zhTime + `|` + enTime + `)`)

// timeless returns text without the relative times that would be wrong tomorrow.
// Where the sentence needs one, or it lies ahead, the date takes its place.
func timeless(text string, said time.Time) string {
	folded := language.Fold(text)
	var out strings.Builder
	at := 0
	for _, m := range timePattern().FindAllStringSubmatchIndex(folded, -1) {
		if strings.HasSuffix(folded[:m[0]], "每") {
			continue
		}
		span, dated := language.When(folded[m[6]:m[7]], said)
		from, to, date := m[0], m[1], ""
		named := strings.HasSuffix(folded[:m[0]], "是") && blank(folded[m[1]:]) // 生日是昨天
		if m[2] >= 0 || named || dated && span.Date > civil.DateOf(said) {
			if !dated {
				continue
			}
			from, to, date = m[6], m[7], string(span.Date)
			if year, month, _ := strings.Cut(date, "-"); span.Date.IsMonth() && hasHan(folded[from:to]) {
				date = year + "年" + strings.TrimPrefix(month, "0") + "月"
			}
		}
		out.WriteString(text[at:unfold(text, folded, from)] + date)
		at = unfold(text, folded, to)
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(out.String()+text[at:], " ,", ",")), " ")
}

var (
	petPattern   = pattern(`^(?:我们?家的?|我的|(?:my|our|the) )?(?:(?:猫咪?|狗狗?|狗子|兔子|宠物)(?:对|有|是|在|已|很|不|没|会|每|吐|拉|喜|爱|怕)|(?:cat|dog|rabbit|bunny|bird|puppy|kitten|pet) )`)
	ownPattern   = pattern(`^(?:我?[给带])?(?:我们?家的?|我的|(?:my|our) )?`)
	pronounStart = pattern(`^(?:(?:我?[给带])?[它牠他她]的?|(?:he|she|it)(?:'s)? )`)
	ownerStart   = pattern(`^(?:我自己|本人|主人|用户|(?:the )?(?:owner|user) |i am |i'm |i )|^(我)[^们家的妈爸姐哥妹弟]`)
)

// tidy returns text as a fact is worded: without what leads up to it, its
// subject, a time that would go stale, or closing marks.
func (p Passage) tidy(text string, category memory.Category, said time.Time) string {
	tidied := text
	if category != memory.State { // a state expires as soon as its words would
		tidied = timeless(text, said)
	}
	tidied = grammarWords.trimLeft(tidied, "lead")
	if category != memory.Interaction {
		tidied = grammarWords.trimLeft(p.withoutSubject(tidied, category.Subject()), "lead")
	}
	if tidied = trimEnd(tidied); tidied == "" {
		return trimEnd(text)
	}
	return tidied
}

func (p Passage) withoutSubject(text string, who memory.Subject) string {
	folded := language.Fold(text)
	at := 0
	if who == memory.Owner {
		if m := ownerStart().FindStringSubmatchIndex(folded); m != nil {
			at = m[1]
			if m[3] > 0 {
				at = m[3]
			}
		}
		return text[unfold(text, folded, at):]
	}
	own := len(ownPattern().FindString(folded))
	if kind := petPattern().FindString(folded); kind != "" {
		own, at = len(kind), len(kind)
		if hasHan(kind) {
			at -= len(lastRune(kind)) // the verb that showed it to be the subject
		}
	}
	if names := occurrences(folded, p.PetName); len(names) > 0 && names[0][0] <= own && !joinedPattern().MatchString(folded[names[0][1]:]) {
		at = names[0][1]
		at += len(possessivePattern().FindString(folded[at:]))
	}
	at += len(pronounStart().FindString(folded[at:]))
	return text[unfold(text, folded, at):]
}

var (
	joinedPattern     = pattern(`^(?:[和跟与]| and )`)
	possessivePattern = pattern(`^(?:的|'s)`)
)

// trimEnd removes closing marks, emoji and particles.
func trimEnd(text string) string {
	for {
		text = strings.TrimRightFunc(text, func(r rune) bool { return isMark(r) && r != '%' && r != '℃' && !unicode.Is(unicode.Pe, r) })
		words := grammarWords.Find(text)
		n := len(words) - 1
		for n >= 0 && words[n].End == len(text) && words[n].Group != "trail" {
			n--
		}
		if n < 0 || words[n].End != len(text) {
			return text
		}
		text = text[:words[n].Start]
	}
}
