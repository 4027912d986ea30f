package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// revise relates e to the known facts of its subject: it may propose to change one,
// or only repeat one. It returns nothing if e has no category and does neither.
func (t *turn) revise(e passage.Entry, known []memory.Fact) []passage.Entry {
	action := memory.Conflict
	if t.corrects {
		action = memory.Correct
	}
	for _, k := range known {
		if k.Value == (memory.Value{}) && k.Category.Subject() == memory.Pet { // as format 1 stored it
			k.Slot, k.Value = ReadSlot(k.Slot, k.Content, t.Time)
		}
		switch name, ended := t.ends(e, k, known); {
		case e.Target != "":
		case ended:
			e.Category, e.Slot, e.Value, e.Confidence = k.Category, k.Slot, memory.Value{Name: name, Stopped: true}, slotConfidence
			e.Action, e.Target, e.Proposed = action, t.passage.ShortID(k), true
		case repeats(e, k) && !e.Proposed:
			e.Category, e.Content, e.Value = k.Category, k.Content, k.Value // so that it renews the fact
			return []passage.Entry{e}
		case e.Slot == memory.Medication && k.Slot == e.Slot && sameName(e.Value, k.Value):
			e.Value, e.Action, e.Target, e.Proposed = amended(k.Value, e), action, t.passage.ShortID(k), true
		case contradicts(e, k, action == memory.Correct):
			e.Category, e.Action, e.Target, e.Proposed = k.Category, action, t.passage.ShortID(k), true
		}
	}
	if e.Category == "" {
		return nil
	}
	return []passage.Entry{e}
}

func sameName(a, b memory.Value) bool {
	return a.Name != "" && language.Key(a.Name) == language.Key(b.Name)
}

// amended returns a prescription with the parts that e states in place of its own.
// Words that are not plain may have changed any part, so then none is kept.
func amended(old memory.Value, e passage.Entry) memory.Value {
	said := e.Value
	if e.Proposed && said.Dose == "" {
		return said
	}
	if said.PerDay != 0 && said.PerDay != max(old.PerDay, len(old.Times.List())) || said.EveryDays != 0 && said.EveryDays != old.EveryDays {
		old = memory.Value{Name: old.Name, Dose: old.Dose, Until: old.Until, PerDay: said.PerDay, EveryDays: said.EveryDays}
	}
	if said.Dose != "" {
		old.Dose, old.Doses = said.Dose, ""
	}
	old.Until = cmp.Or(said.Until, old.Until)
	return old
}

// redosed reads "the vet halved it to 50 mg", which names no medicine, as a proposal
// for the only one that the pet takes.
func (t *turn) redosed(c clause) (passage.Entry, bool) {
	dose := newDose(c.text)
	if dose == "" || c.doubt != sure || c.party > otherPerson || len(c.pets) != 1 || ownMedicinePattern().MatchString(language.Fold(c.text)) {
		return passage.Entry{}, false
	}
	taken := slices.DeleteFunc(t.known(c.pets[0]), func(k memory.Fact) bool { return k.Slot != memory.Medication || !k.Risk() })
	if named := slices.DeleteFunc(slices.Clone(taken), func(k memory.Fact) bool { return !t.mentions(k.Value.Name) }); len(named) > 0 {
		taken = named
	}
	if len(taken) != 1 || taken[0].Value.Name == "" {
		return passage.Entry{}, false
	}
	name := taken[0].Value.Name
	return t.forEach(c.pets, passage.Entry{
		Quote: c.text, Category: memory.Health, Content: name + " " + dose, Confidence: topicConfidence, Source: memory.UserStated,
		Slot: memory.Medication, Value: memory.Value{Name: name, Dose: dose}, Proposed: true,
	})[0], true
}

func (t *turn) mentions(name string) bool {
	return name != "" && strings.Contains(language.Key(t.Text), language.Key(name))
}

