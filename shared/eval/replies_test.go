package eval_test

import (
	"cmp"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"petlore/shared/eval"
	"petlore/shared/llm/llmtest"
)

// The figures of a model in TestFiguresHold, and in the manual, mean nothing unless this passes.
func TestRecordedRepliesAnswerTodaysPrompts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*-replies.jsonl")
	if len(files) == 0 {
		t.Fatal("there are no recorded replies")
	}
	for _, replies := range files {
		name := strings.TrimSuffix(filepath.Base(replies), "-replies.jsonl")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind, _, _ := strings.Cut(name, "-")
			set, _ := filepath.Glob("testdata/" + name + ".json*")
			var unanswered strings.Builder
			opts := eval.Options{Vars: noSettings.Vars, Replies: strings.NewReader(testdata(t, filepath.Base(replies))), Requests: &unanswered}
			mustScore(t, eval.Scorers[kind], testdata(t, filepath.Base(set[0])), opts)
			if n := strings.Count(unanswered.String(), "\n"); n > 0 {
				t.Errorf("%s is STALE: %d of today's requests have no reply in it. Run make replies", replies, n)
			}
		})
	}
}

func TestOnlyStaleRepliesAreRecordedAgain(t *testing.T) {
	model := llmtest.New(t)
	model.Reply(llmtest.Response{Text: found})
	record := func(file, old string) string {
		var replies strings.Builder
		opts := eval.Options{Vars: map[string]string{"LLM_BASE_URL": model.URL, "LLM_MODEL": "m", "LLM_API_KEY": "key"}, Record: &replies}
		if old != "" {
			opts.Replies = strings.NewReader(old)
		}
		mustScore(t, eval.Extract, file, opts)
		return replies.String()
	}
	replay := func(file, replies string) eval.Report {
		return mustScore(t, eval.Extract, file, eval.Options{Vars: noSettings.Vars, Replies: strings.NewReader(replies)})
	}
	replies := record(allergy+allergy, "")
	if r := replay(allergy+allergy, replies); r.Cases != 2 || r.Stale != nil || strings.Contains(r.String(), "STALE") || model.Requests()[0].APIKey != "key" {
		t.Fatalf("replayed at once:\n%s", r)
	}

	changed := allergy + strings.Replace(allergy, "薯条", "年糕", 1) // which is in the prompt
	if r := replay(changed, replies); !slices.Equal(r.Stale, []string{"line 2"}) || !strings.Contains(r.String(), "STALE: 1 ") {
		t.Errorf("replayed with another prompt, %q are stale:\n%s", r.Stale, r)
	}
	replies = record(changed, replies)
	if r := replay(changed, replies); r.Stale != nil || len(model.Requests()) != 3 || strings.Count(replies, "\n") != 2 {
		t.Errorf("after %d calls in all, recorded\n%s", len(model.Requests()), replies)
	}
}

func TestARecordingWithAReplyMissingIsRefused(t *testing.T) {
	model := llmtest.New(t)
	model.Reply(llmtest.Response{Status: http.StatusPaymentRequired})
	for _, kind := range []string{"extract", "actions"} {
		name := map[string]string{"extract": "extract-household", "actions": "actions"}[kind]
		_, allButOne, _ := strings.Cut(testdata(t, name+"-replies.jsonl"), "\n")
		_, err := eval.Scorers[kind](t.Context(), strings.NewReader(testdata(t, name+".jsonl")), eval.Options{
			Vars:  map[string]string{"LLM_BASE_URL": model.URL, "LLM_MODEL": "m"},
			Limit: 5, Replies: strings.NewReader(allButOne), Record: io.Discard,
		})
		if err == nil || !strings.Contains(err.Error(), "402") {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestCompare(t *testing.T) {
	run := func(scored string, misses ...string) eval.Report {
		r := eval.Report{Scored: strings.Fields(scored)}
		for _, m := range misses {
			name, problem, _ := strings.Cut(m, " ")
			r.Misses = append(r.Misses, eval.Miss{Case: name, Problem: cmp.Or(problem, "missed")})
		}
		return r
	}
	c, err := eval.Compare(
		run("fixed broken same other unanswered", "fixed", "same", "other this", "unanswered"),
		run("fixed broken same other new", "broken", "same", "other that", "new"))
	for _, want := range []string{"better  fixed", "WORSE  broken", "was  this\n    now  that", "1 better, 1 worse, 1 with other misses\n2 scored in one run only"} {
		if err != nil || !strings.Contains(c.String(), want) {
			t.Errorf("want %q in\n%s%v", want, c, err)
		}
	}
	if _, err := eval.Compare(run("a"), run("b")); err == nil {
		t.Error("runs of different files were compared")
	}
}
