// Package eval scores recall, extraction, triage and actions on labelled files. It runs
// the code that serves owners, on a throw-away store, with whatever model and
// embedder are set. testdata/README.md gives the formats and the measures.
package eval

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"petlore/shared/language"
)

// Options say how to run a file.
type Options struct {
	Vars     map[string]string     // the settings, as in the environment
	Limit    int                   // score only the first so many cases; 0 for all
	Progress func(done, total int) // called after each case; may be nil

	// Replies is the output of a batch, which answers in place of a model.
	Replies io.Reader
	// Requests is sent, in OpenAI's batch format, each call that Replies does not
	// answer. If there is one, the report means nothing.
	Requests io.Writer
	// Record is sent the replies that the run used, in the format of Replies. Without
	// Requests, the model that is set answers the calls that Replies does not.
	Record io.Writer
}

// A Scorer scores one kind of file.
type Scorer func(ctx context.Context, file io.Reader, opts Options) (Report, error)

// Scorers are named as petlore eval names them. So begins the name of each set in testdata.
var Scorers = map[string]Scorer{"recall": Recall, "extract": Extract, "triage": Triage, "actions": Actions}

// Report is the outcome of one file.
type Report struct {
	Model    string   `json:"model,omitempty"`
	Prompt   string   `json:"prompt,omitempty"` // the hash of the reader's, as petlore corrections gives it
	Embedder string   `json:"embedder,omitempty"`
	Cases    int      `json:"cases"` // those scored
	Figures  []Figure `json:"figures"`
	Misses   []Miss   `json:"misses"`
	Unscored []Miss   `json:"unscored,omitempty"` // the model did not answer, so they are in no figure

	Scored []string `json:"scored"`          // the names of the cases
	Stale  []string `json:"stale,omitempty"` // the cases whose recorded reply answered another prompt
}

func (r *Report) scored(name string) { r.Cases, r.Scored = r.Cases+1, append(r.Scored, name) }

// Figure is one measure. A share also gives the counts that it is made of.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Count int     `json:"count,omitzero"`
	Of    int     `json:"of,omitzero"`
}

// Miss is one thing that went wrong in one case.
type Miss struct {
	Case    string `json:"case"`
	Text    string `json:"text"`
	Problem string `json:"problem"`
}

// String lays the report out for a terminal, with the figures last.
func (r Report) String() string {
	var b strings.Builder
	for _, misses := range [][]Miss{r.Misses, r.Unscored} {
		for _, m := range misses {
			fmt.Fprintf(&b, "%s  %s\n    %s\n", language.OneLine(m.Case), language.OneLine(m.Text), language.OneLine(m.Problem))
		}
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	for _, row := range r.rows() {
		fmt.Fprintf(&b, "%-20s %s\n", row.name, row.value)
	}
	return b.String() + r.staleness("this run")
}

type row struct{ name, value string }

func (r Report) rows() []row {
	rows := []row{{"model", r.Model}, {"prompt", r.Prompt}, {"embedder", r.Embedder}, {"cases", fmt.Sprint(r.Cases)}}
	if n := len(r.Unscored); n > 0 {
		rows = append(rows, row{"not scored", fmt.Sprintf("%d, as the model did not answer", n)})
	}
	for _, f := range r.Figures {
		if f.Of > 0 {
			rows = append(rows, row{f.Name, fmt.Sprintf("%.3f  (%d of %d)", f.Value, f.Count, f.Of)})
		} else {
			rows = append(rows, row{f.Name, fmt.Sprintf("%.0f", f.Value)})
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return r.value == "" })
}

func (r Report) staleness(run string) string {
	if len(r.Stale) == 0 {
		return ""
	}
	return fmt.Sprintf("\nSTALE: %d of the replies that %s used were answers to other prompts, so its figures do not measure its own. Renew them with --record.\n", len(r.Stale), run)
}

// giveUpAfter is how many cases may go unanswered by a model that has yet to answer one.
const giveUpAfter = 3

// silence is an error if nothing is scored and the model has failed on at least so many cases.
func (r *Report) silence(cases int) error {
	if r.Cases > 0 || len(r.Unscored) < cases {
		return nil
	}
	return fmt.Errorf("the model never answered, so there is no score (%s)", r.Unscored[0].Problem)
}

// share counts how often something held.
type share struct{ count, of int }

func (s *share) add(held bool) {
	s.of++
	if held {
		s.count++
	}
}

// addShare reports s, unless the file had no case that bears on it.
func (r *Report) addShare(name string, s share) {
	if s.of > 0 {
		r.Figures = append(r.Figures, Figure{name, float64(s.count) / float64(s.of), s.count, s.of})
	}
}

func (r *Report) addNumber(name string, value float64) {
	r.Figures = append(r.Figures, Figure{Name: name, Value: value})
}

func (r *Report) miss(id, text, format string, args ...any) {
	r.Misses = append(r.Misses, Miss{id, text, fmt.Sprintf(format, args...)})
}

// each scores the cases within the limit, and stops at the first error.
func each[C any](ctx context.Context, cases []C, opts Options, score func(C) error) error {
	if opts.Limit > 0 {
		cases = cases[:min(opts.Limit, len(cases))]
	}
	for i, c := range cases {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := score(c); err != nil {
			return err
		}
		if opts.Progress != nil {
			opts.Progress(i+1, len(cases))
		}
	}
	return nil
}
