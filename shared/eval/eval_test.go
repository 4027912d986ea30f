package eval_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"petlore/shared/eval"
	"petlore/shared/llm/llmtest"
)

const (
	poisoned = `{"species": "dog", "text": "偷吃了葡萄", "urgent": true}`
	allergy  = `{"pet": {"name": "薯条"}, "messages": [{"role": "user", "content": "它对鸡肉过敏"}], "expect": [{"any": ["鸡肉"]}]}` + "\n"
	found    = `{"facts": [{"quote": "它对鸡肉过敏", "subject": "pet", "category": "health", "content": "对鸡肉过敏", "confidence": 95}]}`
	onePet   = `{"pets": [{"name": "薯条", "facts": [
		{"id": "a", "category": "health", "content": "对鸡肉过敏", "daysAgo": 400},
		{"id": "b", "category": "events", "content": "在宠物店寄养五天", "daysAgo": 400}],
		"questions": [{"text": "能吃鸡胸吗", "kind": "safety", "needs": ["a"]}, {"text": "你好", "needs": ["b"]}]}]}`
)

var noSettings = eval.Options{Vars: map[string]string{}}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

// wantFigures fails unless the report has these figures at these values.
func wantFigures(t *testing.T, r eval.Report, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if got := figure(t, r, name); got != value {
			t.Errorf("%s = %v, want %v\n%s", name, got, value, r)
		}
	}
}

func figure(t *testing.T, r eval.Report, name string) float64 {
	t.Helper()
	i := slices.IndexFunc(r.Figures, func(f eval.Figure) bool { return f.Name == name })
	if i < 0 {
		t.Fatalf("no figure %s in\n%s", name, r)
	}
	return r.Figures[i].Value
}

