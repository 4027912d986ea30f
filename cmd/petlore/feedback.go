package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"petlore/shared/app"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// feedbackReport is what petlore feedback prints.
type feedbackReport struct {
	Up    int     `json:"up"`
	Down  int     `json:"down"`
	Items []rated `json:"items"` // newest first
}

// rated is a rating, with its turn's text if the operator may read it.
type rated struct {
	store.Feedback
	store.SharedTurn
}

func listFeedback(ctx context.Context, c *call) error {
	days := c.Int("days", 30, "list the ratings of the last `N` days")
	downOnly := c.Bool("down", false, "list only the thumbs down")
	asJSON := c.Bool("json", false, "print the ratings as JSON")
	where := c.targetFlags()
	if _, err := c.parse(); err != nil {
		return err
	}
	if *days < 1 {
		return errors.New("--days must be at least 1")
	}
	return where.with(ctx, func(a *app.App) error {
		report, err := gatherFeedback(ctx, a.Store, a.Store.Now().AddDate(0, 0, -*days))
		if err != nil {
			return err
		}
		report.Items = slices.DeleteFunc(report.Items, func(r rated) bool { return *downOnly && r.Rating.Rating == "up" })
		if *asJSON {
			return json.NewEncoder(c.stdout).Encode(report)
		}
		report.print(c.stdout)
		return nil
	})
}

func gatherFeedback(ctx context.Context, st *store.Store, since time.Time) (feedbackReport, error) {
	report := feedbackReport{Items: []rated{}}
	for f, err := range st.Feedbacks(ctx) {
		if err != nil {
			return report, err
		}
		if f.CreatedAt.Before(since) {
			continue
		}
		turn, err := st.SharedTurn(ctx, f)
		if err != nil {
			return report, err
		}
		report.Items = append(report.Items, rated{f, turn})
		if f.Rating.Rating == "up" {
			report.Up++
		} else {
			report.Down++
		}
	}
	slices.SortFunc(report.Items, func(a, b rated) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return report, nil
}

// print quotes the owners' words, so that none can pose as a line or steer the terminal.
func (r feedbackReport) print(w io.Writer) {
	fmt.Fprintf(w, "%d up, %d down\n", r.Up, r.Down)
	for _, f := range r.Items {
		fmt.Fprintf(w, "\n%s  %-4s  %s  support id %s\n", f.CreatedAt.In(civil.Beijing).Format("2006-01-02 15:04"), f.Rating.Rating, f.Advisor, f.OwnerID)
		texts := [][2]string{{"comment", f.Comment}, {"message", f.Message}, {"reply", f.Reply}, {"model", f.WrittenBy.Model}, {"prompt", f.WrittenBy.Prompt}}
		for _, content := range f.Memories {
			texts = append(texts, [2]string{"memory", content})
		}
		for _, text := range texts {
			if text[1] != "" {
				fmt.Fprintf(w, "  %-7s  %q\n", text[0], text[1])
			}
		}
	}
}
