package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/account"
	"petlore/shared/extract"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/transcript"
)

// conversation is one case of extraction, with what should and should not be learned from it.
type conversation struct {
	ID       string
	Lang     language.Lang
	Pet      profile
	Known    []account.NewMemory
	Messages []transcript.Message
	Expect   []expectation
	Forbid   []string
}

type expectation struct {
	Subject    memory.Subject // "" for either
	Any        []string
	Supersedes *int // an index into Known
}

func (c conversation) check() error {
	if _, err := transcript.Clean("messages", c.Messages); err != nil {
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
	for i, m := range c.Known {
		if m.Category.Subject() == "" || blank(m.Content) {
			return fmt.Errorf("known[%d] needs content and a known category, not %.40q", i, m.Category)
		}
	}
	for i, e := range c.Expect {
		if err := e.check(len(c.Known)); err != nil {
			return fmt.Errorf("expect[%d]: %w", i, err)
		}
	}
	return checkSpecies(c.Pet.Species)
}

func (e expectation) check(known int) error {
	switch {
	case len(e.Any) == 0 || slices.ContainsFunc(e.Any, blank):
		return errors.New("any must list texts, none of them empty")
	case e.Subject != "" && e.Subject != memory.Pet && e.Subject != memory.Owner:
		return errors.New("subject must be pet or owner")
	case e.Supersedes != nil && (*e.Supersedes < 0 || *e.Supersedes >= known):
		return errors.New("supersedes is not an index into known")
	}
	return nil
}

func (e expectation) metBy(f memory.View) bool {
	return (e.Subject == "" || e.Subject == f.Subject) && holdsAny(f.Content, e.Any)
}

// said returns the owner's side of the conversation.
func (c conversation) said() string {
	var texts []string
	for _, m := range c.Messages {
		if m.Role == transcript.User {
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

// judge compares the new facts with the labels. known holds the ids of c.Known.
func (r *extractRun) judge(name string, c conversation, known []string, facts []memory.View) {
	for _, e := range c.Expect {
		found := slices.ContainsFunc(facts, e.metBy)
		if r.stored.add(found); !found {
			r.report.miss(name, c.said(), "not stored: %s; got %q", strings.Join(e.Any, " or "), contents(facts))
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
	wrong := slices.DeleteFunc(facts, func(f memory.View) bool { return len(c.Expect) > 0 && !holdsAny(f.Content, c.Forbid) })
	if r.clean.add(len(wrong) == 0); len(wrong) > 0 {
		r.report.miss(name, c.said(), "wrongly stored: %q", contents(wrong))
	}
}

func holdsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) })
}

func contents(facts []memory.View) (texts []string) {
	for _, f := range facts {
		texts = append(texts, f.Content)
	}
	return texts
}
