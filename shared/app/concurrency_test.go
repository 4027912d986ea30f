package app_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Each writer has a process of its own, so only the store keeps them apart.
func TestConcurrentWritersOnOnePet(t *testing.T) {
	const each = 8 // writers of each of four kinds
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		tally, mentioned := o.Add("events", "tally 0"), o.Add("behavior", "很怕吸尘器")
		faded := o.Add("diet", "小时候爱吃南瓜", JSON{"date": "2020-01-01"})
		w.Advance(100 * Day)
		o.Token = w.Login("a").Token
		w.Model.Script(func(r llmtest.Request) llmtest.Response {
			// Mentions are counted while the model thinks, so let it think long enough.
			for i := 0; !r.JSON && i < 1000 && Reread(o, mentioned).MentionCount < each; i++ {
				time.Sleep(50 * time.Millisecond)
			}
			claims := []JSON{Claim("对鸡肉过敏", "对鸡肉过敏")}
			for i := range each {
				trick := fmt.Sprintf("学会了第%d个口令", i)
				claims = append(claims, Claim(trick, trick, JSON{"category": "behavior"}))
			}
			return llmtest.Response{Text: Facts(claims...)} // all but two are skipped, as they are not quoted
		})

		want := []string{fmt.Sprint("tally ", each), "很怕吸尘器", "对鸡肉过敏"}
		var writers []func()
		for i := range each {
			editor, extractor, asker, keeper := o.On(w.Instance()), o.On(w.Instance()), o.On(w.Instance()), w.Instance()
			trick := fmt.Sprintf("学会了第%d个口令", i)
			want = append(want, trick)
			writers = append(writers,
				func() { increment(t, editor, tally) },
				func() { ExtractFrom(extractor, Said("它对鸡肉过敏。它"+trick)) },
				func() { asker.Ask("怎么让它不怕吸尘器？") },
				func() { keeper.Wait(0) })
		}
		var all sync.WaitGroup
		for _, write := range writers {
			all.Go(write)
		}
		all.Wait()

		o = o.On(w.Instance())
		WantContents(t, o.Memories(), want...)
		if m, f := Reread(o, mentioned), Reread(o, faded); m.MentionCount != each || f.Status != memory.Archived || f.Version != 2 {
			t.Errorf("%d mentions, want %d; the faded fact is %s at version %d", m.MentionCount, each, f.Status, f.Version)
		}
		wantLogAgrees(t, o)
	}, Settings{"ANSWER_TIMEOUT": "5m"})
}

// increment adds one to the number in a fact, as a careful client would.
func increment(t *testing.T, o Owner, f memory.View) {
	for range 100 {
		f = Reread(o, f)
		var n int
		_, _ = fmt.Sscanf(f.Content, "tally %d", &n)
		r := o.Send("PUT /pets/{pet}/memories/"+f.ID, JSON{"content": fmt.Sprint("tally ", n+1), "version": f.Version})
		if r.Fault() != fault.Conflict {
			return
		}
	}
	t.Error("an edit never got through")
}

// wantLogAgrees checks that each stored fact is what the log last made it.
func wantLogAgrees(t *testing.T, o Owner) {
	t.Helper()
	logged, stored := map[string]memory.Fact{}, map[string]memory.Fact{}
	for _, e := range All[store.LogEntry](o, "/pets/{pet}/events") {
		if _, later := logged[e.MemoryID]; !later {
			logged[e.MemoryID] = asStored(e.After)
		}
	}
	for _, f := range All[memory.View](o, "/pets/{pet}/memories?status=all") {
		if then := logged[f.ID].Value; then.Name == "" && f.Risk() { // format 1 stored no names: they are read on loading
			f.Value.Name, f.Value.Dose, f.Value.PerDay = "", then.Dose, then.PerDay
		}
		stored[f.ID] = asStored(f.Fact)
	}
	if diff := cmp.Diff(logged, stored); diff != "" {
		t.Errorf("facts and log disagree (-log +facts):\n%s", diff)
	}
}

// asStored leaves out what changes with no entry in the log, or is worked out when an entry is read.
func asStored(f memory.Fact) memory.Fact {
	if f.Mentions = (memory.Mentions{}); f.Entry() && f.OnRecord() {
		f.Status, f.OutdatedReason, f.Replaces = memory.Active, "", ""
	}
	return f
}
