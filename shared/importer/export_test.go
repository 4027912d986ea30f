package importer_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/importer"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// lived returns an owner with something of every kind that an export carries.
func lived(w *apptest.World) apptest.Owner {
	o := w.Owner("o")
	do := func(route string, body any) { apptest.Do[struct{}](o, route, body) }
	do("PUT /me", apptest.JSON{"nickname": "小林", "timezone": "Europe/Paris", "language": "en"})
	do("PUT /pets/{pet}", apptest.JSON{"birthday": "2022-04-01", "sex": "female", "muted": []string{"birthday"}})
	do("POST /me/memories", apptest.JSON{"category": "identity", "content": "是上夜班的护士"})
	o.Add("health", "对鸡肉过敏", apptest.JSON{"source": "vet_confirmed", "date": "2025-05"})
	o.Add("health", "没有过敏")
	o.Add("health", "疫苗打齐了")
	o.Add("health", "昨天绝育了")
	o.Add("health", "开了速诺，连吃7天")
	o.Add("diet", "主粮是皇家", apptest.JSON{"date": "2025-01-01"})
	o.Add("diet", "主粮是渴望")
	do("DELETE /pets/{pet}/memories/"+o.Add("behavior", "怕打雷").ID, nil)
	do("PUT /pets/{pet}/memories/"+o.Add("health", "对花粉过敏").ID+"?confirm=true", apptest.JSON{"slot": ""})
	do("POST /pets/{pet}/memories/"+o.Add("behavior", "怕吸尘器", apptest.JSON{"date": "2024-01-01"}).ID+"/confirm", nil)
	do("PUT /pets/{pet}/checkins/2026-03-09", apptest.JSON{"score": 80, "weightKg": 4.5, "appetite": "low", "note": "有点懒"})
	do("POST /pets/{pet}/moods", apptest.JSON{"emotion": "anxious", "confidence": 80})
	o.WithPet("豆豆", "dog").Add("personality", "黏人")
	o.Ask("它今天还好吗")
	w.Wait(24 * time.Hour)
	return o
}

func exportOf(o apptest.Owner, limit int) (pages []importer.File) {
	for cursor := ""; ; {
		body := o.Send(fmt.Sprintf("GET /me/export?limit=%d&cursor=%s", limit, cursor), nil).Body.Bytes()
		pages = append(pages, importer.File{Name: fmt.Sprintf("page-%d.json", len(pages)), Data: body})
		var page store.Page[store.Record]
		if json.Unmarshal(body, &page) != nil || page.NextCursor == "" {
			return pages
		}
		cursor = page.NextCursor
	}
}

// carried describes all that must survive a move, without the ids, which do not.
func carried(t *testing.T, w *apptest.World) (lines []string) {
	add := func(v any) { lines = append(lines, fmt.Sprintf("%+v", v)) }
	addFacts := func(all []memory.View) {
		for _, f := range all {
			if i := slices.IndexFunc(all, func(g memory.View) bool { return g.ID == f.Replaces }); i >= 0 {
				f.Replaces = all[i].Content
			}
			f.ID, f.Seq, f.Version, f.Score, f.CreatedAt, f.UpdatedAt = "", 0, 0, 0, time.Time{}, time.Time{}
			f.Mentions = memory.Mentions{MentionCount: f.MentionCount}
			add(f)
		}
	}
	add(apptest.Do[store.Profile](w.Login("o"), "GET /me", nil))
	addFacts(everything(w.Login("o"), "/me"))
	for _, name := range []string{"薯条", "豆豆"} {
		o := login(t, w, "o", name)
		pet := apptest.Do[store.Pet](o, "GET /pets/{pet}", nil)
		pet.ID, pet.CreatedAt = "", time.Time{}
		add(pet)
		addFacts(everything(o, "/pets/{pet}"))
		for _, c := range apptest.All[store.Checkin](o, "/pets/{pet}/checkins") {
			if c.MemoryID != "" {
				c.MemoryID = apptest.Do[memory.View](o, "GET /pets/{pet}/memories/"+c.MemoryID, nil).Content
			}
			add(c)
		}
		for _, m := range apptest.All[store.Mood](o, "/pets/{pet}/moods") {
			m.ID = ""
			add(m)
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestExportRoundTrip(t *testing.T) {
	from := newWorld(t)
	o := lived(from)
	want := carried(t, from)
	for _, limit := range []int{200, 3} {
		pages := exportOf(o, limit)
		slices.Reverse(pages)
		apptest.Each(t, func(t *testing.T, to *apptest.World) {
			to.Advance(48 * time.Hour)
			r := run(t, to, append(pages, pages[0])...)
			wantRemarks(t, r.Problems)
			got := carried(t, to)
			for _, line := range slices.Concat(got, want) {
				if slices.Contains(got, line) != slices.Contains(want, line) {
					t.Errorf("only on one side (imported: %v): %s", slices.Contains(got, line), line)
				}
			}
			if len(got) != len(want) || r.Moods.Added != 1 || r.Checkins.Added != 1 {
				t.Errorf("%d things, want %d; report %+v", len(got), len(want), r)
			}
			if !slices.ContainsFunc(r.Notes, func(n importer.Remark) bool { return n.Text == `records of kind "turn" are not carried over` }) {
				t.Errorf("notes %v do not say that chats stay behind", r.Notes)
			}
			runIdle(t, to, pages...)
		})
		runIdle(t, from, pages...)
	}
}

func TestExportRefusals(t *testing.T) {
	from := newWorld(t)
	o := lived(from)
	pages := exportOf(o, 10)
	other := exportOf(from.Owner("other"), 200)
	wantRemarks(t, run(t, newWorld(t), pages[1:]...).Problems, "page-1.json: no page has the profile")
	wantRemarks(t, run(t, newWorld(t), pages[0]).Problems, "page-0.json:1: last page is missing")
	wantRemarks(t, run(t, newWorld(t), append(other, pages...)...).Problems, "page-0.json: more than one owner")

	apptest.Do[store.Profile](o, "PUT /me", apptest.JSON{"consent": false})
	if r := run(t, newWorld(t), exportOf(o, 200)...); r.Memories.Added > 0 || len(r.Problems) == 0 {
		t.Errorf("consent that the export shows as withdrawn was overridden: %+v", r)
	}
}

func TestEqualReadingsOfADayAreAllImported(t *testing.T) {
	from, to := newWorld(t), newWorld(t)
	o := from.Owner("ann")
	var curve []apptest.JSON
	for _, amount := range []float64{5, 9, 5} {
		curve = append(curve, apptest.JSON{"name": "血糖", "amount": amount})
	}
	apptest.CheckIn(o, 0, apptest.JSON{"measurements": curve})
	pages := exportOf(o, 200)
	if r := run(t, to, append(pages, pages...)...); r.Memories.Added != len(curve) {
		t.Errorf("got %+v, want %d added", r.Memories, len(curve))
	}
	runIdle(t, to, pages...)
}