func mustScore(t *testing.T, score eval.Scorer, file string, opts eval.Options) eval.Report {
	t.Helper()
	r, err := score(t.Context(), strings.NewReader(file), opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// Each bound lies a case or so short of what the code achieves. Tighten it when that improves.
func TestFiguresHold(t *testing.T) {
	type bounds = map[string]float64
	tokens := bounds{"meanTokens": 1030, "largestTokens": 1150}
	for _, tt := range []struct {
		file            string // with "+replies" to replay a model's
		score           eval.Scorer
		atLeast, atMost bounds
	}{
		{"recall.json", eval.Recall, bounds{"recall": 0.98, "safetyRecall": 1}, tokens},
		{"recall-second.json", eval.Recall, bounds{"recall": 0.98, "safetyRecall": 1}, tokens},
		{"recall-oblique.json", eval.Recall, bounds{"recall": 0.85}, tokens},
		{"recall-hinted.json", eval.Recall, bounds{"recall": 0.95}, tokens},
		{"recall-hinted.json+replies", eval.Recall, bounds{"recall": 0.98}, tokens},
		{"recall-unseen.json", eval.Recall, bounds{"recall": 0.98}, tokens},
		{"extract.jsonl", eval.Extract, bounds{"stored": 0.90, "clean": 0.96}, nil},
		{"extract-second.jsonl", eval.Extract, bounds{"stored": 0.96, "clean": 0.98}, nil},
		{"extract-household.jsonl", eval.Extract, bounds{"stored": 0.47, "clean": 0.96}, nil},
		{"extract-household.jsonl+replies", eval.Extract, bounds{"stored": 0.99, "clean": 0.99, "superseded": 0.95}, bounds{"lostInCheck": 0.01}},
		{"actions.jsonl", eval.Actions, bounds{"right": 0.47}, bounds{"falseDoses": 0}},
		{"actions.jsonl+replies", eval.Actions, bounds{"right": 1, "rightInTheTurn": 0.99}, bounds{"falseDoses": 0, "questionsFlagged": 0}},
		{"triage-household.jsonl", eval.Triage, bounds{"caught": 0.85}, bounds{"falseAlarms": 0.2}},
		{"triage-household.jsonl+replies", eval.Triage, bounds{"caught": 1}, bounds{"falseAlarmsByModel": 0, "noVerdict": 0}},
		{"triage-daily.jsonl", eval.Triage, bounds{"caught": 0.75}, bounds{"falseAlarms": 0.09}},
		{"triage-medicines.jsonl", eval.Triage, bounds{"caught": 0.85}, bounds{"falseAlarms": 0.11}},
		{"triage.jsonl", eval.Triage, bounds{"caught": 1}, bounds{"falseAlarms": 0.03}},
		{"triage-second.jsonl", eval.Triage, bounds{"caught": 0.99}, bounds{"falseAlarms": 0.04}},
		{"triage-oblique.jsonl", eval.Triage, bounds{"caught": 0.965}, bounds{"falseAlarms": 0.05}},
	} {
		t.Run(tt.file, func(t *testing.T) {
			t.Parallel()
			opts := noSettings
			name, replayed := strings.CutSuffix(tt.file, "+replies")
			if replayed {
				opts.Replies = strings.NewReader(testdata(t, strings.TrimSuffix(name, filepath.Ext(name))+"-replies.jsonl"))
			}
			r := mustScore(t, tt.score, testdata(t, name), opts)
			for name, floor := range tt.atLeast {
				if figure(t, r, name) < floor {
					t.Errorf("%s is under %v\n%s", name, floor, r)
				}
			}
			for name, ceiling := range tt.atMost {
				if figure(t, r, name) > ceiling {
					t.Errorf("%s is over %v\n%s", name, ceiling, r)
				}
			}
		})
	}
}

func TestTriageCountsBothMistakes(t *testing.T) {
	file := "\ufeff" + poisoned + "\r\n\r\n" + `{"id": "x", "text": "你好", "urgent": true}` + "\r\n" + `{"text": "吐血了", "urgent": false}`
	r := mustScore(t, eval.Triage, file, noSettings)
	wantFigures(t, r, map[string]float64{"caught": 0.5, "falseAlarms": 1})
	if len(r.Misses) != 2 || r.Misses[0].Case != "x" || r.Misses[1].Case != "line 4" {
		t.Errorf("got misses %v, want x and line 4", r.Misses)
	}
}

func TestLimitAndProgress(t *testing.T) {
	var seen [][2]int
	opts := eval.Options{Limit: 2, Progress: func(done, total int) { seen = append(seen, [2]int{done, total}) }}
	r := mustScore(t, eval.Triage, strings.Repeat(poisoned+"\n", 5), opts)
	if want := [][2]int{{1, 2}, {2, 2}}; r.Cases != 2 || !slices.Equal(seen, want) {
		t.Errorf("got %d cases and progress %v, want 2 and %v", r.Cases, seen, want)
	}
}

func TestRecallListsWhatWasNotRecalled(t *testing.T) {
	var newer strings.Builder // which leave no room for the boarding
	for i := range 30 {
		fmt.Fprintf(&newer, `{"id": "n%d", "category": "events", "content": "%d%s", "daysAgo": %d},`, i, i, strings.Repeat("看风景", 30-i), 100+i)
	}
	file := strings.NewReplacer(`"facts": [`, `"facts": [`+newer.String(), "五天", strings.Repeat("五天", 60)).Replace(onePet)
	r := mustScore(t, eval.Recall, file, noSettings)
	wantFigures(t, r, map[string]float64{"recall": 0.5, "safetyRecall": 1})
	if len(r.Misses) != 1 || !strings.Contains(r.Misses[0].Problem, "寄养") {
		t.Errorf("got misses %v, want the boarding", r.Misses)
	}
}

func TestRecallWritesItsRequestsForCuesAndWantsTheirReplies(t *testing.T) {
	var requests strings.Builder
	opts := noSettings
	opts.Requests = &requests
	mustScore(t, eval.Recall, onePet, opts)
	if got := requests.String(); strings.Count(got, `"custom_id":"pet1-cues1@`) != 1 || !strings.Contains(got, "寄养五天") || strings.Contains(got, "鸡胸") {
		t.Errorf("got %s, want one request with the facts and no question", got)
	}
	opts.Requests, opts.Replies = nil, strings.NewReader(`{"custom_id": "another"}`)
	if _, err := eval.Recall(t.Context(), strings.NewReader(onePet), opts); err == nil || !strings.Contains(err.Error(), "pet1-cues1 got no cues") {
		t.Errorf("got %v, want no score without the batch's reply", err)
	}
}

func TestRecallUsesTheEmbedderOrFails(t *testing.T) {
	server := llmtest.New(t)
	opts := eval.Options{Vars: map[string]string{"EMBED_BASE_URL": server.URL, "EMBED_MODEL": "e"}}
	mustScore(t, eval.Recall, onePet, opts)
	if got := server.Embedded(); !slices.Contains(got, "对鸡肉过敏") || !slices.Contains(got, "能吃鸡胸吗") {
		t.Errorf("embedded %q, want the facts and the questions", got)
	}
	opts.Progress = func(int, int) { server.FailEmbeddings(http.StatusUnauthorized) }
	file := strings.Replace(onePet, "你好", "寄养过吗", 1)
	if _, err := eval.Recall(t.Context(), strings.NewReader(file), opts); err == nil || !strings.Contains(err.Error(), "embedder did not answer") {
		t.Errorf("got %v, want no score from an embedder that stops midway", err)
	}
}

func TestExtractJudges(t *testing.T) {
	for _, tt := range []struct {
		rule, said, labels string
		want               map[string]float64
	}{
		{"case is ignored", "He is allergic to Beef", `"expect": [{"any": ["pork", "BEEF"]}]`, map[string]float64{"stored": 1, "clean": 1}},
		{"the subject counts", "它对鸡肉过敏", `"expect": [{"subject": "owner", "any": ["鸡肉"]}]`, map[string]float64{"stored": 0, "clean": 1}},
		{"forbidden", "它对鸡肉过敏", `"expect": [{"any": ["鸡肉"]}], "forbid": ["过敏"]`, map[string]float64{"stored": 1, "clean": 0}},
		{"nothing expected", "它对鸡肉过敏", `"expect": []`, map[string]float64{"clean": 0}},
		{"renewed is not new", "它对鸡肉过敏", `"expect": [], "known": [{"category": "health", "content": "对鸡肉过敏"}]`, map[string]float64{"clean": 1}},
		{"superseded", "它体重5公斤", `"expect": [{"any": ["5"], "supersedes": 1}, {"any": ["5"], "supersedes": 0}],` +
			`"known": [{"category": "identity", "content": "是护士"}, {"category": "health", "content": "体重4公斤"}]`, map[string]float64{"superseded": 0.5}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			file := `{"pet": {"name": "薯条"}, "messages": [{"role": "user", "content": "` + tt.said + `"}], ` + tt.labels + "}"
			wantFigures(t, mustScore(t, eval.Extract, file, noSettings), tt.want)
		})
	}
}

func TestExtractWithAModel(t *testing.T) {
	good, nonsense, down := llmtest.Response{Text: found}, llmtest.Response{Text: "Meow."}, llmtest.Response{Status: http.StatusUnauthorized}
	for _, tt := range []struct {
		rule     string
		replies  []llmtest.Response // the last is repeated
		stored   float64
		unscored int
		silent   bool
	}{
		{"no quota applies", []llmtest.Response{good}, 1, 0, false},
		{"one failure is retried", []llmtest.Response{down, good}, 1, 0, false},
		{"an unanswered case is in no figure", []llmtest.Response{down, down, good}, 1, 1, false},
		{"the rules do not cover for nonsense", []llmtest.Response{nonsense}, 0, 0, false},
		{"silence is no score", []llmtest.Response{down}, 0, 0, true},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			server := llmtest.New(t)
			server.Reply(tt.replies[0], tt.replies[1:]...)
			opts := eval.Options{Vars: map[string]string{"LLM_BASE_URL": server.URL, "LLM_MODEL": "m", "DAILY_MODEL_LIMIT": "0"}}
			r, err := eval.Extract(t.Context(), strings.NewReader(strings.Repeat(allergy, 2)), opts)
			if silent := err != nil && strings.Contains(err.Error(), "never answered"); silent != tt.silent {
				t.Fatalf("got error %v", err)
			} else if silent {
				return
			}
			wantFigures(t, r, map[string]float64{"stored": tt.stored, "unreadable": 1 - tt.stored})
			if len(r.Unscored) != tt.unscored || r.Cases != 2-tt.unscored {
				t.Errorf("got %d cases and %d unscored, want %d unscored of 2", r.Cases, len(r.Unscored), tt.unscored)
			}
		})
	}
}