// ends reports whether e says that the risk k, or one thing in it, is over or never was.
func (t *turn) ends(e passage.Entry, k memory.Fact, known []memory.Fact) (name string, ok bool) {
	if !k.Risk() || e.Slot != "" && !e.Value.Stopped {
		return "", false
	}
	if k.Slot == memory.Medication && matterWords.has(e.Content, "off") && !language.Negation.In(e.Content) && e.Slot == "" {
		another := slices.ContainsFunc(known, func(f memory.Fact) bool { return f.Slot == k.Slot && f.Risk() && f.ID != k.ID })
		return k.Value.Name, !another && length(e.Content) <= longestName
	}
	slot, value := ReadSlot(k.Slot, e.Content, t.Time)
	// 不吃鸡肉了 does not end an allergy, nor 今天没吃速诺 a medicine.
	plain := k.Slot == memory.ChronicDisease || e.Slot == k.Slot
	return value.Name, plain && slot != "" && value.Stopped && value.Name != "" && strings.Contains(language.Key(k.Content+k.Value.Name), language.Key(value.Name))
}

// ownMedicinePattern matches what makes a medicine the speaker's own.
var ownMedicinePattern = pattern(`\b(my|me|myself|taking)\b|给我|我的|我自己`)

// changesMedicine reports whether c, though it may name no animal, says that the owner
// or the vet has stopped a medicine that the pet takes, or that the vet has set its dose.
func (t *turn) changesMedicine(c clause) bool {
	if c.party != theOwner && (!c.vet || c.party > otherPerson) || len(c.pets) != 1 || ownMedicinePattern().MatchString(language.Fold(c.text)) {
		return false
	}
	slot, v := ReadSlot("", c.content(), t.Time)
	return slot == memory.Medication && v.Name != "" && (v.Stopped || c.vet && v.Dose != "") &&
		slices.ContainsFunc(t.known(c.pets[0]), func(k memory.Fact) bool { return k.Slot == slot && sameName(k.Value, v) })
}

// against reports whether text is a no to its matter: 不喜欢洗澡 and 怕洗澡 are, 不怕洗澡 is not.
func against(text string) bool {
	dislikes := matterWords.find(text, "dislike")
	if len(dislikes) > 0 {
		return !language.Negation.In(text[:dislikes[0].Start])
	}
	return language.Negation.In(text)
}

// opposes reports whether text takes a side, and not that of the known fact.
func opposes(text, known string) bool {
	return against(text) != against(known) && (language.Negation.In(text) || matterWords.has(text, "like", "dislike"))
}

// sameMatter reports whether all that text speaks of is in the known fact.
func sameMatter(text, known string) bool {
	topics := func(s string) []language.Topic {
		return slices.DeleteFunc(language.Topics(s), func(t language.Topic) bool {
			return slices.Contains([]string{"fear", "food liking", "appetite loss", "fussy eating", "appetite"}, t.Name)
		})
	}
	said, old := topics(text), topics(known)
	return len(said) > 0 && !slices.ContainsFunc(said, func(t language.Topic) bool { return !slices.Contains(old, t) })
}

// repeats reports whether e adds nothing to k. An illness or an event may have happened again.
func repeats(e passage.Entry, k memory.Fact) bool {
	switch {
	case e.Slot != k.Slot || e.Category.Subject() != k.Category.Subject():
		return false
	case e.Slot.Safety():
		return sameName(e.Value, k.Value) && !e.Value.Stopped && amended(k.Value, e) == k.Value
	case e.Slot == memory.Spayed:
		return e.Value == memory.Value{None: k.Value.None}
	case e.Slot != "" && e.Slot != memory.DietBrand, k.Category == memory.Health, k.Category == memory.Events:
		return false
	}
	return language.Covers(k.Content, e.Content) || e.Slot == "" && !opposes(e.Content, k.Content) && sameMatter(e.Content, k.Content) && 2*shared(e.Content, k.Content) >= len(singles(e.Content))
}

