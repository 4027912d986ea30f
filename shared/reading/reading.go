// Package reading turns an owner's words into checked claims. It does no I/O.
//
// Two readers turn a passage into entries: a model, which is sent [Prompt] and
// whose reply goes to [ByModel], and the rules, [ByRules]. What an owner meant is
// the reader's call. check.go then tests only what code can know for certain.
package reading

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
)

// Result is what a passage yields. Findings are in the order of their messages.
type Result struct {
	Findings  []Finding
	Reminders []Reminder
	Skipped   []Skip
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
	for _, e := range rules.Reminders(p) {
		r.keepReminder(p, e)
	}
	return r
}

// PlainRisks returns the allergies, conditions and medicines that p states so
// plainly that they need not wait for a model.
func PlainRisks(p passage.Passage) []Finding {
	return slices.DeleteFunc(ByRules(p).Findings, func(f Finding) bool { return !f.risk() })
}

// ByModel checks each entry of a model's reply to [Prompt]. It fails only if the
// reply holds nothing readable, which is worth another try.
func ByModel(p passage.Passage, reply string) (Result, error) {
	entries, reminders, err := parseReply(reply)
	if err != nil {
		return Result{}, err
	}
	var r Result
	answers, answered := rules.Answers(p)
	r.keep(p, slices.DeleteFunc(answers, func(e passage.Entry) bool { return !answered[e.Message] })...)
	for _, e := range entries {
		if at := locate(p, e.Quote, 0); at < 0 || !answered[at] || locate(p, e.Quote, at+1) != at {
			r.keep(p, things(p, e)...)
		}
	}
	for _, e := range reminders {
		r.keepReminder(p, e)
	}
	r.addMissedAllergies(p, entries)
	return r, nil
}

// things parts an entry that lists several things of its slot and whose value does not say which.
func things(p passage.Passage, e passage.Entry) []passage.Entry {
	at := locate(p, e.Quote, 0)
	if e.Slot == "" || at < 0 {
		return []passage.Entry{e}
	}
	parts := memory.Claim{Content: e.Content, Slot: e.Slot, Value: e.Value, SaidAt: p.Messages[at].Time}.Split()
	entries := slices.Repeat([]passage.Entry{e}, len(parts))
	for i, part := range parts {
		entries[i].Content, entries[i].Value = part.Content, part.Value
		if len(parts) > 1 && !part.Value.Stopped {
			entries[i].Target = "" // a list adds to what is known
		}
	}
	return entries
}

// addMissedAllergies adds those that the rules find and the model passed over.
// One that it doubted, respelled or gave to the owner was not passed over.
func (r *Result) addMissedAllergies(p passage.Passage, entries []passage.Entry) {
	byModel := slices.Clone(r.Findings)
	for _, f := range PlainRisks(p) {
		said := p.Messages[f.Message].Text
		doubted := func(e passage.Entry) bool {
			return e.Confidence < memory.MinConfidence && (holds(e.Quote, f.Claim.Quote) || holds(f.Claim.Quote, e.Quote))
		}
		seen := func(g Finding) bool {
			respelled := g.Message == f.Message && !holds(said, g.Claim.Value.Name)
			if g.PetID == "" {
				return g.Message == f.Message && holds(g.Claim.Content, f.Claim.Content)
			}
			return (g.Claim.Slot == memory.Allergy || g.Claim.Target != "") && (respelled || holds(g.Claim.Content, f.Claim.Value.Name))
		}
		if f.Claim.Slot != memory.Allergy || slices.ContainsFunc(entries, doubted) || slices.ContainsFunc(byModel, seen) {
			continue
		}
		for _, g := range byModel {
			if g.PetID == f.PetID && g.Claim.Slot == "" && language.Covers(f.Claim.Content, g.Claim.Content) && holds(g.Claim.Content, f.Claim.Value.Name) {
				f.Claim.Content = g.Claim.Content // the model made a mere note of it; in the same words, the two are one fact
			}
		}
		r.insert(f)
	}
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
