package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file reads the figure of a measurement.

var (
	// unitPattern matches a number in digits, and the unit of a reading after it.
	unitPattern  = anyCase(`^[\d.,]+ ?([a-zμµ]{1,5}/[dm]?l|%|℃|°[cf]?|度|mmhg|bpm|次/分)?`)
	belowPattern = anyCase(`(?:[<＜]|[低小][于於]|不到|\b(?:under|below|less than)) ?$`)
	abovePattern = anyCase(`(?:[>＞]|[高大][于於]|\b(?:over|above|more than)) ?$`)
	rangePattern = anyCase(`(?:[(（]|[参參]考|正常|normal|ref)\D{0,12}([\d.]+) ?[-~–～] ?([\d.]+)`)
	// notFigurePattern matches the numbers of a time, a date or a price.
	notFigurePattern = anyCase(`\d+(?:[:/]\d+)+|[\d.]+ ?[点點月号號日元块塊] ?|[$£€¥￥][\d.]+|\d+(?:st|nd|rd|th)\b|` + aDate)
	// hourAtPattern matches "tonight at 2", and not "is at 2".
	hourAtPattern = anyCase(`[^s] at (?:1[0-2]|\d)$`)
	// timeWordPattern matches the words for when a reading was taken.
	timeWordPattern = anyCase(`[今昨前][天晚早]|[现現]在|[刚剛]才|中午|\d[点點]半?|\b(?:now|today|yesterday|this|last|noon)\b|` + morningWords + `|` + eveningWords)
	// changePattern matches the verb of a change, whichever it is: 掉到2.1, "dropped from 300".
	changePattern = anyCase(`\p{Han}到 ?\d|\w+ (?:down |up )?(?:from|to|below|under|above|over) \d`)
)

// A figure is an amount that may be the reading of a measurement.
type figure struct {
	language.Amount
	bound   string
	lead    string // the words between the name and it
	unknown int    // how many of those the rules cannot account for
}

// figures returns those that follow the name of a measurement, as far as the next thing that
// has a number of its own. Of 从18降到2.1 only the second counts.
func (c slotClause) figures(name span) (all []figure) {
	about := span{name.to, len(c.text)}
	if next := slices.IndexFunc(c.names, func(m language.Match) bool {
		return m.Start >= name.to && (m.Group == "measurement" || m.Group == "weight")
	}); next >= 0 {
		about.to = c.names[next].Start
	}
	for _, normal := range c.matches(rangePattern, about) {
		about.to = min(about.to, normal.from)
	}
	c.masked = slices.Clone(c.masked)
	for _, s := range slices.Concat(c.matches(timeWordPattern, about), c.matches(changePattern, about)) {
		c.mask(s.from, s.to)
	}
	for _, m := range c.words("except", "checked") {
		c.mask(m.Start, m.End)
	}
	others := c.matches(notFigurePattern, about)
	for _, a := range c.amounts {
		if !about.covers(a) {
			continue
		}
		unit, lead := unitPattern().FindStringSubmatch(c.text[a.Start:]), c.text[name.to:a.Start]
		if unit == nil || unit[1] == "" && (a.Unit != "" || anyCovers(others, a) || hourAtPattern().MatchString(c.text[name.from:a.End])) {
			continue
		}
		if c.claimed(name, a) {
			break
		}
		bound, at := boundBefore(lead)
		to, changed := name.to+at, newestPattern().MatchString(lead)
		a.Unit = unit[1]
		f := figure{a, bound, lead, length(c.unmasked(name.to, to))}
		if changed && len(all) > 0 {
			all = all[:len(all)-1]
		}
		leads := func(m language.Match) bool { return m.Start >= name.to && m.End <= to && c.bare(m.End, to) }
		limits := func(m language.Match) bool { return leads(m) || f.bound != "" && m.End <= to } // 不能低于3
		if !slices.ContainsFunc(append(c.words("planned"), c.negations...), limits) && (changed || f.bound != "" || !slices.ContainsFunc(c.words("difference"), leads)) &&
			(f.unknown == 0 || c.standsAlone(f)) {
			all = append(all, f)
		}
	}
	return all
}

// claimed reports whether a belongs to something that is named after name, as in 血糖高胰岛素2.5.
func (c slotClause) claimed(name span, a language.Amount) bool {
	return slices.ContainsFunc(c.names, func(m language.Match) bool {
		return m.Start >= name.to && m.End <= a.Start && c.bare(m.End, a.Start) && !c.has("setting")
	})
}

