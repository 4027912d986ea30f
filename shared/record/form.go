package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file turns what a form sends into claims and revisions.

// NewMemory is a fact that the owner enters by hand: in words, or as a slot and its value.
type NewMemory struct {
	Category   memory.Category `json:"category,omitempty" enum:"health,behavior,diet,events,personality,identity,state,interaction" doc:"Needed unless there is a slot"`
	Content    string          `json:"content,omitempty" example:"对鸡肉过敏" doc:"Worded from the value if not given"`
	Date       string          `json:"date,omitempty"`
	Slot       memory.Slot     `json:"slot,omitempty" doc:"Read from the content if neither it nor a value is given"`
	Value      *memory.Value   `json:"value,omitempty" doc:"Stands as given. {} without a slot keeps the content a plain note"`
	Note       string          `json:"note,omitempty" doc:"A remark to follow the words made from the value"`
	Importance int             `json:"importance,omitempty" minimum:"1" maximum:"5"`
	Source     memory.Source   `json:"source,omitempty" enum:"vet_confirmed,user_stated,inferred,external"`
	Confidence *int            `json:"confidence,omitempty" minimum:"0" maximum:"100"`
}

// MemoryChange names the parts of a fact to change.
type MemoryChange struct {
	Category   *memory.Category `json:"category,omitempty"`
	Content    *string          `json:"content,omitempty" doc:"If not given, it follows a change of the value"`
	Date       *string          `json:"date,omitempty"`
	Slot       *memory.Slot     `json:"slot,omitempty" doc:"Empty to take the fact out of its slot"`
	Value      *ValueChange     `json:"value,omitempty" doc:"The parts to change; an empty one is cleared"`
	Note       *string          `json:"note,omitempty" doc:"A remark to follow the words made from the value"`
	Importance *int             `json:"importance,omitempty" minimum:"1" maximum:"5"`
	Source     *memory.Source   `json:"source,omitempty"`
	Confidence *int             `json:"confidence,omitempty" minimum:"0" maximum:"100"`
}

// ValueChange is the JSON of some parts of a [memory.Value].
type ValueChange struct{ json.RawMessage }

// form is what an entry is checked against and worded in.
type form struct {
	species string
	now     time.Time // in the owner's zone
	lang    language.Lang
}

// add adds m, and returns the first fact that it made.
func (f form) add(d *memory.Draft, m NewMemory) (memory.Fact, error) {
	date, err := civil.ParseField("date", m.Date)
	if err != nil {
		return memory.Fact{}, err
	}
	c := memory.Claim{
		Category: cmp.Or(m.Category, m.Slot.Category()), Content: m.Content, Date: date, Slot: m.Slot,
		Importance: m.Importance, Source: m.Source, Confidence: 100,
	}
	set(&c.Confidence, m.Confidence)
	if m.Value != nil {
		c.Exact = true
		if c.Value, err = f.fit(m.Slot, *m.Value, date); err != nil {
			return memory.Fact{}, err
		}
	}
	switch {
	case m.Content != "" || m.Value == nil:
		return f.addAll(d, []memory.Claim{c})
	case care.Sentence(m.Slot, c.Value, f.lang) != "":
		return f.addAll(d, f.things(c, m.Note))
	case care.Knows(m.Slot):
		return memory.Fact{}, fault.New(fault.Invalid, "give content, or a value that has its name or amount")
	}
	return memory.Fact{}, fault.New(fault.Invalid, "content is needed, as slot %q is not worded from its value", m.Slot)
}

func (f form) addAll(d *memory.Draft, claims []memory.Claim) (first memory.Fact, err error) {
	for i, c := range claims {
		out, err := d.Add(c)
		if err := cmp.Or(err, f.checkWeight(out.Fact.Value)); err != nil {
			return first, err
		}
		if i == 0 {
			first = out.Fact
		}
	}
	return first, nil
}

// things words c from its value. A name that lists several risks, such as
// "chicken and beef", gives a claim for each.
func (f form) things(c memory.Claim, note string) []memory.Claim {
	values := []memory.Value{c.Value}
	if c.Slot.Safety() && c.Value == (memory.Value{Name: c.Value.Name}) {
		listed := memory.Claim{Category: c.Category, Slot: c.Slot, Content: care.Sentence(c.Slot, c.Value, f.lang)}.Split()
		if len(listed) > 1 && !slices.ContainsFunc(listed, func(part memory.Claim) bool { return part.Value.Name == "" }) {
			values = nil
			for _, part := range listed {
				values = append(values, memory.Value{Name: part.Value.Name})
			}
		}
	}
	claims := make([]memory.Claim, len(values))
	for i, v := range values {
		c.Value, c.Content = v, care.WithNote(care.Sentence(c.Slot, v, f.lang), note, f.lang)
		claims[i] = c
	}
	return claims
}

