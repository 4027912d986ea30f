package chat

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"petlore/shared/llm"
	"petlore/shared/store"
	"petlore/shared/triage"
)

// slowModel gives its verdict after a while, and its words a minute later.
type slowModel struct{ verdictAfter time.Duration }

func (m slowModel) Generate(_ context.Context, req llm.Request) (llm.Reply, error) {
	const verdict, words = "<urgency>routine</urgency>", "Fine."
	for _, piece := range []string{verdict, words} {
		if time.Sleep(m.verdictAfter); req.Peek != nil {
			req.Peek(piece)
		} else if req.OnText != nil {
			req.OnText(piece)
		}
		m.verdictAfter = time.Minute
	}
	return llm.Reply{Text: verdict + words}, nil
}

type warnedAt struct {
	deafListener
	time.Time
}

func (w *warnedAt) Receipt(store.Receipt) {}
func (w *warnedAt) Urgent(triage.Urgent)  { w.Time = time.Now() }

type lenientModerator struct{}

func (lenientModerator) Allowed(context.Context, string, string) (bool, error) { return true, nil }

func TestAWarningWaitsThreeSecondsForTheVerdict(t *testing.T) {
	const never = -1
	for _, tt := range []struct {
		name                   string
		verdict, warning       time.Duration
		firm, whole, moderated bool
	}{
		{name: "in time", verdict: 2900 * time.Millisecond, warning: never},
		{name: "too late", verdict: 3100 * time.Millisecond, warning: 3 * time.Second},
		{name: "firm", verdict: time.Second, firm: true},
		{name: "ahead of moderated words", verdict: time.Second, moderated: true, warning: never},
		{name: "nobody is listening", verdict: 10 * time.Second, whole: true, warning: never},
	} {
		synctest.Test(t, func(t *testing.T) {
			heard, start := &warnedAt{}, time.Now()
			turn := &turn{Advisor: &Advisor{Model: slowModel{tt.verdict}, Verdict: true}}
			turn.triage = triage.Assessment{Urgent: &triage.Urgent{Advice: "Call a vet."}, Firm: tt.firm}
			if !tt.whole {
				turn.listener = heard
			}
			if tt.moderated {
				turn.Moderator = lenientModerator{}
			}
			turn.raise()
			_, _ = turn.call(t.Context(), llm.Request{}, new(strings.Builder))
			quiet := tt.warning == never
			if r := turn.result; (r.Caution != nil) != quiet || (r.Urgent == nil) != quiet || !quiet && heard.Sub(start) != tt.warning {
				t.Errorf("%s: got %+v, and the warning at %v", tt.name, r, heard.Time)
			}
		})
	}
}
