package record_test

import (
	"fmt"
	"slices"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

func TestEditDeleteAndUndo(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o, other := w.Owner("a"), w.Instance()
		f := o.Add("health", "对鸡肉过敏")
		path := "/pets/{pet}/memories/" + f.ID
		WantIn(t, PromptFor(o.On(other), "吃什么？"), "对鸡肉过敏") // now it is cached there

		for _, tt := range []struct {
			route string
			body  any
			want  fault.Code
			holds []string
		}{
			{"PUT " + path, JSON{"content": "对鸭肉过敏"}, fault.ConfirmationRequired, []string{"对鸡肉过敏"}},
			{"DELETE " + path, nil, fault.ConfirmationRequired, []string{"对鸡肉过敏"}},
			{"PUT " + path + "?confirm=true", JSON{"content": "对鸭肉过敏", "version": 1}, "", []string{"对鸭肉过敏"}},
			{"PUT " + path + "?confirm=true", JSON{"content": "对鱼过敏", "version": 1}, fault.Conflict, []string{"对鸭肉过敏"}},
			{"POST " + path + "/undo?confirm=true", nil, fault.Invalid, []string{"对鸭肉过敏"}},
			{"POST " + path + "/undo", JSON{"version": 2}, fault.ConfirmationRequired, []string{"对鸭肉过敏"}},
			{"POST " + path + "/undo?confirm=true", JSON{"version": 2}, "", []string{"对鸡肉过敏"}},
			{"POST " + path + "/undo?confirm=true", JSON{"version": 2}, fault.Conflict, []string{"对鸡肉过敏"}},
			{"DELETE " + path + "?confirm=true", nil, "", nil},
			{"POST " + path + "/undo?confirm=true&version=4", nil, "", []string{"对鸡肉过敏"}},
		} {
			if r := o.Send(tt.route, tt.body); r.Fault() != tt.want {
				t.Fatalf("%s %v: got %s, want %q", tt.route, tt.body, r.Body, tt.want)
			}
			WantContents(t, o.On(other).Memories(), tt.holds...)
		}
		var actions []memory.Action
		for _, e := range All[store.LogEntry](o, "/pets/{pet}/events?limit=2") {
			actions = append(actions, e.Action)
		}
		if want := []memory.Action{"undo", "delete", "undo", "edit", "append"}; !slices.Equal(actions, want) {
			t.Errorf("the log is %q, want %q", actions, want)
		}
	})
}

func TestABatchIsAllOrNothingAndListsPage(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		var batch []JSON
		var texts []string
		for i := range 40 {
			texts = append(texts, fmt.Sprintf("学会了第%d个口令", i))
			batch = append(batch, JSON{"category": "behavior", "content": texts[i], "date": fmt.Sprintf("2026/%d/%d", 1+i/20, 1+i%20)})
		}
		bad := append(slices.Clone(batch[:5]), JSON{"category": "diet", "content": "爱吃鱼", "date": "03/05/2026"})
		WantIn(t, o.Send("POST /pets/{pet}/memories/batch", JSON{"memories": bad}).Body.String(), "memories[5]", "ambiguous")
		WantContents(t, o.Memories())

		if got := Do[store.Page[memory.View]](o, "POST /pets/{pet}/memories/batch", JSON{"memories": batch}); !slices.Equal(Contents(got.Items), texts) {
			t.Errorf("returned %q", Contents(got.Items))
		}
		WantContents(t, All[memory.View](o, "/pets/{pet}/memories?limit=7"), texts...)
		WantContents(t, All[memory.View](o, "/pets/{pet}/memories?limit=7&q=口令"), texts...)
		WantContents(t, All[memory.View](o, "/pets/{pet}/memories?from=2026-02&to=2026-02-03"), texts[20:23]...)
		WantContents(t, All[memory.View](o, "/pets/{pet}/memories?category=diet"))
		if log := All[store.LogEntry](o, "/pets/{pet}/events?limit=7"); len(log) != 40 {
			t.Errorf("the log pages to %d entries", len(log))
		}
	})
}
