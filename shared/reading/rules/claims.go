package rules

import (
	"cmp"
	"strings"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
)

const (
	maxThings  = 50            // in one text; more is no list
	maxClauses = 4 * maxThings // the cost of parting a text grows with their square
)

// Fill returns c with the slot and value that its words give. A slot that c has stays.
func Fill(c memory.Claim) memory.Claim {
	if c.Category.Subject() == memory.Owner || ofAnother(c) {
		return c
	}
	slot, value := ReadSlot(c.Slot, c.Content, c.SaidAt)
	c.Slot, c.Value, c.Told = cmp.Or(c.Slot, slot), value, true
	if c.Slot == memory.Weight && len(language.Clauses(c.Content)) > 1 {
		c.Value.Date = "" // that of another clause may be a comparison
	}
	if c.Value.Date != "" {
		c.Value.Date = cmp.Or(c.Date, c.Value.Date)
	}
	if days := courseDays(clausesOf(c.Content)); days > 0 && value.Until != "" && !endsOnPattern().MatchString(c.Content) && c.Date != "" && !c.Date.IsMonth() {
		c.Value.Until = c.Date.AddDays(days - 1) // a course runs from the day it began
	}
	return c
}

// Claims returns what the words of c say, which came with no value: a claim for
// each thing, with its slot and value.
func Claims(c memory.Claim) []memory.Claim {
	if things := Things(c); len(things) > 1 {
		for i := range things {
			things[i].Target = "" // a list adds to what is known
		}
		return things
	}
	return []memory.Claim{Fill(c)}
}

// Things returns one claim for each thing in c, with its slot and value: "Allergic
// to chicken and beef" gives two, and so does 做了体内外驱虫. Each keeps the owner's
// words. It returns c alone if c holds one thing, if its value already says
// which, or if it is unsure. A claim that has a slot gives only things of that slot.
func Things(c memory.Claim) []memory.Claim {
	if c.Value.Name != "" || c.Value.Kind != "" || c.Category.Subject() == memory.Owner || ofAnother(c) {
		return []memory.Claim{c}
	}
	t := parse(c.Slot, c.Content, c.SaidAt)
	if len(t.clauses) > maxClauses {
		return []memory.Claim{c}
	}
	var parts []memory.Claim
	for _, s := range t.statements(c.Content) {
		part := c
		part.Content = strings.TrimRight(strings.TrimSpace(s.text), ",，、;；")
		if part.Slot, part.Value = ReadSlot(s.slot, part.Content, c.SaidAt); part.Slot == "" {
			return []memory.Claim{c}
		}
		if c.Slot != "" {
			part.Value = c.Value.Or(part.Value)
		}
		part.Category, part.Told = part.Slot.Category(), true
		parts = append(parts, part)
	}
	if len(parts) <= 1 || len(parts) > maxThings {
		return []memory.Claim{c}
	}
	timeCurve(parts)
	return parts
}

// timeCurve settles each bare hour of a curve by the point after it: 8点 before 12点 is the morning's.
func timeCurve(parts []memory.Claim) {
	for i := len(parts) - 2; i >= 0; i-- {
		if c, next := &parts[i], parts[i+1].Value; c.Slot == memory.Measurement && c.Value.Time == "" && c.Value.Name == next.Name {
			point := parse(c.Slot, c.Content, c.SaidAt)
			point.before = next.Time
			value, _ := point.read(point.slotReaders()[0])
			c.Value.Time = value.Time
		}
	}
}

// Unnamed reports whether c says that there is a risk but not which, as 又过敏了
// and a bare yes to 有过敏吗 do.
func Unnamed(c memory.Claim) bool {
	var f memory.Fact
	f.Slot, f.Value = ReadSlot(c.Slot, c.Content, c.SaidAt)
	return f.Risk() && f.Value.Name == "" && isVague(c.Content)
}

// Name returns the value of a risk or a vaccine with the name and kind that its
// words give for certain, if it lacks them, and whether it is a risk of no
// particular kind.
func Name(slot memory.Slot, v memory.Value, content string, said time.Time) (_ memory.Value, vague bool) {
	risk := slot.Safety() && !v.None && !v.Stopped
	switch {
	case slot == memory.VaccineDate && v.Kind == "":
		if _, read := ReadSlot(slot, content, said); read.Kind != "" && !read.None {
			v = v.Or(memory.Value{Name: read.Name, Kind: read.Kind})
		}
	case risk && v.Name == "":
		if _, read := ReadSlot(slot, content, said); read.Name != "" && !read.Stopped && !read.None {
			v = v.Or(memory.Value{Name: read.Name, Dose: read.Dose, PerDay: read.PerDay})
		}
	}
	return v, risk && v.Name == "" && isVague(content)
}