// contradicts reports whether e takes the place of k, which is no risk.
func contradicts(e passage.Entry, k memory.Fact, corrects bool) bool {
	switch {
	case k.Category.Subject() == memory.Owner:
		return slices.ContainsFunc([]string{"home", "job", "length"}, func(group string) bool {
			return ownerWords.has(e.Content, group) && ownerWords.has(k.Content, group)
		})
	case k.Risk() || e.Slot != k.Slot:
		return false
	case e.Slot == memory.DietBrand, e.Slot == memory.Spayed && e.Value.None != k.Value.None:
		return true
	case e.Slot != "": // a later weight simply follows the earlier one; only a mistake needs aiming
		return corrects && e.Value.Kind == k.Value.Kind && e.Value.Name == k.Value.Name
	case !sameMatter(e.Content, k.Content) || shared(e.Content, k.Content) == 0:
		return false
	}
	episodic := k.Category == memory.Health || k.Category == memory.Events
	return opposes(e.Content, k.Content) && !episodic || corrects && len(singles(k.Content))-shared(k.Content, e.Content) == 1
}

// singles returns the search terms of text without the pairs of characters.
func singles(text string) []string {
	return slices.DeleteFunc(language.Terms(text), func(term string) bool { return length(term) > 1 })
}

// shared counts the terms of a that are in b.
func shared(a, b string) int {
	theirs := singles(b)
	return len(slices.DeleteFunc(singles(a), func(term string) bool { return !slices.Contains(theirs, term) }))
}

// swapPatterns match "not this but that". Each has the groups wrong and right.
var swapPatterns = []func() *regexp.Regexp{
	pattern(`不是[对對]?(?P<wrong>[^，,。 ]+?)(?:[过過]敏)?[，, ]*而?是[对對]?(?P<right>[^，,。！! ]+?)(?:[过過]敏)?(?:[，,。！! ]|$)`),
	pattern(`是[对對]?(?P<right>[^，,。 是]+?)(?:[过過]敏)?[，, ]*而?不是[对對]?(?P<wrong>[^，,。！! 过過]+)`),
	pattern(`(?i)\bnot (?P<wrong>\w+),? (?:but|it's|it is|it was) (?P<right>\w+)`),
	pattern(`(?i)(?P<right>\w+),? not (?P<wrong>\w+)\W*$`),
}

// swapped reads 不是鸡肉，是牛肉 as a known fact with one thing replaced, and uses up those clauses.
func (t *turn) swapped() []passage.Entry {
	if !t.corrects && !questionWords.has(t.Text, string(memory.Allergy)) {
		return nil
	}
	for _, swap := range swapPatterns {
		at := swap().FindStringSubmatchIndex(t.Text)
		if at == nil {
			continue
		}
		group := func(name string) string { i := 2 * swap().SubexpIndex(name); return t.Text[at[i]:at[i+1]] }
		first := slices.IndexFunc(t.clauses, func(c clause) bool { return c.end > at[0] })
		if first < 0 {
			continue
		}
		touched := t.clauses[first:]
		if end := slices.IndexFunc(touched, func(c clause) bool { return c.start >= at[1] }); end >= 0 {
			touched = touched[:end]
		}
		if len(touched) == 0 || slices.ContainsFunc(touched, func(c clause) bool { return c.doubt != sure || c.party != ourPets }) {
			continue
		}
		for _, k := range t.known(touched[0].pets[0]) {
			if e, ok := t.replace(k, group("wrong"), group("right")); ok {
				for i := range touched {
					touched[i].used = true
				}
				e.Quote = t.Text[touched[0].start:touched[len(touched)-1].end]
				return t.forEach(touched[0].pets[:1], e)
			}
		}
	}
	return nil
}

// replace returns k with right in place of wrong, if that is still a fact of its kind.
func (t *turn) replace(k memory.Fact, wrong, right string) (passage.Entry, bool) {
	e := passage.Entry{
		Category: k.Category, Content: strings.Replace(k.Content, wrong, right, 1), Confidence: slotConfidence,
		Source: memory.UserStated, Action: memory.Correct, Target: t.passage.ShortID(k),
	}
	e.Slot, e.Value = ReadSlot("", e.Content, t.Time)
	e.Proposed = e.Slot != memory.Allergy // a new allergy counts at once; only the end of the old one is asked
	// "It is not chicken, it is gastritis" names no allergen.
	alike := k.Slot != memory.Allergy || categoryOf(right) != memory.Health && !questionWords.has(wrong, string(memory.Allergy))
	return e, e.Content != k.Content && e.Slot == k.Slot && alike && !grammarWords.has(right, "verbal") && len(Things(memory.Claim{Content: e.Content})) == 1
}
