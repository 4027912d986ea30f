package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/extract"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
)

// conversation is one case of extraction, with what should and should not be learned from it.
type conversation struct {
	ID  string  `json:"id"`
	Pet profile `json:"pet"`
	setting
	Messages    []reading.TranscriptMessage `json:"messages"`
	Expect      []expectation               `json:"expect"`
	Wrong       []expectation               `json:"wrong,omitempty"` // no fact may meet one
	Forbid      []string                    `json:"forbid,omitempty"`
	ForbidSlots []filing                    `json:"forbidSlots,omitempty"`

	// Where an owner's correction came from. Neither is scored.
	ReadBy memory.Author `json:"readBy,omitzero"`
	Fix    memory.Fix    `json:"fix,omitempty"`
}

// filing is where a fact is put. An empty part stands for any.
type filing struct {
	Pet  string      `json:"pet,omitempty"`
	Slot memory.Slot `json:"slot,omitempty"`
}

func (w filing) holds(f memory.View) bool {
	return cmp.Or(w.Pet, f.PetName) == f.PetName && cmp.Or(w.Slot, f.Slot) == f.Slot
}

type expectation struct {
	filing
	Subject    memory.SubjectKind `json:"subject,omitempty"` // "" for either
	Any        []string           `json:"any,omitempty"`
	Value      memory.Value       `json:"value,omitzero"`       // the parts that the fact's must have
	Supersedes *int               `json:"supersedes,omitempty"` // an index into Known
}

func (c conversation) id() string { return c.ID }

func (c conversation) check() error {
	if _, err := reading.CleanTranscript("messages", c.Messages); err != nil {
		return err
	}
	switch {
	case blank(c.said()):
		return errors.New("messages holds nothing from the user")
	case blank(c.Pet.Name):
		return errors.New("pet.name is missing")
	case c.Expect == nil:
		return errors.New("expect is missing; write [] if nothing should be stored")
	case slices.ContainsFunc(c.Forbid, blank):
		return errors.New("forbid holds an empty text")
	}
	for i, e := range c.Expect {
		if err := cmp.Or(e.check(len(c.Known)), c.checkName(c.Pet, e.Pet)); err != nil {
			return fmt.Errorf("expect[%d]: %w", i, err)
		}
	}
	for i, e := range c.Wrong {
		if err := cmp.Or(e.check(0), c.checkName(c.Pet, e.Pet)); err != nil {
			return fmt.Errorf("wrong[%d]: %w", i, err)
		}
	}
	return c.setting.check(c.Pet)
}

func (e expectation) check(known int) error {
	switch {
	case len(e.Any) == 0 && e.Value == memory.Value{} || slices.ContainsFunc(e.Any, blank):
		return errors.New("any must list texts, none of them empty, unless there is a value")
	case e.Subject != "" && e.Subject != memory.Pet && e.Subject != memory.Owner:
		return errors.New("subject must be pet or owner")
	case e.Supersedes != nil && (*e.Supersedes < 0 || *e.Supersedes >= known):
		return errors.New("supersedes is not an index into known")
	}
	return nil
}

func (e expectation) metBy(f memory.View) bool {
	told := f.Content + " " + string(f.Value.Date) // the day of a vaccine or a worming is not in its sentence
	return (e.Subject == "" || e.Subject == f.Subject) && e.holds(f) && (len(e.Any) == 0 || holdsAny(told, e.Any)) &&
		alike(e.Value.Or(f.Value), f.Value)
}

// alike compares values whatever their case and spaces, so that "5 MG" is "5mg".
func alike(a, b memory.Value) bool {
	return strings.EqualFold(strings.ReplaceAll(valueText(a), " ", ""), strings.ReplaceAll(valueText(b), " ", ""))
}

func valueText(v memory.Value) string {
	text, _ := json.Marshal(v) // of our own plain types
	return string(text)
}

func (e expectation) String() string {
	if e.Value == (memory.Value{}) {
		return strings.Join(e.Any, " or ")
	}
	return strings.TrimSpace(strings.Join(e.Any, " or ") + " " + valueText(e.Value))
}

// said returns the owner's side of the conversation.
func (c conversation) said() string {
	var texts []string
	for _, m := range c.Messages {
		if m.Role == reading.UserRole {
			texts = append(texts, m.Content)
		}
	}
	return strings.Join(texts, " / ")
}

// news returns the facts that were added or reworded.
func news(changes []extract.Change) (facts []memory.View) {
	for _, c := range changes {
		if c.Action != memory.Renew {
			facts = append(facts, c.Memory)
		}
	}
	return facts
}

// judge compares the changes with the labels. known holds the ids of c.Known.
func (r *extractRun) judge(name string, c conversation, known []string, changes []extract.Change) {
	facts := news(changes)
	for _, entry := range r.model.entries {
		if slices.ContainsFunc(c.Expect, func(e expectation) bool { return holdsAny(entry.Content, e.Any) }) {
			lost := !slices.ContainsFunc(changes, func(c extract.Change) bool { return survives(entry, c.Memory) })
			if r.lost.add(lost); lost {
				r.report.miss(name, c.said(), "the model wrote %q, and it was not kept so", entry.Content)
			}
		}
	}
	for _, e := range c.Expect {
		found := slices.ContainsFunc(facts, e.metBy)
		if r.stored.add(found); !found {
			r.report.miss(name, c.said(), "not stored: %s; got %q", e, contents(facts))
		}
		if e.Supersedes == nil {
			continue
		}
		old := known[*e.Supersedes]
		replaced := slices.ContainsFunc(facts, func(f memory.View) bool { return f.Replaces == old || f.ID == old })
		if r.superseded.add(replaced); !replaced {
			r.report.miss(name, c.said(), "not superseded: %s", c.Known[*e.Supersedes].Content)
		}
	}
	wrong := slices.DeleteFunc(facts, func(f memory.View) bool {
		// A fact that says a risk is over, or that there is none, does not file one.
		misfiled := func(w filing) bool { return w.holds(f) && !f.Value.None && !f.Value.Stopped }
		return len(c.Expect)+len(c.Wrong) > 0 && !holdsAny(f.Content, c.Forbid) && !slices.ContainsFunc(c.ForbidSlots, misfiled) &&
			!slices.ContainsFunc(c.Wrong, func(e expectation) bool { return e.metBy(f) })
	})
	if r.clean.add(len(wrong) == 0); len(wrong) > 0 {
		r.report.miss(name, c.said(), "wrongly stored: %q", contents(wrong))
	}
}

// survives reports whether f is a model's entry with its words, its slot and a value if it had one.
func survives(e passage.Entry, f memory.View) bool {
	var none memory.Value
	return f.Content == e.Content && f.Slot == e.Slot && (e.Value == none || f.Value != none)
}

func holdsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) })
}

func contents(facts []memory.View) (texts []string) {
	for _, f := range facts {
		text := f.PetName + " " + string(f.Slot) + ": " + f.Content
		if f.Value != (memory.Value{}) {
			text += " " + strings.ReplaceAll(valueText(f.Value), `"`, "")
		}
		texts = append(texts, strings.TrimSpace(text))
	}
	return texts
}