// standsAlone reports whether f looks like a reading by itself. It has a reading's unit, or
// else is more than one digit and counts nothing: not 50条, 花了50 or 2.5一张.
func (c slotClause) standsAlone(f figure) bool {
	counts := !c.bare(f.End, len(c.text)) && !strings.Contains(c.text[f.Start:f.End], ".") || slices.ContainsFunc(c.amounts, func(a language.Amount) bool { return a.Start == f.End })
	done := f.unknown > 0 && strings.HasSuffix(c.text[:f.Start], "了") && !strings.HasSuffix(c.text[:f.Start], "到了")
	return f.Unit != "" || f.End-f.Start > 1 && !counts && !done
}

// figure returns the reading that follows the name of a measurement, if there is one beyond doubt.
func (c slotClause) figure(name span) (figure, bool) {
	if all := c.figures(name); len(all) == 1 && all[0].unknown == 0 {
		return all[0], true
	}
	return figure{}, false
}

// further returns the figures in a clause that goes on about a measurement without naming it:
// 血糖早上18.2，|现在2.1. What was given or raised is a dose, and a lone digit needs a time.
func further(name, text string) []figure {
	c := clauseAt(renamed(name, text), 0, len(renamed(name, text)))
	return slices.DeleteFunc(c.figures(span{0, len(name)}), func(f figure) bool {
		given := c.beside(c.words("once"), span{f.Start, f.End}) || coursePattern().MatchString(f.lead) || c.has("regimen") && newestPattern().MatchString(f.lead)
		return f.Unit == "" && given || !c.standsAlone(f) && !timeWordPattern().MatchString(f.lead)
	})
}

// isFurther reports whether text gives one more reading of name, beyond doubt.
func isFurther(name, text string) bool {
	all := further(name, text)
	return len(all) == 1 && all[0].unknown == 0
}

// renamed puts the name of a measurement before a clause that left it out.
func renamed(name, text string) string {
	if hasHan(name) {
		return name + text
	}
	return name + " " + text
}

// awaited returns the measurement that c ends by naming, as 刚测了血糖 does, or "".
func (c slotClause) awaited() string {
	for _, m := range c.named("measurement") {
		if c.bare(m.End, len(c.text)) && !strings.ContainsAny(c.text[m.End:], "0123456789") {
			return c.text[m.Start:m.End]
		}
	}
	return ""
}

// boundBefore returns the "<" or ">" that text ends with, in a sign or in words, and where it starts.
func boundBefore(text string) (bound string, at int) {
	if m := belowPattern().FindStringIndex(text); m != nil {
		return "<", m[0]
	}
	if m := abovePattern().FindStringIndex(text); m != nil {
		return ">", m[0]
	}
	return "", len(text)
}

func measurementValue(t parsed, i int) (memory.Value, bool) {
	c := t.clauses[i]
	measured := c.measured()
	if len(measured) != 1 {
		return memory.Value{}, false
	}
	a, _ := c.figure(measured[0])
	value := memory.Value{Amount: a.Value, Unit: a.Unit, Bound: a.bound, Date: t.date(i)}
	latest := t.before
	if latest == "" && cmp.Or(value.Date, civil.DateOf(t.said)) == civil.DateOf(t.said) {
		latest = t.said.Format(civil.Clock)
	}
	value.Time = readingTime(c.text[:a.Start]+" "+c.text[a.End:], latest)
	if m := rangePattern().FindStringSubmatch(c.text); m != nil {
		if ends := language.FindAmounts(m[1] + " ; " + m[2]); len(ends) == 2 && ends[0].Value < ends[1].Value {
			value.Low, value.High = ends[0].Value, ends[1].Value
		}
	}
	return value, !t.future(value.Date)
}

// readingTime returns the one time of day in text. A bare hour is the morning's
// if the evening's is after the latest that the reading can be, which may be unknown.
func readingTime(text, latest string) string {
	when := clocksOf(text, time.Time{})
	if len(when.found.Times) != 1 || when.unsure || when.found.Date != "" {
		return ""
	}
	at, err := time.Parse(civil.Clock, when.found.Times[0])
	if err != nil || when.bareHour && (latest == "" || at.Add(hoursPerDay/2*time.Hour).Format(civil.Clock) <= latest) {
		return ""
	}
	return when.found.Times[0]
}

// answers reports whether c is the figure that last awaits.
func (c slotClause) answers(last slotClause) bool {
	name := last.awaited()
	return name != "" && isFurther(name, c.text)
}