func TestABatchIsWrittenAndScored(t *testing.T) {
	const file = `{"id": "a", "pet": {"name": "薯条"}, "others": [{"name": "Rex"}], "history": [{"role": "user", "content": "Rex是条老狗"}],` +
		`"messages": [{"role": "user", "content": "它怕打雷"}], "expect": [{"pet": "Rex", "any": ["打雷"]}]}` + "\n" + allergy
	var requests strings.Builder
	mustScore(t, eval.Extract, file, eval.Options{Vars: map[string]string{"LLM_MODEL": "m"}, Requests: &requests})
	lines := strings.Split(strings.TrimSpace(requests.String()), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], `{"custom_id":"a@`) || !strings.Contains(lines[0], `"model":"m"`) || !strings.Contains(lines[0], "Rex是条老狗") {
		t.Fatalf("got requests %.200q", lines)
	}

	reply := `{"quote": "它怕打雷", "pet": "Rex", "category": "behavior", "content": "怕打雷", "confidence": 90}`
	output := fmt.Sprintf(`{"custom_id": "a", "response": {"body": {"choices": [{"message": {"content": %q}, "finish_reason": "stop"}]}}}`, reply)
	r := mustScore(t, eval.Extract, file, eval.Options{Vars: noSettings.Vars, Replies: strings.NewReader(output)})
	if wantFigures(t, r, map[string]float64{"stored": 1, "lostInCheck": 0}); len(r.Unscored) != 1 {
		t.Errorf("want the case with no reply left out of\n%s", r)
	}
}

