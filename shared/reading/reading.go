// Package reading turns an owner's words into checked claims. It does no I/O.
//
// Two readers turn a passage into entries: a model, by [Ask], and the rules, [ByRules].
// What an owner meant is the reader's call. check.go and action.go then test only what
// code can know for certain.
package reading

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
)

// Result is what a passage yields. Findings are in the order of their messages.
type Result struct {
	Findings []Finding
	Actions  []Action // to be done after the findings, as a reminder may follow a new medicine
	Declined []Action // those that failed a check, and have no Deed; the owner should be told
	Skipped  []Skip
	Model    string // the name of the one that read it, which its caller knows; "" for the rules
}

// Author names what read the passage.
func (r Result) Author() memory.Author {
	if r.Model == "" {
		return memory.Rules
	}
	return memory.Author{Model: r.Model, Prompt: PromptHash()}
}

// Finding is a claim that has passed the checks.
type Finding struct {
	Claim   memory.Claim
	Message int    // the index of the message that holds its quote
	PetID   string // "" if it is about the owner
}

// Skip is something that was not kept, and why.
type Skip struct {
	Content string `json:"content"`
	Reason  string `json:"reason"`
}

// NeedsModel reports whether p holds more than filler and bare answers about the profile.
func NeedsModel(p passage.Passage) bool { return len(forModel(p)) > 0 }

// forModel returns the indexes of the messages that a model is asked to read.
func forModel(p passage.Passage) (indexes []int) {
	_, answered := rules.Answers(p)
	for i, m := range p.Messages {
		answers := language.ReadAnswer(m.Text) != language.NoAnswer && strings.ContainsAny(m.Before, "?？")
		if !answered[i] && (answers || !language.IsFiller(m.Text)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// ByRules reads p without a model. It would rather miss a fact than keep a wrong one.
func ByRules(p passage.Passage) Result {
	var r Result
	r.keep(p, rules.Read(p)...)
	reminders, unread := rules.Reminders(p)
	for _, e := range reminders {
		pet, err := petNamed(p, e.Pet)
		r.act(Action{e.Message, language.MaskPhones(e.Quote), pet.ID, Remind{Text: language.MaskPhones(e.Text), Schedule: e.Schedule}}, err)
	}
	for _, e := range unread {
		r.act(Action{Message: e.Message, Quote: language.MaskPhones(e.Quote)}, errUnread)
	}
	return r
}

// PlainRisks returns the allergies, conditions and medicines that p states so
// plainly that they need not wait for a model.
func PlainRisks(p passage.Passage) []Finding {
	return slices.DeleteFunc(ByRules(p).Findings, func(f Finding) bool { return !f.risk() })
}

// byModel checks the entries of a model's reply. The rules add only what the model was
// not asked to read: bare answers about the profile.
func byModel(p passage.Passage, entries []modelEntry) Result {
	var r Result
	answers, answered := rules.Answers(p)
	r.keep(p, slices.DeleteFunc(answers, func(e passage.Entry) bool { return !answered[e.Message] })...)
	for _, m := range entries {
		if m.verb() != "" {
			a, err := checkAction(p, m, 0)
			if err == nil && slices.ContainsFunc(r.Actions, a.echoes) {
				a, err = checkAction(p, m, a.Message+1) // "gave it", in the morning and again at night
			}
			r.act(a, err)
		} else if at := locate(p, string(m.Quote), 0); at < 0 || !answered[at] || locate(p, string(m.Quote), at+1) != at {
			r.keep(p, things(p, m.entry())...)
		}
	}
	return r
}

// things parts an entry that lists several things of its slot and whose value does not say which.
// One that has no slot and is worded as an allergy gets that slot, so that it never fades.
func things(p passage.Passage, e passage.Entry) []passage.Entry {
	at := locate(p, e.Quote, 0)
	if slot, _ := rules.ReadSlot("", e.Content, time.Time{}); e.Slot == "" && slot == memory.Allergy && e.Category.Subject() == memory.Pet {
		e.Category, e.Slot = slot.Category(), slot
	}
	if e.Slot == "" || at < 0 {
		return []passage.Entry{e}
	}
	parts := rules.Things(memory.Claim{Content: e.Content, Slot: e.Slot, Value: e.Value, SaidAt: p.Messages[at].Time})
	entries := slices.Repeat([]passage.Entry{e}, len(parts))
	for i, part := range parts {
		entries[i].Content, entries[i].Value = part.Content, part.Value
		if len(parts) > 1 && !part.Value.Stopped {
			entries[i].Target = "" // a list adds to what is known
		}
	}
	return entries
}

// keep checks entries, and records each as a finding or a skip.
func (r *Result) keep(p passage.Passage, entries ...passage.Entry) {
	for _, e := range entries {
		f, err := Check(p, e)
		if err == nil && slices.ContainsFunc(r.Findings, f.repeats) {
			e.Message = f.Message + 1 // the owner may have written the same words twice
			f, err = Check(p, e)
		}
		switch {
		case err != nil:
			r.skip(e.Content, err)
		case !slices.ContainsFunc(r.Findings, f.repeats):
			r.insert(f)
		}
	}
}

// act records an action or, if it failed a check, why it is declined.
func (r *Result) act(a Action, failed error) {
	switch {
	case failed != nil:
		r.skip(a.Quote, failed)
		if a.Message >= 0 {
			r.Declined = append(r.Declined, Action{Message: a.Message, Quote: a.Quote, PetID: a.PetID})
		}
	case !slices.ContainsFunc(r.Actions, func(b Action) bool {
		return a.Message == b.Message && a.PetID == b.PetID && reflect.DeepEqual(a.Deed, b.Deed)
	}):
		r.Actions = append(r.Actions, a)
		slices.SortStableFunc(r.Actions, func(a, b Action) int { return cmp.Compare(a.Message, b.Message) })
	}
}

// echoes reports whether a and b mark the same thing in the same words.
func (a Action) echoes(b Action) bool {
	first, marks := a.Deed.(Mark)
	second, too := b.Deed.(Mark)
	return marks && too && a.Quote == b.Quote && first.Target == second.Target
}

func (r *Result) insert(f Finding) {
	r.Findings = append(r.Findings, f)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Message - b.Message })
}

func (r *Result) skip(content string, reason error) {
	const longest = 100
	r.Skipped = append(r.Skipped, Skip{language.Clip(content, longest), reason.Error()})
}

func (f Finding) repeats(g Finding) bool {
	a, b := f.Claim, g.Claim
	return f.Message == g.Message && f.PetID == g.PetID && a.Date == b.Date && a.Value == b.Value && a.Content == b.Content
}

func (f Finding) risk() bool { return (&memory.Fact{Slot: f.Claim.Slot, Value: f.Claim.Value}).Risk() }

// holds reports whether text has the words of part, whatever their width, case,
// punctuation and script.
func holds(text, part string) bool { return strings.Contains(language.Key(text), language.Key(part)) }
