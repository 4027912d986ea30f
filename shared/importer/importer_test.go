package importer_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/importer"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

func wantSamples(t *testing.T, w *apptest.World) {
	t.Helper()
	wantFacts(t, login(t, w, "o-lin", "薯条"),
		"呕吐了两次 2026-02-10", "呕吐了两次 2025-12-24", "有轻微牙结石 2026-03-01", "怕吸尘器 2025-11", "搬家后躲了三天 2025-10-01",
		"爱吃冻干 2026-03-01", "不爱喝水 2026-03-01", "黏人 2026-03-01", "好奇 2026-03-01", "胆小 2026-03-11",
		"对鸡肉过敏 2026-03-01 allergy", "没有慢性病 2026-03-01 chronic_disease none", "已绝育 2026-03-01 spayed",
		"打了疫苗 2026-01-05 vaccine_date", "主粮是渴望 2026-03-01 diet_brand", "主粮是皇家 2025-06-01 diet_brand outdated")
	wantFacts(t, login(t, w, "o-lin", "豆豆"),
		"对牛肉过敏 2026-01-15 allergy", "没有过敏 2026-02-20 allergy none outdated", "未绝育 2026-02-20 spayed none",
		"见到快递员会叫 2026-02-20", "会偷吃袜子 2026-01-20 deleted")
	wantFacts(t, login(t, w, "o-sam", "Mochi"),
		"Sneezes in spring, mostly at night 2026-03-02", "playful 2026-03-02", "allergic to beef 2026-03-02 allergy",
		"asthma 2026-03-02 chronic_disease", "打了疫苗 2025-12-15 vaccine_date", "eats Royal Canin 2026-03-02 diet_brand")
}

func TestSamples(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		files := samples(t)
		slices.Reverse(files)
		r := run(t, w, files...)
		wantRemarks(t, append(r.Problems, r.Notes...))
		if got, want := [3]importer.Tally{r.Pets, r.Memories, r.Checkins}, [3]importer.Tally{{Added: 3}, {Added: 27, Known: 4}, {Added: 4}}; got != want {
			t.Errorf("tallies %v, want %v", got, want)
		}
		wantSamples(t, w)

		o := login(t, w, "o-lin", "薯条")
		if pet := apptest.Do[store.Pet](o, "GET /pets/{pet}", nil); pet.Type != "cat" || pet.Breed != "英短" {
			t.Errorf("pet %+v", pet)
		}
		f := apptest.All[memory.View](o, "/pets/{pet}/memories?from=2026-02-10&to=2026-02-10")[0]
		if f.Confidence != 90 || f.MentionCount != 3 || f.Origin != memory.FromHealthChat || f.Source != memory.UserStated {
			t.Errorf("the event's details were lost: %+v", f)
		}
		if days := apptest.All[store.Checkin](o, "/pets/{pet}/checkins"); len(days) != 3 || !reflect.DeepEqual(days[1], store.Checkin{Date: "2026-03-09", Score: 40}) {
			t.Errorf("check-ins %+v", days)
		}
		if inbox := apptest.All[struct{}](o, "/me/notifications"); len(inbox) > 0 {
			t.Errorf("old check-ins raised %d alerts", len(inbox))
		}
		w.Advance(48 * time.Hour)
		runIdle(t, w, files...)
	})
}

func TestSeparateRuns(t *testing.T) {
	for _, order := range [][]int{{1, 2, 3}, {2, 1, 3}} {
		apptest.Each(t, func(t *testing.T, w *apptest.World) {
			files := samples(t)
			runClean(t, w, files[0], files[order[0]])
			for _, i := range order[1:] {
				runClean(t, w.Instance(), files[i], files[0])
			}
			for pet, want := range map[string][]string{"薯条": {"呕吐了两次 2025-12-24", "呕吐了两次 2026-02-10"}, "豆豆": {"对牛肉过敏 2026-01-15 allergy"}} {
				got := slices.DeleteFunc(facts(login(t, w, "o-lin", pet)), func(s string) bool { return s[:6] != want[0][:6] })
				if !slices.Equal(got, want) {
					t.Errorf("%v: got %q, want %q", order, got, want)
				}
			}
			runIdle(t, w, files...)
		})
	}
}

