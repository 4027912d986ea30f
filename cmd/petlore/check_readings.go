package main

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"

	"petlore/shared/eval"
)

// A few easy cases, which any model that is fit for the work gets right.
var (
	//go:embed readings/extract.jsonl
	extractReadings []byte
	//go:embed readings/triage.jsonl
	triageReadings []byte
	//go:embed readings/actions.jsonl
	actionReadings []byte
)

// readings warns of a model too weak to trust. Nothing second-guesses a model
// at run time, so this is where a bad one is caught.
func (k *checkup) readings(ctx context.Context, vars map[string]string) {
	if k.ExtractModel != "rules" {
		k.score(ctx, "extraction", eval.Extract, extractReadings, vars, judgeExtraction)
		k.score(ctx, "actions in chat", eval.Actions, actionReadings, vars, judgeActions)
	}
	if k.LLMVerdict {
		k.score(ctx, "urgency verdict", eval.Triage, triageReadings, vars, judgeVerdict)
	}
}

// figures are those of a report, by name.
type figures map[string]eval.Figure

func (f figures) ratio(name string) string { return fmt.Sprintf("%d of %d", f[name].Count, f[name].Of) }

func (k *checkup) score(ctx context.Context, what string, score eval.Scorer, cases []byte, vars map[string]string, judge func(figures) (result, advice string)) {
	report, err := score(ctx, bytes.NewReader(cases), eval.Options{Vars: vars})
	if err != nil {
		k.failed++
		k.say("FAIL", what, err.Error())
		return
	}
	byName := figures{}
	for _, f := range report.Figures {
		byName[f.Name] = f
	}
	if result, advice := judge(byName); advice == "" {
		k.say("ok", what, result)
	} else {
		k.say("WARN", what, result+"\n"+advice)
	}
}

func judgeExtraction(f figures) (result, advice string) {
	result = fmt.Sprintf("found %s facts, and stored nothing wrong in %s conversations", f.ratio("stored"), f.ratio("clean"))
	if f["stored"].Value < 0.8 || f["clean"].Value < 1 {
		advice = "This model is too weak to trust with an allergy. Set EXTRACT_MODEL to a stronger one, or to rules."
	}
	return result, advice
}

func judgeActions(f figures) (result, advice string) {
	result = fmt.Sprintf("left the record right after %s messages, and marked a dose that was not given after %s", f.ratio("rightInTheTurn"), f.ratio("falseDoses"))
	if f["rightInTheTurn"].Value < 1 {
		advice = "This model is too weak to trust with the log of doses. Use a stronger one, or set EXTRACT_MODEL to rules."
	}
	return result, advice
}

func judgeVerdict(f figures) (result, advice string) {
	result = fmt.Sprintf("caught %s emergencies, with false alarms in %s other messages", f.ratio("caughtByModel"), f.ratio("falseAlarmsByModel"))
	if f["caughtByModel"].Value < 1 || f["falseAlarmsByModel"].Count > 0 {
		advice = "A model that misjudges these easy messages raises false alarms on harder ones. Use a stronger one, or set LLM_VERDICT=false."
	}
	return result, advice
}
