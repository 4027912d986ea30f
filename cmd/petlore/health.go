package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"petlore/shared/app"
	"petlore/shared/upkeep"
)

func health(ctx context.Context, c *call) error {
	asJSON := c.Bool("json", false, "print the counts as JSON")
	where := c.targetFlags()
	if _, err := c.parse(); err != nil {
		return err
	}
	return where.with(ctx, func(a *app.App) error {
		h, err := upkeep.Service{Store: a.Store}.Health(ctx)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(c.stdout).Encode(h)
		}
		return printHealth(c.stdout, h)
	})
}

func printHealth(out io.Writer, h upkeep.Health) error {
	if h.ActiveOwners == 0 {
		_, err := fmt.Fprintln(out, "No active owner has been counted. Upkeep counts a day's activity at 03:00 Beijing time.")
		return err
	}
	percent := func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) }
	perTurn := func(v float64) string { return fmt.Sprintf("%.2f", v) }

	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Owners active in the last 30 days: %d\n", h.ActiveOwners)
	printFigure(w, "Coverage (healthy from 85%)", h.Coverage, percent)
	printFigure(w, "Freshness (healthy from 40%)", h.Freshness, percent)
	printFigure(w, "Invocation rate (healthy from 0.8 to 1.2)", h.Invocation, perTurn)
	printFigure(w, "Corrected by owners", h.Corrections, percent)
	return w.Flush()
}

func printFigure(w io.Writer, title string, f upkeep.Figure, format func(float64) string) {
	row := func(label string, r upkeep.Ratio) {
		value := "-"
		if v, ok := r.Value(); ok {
			value = format(v)
		}
		fmt.Fprintf(w, "%s\t%s\t%d / %d\n", label, value, r.Count, r.Of)
	}
	fmt.Fprintln(w)
	row(title, f.Ratio)
	for _, dimension := range slices.Sorted(maps.Keys(f.By)) {
		for _, value := range slices.Sorted(maps.Keys(f.By[dimension])) {
			row("  "+dimension+": "+value, f.By[dimension][value])
		}
	}
}
