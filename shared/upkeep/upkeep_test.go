package upkeep_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/observe"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/upkeep"
)

// queuedVisits returns the rows of the visits that are queued, by pet id.
func queuedVisits(t *testing.T, w *apptest.World) map[string]table.Item {
	queued := map[string]table.Item{}
	for _, item := range tabletest.Dump(t, w.Driver) {
		if item.Table == table.Jobs && strings.HasPrefix(item.Partition, string(store.Visit)+"#") {
			queued[strings.Split(item.Sort, "#")[1]] = item
		}
	}
	return queued
}

func TestUpkeepArchivesAndMergesWhenDue(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("an")
		o.Add("health", "对鸡肉过敏")
		o.Add("behavior", "怕打雷，会躲到床底下")
		weak := o.Add("behavior", "怕打雷", apptest.JSON{"confidence": 30})
		var toys []apptest.JSON
		for i := range 40 { // more than one commit may archive
			toys = append(toys, apptest.JSON{"category": "events", "content": fmt.Sprintf("买了第%d个玩具", i)})
		}
		apptest.Do[apptest.JSON](o, "POST /pets/{pet}/memories/batch", apptest.JSON{"memories": toys})
		apptest.Do[apptest.JSON](o, "POST /me/memories", apptest.JSON{"category": "state", "content": "最近很焦虑"})

		for _, step := range []struct{ days, pet, owner int }{
			{1, 42, 1}, // the duplicate is merged
			{7, 42, 0}, // the state has expired
			{156, 42, 0},
			{2, 1, 0}, // all but the allergy have faded
		} {
			w.Wait(time.Duration(step.days) * apptest.Day)
			o.Token = w.Login("an").Token
			if pet, owner := len(o.Memories()), len(apptest.All[memory.View](o, "/me/memories")); pet != step.pet || owner != step.owner {
				t.Fatalf("after %d more days: %d pet and %d owner facts are active, want %d and %d", step.days, pet, owner, step.pet, step.owner)
			}
		}
		if queued := queuedVisits(t, w); len(queued) > 0 {
			t.Errorf("nothing can fall due, yet visits are queued: %v", slices.Collect(maps.Keys(queued)))
		}
		if got := apptest.Do[memory.View](o, "GET /pets/{pet}/memories/"+weak.ID, nil); got.OutdatedReason != memory.Merge {
			t.Errorf("the duplicate: %+v", got)
		}
		if got := o.Ask("它以前怕打雷吗").Memories; !strings.Contains(fmt.Sprint(got), "床底下") {
			t.Errorf("an archived fact was not recalled: %v", got)
		}
	}, apptest.NoModel)
}

func TestAVisitIsQueuedOnceADay(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("an")
		if len(queuedVisits(t, w)) > 0 {
			t.Error("a visit is queued before anything has happened")
		}
		o.Add("behavior", "怕打雷")
		first := queuedVisits(t, w)[o.PetID]
		o.Add("diet", "爱吃三文鱼")
		if second := queuedVisits(t, w)[o.PetID]; first.Due != "2026-03-11T19:00:00.000Z" || second.Version != first.Version {
			t.Errorf("the visit is due %s and was rewritten: %v", first.Due, second.Version != first.Version)
		}

		w.Wait(apptest.Day)
		if due := queuedVisits(t, w)[o.PetID].Due; !strings.HasPrefix(due, "2026-08-23") {
			t.Errorf("the next visit is due %s, want the night the facts have faded", due)
		}

		o.Add("diet", "不爱喝水")
		w.Advance(apptest.Day)
		o.Add("diet", "爱吃猫草")
		if due := queuedVisits(t, w)[o.PetID].Due; due != "2026-03-12T19:00:00.000Z" {
			t.Errorf("a change put off an overdue visit to %s", due)
		}
	}, apptest.NoModel)
}

