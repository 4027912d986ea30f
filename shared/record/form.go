package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

// This file turns what a form sends into claims. It refuses what would be dropped from
// a fact heard in chat, since whoever filled in a form can put it right.

const maxBatch = 40

// NewMemory is a fact that the owner enters by hand: in words, or as a slot and its value.
type NewMemory struct {
	Category   memory.Category `json:"category,omitempty" enum:"health,behavior,diet,events,personality,identity,state,interaction" doc:"Needed unless there is a slot"`
	Content    string          `json:"content,omitempty" example:"对鸡肉过敏" doc:"Worded from the value if not given"`
	Date       string          `json:"date,omitempty" doc:"Of a prescription, its first day, which may be in the future. Without one it starts now"`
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

// Memories are the facts that one batch added.
type Memories struct {
	store.Page[memory.View]
	Receipt store.Receipt `json:"receipt"`
	Urgent  *care.Warning `json:"urgent,omitempty" doc:"Of a reading of today that is past its limit"`
}

// Enter adds what a person has entered by hand, all or none, and returns the first fact
// that each made.
func (r *Record) Enter(ctx context.Context, answers Answers, memories ...NewMemory) (Memories, error) {
	if len(memories) > maxBatch {
		return Memories{}, fault.TooMany.At("memories", "memories is over the limit of %d in a batch", maxBatch)
	}
	firsts := make([]int, len(memories))
	added, err := r.addAll(ctx, answers, func(add func(memory.Claim) (int, error)) error {
		for i, m := range memories {
			claims, err := r.claims(m)
			for j := 0; j < len(claims) && err == nil; j++ {
				var at int
				if at, err = add(claims[j]); j == 0 {
					firsts[i] = at
				}
			}
			if f, ok := errors.AsType[*fault.Error](err); ok && len(memories) > 1 {
				return f.Within(fmt.Sprintf("memories[%d]", i))
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Memories{}, err
	}
	out := Memories{Page: store.Page[memory.View]{Items: []memory.View{}}, Receipt: added.Receipt, Urgent: added.Urgent}
	for _, at := range firsts {
		out.Items = append(out.Items, r.view(added.Outcomes[at].Fact))
	}
	return out, nil
}

// EnterAll is [Record.Enter] for any number of memories that need no questions, such as
// sample data, in as many transactions as that takes.
func EnterAll(ctx context.Context, st *store.Store, a store.Access, memories ...NewMemory) (all []memory.View, err error) {
	for batch := range slices.Chunk(memories, maxBatch) {
		added, err := Do(ctx, st, a, func(r *Record) (Memories, error) { return r.Enter(ctx, Answers{Confirmed: true}, batch...) })
		if all = append(all, added.Items...); err != nil {
			return all, err
		}
	}
	return all, nil
}

// claims returns a claim for each thing that m names.
func (r *Record) claims(m NewMemory) (_ []memory.Claim, err error) {
	c := memory.Claim{
		Category: cmp.Or(m.Category, m.Slot.Category()), Content: m.Content, Slot: m.Slot,
		Importance: m.Importance, Source: m.Source, Confidence: 100, SaidAt: r.now,
	}
	set(&c.Confidence, m.Confidence)
	if c.Date, err = civil.ParseField("date", m.Date); err != nil {
		return nil, err
	}
	if m.Value == nil {
		return rules.Note(c, r.access.Household(), r.access.Pet.ID), nil
	}
	if c.Value = *m.Value; m.Content != "" {
		c, err = r.fit(c)
		return []memory.Claim{c}, err
	}
	return r.worded(c, m.Note)
}

// worded words c from its value. A name that lists several risks gives a claim for each.
func (r *Record) worded(c memory.Claim, note string) (claims []memory.Claim, err error) {
	for _, c.Value = range risksIn(c.Slot, c.Value) {
		thing, err := r.fit(c)
		if err != nil {
			return nil, err
		}
		stored, _ := thing.Slot.Fit(thing.Value) // fit has found no fault in it
		switch sentence := care.Sentence(thing.Slot, stored, r.access.Lang()); {
		case sentence != "":
			thing.Content = care.WithNote(sentence, note, r.access.Lang())
		case care.Knows(c.Slot):
			return nil, fault.Required.At("value.name", "give content, or a value that has its name or amount")
		default:
			return nil, fault.Required.At("content", "content is needed, as slot %q is not worded from its value", c.Slot)
		}
		claims = append(claims, thing)
	}
	return claims, nil
}

var (
	listJoint = regexp.MustCompile(`\s*(?:[、，,;；]|以及|还有)\s*`)
	pairJoint = regexp.MustCompile(`^(\p{Han}+?)[和与跟及](\p{Han}+)$`)

	// What people type around a name: the words of the question that they are answering.
	aroundName = regexp.MustCompile(`(?i)^(?:对|對|患有|allergic to |has )?(.*?)(?:过敏|過敏| allergy)?$`)
)

// risksIn returns a value for each name that a person has typed into the field for one.
func risksIn(slot memory.Slot, v memory.Value) (values []memory.Value) {
	if !slot.Safety() || v != (memory.Value{Name: v.Name}) || v.Name == "" {
		return []memory.Value{v}
	}
	if slot != memory.ChronicDisease { // "foot and mouth" is one
		v.Name = strings.ReplaceAll(v.Name, " and ", ",")
	}
	for _, part := range listJoint.Split(v.Name, -1) {
		names := []string{strings.TrimSpace(part)}
		if slot == memory.Allergy {
			names[0] = aroundName.FindStringSubmatch(strings.Join(strings.Fields(part), " "))[1]
		}
		if pair := pairJoint.FindStringSubmatch(names[0]); pair != nil {
			names = pair[1:]
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return language.Key(name) == "" }) {
			values = append(values, memory.Value{Name: name})
		}
	}
	switch {
	case len(values) == 0:
		return []memory.Value{{}}
	case len(values) == 1 && slices.Contains([]string{"无", "没有", "暂无", "none", "no", "na"}, language.Key(values[0].Name)):
		return []memory.Value{{None: true}}
	}
	return values
}

// fit says what is wrong with the value of c, if anything. It leaves a weight in the unit given.
func (r *Record) fit(c memory.Claim) (memory.Claim, error) {
	switch {
	case c.Slot == "" && c.Value != memory.Value{}:
		return c, fault.Required.At("slot", "value needs a slot")
	case c.Slot != "" && c.Slot.Category() == "":
		return c, fault.NotAChoice.At("slot", "slot %.40q is not one of %q", c.Slot, memory.Slots())
	case c.Slot == memory.Measurement && care.IsWeight(c.Value.Name):
		c.Slot = memory.Weight
	}
	v, err := c.Slot.Fit(c.Value)
	done := v.Date
	if slices.Contains(c.Slot.Parts(), "date") {
		done = cmp.Or(done, c.Date)
	}
	switch {
	case err != nil:
	case v.None && v.Date != "":
		err = fault.Contradicts.At("value.date", "what has not been done has no date; set value.none to false").
			Saying(r.say("neverDone", "{what}", care.Sentence(c.Slot, v, r.access.Lang())))
	case c.Slot == memory.Weight && v.Kg == 0:
		err = fault.Implausible.At("value.amount", "a weight needs an amount above 0; delete the memory to remove it").Saying(r.say("noWeight"))
	case done > r.today():
		err = fault.InFuture.At("value.date", "value.date %s is in the future; set a reminder for what is still to be done", done)
	case v.Due != "" && v.Due.Last() < done:
		err = fault.BeforeStart.At("value.due", "value.due is before value.date")
	case v.Until != "" && v.Until.Last() < c.Date:
		err = fault.BeforeStart.At("value.until", "value.until is before date")
	case v.PerDay > 0 && v.PerDay < len(v.Times.List()):
		err = errTimesPerDay
	case v.Kind == memory.OtherVaccine && v.Name == "":
		err = fault.Required.At("value.name", "value.name is needed for a vaccine of the kind other")
	}
	if c.Slot != memory.Weight {
		c.Value = v
	}
	return c, err
}

// revised returns what old is to say after a change, and then any further things that it names.
func (r *Record) revised(old memory.Fact, c MemoryChange) (claims []memory.Claim, err error) {
	next := claimOf(old)
	next.SaidAt = r.now
	set(&next.Content, c.Content)
	set(&next.Importance, c.Importance)
	set(&next.Confidence, c.Confidence)
	set(&next.Source, c.Source)
	if set(&next.Slot, c.Slot); next.Slot != old.Slot {
		next.Category, next.Value = cmp.Or(next.Slot.Category(), old.Category), memory.Value{}
	}
	set(&next.Category, c.Category)
	if c.Date != nil {
		if next.Date, err = civil.ParseField("date", *c.Date); err != nil {
			return nil, err
		}
	}
	switch {
	case c.Slot != nil && next.Slot == "" && c.Value == nil:
		return []memory.Claim{next}, nil
	case c.Value == nil && c.Note == nil && (next.Content != old.Content || next.Slot != old.Slot || countsFromDate(old, next.Date)):
		return r.reread(old, next), nil
	case next.Slot == "" && c.Value == nil:
		return []memory.Claim{next}, nil
	}
	if next.Date != "" && (next.Date != old.Date || !next.Value.None) {
		next.Value.Date = next.Date
	}
	if c.Value != nil {
		if next.Slot == memory.Medication && old.Slot == memory.Medication {
			next.Value = next.Value.Or(r.whole(old))
		}
		if next.Value, err = c.Value.over(next.Value); err != nil {
			return nil, err
		}
	}
	note := care.Note(old)
	set(&note, c.Note)
	if next.Slot == memory.Medication && next.Value.Until != "" && next.Value.Until.Last() < cmp.Or(next.Date, old.Date) {
		next.Date = cmp.Or(next.Date, old.Date) // which fit refuses
	}
	if next, err = r.fit(next); err != nil {
		return nil, err
	}
	if next.Value.Date != old.Value.Date {
		next.Date = cmp.Or(next.Value.Date, next.Date)
	}
	v, _ := next.Slot.Fit(next.Value) // fit has found no fault in it
	sentence := care.Sentence(next.Slot, v, r.access.Lang())
	untouched := v == old.Value && cmp.Or(next.Date, old.Date) == old.Date
	stillTrue := sentence == care.Sentence(old.Slot, old.Value, r.access.Lang()) && (untouched || !detailed(old))
	if c.Content != nil || sentence == "" || stillTrue && note == care.Note(old) {
		return []memory.Claim{next}, nil // the owner's own words stay
	}
	return r.worded(next, note)
}

// detailed reports whether the words of f give a date, an interval or a range, which a
// change of its value could make untrue.
func detailed(f memory.Fact) bool {
	_, dated := language.When(f.Content, f.CreatedAt)
	_, said := rules.ReadSlot(f.Slot, f.Content, f.CreatedAt)
	return dated || said.EveryDays != 0 || said.High != 0
}

// countsFromDate reports whether a new date moves the last day of f, as it does for "seven days".
func countsFromDate(f memory.Fact, date civil.Date) bool {
	read := rules.Fill(memory.Claim{Slot: f.Slot, Content: f.Content, Date: f.Date, SaidAt: f.CreatedAt}).Value.Until
	moved := rules.Fill(memory.Claim{Slot: f.Slot, Content: f.Content, Date: date, SaidAt: f.CreatedAt}).Value.Until
	return date != "" && read == f.Value.Until && moved != read
}

// over returns v with the parts that c names. A part takes the place of its alternative.
func (c ValueChange) over(v memory.Value) (memory.Value, error) {
	var named memory.Value
	if err := json.Unmarshal(c.RawMessage, &named); err != nil {
		return v, fault.Malformed.At("value", "value: %v", err)
	}
	if v.None {
		v = memory.Value{Kind: v.Kind, Date: v.Date}
	}
	if named.Dose != "" {
		v.Doses = ""
	}
	if named.EveryDays > 0 || named.Weekdays != "" {
		v.EveryDays, v.Weekdays = 0, ""
	}
	if named.None {
		v.Date = ""
	}
	if v.Kg != 0 && strings.Contains(string(c.RawMessage), `"amount"`) {
		v.Kg = 0
	}
	return v, json.Unmarshal(c.RawMessage, &v)
}

// reread gives new words their slot and value. An entry keeps the date, and a medicine
// the name and schedule, that they do not give.
func (r *Record) reread(old memory.Fact, next memory.Claim) []memory.Claim {
	next.Value = memory.Value{}
	written, _ := language.When(next.Content, r.now)
	if before, _ := language.When(old.Content, r.now); next.Date == "" && written.Date == before.Date && next.Slot == old.Slot {
		next.Date = old.Value.Date
		if old.Value.Until != "" {
			next.Date = old.Date // the course began when it began
		}
	}
	claims := rules.Note(next, r.access.Household(), r.access.Pet.ID)
	first := &claims[0]
	if first.Slot == memory.Medication && old.Slot == memory.Medication && !first.Value.None {
		kept := memory.Value{Name: old.Value.Name}
		if !care.SaysWhen(first.Value) || first.Value.PerDay == len(old.Value.Times.List()) {
			kept.Times, kept.EveryDays, kept.Weekdays, kept.AsNeeded = old.Value.Times, old.Value.EveryDays, old.Value.Weekdays, old.Value.AsNeeded
		}
		first.Value = first.Value.Or(kept)
	}
	if !first.Slot.Safety() {
		first.Date = cmp.Or(first.Value.Date, first.Date)
	}
	return claims
}

// SlotForm is what a form needs to know to ask for a fact of one slot.
type SlotForm struct {
	Slot     memory.Slot     `json:"slot"`
	Label    string          `json:"label" doc:"In the owner's language"`
	Category memory.Category `json:"category"`
	Parts    []string        `json:"parts" doc:"Of its value"`
	Kinds    []memory.Kind   `json:"kinds" doc:"What value.kind may be"`
	Worded   bool            `json:"worded" doc:"Petlore words it from the value, so it needs no content"`
}

// SlotForms describes every slot.
func SlotForms(lang language.Lang) []SlotForm {
	var forms []SlotForm
	for _, s := range memory.Slots() {
		forms = append(forms, SlotForm{s, s.Label(lang), s.Category(), append([]string{}, s.Parts()...), append([]memory.Kind{}, s.Kinds()...), care.Knows(s)})
	}
	return forms
}