func TestALaterRunNeedsTheOwner(t *testing.T) {
	w := newWorld(t)
	runClean(t, w, onePet)
	r := run(t, w, file("checkins.csv", "petId,date,score,_openid", "p,2026-03-01,70,", "p,2026-03-02,70,o", "p,2026-03-03,70,other", "q,2026-03-04,70,stranger"))
	wantRemarks(t, r.Problems, "checkins.csv:2: give the pets file", "checkins.csv:4: another _openid", "checkins.csv:5: give the pets file")
	if known, _ := w.App.Sessions.Identity(t.Context(), "stranger"); known.Taken() || r.Checkins.Added != 1 {
		t.Errorf("stranger has an account: %v; check-ins %+v", known, r.Checkins)
	}
}

func TestTheOwnersChangesStand(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		runClean(t, w, samples(t)...)
		o := login(t, w, "o-lin", "薯条")
		for _, content := range []string{"对鸡肉过敏", "呕吐了两次", "有轻微牙结石"} {
			apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+factSaying(t, o, content).ID+"?confirm=true", nil)
		}
		apptest.Do[memory.View](o, "PUT /pets/{pet}/memories/"+factSaying(t, o, "爱吃冻干").ID, apptest.JSON{"content": "只吃罐头"})
		apptest.Do[memory.View](o, "PUT /pets/{pet}/memories/"+factSaying(t, o, "搬家后躲了三天").ID, apptest.JSON{"date": "2025-08-01"})
		apptest.Do[store.Pet](o, "PUT /pets/{pet}", apptest.JSON{"name": "大薯条"})
		apptest.Do[store.Checkin](o, "PUT /pets/{pet}/checkins/2026-03-09", apptest.JSON{"score": 99})
		o.Add("diet", "主粮是巅峰")
		w.Advance(time.Hour)
		runIdle(t, w, append(samples(t), file("more.csv", "petId,category,content,date",
			"pet-1,health,有轻微牙结石,2026-01-01", "pet-1,health,鸡肉过敏,2026-01-01", "pet-1,diet,爱吃冻干,2026-01-01"))...)
	})
}

func TestErasureLeavesNoTrace(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		runClean(t, w, samples(t)...)
		for _, item := range tabletest.Dump(t, w.Driver) {
			if key := item.Partition + item.Sort; strings.Contains(key, "o-lin") || strings.Contains(key+string(item.Data), "pet-1") {
				t.Errorf("a foreign id is stored in %s", key)
			}
		}
		lin := login(t, w, "o-lin", "薯条")
		lin.Send("DELETE /pets/{pet}?confirm=true", nil)
		wantRemarks(t, run(t, w, samples(t)...).Problems, "pets.json:1: erased")
		w.Wait(time.Minute)
		for _, item := range tabletest.Dump(t, w.Driver) {
			if bytes.Contains(item.Data, []byte(lin.PetID)) {
				t.Errorf("%s outlives its pet", item.Sort)
			}
		}
		lin.Send("DELETE /me?confirm=true", nil)
		w.Login("o-sam").Send("DELETE /me?confirm=true", nil)
		w.Wait(time.Minute)
		for _, item := range tabletest.Dump(t, w.Driver) {
			nobodys := strings.HasPrefix(item.Sort, "##") || item.Partition == "store"
			if !nobodys && string(item.Data) != `{"erasedImport":true}` {
				t.Errorf("%v is left", item.Key)
			}
		}
	})
}

