package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"petlore/shared/app"
	"petlore/shared/eval"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

func printCorrections(ctx context.Context, c *call) error {
	days := c.Int("days", 30, "count what was taken from chat in the last `N` days")
	cases := c.String("cases", "", "replace `FILE` with the corrections that owners share, as cases for petlore eval extract")
	asJSON := c.Bool("json", false, "print the counts as JSON")
	where := c.targetFlags()
	if _, err := c.parse(); err != nil {
		return err
	}
	if *days < 1 {
		return errors.New("--days must be at least 1")
	}
	return where.with(ctx, func(a *app.App) error {
		found := eval.Corrections{Since: a.Store.Now().AddDate(0, 0, -*days), WithCases: *cases != ""}
		for account, err := range a.Store.Accounts(ctx, a.Driver().(table.Scanner)) { // every target's driver is one
			if err == nil {
				err = found.Add(ctx, a.Store, account)
			}
			if err != nil {
				return err
			}
		}
		if *cases != "" {
			var n int
			err := writeWhole(*cases, func(w io.Writer) (_ string, err error) {
				n, err = found.WriteCases(w)
				return *cases, err
			})
			if err != nil {
				return err
			}
			fmt.Fprintf(c.stderr, "Cases written to %s: %d\n", *cases, n)
		}
		if *asJSON {
			return json.NewEncoder(c.stdout).Encode(found.Tallies())
		}
		return printTallies(c.stdout, found.Tallies())
	})
}

func printTallies(out io.Writer, tallies []eval.Tally) error {
	if len(tallies) == 0 {
		_, err := fmt.Fprintln(out, "Nothing was taken from chat in these days.")
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Model\tPrompt\tSlot or action\tTaken\tEdited\tDeleted\tUndone\tCorrected\tShare")
	for _, t := range tallies {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%d\t%.0f%%\n", t.Model, t.Prompt, t.Slot, t.Taken,
			t.Fixes[memory.FixEdited], t.Fixes[memory.FixDeleted], t.Fixes[memory.FixUndone], t.Fixes[memory.FixCorrected], 100*t.Share())
	}
	return w.Flush()
}