func TestBadFiles(t *testing.T) {
	for _, tt := range []struct {
		score      eval.Scorer
		file, want string
	}{
		{eval.Triage, "\r\n", "no cases"},
		{eval.Triage, poisoned + "\n\n{\"text\": \n", "line 3: not one JSON object"},
		{eval.Triage, poisoned + "\n\xc6\xcf\xcc\xd1", "line 2: the text is not UTF-8"},
		{eval.Triage, `{"text": "a", "urgent": "yes"}`, "line 1: urgent cannot be a JSON string"},
		{eval.Triage, `{"text": "a"}`, "line 1: urgent is missing"},
		{eval.Triage, `{"text": "a", "urgent": true, "species": "猫"}`, `line 1: species "猫"`},
		{eval.Triage, allergy, "line 1: text is missing"},
		{eval.Extract, allergy + poisoned, "line 2: messages"},
		{eval.Extract, strings.Replace(allergy, `["鸡肉"]`, `[""]`, 1), "line 1: expect[0]: any"},
		{eval.Extract, strings.Replace(allergy, `"any"`, `"supersedes": 0, "any"`, 1), "line 1: expect[0]: supersedes"},
		{eval.Recall, poisoned, "no cases"},
		{eval.Recall, strings.Replace(onePet, `400}]`, `"old"}]`, 1), "line 3: pets.facts.daysago cannot be"},
		{eval.Recall, strings.Replace(onePet, `["b"]`, `["c"]`, 1), `pets[0]: questions[1]: needs "c"`},
		{eval.Recall, strings.Replace(onePet, `"id": "b"`, `"id": "a"`, 1), `pets[0]: facts[1]: id "a"`},
		{eval.Recall, strings.Replace(onePet, "events", "trips", 1), `fact "b": category "trips"`},
	} {
		_, err := tt.score(t.Context(), strings.NewReader(tt.file), noSettings)
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q: got %v, want an error with %q", tt.file, err, tt.want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	for _, seed := range []string{poisoned, allergy, onePet, "\xff\xfe{\x00", "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		for _, score := range []eval.Scorer{eval.Triage, eval.Extract, eval.Recall} {
			if r, err := score(t.Context(), strings.NewReader(file), noSettings); err == nil && (r.Cases == 0 || len(r.Figures) == 0) {
				t.Errorf("%q gives neither an error nor a score", file)
			}
		}
	})
}

func TestActionsCountWhatIsMissingAndWhatWasNotAskedFor(t *testing.T) {
	const state = `"now":"2026-03-11T08:20:00+08:00","chat":"团子","pets":[{"name":"团子","type":"cat",` +
		`"medicines":[{"date":"2026-02-01","value":{"name":"胰岛素","dose":"2单位","times":["08:00"]},"reminder":true}]}],"message":"打过了"`
	const given = `[{"pet":"团子","mark":{"of":"胰岛素","date":"2026-03-11","due":"08:00","status":"done"}}]`
	model := llmtest.New(t)
	model.Script(func(r llmtest.Request) llmtest.Response {
		if strings.Contains(r.System, "<urgency>") {
			return llmtest.Response{Text: "<urgency>routine</urgency><record/>好的"}
		}
		return llmtest.Response{Text: `{"facts":[],"actions":[{"do":"mark","quote":"打过了","target":"m1"}]}`}
	})
	file := `{` + state + `,"expect":` + given + "}\n" + `{` + state + `,"kind":"question","expect":[]}`
	r := mustScore(t, eval.Actions, file, eval.Options{Vars: map[string]string{"LLM_BASE_URL": model.URL, "LLM_MODEL": "eager"}})
	wantFigures(t, r, map[string]float64{"right": 0.5, "rightInTheTurn": 0.5, "falseDoses": 0.5, "questionsFlagged": 1})
	wantFigures(t, mustScore(t, eval.Actions, file, noSettings), map[string]float64{"right": 0.5, "falseDoses": 0})
}
