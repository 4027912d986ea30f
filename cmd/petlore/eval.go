package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"petlore/shared/app"
	"petlore/shared/eval"
)

const progressEvery = 2 * time.Second

func evaluate(ctx context.Context, c *call) error {
	asJSON := c.Bool("json", false, "print the report as JSON")
	limit := c.Int("limit", 0, "score only the first `N` cases")
	args, err := c.parse()
	if err != nil {
		return err
	}
	score := map[string]eval.Scorer{"recall": eval.Recall, "extract": eval.Extract, "triage": eval.Triage}[args[0]]
	switch {
	case score == nil:
		return fmt.Errorf("eval scores recall, extract or triage, not %q", args[0])
	case *limit < 0:
		return errors.New("--limit must not be negative")
	}
	file, err := os.Open(args[1])
	if err != nil {
		return err
	}
	defer file.Close()

	var shown time.Time
	report, err := score(ctx, file, eval.Options{Vars: app.Environment(), Limit: *limit, Progress: func(done, total int) {
		if done == total || time.Since(shown) >= progressEvery {
			shown = time.Now()
			fmt.Fprintf(c.stderr, "%d of %d\n", done, total)
		}
	}})
	if err != nil {
		return fmt.Errorf("%s: %w", args[1], err)
	}
	if *asJSON {
		out := json.NewEncoder(c.stdout)
		out.SetIndent("", "  ")
		return out.Encode(report)
	}
	_, err = fmt.Fprint(c.stdout, report)
	return err
}