func TestConsent(t *testing.T) {
	files := []importer.File{onePet, file("snapshot.csv", "petId,allergy", "p,鸡肉"), file("checkins.csv", "petId,date,score,note", "p,2026-03-01,70,", "p,2026-03-02,70,吃了鸡肉")}
	for _, tt := range []struct {
		name    string
		earlier []apptest.JSON
		flag    bool
		refusal string
	}{
		{"the flag", nil, true, ""},
		{"the owner's own", []apptest.JSON{{"consent": true}}, false, ""},
		{"neither", nil, false, "with --consent"},
		{"withdrawn", []apptest.JSON{{"consent": true}, {"consent": false}}, true, "withdrawn"},
		{"a child", []apptest.JSON{{"role": "child"}}, true, "guardian"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorld(t)
			for _, change := range tt.earlier {
				apptest.Do[store.Profile](w.Login("o"), "PUT /me", change)
			}
			r := runWith(t, w.App, importer.Importer{Consent: tt.flag}, files...)
			stored := slices.ContainsFunc(tabletest.Dump(t, w.Driver), func(row table.Item) bool { return bytes.Contains(row.Data, []byte("鸡肉")) })
			consents := apptest.Do[store.Profile](w.Login("o"), "GET /me", nil).Consent
			if want := tt.refusal == ""; stored != want || consents != want || r.Pets.Added != 1 || r.Checkins.Added == 0 {
				t.Errorf("text stored %v, consent %v, report %+v", stored, consents, r)
			}
			if tt.refusal != "" {
				wantRemarks(t, r.Problems, "checkins.csv:3: "+tt.refusal, "pets.json:1: "+tt.refusal)
			}
		})
	}
}

func TestBadRowsAndTheDryRun(t *testing.T) {
	files := []importer.File{
		file("pets.json",
			`{"_id":"p","_openid":"o","name":"薯条","type":"龙猫","avatar":"x","memory":{"diet":[{"content":"爱吃草","date":"soon"},"爱喝水"],"toys":["球"]}}`,
			`{"_id":"q","_openid":"o","name":"豆`,
			`{"_id":"r","name":"花花"}`,
			`{"_id":"s","_openid":"o","name":"`+strings.Repeat("长", 41)+`"}`),
		file("events.csv", "petId,category,content,date,confidence,status",
			"p,health,打喷嚏,03/05/2026,,", "p,health,打喷嚏,2026-03-05,101,", "p,health,打喷嚏,2026-03-05,,gone", "p,toys,玩球,,,",
			"p,health,"+strings.Repeat("长", 501)+",,,", "q,health,打喷嚏,,,", "p,health,,,,", "p,health,打喷嚏,2026/3/5,95%,"),
		file("checkins.csv", "petId,date,score", "p,2026-03-01,101", "p,2027-01-01,70", "p,2026-03,70", "p,2026-03-01,", "p,2026-03-01,70", "p,2026-03-01,70", "p,2026-03-01,80"),
		file("gbk.csv", "petId,allergy", "p,\xbc\xa6\xc8\xe2"),
		file("snapshot.csv", "petId,allergy,vaccine_date", "p,鸡肉,03/05/2026", "p,,2027-01-01", "p,,46086"),
		file("users.json", `{"_id":"u","_openid":"o","name":"小林"}`),
	}
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		runClean(t, w, file("pets.csv", "_id,_openid,name", "z,o,老大"))
		before := tabletest.Dump(t, w.Driver)
		rehearsal, scratch, err := w.App.Rehearsal()
		if err != nil {
			t.Fatal(err)
		}
		defer scratch.Close()
		all := append(slices.Clone(files), file("pets.csv", "_id,_openid,name", "z,o,老大"))
		dry := runWith(t, rehearsal, importer.Importer{Consent: true}, all...)
		if !reflect.DeepEqual(before, tabletest.Dump(t, w.Driver)) {
			t.Error("the dry run wrote")
		}
		r := run(t, w, all...)
		if !reflect.DeepEqual(dry, r) {
			t.Errorf("dry run:\n%+v\nreal run:\n%+v", dry, r)
		}
		wantRemarks(t, r.Problems,
			"checkins.csv:2: from 0 to 100", "checkins.csv:3: future", "checkins.csv:4: names no day", "checkins.csv:5: score", "checkins.csv:8: checkins.csv:6",
			"events.csv:2: ambiguous", "events.csv:3: confidence", "events.csv:4: status", "events.csv:5: category", "events.csv:6: 500",
			"events.csv:7: not among", "events.csv:8: no words", "gbk.csv: line 2 is not UTF-8",
			"pets.json:1: memory.diet, item 1: date", "pets.json:2: not valid JSON", "pets.json:3: _openid", "pets.json:4: limit of 40",
			"snapshot.csv:2: ambiguous", "snapshot.csv:3: future", "snapshot.csv:4: not a date", "users.json: --collection")
		wantRemarks(t, r.Notes, `pets.json:1: "avatar"`, `pets.json:1: "memory.toys"`)
		wantFacts(t, login(t, w, "o", "薯条"), "爱喝水 2026-03-11", "打喷嚏 2026-03-05", "对鸡肉过敏 2026-03-11 allergy")
	})
}

