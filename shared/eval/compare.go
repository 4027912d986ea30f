package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/language"
)

// Comparison sets a run beside an earlier one, over the cases that both scored.
type Comparison struct {
	Before   Report   `json:"before"`
	After    Report   `json:"after"`
	Better   []Shift  `json:"better"`   // with fewer misses
	Worse    []Shift  `json:"worse"`    // with more
	Other    []Shift  `json:"other"`    // with as many, but not the same
	Unpaired []string `json:"unpaired"` // scored in one run only
}

// Shift is a case whose misses have changed.
type Shift struct {
	Case   string   `json:"case"`
	Text   string   `json:"text"`
	Before []string `json:"before"`
	After  []string `json:"after"`
}

// Compare fails if the runs have no case in common.
func Compare(before, after Report) (Comparison, error) {
	c := Comparison{Before: before, After: after, Better: []Shift{}, Worse: []Shift{}, Other: []Shift{}, Unpaired: []string{}}
	paired := false
	for _, name := range after.Scored {
		if !slices.Contains(before.Scored, name) {
			c.Unpaired = append(c.Unpaired, name)
			continue
		}
		s := Shift{Case: name}
		s.Before, s.After, paired = s.problems(before), s.problems(after), true
		switch {
		case len(s.After) < len(s.Before):
			c.Better = append(c.Better, s)
		case len(s.After) > len(s.Before):
			c.Worse = append(c.Worse, s)
		case !slices.Equal(s.After, s.Before):
			c.Other = append(c.Other, s)
		}
	}
	for _, name := range before.Scored {
		if !slices.Contains(after.Scored, name) {
			c.Unpaired = append(c.Unpaired, name)
		}
	}
	if !paired {
		return c, errors.New("the saved run has none of these cases")
	}
	return c, nil
}

// problems returns the case's misses in r, from which it also learns its text.
func (s *Shift) problems(r Report) []string {
	problems := []string{}
	for _, m := range r.Misses {
		if m.Case == s.Case {
			s.Text, problems = m.Text, append(problems, m.Problem)
		}
	}
	return problems
}

// String lays the comparison out for a terminal, with the verdict last.
func (c Comparison) String() string {
	var b strings.Builder
	list := func(label string, shifts []Shift) {
		for _, s := range shifts {
			fmt.Fprintf(&b, "%s  %s  %s\n", label, s.Case, language.OneLine(s.Text))
			for _, problem := range s.Before {
				fmt.Fprintf(&b, "    was  %s\n", language.OneLine(problem))
			}
			for _, problem := range s.After {
				fmt.Fprintf(&b, "    now  %s\n", language.OneLine(problem))
			}
		}
	}
	list("better", c.Better)
	list("other", c.Other)
	if list("WORSE", c.Worse); b.Len() > 0 {
		b.WriteString("\n")
	}
	before := c.Before.rows()
	for _, now := range c.After.rows() {
		was := "-"
		if i := slices.IndexFunc(before, func(r row) bool { return r.name == now.name }); i >= 0 {
			was = before[i].value
		}
		fmt.Fprintf(&b, "%-20s %-22s -> %s\n", now.name, was, now.value)
	}
	fmt.Fprintf(&b, "\n%d better, %d worse, %d with other misses\n", len(c.Better), len(c.Worse), len(c.Other))
	if n := len(c.Unpaired); n > 0 {
		fmt.Fprintf(&b, "%d scored in one run only, so the figures are not of the same cases\n", n)
	}
	return b.String() + c.Before.staleness("the saved run") + c.After.staleness("this run")
}
