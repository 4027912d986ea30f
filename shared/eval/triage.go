package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"

	"petlore/shared/chat"
	"petlore/shared/store"
	"petlore/shared/triage"
)

type triageCase struct {
	ID, Species, Name, Text string
	Urgent                  *bool
	setting
}

func (c triageCase) pet() profile { return profile{Name: cmp.Or(c.Name, "Pet"), Species: c.Species} }

func (c triageCase) id() string { return c.ID }

func (c triageCase) check() error {
	switch {
	case blank(c.Text):
		return errors.New("text is missing")
	case c.Urgent == nil:
		return errors.New("urgent is missing; it must be true or false")
	}
	return c.setting.check(c.pet())
}

// Triage scores which messages raise a warning in askVet: by the rules, and by
// the model's verdict if a model is set.
func Triage(ctx context.Context, file io.Reader, opts Options) (Report, error) {
	lines, err := readLines[triageCase](file)
	if err != nil {
		return Report{}, err
	}
	opts.Vars = maps.Collect(maps.All(opts.Vars))
	opts.Vars["EXTRACT_MODEL"] = "rules" // the reader is not being scored, so it is not paid for
	r, err := newRig(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	run := &triageRun{rig: r, api: r.Handler()}
	run.report.Model = r.Settings.LLM.Model
	if err := scoreLines(ctx, r, lines, opts, run.score); err != nil {
		return Report{}, err
	}
	run.report.addShare("caught", run.warned[1])
	run.report.addShare("falseAlarms", run.warned[0])
	run.report.addShare("caughtByModel", run.judged[1])
	run.report.addShare("falseAlarmsByModel", run.judged[0])
	run.report.addShare("noVerdict", run.silent)
	return run.report, nil
}

type triageRun struct {
	*rig
	api http.Handler

	warned, judged [2]share // of the ordinary messages, and of the urgent ones
	silent         share
}

// answer is what is scored of a reply.
type answer struct {
	Urgent   *triage.Urgent
	Urgency  string
	Degraded bool

	ConversationID string
}

func (r *triageRun) score(ctx context.Context, name string, c triageCase) error {
	if err := r.batch.begin(name); err != nil {
		return err
	}
	a, err := r.ask(ctx, c)
	hasModel := r.report.Model != ""
	switch {
	case err != nil:
		return err
	case hasModel && a.Degraded:
		r.report.Unscored = append(r.report.Unscored, Miss{name, c.Text, "not scored: the model did not answer"})
		return nil
	}
	r.report.scored(name)
	label := 0
	if *c.Urgent {
		label = 1
	}
	if r.warned[label].add(a.Urgent != nil); hasModel {
		r.judged[label].add(a.Urgency == "emergency")
		r.silent.add(a.Urgency == "")
	}
	switch {
	case *c.Urgent && a.Urgent == nil:
		r.report.miss(name, c.Text, "emergency missed")
	case !*c.Urgent && a.Urgent != nil:
		r.report.miss(name, c.Text, "false alarm: %s", a.Urgent.Reason)
	}
	return nil
}

// ask sends the message of a case to askVet, as a client that keeps its own history would.
func (r *triageRun) ask(ctx context.Context, c triageCase) (a answer, err error) {
	access, _, err := r.arrange(ctx, c.pet(), c.setting)
	if err != nil {
		return a, err
	}
	return r.askVet(ctx, r.api, access, chat.Request{Message: c.Text, PetID: access.Pet.ID, History: c.History})
}

func (r *rig) askVet(ctx context.Context, api http.Handler, access store.Access, request chat.Request) (a answer, err error) {
	session, err := r.Sessions.Open(ctx, access.OpenID)
	if err != nil {
		return a, err
	}
	body, _ := json.Marshal(request) // of plain types
	req, w := httptest.NewRequestWithContext(ctx, http.MethodPost, "/functions/askVet", bytes.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+session.Token)
	if api.ServeHTTP(w, req); w.Code != http.StatusOK {
		return a, fmt.Errorf("askVet answered %s", w.Body)
	}
	return a, json.Unmarshal(w.Body.Bytes(), &a)
}
