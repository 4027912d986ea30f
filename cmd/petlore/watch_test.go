package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"petlore/shared/llm/llmtest"
	"petlore/shared/store/table"
)

// These tests are of what an operator sees of a running server.

type answer struct {
	ConversationID string
	Usage          struct{ PromptTokens, CompletionTokens int }
}

func (p *process) ask(t *testing.T, message string) (a answer) {
	t.Helper()
	if err := p.call("POST /functions/askVet", fmt.Sprintf(`{"message":%q}`, message), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func (p *process) scrape(t *testing.T) string {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, regexp.MustCompile(`http://[0-9.:]+/metrics`).FindString(p.greeting), nil)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	scraped, _ := io.ReadAll(resp.Body)
	return string(scraped)
}

func TestUsageMetricsAndLogsFollowAnOwner(t *testing.T) {
	dir, model := t.TempDir(), llmtest.New(t)
	p := start(t, serveCommand(t, dir, "--metrics", "127.0.0.1:0"), "LLM_BASE_URL="+model.URL, "LLM_MODEL=m")
	wantSaid(t, dir, "usage", true, "Nobody")
	p.login(t, "light")
	light := p.ask(t, "你好").Usage
	p.login(t, "heavy") // who has not consented, so no turn is stored
	heavy := p.ask(t, strings.Repeat("猫砂多久换一次？", 50)).Usage
	model.Reply(llmtest.Response{Status: http.StatusBadRequest})
	p.ask(t, "在吗")
	var me struct{ SupportID string }
	if err := p.call("GET /me", "", &me); err != nil || light.PromptTokens == 0 {
		t.Fatal(err, light)
	}

	prompt, completion := light.PromptTokens+heavy.PromptTokens, light.CompletionTokens+heavy.CompletionTokens
	wantSaid(t, dir, "usage", true, fmt.Sprintf("Total 3 1 0 %d %d", prompt, completion), me.SupportID+` "heavy" 2 1 0`)
	var report usageReport
	if err := json.Unmarshal([]byte(wantSaid(t, dir, "usage --json --top 1", true)), &report); err != nil || len(report.Owners) != 1 || report.Owners[0].OpenID != "heavy" {
		t.Errorf("got %+v, %v", report, err)
	}
	wantSaid(t, dir, "usage --days 400", false, "from 1 to 35")

	scraped := p.scrape(t)
	for _, want := range []string{
		fmt.Sprint("petlore_prompt_tokens_total ", prompt), "petlore_degraded_replies_total 1", "petlore_turn_latency_seconds_count 3",
		`petlore_request_duration_seconds_count{route="POST /functions/askVet",status="200"} 3`, "petlore_jobs_parked_total 0", "petlore_jobs_overdue_seconds 0",
	} {
		if !strings.Contains(scraped, want) {
			t.Errorf("no %q among the metrics", want)
		}
	}
	if err := p.call("GET /metrics", "", new(struct{})); err == nil {
		t.Error("the public address serves metrics")
	}

	p.stop(t)
	if got := len(regexp.MustCompile(`route="POST /functions/askVet".* supportId=`+me.SupportID).FindAll(p.log.Bytes(), -1)); got != 2 {
		t.Errorf("the support id leads to %d of the owner's 2 turns in\n%s", got, &p.log)
	}
}

func TestUsageIsSplitByPurposeAndProvider(t *testing.T) {
	dir, first, second := t.TempDir(), llmtest.New(t), llmtest.New(t)
	first.Reply(llmtest.Response{Text: "好", Cached: 512}, llmtest.Response{Status: http.StatusPaymentRequired})
	second.Reply(llmtest.Response{Text: `{"facts":[]}`, Cached: 7})
	p := startServe(t, dir, "LLM_BASE_URL="+first.URL, "LLM_MODEL=m", "FALLBACK_BASE_URL="+second.URL, "FALLBACK_MODEL=spare")
	reply := p.ask(t, "你好").Usage
	for _, function := range []string{"extractMemory", "summarizeHistory"} {
		if err := p.call("POST /functions/"+function, `{"messages":[{"role":"user","content":"它很怕吸尘器"}]}`, new(struct{})); err != nil {
			t.Fatal(err)
		}
	}
	wantSaid(t, dir, "usage", true, fmt.Sprintf("replies 1 0 %d 512 1", reply.PromptTokens), "reading 1 1", "summaries 1 1", "7 12")
}

func TestFeedbackShowsOnlyWhatWasShared(t *testing.T) {
	dir := t.TempDir()
	p := startServe(t, dir)
	for message, fields := range map[string]string{
		"这句可以看": `"rating":"down","share":true,"comment":"太长\u001b[2J\n0 up"`,
		"这句不能看": `"rating":"up"`,
	} {
		body := fmt.Sprintf(`{"conversationId":%q,"turn":1,%s}`, p.ask(t, message).ConversationID, fields)
		if err := p.call("POST /me/feedback", body, new(struct{})); err != nil {
			t.Fatal(err)
		}
	}
	text := wantSaid(t, dir, "feedback", true, "1 up, 1 down", `message "这句可以看"`, `comment "太长\x1b[2J\n0 up"`)
	if all := text + wantSaid(t, dir, "feedback --json", true, `"message":"这句可以看"`); strings.Contains(all, "不能看") {
		t.Errorf("it printed %s", all)
	}
	if got := strings.Count(wantSaid(t, dir, "feedback --down", true), "support id"); got != 1 {
		t.Errorf("--down lists %d", got)
	}
}

func TestASharedRatingSaysWhatWroteTheReplyAndFromWhichMemories(t *testing.T) {
	dir, model := t.TempDir(), llmtest.New(t)
	p := startServe(t, dir, "LLM_BASE_URL="+model.URL, "LLM_MODEL=m")
	for _, fields := range []string{`"share":false`, `"share":true`} {
		if out := wantSaid(t, dir, "feedback", true); strings.Contains(out, "memory") || strings.Contains(out, "model") {
			t.Errorf("unshared, it printed %s", out)
		}
		body := fmt.Sprintf(`{"conversationId":%q,"turn":1,"rating":"down",%s}`, p.ask(t, "能吃鸡胸吗").ConversationID, fields)
		if err := p.call("POST /me/feedback", body, new(struct{})); err != nil {
			t.Fatal(err)
		}
	}
	wantSaid(t, dir, "feedback", true, `model "m" prompt "`, `memory "对三文鱼过敏`)
}

func TestCorrectionsAreCountedAndExportedBesideAServer(t *testing.T) {
	dir, cases := t.TempDir(), filepath.Join(t.TempDir(), "cases.jsonl")
	p := start(t, serveCommand(t, dir, "--metrics", "127.0.0.1:0"))
	wantSaid(t, dir, "corrections", true, "Nothing")
	p.login(t, "an")
	var pet struct{ ID string }
	var read struct {
		Changes []struct{ Memory struct{ ID string } }
	}
	must := func(route, body string, into any) {
		if err := p.call(route, body, into); err != nil {
			t.Fatal(err)
		}
	}
	must("PUT /me", `{"consent":true,"shareCorrections":true}`, new(struct{}))
	must("POST /pets", `{"name":"薯条","type":"cat"}`, &pet)
	must("POST /functions/extractMemory", `{"messages":[{"role":"user","content":"它体重4公斤"},{"role":"user","content":"它很怕打雷"}]}`, &read)
	must("DELETE /pets/"+pet.ID+"/memories/"+read.Changes[0].Memory.ID+"?confirm=true", "", new(struct{}))

	if out := wantSaid(t, dir, "corrections --cases "+cases, true, "rules weight 1 0 1 0 0 100%", "rules note 1 0 0 0 0 0%"); strings.Contains(out, "公斤") {
		t.Errorf("it printed an owner's words: %s", out)
	}
	if out, err := petlore(t, "eval", "extract", cases); err != nil || !strings.Contains(out, "wrongly stored") {
		t.Errorf("the case does not show the mistake: %s, %v", out, err)
	}
	for _, want := range []string{"petlore_taken_from_chat_total 2", "petlore_corrections_total 1"} {
		if !strings.Contains(p.scrape(t), want) {
			t.Errorf("no %q among the metrics", want)
		}
	}
	must("PUT /me", `{"shareCorrections":false}`, new(struct{}))
	wantSaid(t, dir, "corrections --cases "+cases, true)
	if left, err := os.ReadFile(cases); len(left) > 0 || err != nil {
		t.Errorf("the next export left %q, %v", left, err)
	}
}

func TestHealthzFailsWhenTheFileCannotGrow(t *testing.T) {
	cmd := serveCommand(t, t.TempDir())
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 2048 && exec "$@"`, "sh"}, cmd.Args...)...)
	p := start(t, limited)
	p.login(t, "an")
	for _, route := range []string{"PUT /me", "GET /healthz"} {
		if err := p.call(route, `{"consent":true}`, new(struct{})); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 5000 {
		if p.call("POST /me/memories", fmt.Sprintf(`{"category":"identity","content":"%d%s"}`, i, strings.Repeat("长", 400)), new(struct{})) != nil {
			break
		}
	}
	if err := p.call("GET /healthz", "", new(struct{})); err == nil || !strings.Contains(err.Error(), "disk may be full") {
		t.Errorf("got %v", err)
	}
}

func TestQuotaHoldsFromTheNextCallAndGoesWithTheAccount(t *testing.T) {
	dir, model := t.TempDir(), llmtest.New(t)
	p := startBare(t, dir, "LLM_BASE_URL="+model.URL, "LLM_MODEL=m", "DAILY_MODEL_LIMIT=1")
	wantSaid(t, dir, "quota an 5", false, "no account")
	p.login(t, "an")
	wantSaid(t, dir, "quota an many", false, "a number of calls")
	for _, tt := range []struct {
		command, says string
		answered      bool
	}{
		{"quota an", "may make 1 model", true},
		{"quota an", "may make 1 model", false},
		{"quota an 50", "may make 50 model", true},
		{"quota an default", "may make 1 model", false},
		{"quota an 50", "may make 50 model", true},
	} {
		wantSaid(t, dir, tt.command, true, tt.says)
		if err := p.call("POST /functions/askVet", `{"message":"你好"}`, new(answer)); (err == nil) != tt.answered {
			t.Errorf("after %s: %v", tt.command, err)
		}
	}
	if err := p.call("DELETE /me?confirm=true", "", new(struct{})); err != nil {
		t.Fatal(err)
	}
	p.login(t, "an")
	wantSaid(t, dir, "quota an", true, "may make 1 model")
}

func TestVersion(t *testing.T) {
	if out, err := petlore(t, "version"); err != nil || !strings.Contains(out, fmt.Sprint("storage format ", table.Format)) {
		t.Errorf("got %q, %v", out, err)
	}
}
