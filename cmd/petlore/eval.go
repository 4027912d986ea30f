package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"petlore/shared/app"
	"petlore/shared/eval"
)

func evaluate(ctx context.Context, c *call) error {
	asJSON := c.Bool("json", false, "print the report as JSON, which --compare reads")
	limit := c.Int("limit", 0, "score only the first `N` cases")
	compare := c.String("compare", "", "list the cases that have changed since the run saved in `FILE`")
	var files batchFiles
	c.StringVar(&files.requests, "requests", "", "write the model calls that --replies does not answer to `FILE` in OpenAI's batch format, and score nothing")
	c.StringVar(&files.replies, "replies", "", "take the model's answers from `FILE`, the output of that batch")
	c.BoolVar(&files.record, "record", false, "bring --replies up to date, with the model that is set unless --requests is given")
	args, err := c.parse()
	if err != nil {
		return err
	}
	score := eval.Scorers[args[0]]
	switch {
	case score == nil:
		return fmt.Errorf("eval scores %s, not %q", strings.Join(slices.Sorted(maps.Keys(eval.Scorers)), ", "), args[0])
	case *limit < 0:
		return errors.New("--limit must not be negative")
	case files.record && (files.replies == "" || *limit > 0):
		return errors.New("--record needs --replies, and takes no --limit")
	}
	saved, err := readReport(*compare)
	if err != nil {
		return err
	}
	file, err := os.Open(args[1])
	if err != nil {
		return err
	}
	defer file.Close()

	logLevel.Set(slog.LevelWarn)
	progress := progress{out: c.stderr} // which prints its first line at once
	opts := eval.Options{Vars: app.Environment(), Limit: *limit}
	opts.Progress = func(done, total int) { progress.say(done == total, "%d of %d", done, total) }
	if err := files.connect(&opts); err != nil {
		return err
	}
	report, err := score(ctx, file, opts)
	if err != nil {
		return fmt.Errorf("%s: %w", args[1], err)
	}
	if err := files.save(c.stdout); err != nil || files.requests != "" {
		return err
	}
	var result fmt.Stringer = report
	if saved != nil {
		if result, err = eval.Compare(*saved, report); err != nil {
			return fmt.Errorf("%s: %w", *compare, err)
		}
	}
	if !*asJSON {
		_, err = fmt.Fprint(c.stdout, result)
		return err
	}
	if len(report.Stale) > 0 {
		fmt.Fprintf(c.stderr, "STALE: %d of the replies were answers to other prompts.\n", len(report.Stale))
	}
	out := json.NewEncoder(c.stdout)
	out.SetIndent("", "  ")
	return out.Encode(result)
}

// readReport returns the run saved at path, or nil for "".
func readReport(path string) (*eval.Report, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var saved eval.Report
	if json.Unmarshal(text, &saved) != nil || len(saved.Scored) == 0 {
		return nil, fmt.Errorf("%s is not a run that eval --json saved", path)
	}
	return &saved, nil
}

// batchFiles are the files that stand in for a model. None is written unless the run ends well.
type batchFiles struct {
	requests, replies string
	record            bool

	calls, answers bytes.Buffer
}

func (f *batchFiles) connect(opts *eval.Options) error {
	if f.requests != "" {
		opts.Requests = &f.calls
	}
	if f.record {
		opts.Record = &f.answers
	}
	if f.replies == "" {
		return nil
	}
	old, err := os.ReadFile(f.replies)
	if f.record && (errors.Is(err, fs.ErrNotExist) || err == nil && len(old) == 0) {
		return nil // the first recording
	}
	opts.Replies = bytes.NewReader(old)
	return err
}

func (f *batchFiles) save(out io.Writer) error {
	if f.record {
		if err := os.WriteFile(f.replies, f.answers.Bytes(), 0o600); err != nil {
			return err
		}
	}
	if f.requests == "" {
		return nil
	}
	fmt.Fprintf(out, "%d requests\n", bytes.Count(f.calls.Bytes(), []byte("\n")))
	return os.WriteFile(f.requests, f.calls.Bytes(), 0o600)
}
