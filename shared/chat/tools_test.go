package chat_test

import (
	"encoding/json"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store/tabletest"
)

var withTools = Settings{"LLM_TOOLS": "true"}

func calls(name string, args JSON) llmtest.Response {
	b, _ := json.Marshal(args)
	return llmtest.Response{ToolCalls: []llm.ToolCall{{ID: "c1", Name: name, Arguments: string(b)}}}
}

var finalAnswer = llmtest.Response{Text: "好的。"}

func TestToolsChangeMemoryThroughTheSameChecks(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		behaviour := JSON{"category": "behavior"}
		w.Model.Reply(calls("saveMemory", Claim("会自己开门", "会自己开门", behaviour)), calls("saveMemory", Claim("很怕吸尘器", "很怕吸尘器", behaviour)), finalAnswer)
		saved := o.Ask("记住，它很怕吸尘器").Remembered
		WantContents(t, saved, "很怕吸尘器")
		WantContents(t, o.Memories(), "很怕吸尘器")
		if last := LastAdvice(w); len(last.Tools) != 0 {
			t.Errorf("a third round was offered %d tools", len(last.Tools))
		}

		w.Model.Reply(calls("searchMemory", JSON{"query": "吸尘器"}), calls("removeMemory", JSON{"id": "m1", "quote": "忘掉吸尘器的事"}), finalAnswer)
		removed := o.Ask("忘掉吸尘器的事").Remembered
		WantContents(t, o.Memories())
		Do[memory.View](o, "POST /pets/{pet}/memories/"+saved[0].ID+"/undo", JSON{"version": removed[0].Version})
		WantContents(t, o.Memories(), "很怕吸尘器")
	}, withTools)
}

func TestToolsCannotRetireARiskOrReachAnotherPet(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		cat := w.Owner("a")
		dog := cat.WithPet("大福", "dog")
		allergy, dogs := cat.Add("health", "对鸡肉过敏"), dog.Add("diet", "爱吃鸡肉干")

		w.Model.Reply(calls("searchMemory", JSON{"query": "鸡肉"}), calls("removeMemory", JSON{"id": "m1", "quote": "鸡肉那条删了吧"}), finalAnswer)
		cat.Ask("鸡肉那条删了吧")
		messages := LastAdvice(w).Messages
		WantNotIn(t, messages[len(messages)-3].Content, "鸡肉干")
		WantIn(t, messages[len(messages)-1].Content, "pending")

		w.Model.Reply(calls("removeMemory", JSON{"id": dogs.ID, "quote": "删了吧"}), finalAnswer)
		cat.Ask("删了吧")
		if a, d := Reread(cat, allergy), Reread(dog, dogs); a.Status != memory.Active || d.Status != memory.Active {
			t.Errorf("the allergy is %s and the dog's fact %s", a.Status, d.Status)
		}
	}, withTools)
}

func TestToolsAskWhatTheRoutesAsk(t *testing.T) {
	w := New(t, tabletest.Bolt(t), withTools)
	o := w.Owner("a")
	rabies := Enter(o, "vaccine_date", `{"kind":"rabies","date":"2026-03-01"}`)
	w.Model.Reply(calls("searchMemory", JSON{"query": "狂犬"}), calls("removeMemory", JSON{"id": "m1", "quote": "狂犬那条删了吧"}), finalAnswer)
	r := o.Ask("狂犬那条删了吧")
	wantEqual(t, "the receipts", statuses(r.Receipts), "delete asks")
	WantIn(t, r.Reply, "要删除")
	asked := r.Remembered
	WantIn(t, BodyOf(o, "/pets/{pet}/due"), "2027-03-01")
	Do[JSON](o, "POST /pets/{pet}/memories/"+asked[0].ID+"/confirm", nil)
	if got := Reread(o, rabies).Status; got != memory.Deleted || len(o.Memories()) != 0 {
		t.Errorf("once confirmed it is %s, beside %q", got, Contents(o.Memories()))
	}

	w.Model.Reply(calls("saveMemory", Claim("体重42公斤", "体重42公斤")), finalAnswer)
	if heavy := o.Ask("记住，体重42公斤").Remembered; len(heavy) != 1 || heavy[0].Status != memory.Pending {
		t.Errorf("a cat of 42 kg: got %+v, want it questioned", heavy)
	}
	WantNotIn(t, BodyOf(o, "/pets/{pet}/measurements"), "42")
}

func TestAToolAimsAtALivingPetAfterADeadOne(t *testing.T) {
	w := New(t, tabletest.Bolt(t), withTools)
	dead := w.Owner("a")
	Do[JSON](dead, "PUT /pets/{pet}", `{"deceased":true}`)
	o := dead.WithPet("大福", "dog")
	o.Add("behavior", "很怕吸尘器")
	changed := Claim("不怕吸尘器了", "不怕吸尘器了", JSON{"category": "behavior", "action": "conflict", "target": "m1"})
	w.Model.Reply(calls("searchMemory", JSON{"query": "吸尘器"}), calls("saveMemory", changed), finalAnswer)
	o.Ask("它不怕吸尘器了")
	WantContents(t, o.Memories(), "不怕吸尘器了")
}
