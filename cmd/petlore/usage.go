package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"petlore/shared/app"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// usageReport is what petlore usage prints.
type usageReport struct {
	Days   []usageRow `json:"days"`   // oldest first; a day without use is left out
	Total  usageRow   `json:"total"`  // of those days
	Owners []usageRow `json:"owners"` // the heaviest first

	Purposes []purposeRow `json:"purposes"` // of those days, by name
}

type purposeRow struct {
	Purpose          store.Purpose `json:"purpose"`
	Calls            int           `json:"calls"`
	FallbackCalls    int           `json:"fallbackCalls"`
	PromptTokens     int           `json:"promptTokens"`
	CachedTokens     int           `json:"cachedTokens"`
	CompletionTokens int           `json:"completionTokens"`
}

func (r purposeRow) plus(c store.Call) purposeRow {
	r.Purpose = c.Purpose
	if r.Calls++; c.Fallback {
		r.FallbackCalls++
	}
	r.PromptTokens += c.PromptTokens
	r.CachedTokens += c.CachedTokens
	r.CompletionTokens += c.CompletionTokens
	return r
}

type usageRow struct {
	Day       civil.Date `json:"day,omitempty"`
	SupportID string     `json:"supportId,omitempty"`
	OpenID    string     `json:"openId,omitempty"`

	Turns             int `json:"turns"`
	DegradedReplies   int `json:"degradedReplies"`
	FailedExtractions int `json:"failedExtractions"`
	PromptTokens      int `json:"promptTokens"`
	CompletionTokens  int `json:"completionTokens"`
}

func (r usageRow) plus(s store.Spend) usageRow {
	r.Turns += s.Turns
	r.DegradedReplies += s.DegradedReplies
	r.FailedExtractions += s.FailedExtractions
	r.PromptTokens += s.PromptTokens
	r.CompletionTokens += s.CompletionTokens
	return r
}

func (r usageRow) tokens() int { return r.PromptTokens + r.CompletionTokens }

func printUsage(ctx context.Context, c *call) error {
	days := c.Int("days", 7, "count today and the days before it, `N` in all")
	top := c.Int("top", 10, "name the `N` owners who used the most tokens")
	asJSON := c.Bool("json", false, "print the counts as JSON")
	where := c.targetFlags()
	if _, err := c.parse(); err != nil {
		return err
	}
	if *days < 1 || *days > store.SpendingDays || *top < 0 {
		return fmt.Errorf("--days must be from 1 to %d, which is how long usage is kept, and --top not negative", store.SpendingDays)
	}
	return where.with(ctx, func(a *app.App) error {
		report, err := countUsage(ctx, a.Store, *days, *top)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(c.stdout).Encode(report)
		}
		return report.print(c.stdout)
	})
}

func countUsage(ctx context.Context, st *store.Store, days, top int) (usageReport, error) {
	report := usageReport{Days: []usageRow{}, Owners: []usageRow{}, Purposes: []purposeRow{}}
	first := civil.DateOf(st.Now().In(civil.Beijing)).AddDays(1 - days)
	byDay, byOwner, byPurpose := map[civil.Date]usageRow{}, map[string]usageRow{}, map[store.Purpose]purposeRow{}
	for s, err := range st.Spendings(ctx) {
		if err != nil {
			return report, err
		}
		if day := civil.DateOf(s.At.In(civil.Beijing)); day >= first {
			byDay[day] = cmp.Or(byDay[day], usageRow{Day: day}).plus(s.Spend)
			byOwner[s.OwnerID] = cmp.Or(byOwner[s.OwnerID], usageRow{SupportID: s.OwnerID}).plus(s.Spend)
			report.Total = report.Total.plus(s.Spend)
			for _, call := range s.Calls {
				byPurpose[call.Purpose] = byPurpose[call.Purpose].plus(call)
			}
		}
	}
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		report.Days = append(report.Days, byDay[day])
	}
	for _, purpose := range slices.Sorted(maps.Keys(byPurpose)) {
		report.Purposes = append(report.Purposes, byPurpose[purpose])
	}
	heaviest := slices.SortedFunc(maps.Values(byOwner), func(a, b usageRow) int {
		return cmp.Or(b.tokens()-a.tokens(), b.Turns-a.Turns, cmp.Compare(a.SupportID, b.SupportID))
	})
	for _, row := range heaviest[:min(top, len(heaviest))] {
		owner, _, err := st.Owner(ctx, row.SupportID)
		if err != nil {
			return report, err
		}
		row.OpenID = owner.OpenID
		report.Owners = append(report.Owners, row)
	}
	return report, nil
}

func (r usageReport) print(out io.Writer) error {
	if len(r.Days) == 0 {
		_, err := fmt.Fprintln(out, "Nobody has asked anything in these days.")
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	const columns = "\tTurns\tWithout the model\tFailed extractions\tPrompt tokens\tCompletion tokens"
	row := func(label any, u usageRow) {
		fmt.Fprintf(w, "%v\t%d\t%d\t%d\t%d\t%d\n", label, u.Turns, u.DegradedReplies, u.FailedExtractions, u.PromptTokens, u.CompletionTokens)
	}
	fmt.Fprintln(w, "Day (Beijing)"+columns)
	for _, day := range r.Days {
		row(day.Day, day)
	}
	row("Total", r.Total)
	if len(r.Purposes) > 0 {
		fmt.Fprintln(w, "\nPurpose\tCalls\tBy the second provider\tPrompt tokens\tOf them cached\tCompletion tokens")
	}
	for _, p := range r.Purposes {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\n", p.Purpose, p.Calls, p.FallbackCalls, p.PromptTokens, p.CachedTokens, p.CompletionTokens)
	}
	if len(r.Owners) > 0 {
		fmt.Fprintln(w, "\nSupport id\tOpenid"+columns)
	}
	for _, owner := range r.Owners {
		row(fmt.Sprintf("%s\t%q", owner.SupportID, owner.OpenID), owner)
	}
	return w.Flush()
}
