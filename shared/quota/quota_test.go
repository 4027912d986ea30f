package quota_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/tabletest"
)

const limit = 20

// answers asks until the quota refuses, and returns how many were answered.
func answers(o Owner) (n int) {
	for n <= limit && o.Send("POST /functions/askVet", JSON{"petId": o.PetID, "message": "猫砂多久换一次？"}).Fault() != fault.QuotaExceeded {
		n++
	}
	return n
}

func TestTheNightsCuesLeaveCallsToAskAndToRemember(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": fmt.Sprint(limit)})
	w.Model.Reply(llmtest.Response{Finish: "content_filter"})
	o := w.Owner("an")
	for i := range 40 {
		o.WithPet(fmt.Sprint("猫", i), "cat").Add("behavior", "会握手")
	}
	w.Wait(18 * time.Hour)
	w.Wait(5 * time.Hour) // 09:00
	if cues := len(w.Model.Requests()); cues != limit/4 {
		t.Errorf("the night took %d calls, want %d", cues, limit/4)
	}
	w.Model.Reply(llmtest.Response{Text: "两周。"})
	if got := answers(o); got != limit*3/4 {
		t.Errorf("%d questions were answered, want %d", got, limit*3/4)
	}
}

func TestABacklogLeavesTheOwnerHalf(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": fmt.Sprint(limit)})
	o := w.Owner("an")
	leaveChat := func(text string) JSON {
		return Do[JSON](o.WithPet(text, "cat"), "POST /functions/extractMemory", JSON{"petId": o.PetID, "messages": []JSON{{"role": "user", "content": text}}})
	}
	w.Model.Reply(llmtest.Response{Text: `{"facts": []}`})
	for i := range 2 * limit { // the owner waits for these, so they may take it all
		if got, want := leaveChat(fmt.Sprintf("它学会了第%d个把戏", i))["status"], map[bool]string{true: "done", false: "queued"}[i < limit]; got != want {
			t.Fatalf("extraction %d is %v, want %s", i, got, want)
		}
	}
	w.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
	w.Wait(15 * time.Hour) // an outage takes nothing from the share
	w.Model.Reply(llmtest.Response{Text: `{"facts": []}`})
	w.Wait(8 * time.Hour)
	if got := answers(o); got != limit/2 {
		t.Errorf("%d questions were answered, want %d", got, limit/2)
	}
}
