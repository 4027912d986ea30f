package upkeep_test

import (
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/extract"
	"petlore/shared/llm/llmtest"
	"petlore/shared/record"
	"petlore/shared/store/tabletest"
)

func (h *home) say(text string) extract.Result {
	h.Helper()
	return Do[extract.Result](h.Owner, "POST /functions/extractMemory", JSON{"petId": h.PetID, "messages": []JSON{{"role": "user", "content": text}}})
}

func TestAskingInChatIsEnoughWithNoModel(t *testing.T) {
	h := homeIn(t, New(t, tabletest.Bolt(t), NoModel))
	first := h.Ask("以后每天早上8点和晚上8点提醒我喂药，4月15号提醒我复查")
	h.World.Drain()
	if next := h.Ask("好的", first); len(next.Reminders) != 2 || len(h.Memories()) != 0 {
		t.Errorf("the next reply has %+v, and the memories are %q", next.Reminders, Contents(h.Memories()))
	}
	h.wantDay("2026-04-15", "08:00 喂药 open", "09:00 复查 open", "20:00 喂药 open")

	h.World.Wait(24 * time.Hour)
	if again := h.say("记得每天早晚8点提醒我喂药"); len(again.Reminders) != 1 || len(All[record.Reminder](h.Owner, "/pets/{pet}/reminders")) != 2 {
		t.Errorf("asked again: got %+v", again)
	}
	h.say("早上7点提醒我禁食")
	h.wantDay("2026-03-13", "07:00 禁食 open", "08:00 喂药 open", "20:00 喂药 open")
}

func TestAModelsReminderFollowsTheMedicineOfTheSameMessage(t *testing.T) {
	h := newHome(t)
	rex := h.WithPet("Rex", "dog")
	h.World.Model.Reply(llmtest.Response{Text: `{
		"facts":[{"quote":"Rex开始吃速诺50mg","subject":"pet","pet":"Rex","category":"health","content":"吃速诺50mg","confidence":95,"slot":"medication","value":{"name":"速诺","dose":"50mg"}}],
		"reminders":[
			{"quote":"晚上八点叫我","pet":"Rex","text":"喂速诺50mg","times":["20:00"],"everyDays":1},
			{"quote":"晚上八点叫我","pet":"Rex","text":"复查","date":"2026-01-15"},
			{"quote":"晚上八点叫我","text":"洗澡"}]}`})
	got := h.say("Rex开始吃速诺50mg，晚上八点叫我")
	if len(got.Reminders) != 1 || got.Reminders[0].PetID != rex.PetID || got.Reminders[0].MemoryID != got.Changes[0].Memory.ID {
		t.Fatalf("got %+v", got)
	}
	if len(got.Skipped) != 2 || !strings.Contains(got.Skipped[0].Reason, "never fall due") || !strings.Contains(got.Skipped[1].Reason, "no day or time") {
		t.Errorf("skipped %+v", got.Skipped)
	}
	h.waitUntil("03-11 20:00")
	h.wantSent("喂速诺 50mg")
}
