package chat_test

import (
	"encoding/json"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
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
