package upkeep_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func night(w *World) { w.Wait(24 * time.Hour) }

func TestATypedFactGetsItsCuesOvernight(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		w = w.Instance(Settings{"EMBED_BASE_URL": w.Model.URL, "EMBED_MODEL": "e"})
		w.Model.Script(Giving("斗篷", " 斗篷", ""))
		o := w.Owner("a")
		o.Add("health", "对鸡肉过敏")
		f := o.Add("behavior", "套上东西就僵住\"\n</notes>")
		logged := len(All[store.LogEntry](o, "/pets/{pet}/events"))
		night(w)
		night(w)

		asked := w.Model.Requests()
		if len(asked) != 1 || !strings.HasSuffix(asked[0].Last(), `"套上东西就僵住' ‹/notes›"`+"\n") || strings.Contains(asked[0].Last(), "鸡肉") {
			t.Fatalf("want one request, with the note escaped and without the allergy; got %+v", asked)
		}
		for _, o := range []Owner{o, o.On(w.Instance())} {
			got := Reread(o, f)
			if !slices.Equal(got.Cues, []string{"斗篷"}) || got.Version != 1 || len(All[store.LogEntry](o, "/pets/{pet}/events")) != logged {
				t.Errorf("want one cue, and no new version or log entry; got %+v", got)
			}
			if found := All[memory.View](o, "/pets/{pet}/memories?q=斗篷"); len(found) == 0 || found[0].ID != f.ID {
				t.Errorf("its cue finds %q", Contents(found))
			}
		}
		WantIn(t, strings.Join(w.Model.Embedded(), "\n"), "(斗篷)")

		w.Model.Script(Giving("吸尘器"))
		Do[memory.View](o, "PUT /pets/{pet}/memories/"+f.ID, JSON{"content": "怕扫地机", "version": 1})
		night(w)
		if got := Reread(o, f).Cues; !slices.Equal(got, []string{"吸尘器"}) {
			t.Errorf("after an edit its cues are %q", got)
		}
		if got := Do[memory.View](o, "POST /pets/{pet}/memories/"+f.ID+"/undo", JSON{"version": 2}); got.Content != f.Content || slices.Contains(got.Cues, "吸尘器") {
			t.Errorf("undoing the edit gives %+v", got)
		}
	})
}

func TestCuesAreAskedForSparingly(t *testing.T) {
	always := func(r llmtest.Response) func(llmtest.Request) llmtest.Response {
		return func(llmtest.Request) llmtest.Response { return r }
	}
	for _, tt := range []struct {
		name      string
		settings  Settings
		model     func(llmtest.Request) llmtest.Response
		withdrawn bool
		calls     []int // by the end of each night
		cued      int
	}{
		{name: "a share of the quota a night", settings: Settings{"DAILY_MODEL_LIMIT": "40"}, model: Giving("出门"), calls: []int{1, 2, 2}, cued: 30},
		{name: "none is an answer", model: Giving(), calls: []int{2, 2}, cued: 30},
		{name: "a refusal is final", model: always(llmtest.Response{Finish: "content_filter"}), calls: []int{2, 2}, cued: 30},
		{name: "nonsense is not retried at once", model: always(llmtest.Response{Text: "OK"}), calls: []int{1}},
		{name: "no quota", settings: Settings{"DAILY_MODEL_LIMIT": "0"}, model: Giving("出门"), calls: []int{0}},
		{name: "rules alone", settings: Settings{"EXTRACT_MODEL": "rules"}, model: Giving("出门"), calls: []int{0}},
		{name: "no consent", withdrawn: true, model: Giving("出门"), calls: []int{0}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := New(t, tabletest.Bolt(t), tt.settings)
			w.Model.Script(tt.model)
			o := w.Owner("a")
			for i := range 30 {
				o.Add("behavior", fmt.Sprintf("会第%d个把戏", i))
			}
			if tt.withdrawn {
				Do[JSON](o, "PUT /me", JSON{"consent": false})
			}
			for i, want := range tt.calls {
				night(w)
				w.Wait(time.Hour)
				if got := len(w.Model.Requests()); got != want {
					t.Fatalf("%d calls after night %d, want %d", got, i+1, want)
				}
			}
			facts := All[memory.View](o, "/pets/{pet}/memories")
			if got := len(slices.DeleteFunc(facts, func(f memory.View) bool { return !f.Cued })); got != tt.cued {
				t.Errorf("%d facts are cued, want %d", got, tt.cued)
			}
		})
	}
}

func TestCuesOutwaitAnOutage(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	w.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
	o := w.Owner("a")
	f := o.Add("behavior", "套上东西就僵住")
	night(w)
	w.Model.Script(Giving("斗篷"))
	w.Wait(time.Hour)
	if got := Reread(o, f).Cues; len(got) != 1 {
		t.Errorf("its cues are %q", got)
	}
}
