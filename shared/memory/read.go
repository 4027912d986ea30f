package memory

import (
	"cmp"
	"strings"
	"time"

	"petlore/shared/reading/slottext"
)

// This file gives a slot and value to words that came with none. Package slottext does the reading.

// ReadSlot returns the slot that content fills and the value it gives it. said
// is when it was written, in the owner's zone. The value has a name only if the
// text names exactly one thing; [Claim.Split] parts a text that names several.
//
// Without a hint, only a plain statement fills a slot; a mention such as
// 打完疫苗没精神 does not. A hint is trusted unless content cannot fill that slot:
// a weight with no amount, something yet to be done, or "I don't know". The
// denial of one particular risk is Stopped: neither a risk nor "no allergies".
func ReadSlot(hint Slot, content string, said time.Time) (Slot, Value) {
	slot, v := slottext.Read(hint.hint(), content, said)
	return Slot(slot), Value{
		Name: v.Name, None: v.None, Stopped: v.Stopped, Kind: Kind(v.Kind), Date: v.Date, Due: v.Due,
		Dose: v.Dose, PerDay: v.PerDay, EveryDays: v.EveryDays, Until: v.Until,
		Kg: v.Kg, Amount: v.Amount, Unit: v.Unit, Low: v.Low, High: v.High,
	}
}

// hint is empty if there is no such slot.
func (s Slot) hint() slottext.Slot {
	if s.Category() == "" {
		return ""
	}
	return slottext.Slot(s)
}

// Read returns the slot and value that the words of c give. A slot that c has stays.
func (c Claim) Read() (Slot, Value) {
	slot, value := ReadSlot(c.Slot, c.Content, c.SaidAt)
	return cmp.Or(c.Slot, slot), value
}

// courseDays returns the length that the words of c give a course of medicine, or 0.
func (c Claim) courseDays() int {
	_, v := slottext.Read(c.Slot.hint(), c.Content, c.SaidAt)
	return v.CourseDays
}

// readName gives a risk or a vaccine that has no name, as none has in storage
// format 1, what its words say for certain.
func (f *Fact) readName() {
	if f.Value.Name != "" || f.Value.Kind != "" || !f.Risk() && f.Slot != VaccineDate {
		return
	}
	if _, v := ReadSlot(f.Slot, f.Content, f.CreatedAt); v.Name != "" && !v.Stopped && !v.None {
		f.Value = f.Value.or(Value{Name: v.Name, Kind: v.Kind, Dose: v.Dose, PerDay: v.PerDay})
	}
}

// Split returns one claim for each thing in c, with its slot and value: "Allergic
// to chicken and beef" gives two, and so does 做了体内外驱虫. Each keeps the owner's
// words. It returns c alone if c holds one thing, if its value already says
// which, or if it is unsure. A claim that has a slot gives only things of that slot.
func (c Claim) Split() []Claim {
	if c.Value.Name != "" || c.Value.Kind != "" || c.Category.Subject() == Owner {
		return []Claim{c}
	}
	var parts []Claim
	for _, s := range slottext.Split(c.Slot.hint(), c.Content, c.SaidAt) {
		part := c
		part.Content = strings.TrimRight(strings.TrimSpace(s.Text), ",，、;；")
		if part.Slot, part.Value = ReadSlot(Slot(s.Slot), part.Content, c.SaidAt); part.Slot == "" {
			return []Claim{c}
		}
		if c.Slot != "" {
			part.Value = c.Value.or(part.Value)
		}
		part.Category = part.Slot.Category()
		parts = append(parts, part)
	}
	if len(parts) <= 1 || len(parts) > maxSafetyFacts {
		return []Claim{c}
	}
	return parts
}

// Unnamed reports whether c says that there is a risk but not which, as 又过敏了
// and a bare yes to 有过敏吗 do.
func (c Claim) Unnamed() bool {
	f := Fact{Content: c.Content}
	f.Slot, f.Value = ReadSlot(c.Slot, c.Content, c.SaidAt)
	return f.unnamed()
}

func (f *Fact) unnamed() bool { return f.Risk() && f.Value.Name == "" && slottext.Vague(f.Content) }
