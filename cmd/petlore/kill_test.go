package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/llm/llmtest"
	"petlore/shared/record"
	"petlore/shared/store"
)

// Each message tells of an extra dose, which would show if it were logged twice.
func TestKillDoesEachActionOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a dead process's lease to end")
	}
	t.Parallel()
	model, dir := llmtest.New(t), t.TempDir()
	serve := func() *process {
		p := startBare(t, dir, "LLM_BASE_URL="+model.URL, "LLM_MODEL=m", "ANSWER_TIMEOUT=8s")
		p.login(t, "ann")
		return p
	}
	p := serve()
	must := func(route, body string, out any) {
		t.Helper()
		if err := p.call(route, body, out); err != nil {
			t.Fatal(err)
		}
	}
	var pet store.Pet
	must("PUT /me", `{"consent":true}`, new(struct{}))
	must("POST /pets", `{"name":"旺财","type":"dog"}`, &pet)
	must("POST /pets/"+pet.ID+"/memories", `{"slot":"medication","value":{"name":"加巴喷丁","dose":"50mg","asNeeded":true}}`, new(struct{}))
	doses := func() (notes []string) {
		var page store.Page[record.Occurrence]
		_ = p.call("GET /pets/"+pet.ID+"/doses", "", &page) // none once it is killed
		for _, d := range page.Items {
			notes = append(notes, d.Note)
		}
		return slices.Sorted(slices.Values(notes))
	}

	moments := []string{"after the commit", "before the tags", "while the reader reads"}
	readings := apptest.Readings{}
	for _, moment := range moments {
		readings[moment] = []apptest.JSON{{"do": "mark", "target": "{id:加巴喷丁}", "extra": true, "note": moment}}
	}
	request := func(moment string) string {
		return fmt.Sprintf(`{"message":%q,"requestId":%[1]q,"again":true}`, moment)
	}
	for _, moment := range moments {
		doomed := p
		model.Script(func(r llmtest.Request) llmtest.Response {
			reply := readings.Answer(r)
			if r.JSON && moment == "while the reader reads" || moment == "before the tags" {
				_ = doomed.Process.Kill()
			} else if !r.JSON {
				reply.Drip = 10 * time.Millisecond // the advisor never finishes
			}
			return reply
		})
		var asking sync.WaitGroup
		asking.Go(func() { _ = doomed.call("POST /functions/askVet", request(moment), new(chat.Result)) })
		if moment == "after the commit" {
			eventually(t, func() bool { return len(doses()) > 0 })
			_ = doomed.Process.Kill()
		}
		asking.Wait()
		_ = doomed.Process.Kill()
		_ = doomed.Wait()
		model.Script(readings.Answer)
		p = serve()
	}

	for _, moment := range moments {
		must("POST /functions/askVet", request(moment), new(chat.Result))
	}
	eventually(t, func() bool { return len(doses()) >= len(moments) })
	for _, moment := range moments {
		var r chat.Result
		must("POST /functions/askVet", request(moment), &r)
		if r.Turn != 1 || len(r.Receipts) != 1 || r.Receipts[0].Undo == "" || !strings.Contains(r.Reply, "好的") {
			t.Errorf("killed %s: got %+v", moment, r)
		}
	}
	if chats := everyPage[store.Conversation](t, p, "/pets/"+pet.ID+"/conversations?"); !slices.Equal(doses(), moments) || len(chats) != len(moments) {
		t.Errorf("%d chats gave the doses %q", len(chats), doses())
	}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it did not happen within a minute")
		}
	}
}