func TestCollectionCanBeNamed(t *testing.T) {
	w := newWorld(t)
	r := runWith(t, w.App, importer.Importer{Collection: "pets"}, file("a.csv", "_id,_openid,name", "p,o,薯条"), file("b.csv", "petId,date,score", "p,2026-03-01,70"))
	if len(r.Problems) > 0 || r.Pets.Added != 1 || r.Checkins.Added != 1 {
		t.Errorf("report %+v", r)
	}
}

func TestManyFactsOfOnePet(t *testing.T) {
	lines := []string{"petId,category,content,date"}
	for i := range 130 {
		lines = append(lines, fmt.Sprintf("p,health,体重%d克,%s", 3000+i, apptest.Start.AddDate(0, 0, i-130).Format(time.DateOnly)))
	}
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		if r := run(t, w, onePet, file("events.csv", lines...)); r.Memories.Added != 130 {
			t.Errorf("report %+v", r)
		}
		if got := apptest.Contents(login(t, w, "o", "薯条").Memories()); !slices.Equal(got, []string{"体重3129克"}) {
			t.Errorf("the weight is %q, want the latest", got)
		}
	})
}

// FuzzImport holds that no file stops an import, and that none does anything twice.
func FuzzImport(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.Data)
	}
	f.Add([]byte(`{"items":[{"kind":"profile","key":"k","data":{"openId":"x","role":"adult","language":"zh","timezone":"UTC","consent":true}},` +
		`{"kind":"memory","key":"f","data":{"id":"1","category":"identity","content":"护士","date":"2026-01-01","status":"active"}}]}`))
	pets := samples(f)[0]
	f.Fuzz(func(t *testing.T, data []byte) {
		w := newWorld(t)
		run(t, w, pets, importer.File{Name: "data", Data: data})
		runIdle(t, w, pets, importer.File{Name: "data", Data: data})
	})
}

// BenchmarkImport moves in 200 owners, each with a pet, 50 events and 100 check-ins.
func BenchmarkImport(b *testing.B) {
	pets, events, checkins := []string{"_id,_openid,name"}, []string{"petId,category,content,date"}, []string{"petId,date,score"}
	for owner := range 200 {
		pets = append(pets, fmt.Sprintf("p%d,o%d,薯条", owner, owner))
		for i := range 100 {
			day := apptest.Start.AddDate(0, 0, -i).Format(time.DateOnly)
			if checkins = append(checkins, fmt.Sprintf("p%d,%s,80", owner, day)); i%2 == 0 {
				events = append(events, fmt.Sprintf("p%d,health,早上吐了一次毛球，精神还好,%s", owner, day))
			}
		}
	}
	for b.Loop() {
		runClean(b, newWorld(b), file("pets.csv", pets...), file("events.csv", events...), file("checkins.csv", checkins...))
	}
}