func TestHealthFigures(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		an, bo := w.Owner("an"), w.Owner("bo")
		an.WithPet("豆豆", "dog") // of whom nothing is ever said
		an.Add("health", "对鸡肉过敏")
		an.Add("behavior", "怕打雷")
		apptest.Do[apptest.JSON](an, "DELETE /pets/{pet}/memories/"+an.Add("behavior", "喜欢抓沙发").ID, nil)
		apptest.Do[apptest.JSON](an, "POST /me/memories", apptest.JSON{"category": "identity", "content": "是一名护士"})
		an.Ask("谢谢", an.Ask("打雷的时候怎么办？"))
		bo.Add("diet", "爱吃三文鱼")

		check := func(when string, owners int, coverage, freshness, invocation upkeep.Ratio) upkeep.Health {
			t.Helper()
			h, err := upkeep.Service{Store: w.App.Store}.Health(t.Context())
			got := []upkeep.Ratio{h.Coverage.Ratio, h.Freshness.Ratio, h.Invocation.Ratio}
			if want := []upkeep.Ratio{coverage, freshness, invocation}; err != nil || h.ActiveOwners != owners || !slices.Equal(got, want) {
				t.Errorf("%s: got %d owners, %v, %v; want %d, %v", when, h.ActiveOwners, got, err, owners, want)
			}
			return h
		}
		ratio := func(count, of int) upkeep.Ratio { return upkeep.Ratio{Count: count, Of: of} }

		w.Wait(18 * time.Hour) // to 04:00
		h := check("the first night", 2, ratio(2, 5), ratio(4, 4), ratio(1, 2))
		for _, part := range []struct {
			name      string
			got, want upkeep.Ratio
		}{
			{"pets with no facts", h.Coverage.By["gap"]["pet has no facts"], ratio(1, 3)},
			{"pets with no allergy slot", h.Coverage.By["gap"]["pet lacks allergy"], ratio(2, 3)},
			{"owners with no identity", h.Coverage.By["gap"]["owner has no identity fact"], ratio(1, 2)},
			{"behaviour corrected", h.Corrections.By["category"]["behavior"], ratio(1, 2)},
			{"entries by hand corrected", h.Corrections.By["origin"]["user_input"], ratio(1, 5)},
		} {
			if part.got != part.want {
				t.Errorf("%s: got %v, want %v", part.name, part.got, part.want)
			}
		}
		published := publishedMetrics(t, func() { w.Wait(2 * time.Hour) })
		for name, want := range map[string]float64{"MemoryCoverage": 40, "MemoryFreshness": 100, "MemoryInvocationRate": 0.5} {
			if published[name] != want {
				t.Errorf("metric %s: got %v, want %v", name, published[name], want)
			}
		}

		// Only An stays, and says no more of the cat: first its census ages, then it would expire.
		for _, days := range []time.Duration{40, 60} {
			w.Wait(days * apptest.Day)
			an.Token = w.Login("an").Token
			apptest.Do[apptest.JSON](an, "POST /me/memories", apptest.JSON{"category": "interaction", "content": "回答要简短"})
			w.Wait(apptest.Day)
			check(fmt.Sprintf("%d days on", days), 1, ratio(2, 3), ratio(1, 4), ratio(0, 0))
		}
		w.Wait(31 * apptest.Day)
		check("with nobody left", 0, ratio(0, 0), ratio(0, 0), ratio(0, 0))
		if published := publishedMetrics(t, func() { w.Wait(apptest.Day) }); published["ActiveOwners"] != 0.0 || published["MemoryCoverage"] != nil {
			t.Errorf("with nobody left, published %v", published)
		}
	}, apptest.NoModel)
}

// publishedMetrics returns the fields of the metric lines that run logs.
func publishedMetrics(t *testing.T, run func()) map[string]any {
	var lines bytes.Buffer
	quiet := slog.Default()
	slog.SetDefault(slog.New(slog.NewJSONHandler(&lines, &slog.HandlerOptions{Level: observe.MetricLevel})))
	run()
	slog.SetDefault(quiet)
	fields := map[string]any{}
	for line := range bytes.Lines(lines.Bytes()) {
		if err := json.Unmarshal(line, &fields); err != nil {
			t.Fatal(err)
		}
	}
	return fields
}

func TestAnUndoneMergeStaysUndone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("an")
		o.Add("behavior", "怕打雷，会躲到床底下")
		weak := o.Add("behavior", "怕打雷", apptest.JSON{"confidence": 30})
		w.Wait(apptest.Day)
		apptest.WantContents(t, o.Memories(), "怕打雷，会躲到床底下")
		apptest.Do[apptest.JSON](o, "POST /pets/{pet}/memories/"+weak.ID+"/undo", apptest.JSON{"version": apptest.Reread(o, weak).Version})
		w.Wait(apptest.Day)
		apptest.WantContents(t, o.Memories(), "怕打雷，会躲到床底下", "怕打雷")
	}, apptest.NoModel)
}