// edit changes old. If it then names several things, it keeps the first and the
// others become facts of their own.
func (f form) edit(d *memory.Draft, old memory.Fact, c MemoryChange) (memory.Fact, error) {
	r := memory.Revision{Content: c.Content, Category: c.Category, Slot: c.Slot, Importance: c.Importance, Confidence: c.Confidence, Source: c.Source}
	next := memory.Claim{Category: old.Category, Slot: old.Slot, Source: old.Source, Confidence: old.Confidence}
	set(&next.Slot, c.Slot)
	set(&next.Source, c.Source)
	if next.Slot != old.Slot && next.Slot.Category() != "" {
		r.Category = cmp.Or(c.Category, new(next.Slot.Category()))
	}
	set(&next.Category, r.Category)
	if c.Date != nil {
		var err error
		if next.Date, err = civil.ParseField("date", *c.Date); err != nil {
			return old, err
		}
		r.Date = new(next.Date)
	}
	things, err := f.revise(old, next, c)
	if err != nil {
		return old, err
	}
	if len(things) > 0 {
		r.Content, r.Slot, r.Value, things = &things[0].Content, &things[0].Slot, &things[0].Value, things[1:]
	}
	edited, err := d.Edit(old.ID, r)
	if err == nil && edited.Value.Kg != old.Value.Kg {
		err = f.checkWeight(edited.Value)
	}
	if err == nil {
		_, err = f.addAll(d, things)
	}
	return edited, err
}

// revise returns the words and value of each thing that old is to say, or nothing
// if the change can go to [memory.Draft.Edit] as it is. next has its other parts.
func (f form) revise(old memory.Fact, next memory.Claim, c MemoryChange) (_ []memory.Claim, err error) {
	if c.Value == nil && c.Note == nil {
		if c.Content == nil || c.Slot != nil && *c.Slot == "" {
			return nil, nil
		}
		next.Content, next.SaidAt = *c.Content, f.now
		if things := next.Split(); len(things) > 1 {
			return things, nil
		}
		return nil, nil
	}
	if next.Slot == old.Slot && (!old.Value.None || c.Value == nil) {
		next.Value = old.Value
		next.Value.Date = cmp.Or(next.Date, old.Value.Date)
	}
	if c.Value != nil {
		if err := json.Unmarshal(c.Value.RawMessage, &next.Value); err != nil {
			return nil, fault.New(fault.Invalid, "value: %v", err)
		}
	}
	if next.Value, err = f.fit(next.Slot, next.Value, next.Date); err != nil {
		return nil, err
	}
	next.Exact, next.Content = true, old.Content
	set(&next.Content, c.Content)
	sentence, note := care.Sentence(next.Slot, next.Value, f.lang), care.Note(old.Content)
	untouched := next.Value == old.Value && cmp.Or(next.Date, old.Date) == old.Date
	stillTrue := sentence == care.Sentence(old.Slot, old.Value, f.lang) && (untouched || !detailed(old))
	if c.Content != nil || sentence == "" || stillTrue && (c.Note == nil || *c.Note == note) {
		return []memory.Claim{next}, nil // the owner's own words stay
	}
	set(&note, c.Note)
	return f.things(next, note), nil
}

// detailed reports whether the words of f give a date, an interval or a range,
// which a sentence made from its value would leave out.
func detailed(f memory.Fact) bool {
	_, dated := language.When(f.Content, f.CreatedAt)
	_, said := memory.ReadSlot(f.Slot, f.Content, f.CreatedAt)
	return dated || said.EveryDays != 0 || said.High != 0
}

// fit returns v as it is stored. It refuses what would be dropped from a fact
// heard in chat, since whoever filled in a form can put it right.
func (f form) fit(slot memory.Slot, v memory.Value, date civil.Date) (memory.Value, error) {
	switch {
	case slot == "" && v != memory.Value{}:
		return v, fault.New(fault.Invalid, "value needs a slot")
	case slot != "" && slot.Category() == "":
		return v, fault.New(fault.Invalid, "slot %.40q is not one of %q", slot, memory.Slots())
	}
	v.Date = cmp.Or(v.Date, date)
	v, err := slot.Fit(v)
	switch {
	case err != nil:
	case v.Date > civil.DateOf(f.now):
		err = fault.New(fault.Invalid, "value.date %s is in the future; set a reminder for what is still to be done", v.Date)
	case v.Due != "" && v.Due.Last() < v.Date:
		err = fault.New(fault.Invalid, "value.due is before value.date")
	case v.Until != "" && v.Until.Last() < date:
		err = fault.New(fault.Invalid, "value.until is before date")
	case v.Kind == memory.OtherVaccine && v.Name == "":
		err = fault.New(fault.Invalid, "value.name is needed for a vaccine of the kind other")
	}
	return v, err
}

func (f form) checkWeight(v memory.Value) error {
	if v.Kg != 0 && !language.PossibleWeight(f.species, v.Kg) {
		return fault.New(fault.Invalid, "a weight of %g kg is not possible for this pet; check the figure and its unit", v.Kg)
	}
	return nil
}

// set leaves a field alone when the change has nil for it.
func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
