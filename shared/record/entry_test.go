package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/report"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func keeper(t *testing.T) apptest.Owner {
	t.Helper()
	return apptest.New(t, tabletest.Bolt(t), apptest.NoModel).Owner("ann")
}

func amend(o apptest.Owner, id, change string) memory.View {
	return apptest.Do[memory.View](o, "PUT /pets/{pet}/memories/"+id+"?confirm=true", change)
}

func discard(o apptest.Owner, id string) {
	apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+id+"?confirm=true", nil)
}

func vetReport(o apptest.Owner) report.Report {
	return apptest.Do[report.Report](o, "GET /pets/{pet}/report", nil)
}

// riskNames lists what the pet's current risks are called, in order.
func riskNames(o apptest.Owner) (names []string) {
	for _, f := range o.Memories() {
		if f.Risk() && f.Status == memory.Active {
			names = append(names, strings.ToLower(f.Value.Name))
		}
	}
	return slices.Sorted(slices.Values(names))
}

func dueDates(items []report.Item) (dates []string) {
	for _, it := range items {
		dates = append(dates, string(it.Due))
	}
	return slices.Sorted(slices.Values(dates))
}

func TestOneOfTwoAllergensIsTakenBack(t *testing.T) {
	for name, add := range map[string]func(apptest.Owner){
		"in words":  func(o apptest.Owner) { o.Add("health", "Allergic to chicken and beef") },
		"in a form": func(o apptest.Owner) { apptest.Enter(o, "allergy", `{"name":"chicken and beef"}`) },
		"by an edit of the words": func(o apptest.Owner) {
			amend(o, o.Add("health", "Allergic to fish").ID, `{"content":"Allergic to chicken and beef"}`)
		},
		"by an edit of the name": func(o apptest.Owner) {
			amend(o, o.Add("health", "Allergic to fish").ID, `{"value":{"name":"chicken, beef"}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := keeper(t)
			apptest.Do[store.Profile](o, "PUT /me", `{"language":"en"}`)
			add(o)
			denial := o.Add("health", "Not allergic to beef")
			if got := riskNames(o); denial.Status != memory.Pending || !slices.Equal(got, []string{"beef", "chicken"}) {
				t.Fatalf("before the owner's word: %q, and the denial is %s", got, denial.Status)
			}
			apptest.Do[memory.View](o, "POST /pets/{pet}/memories/"+denial.ID+"/confirm", nil)
			if got := riskNames(o); !slices.Equal(got, []string{"chicken"}) {
				t.Errorf("allergies: %q", got)
			}
		})
	}
}

func TestWhatAMemoryIsCanBeChanged(t *testing.T) {
	o := keeper(t)
	id := o.Add("health", "Allergic to chicken").ID
	if f := amend(o, id, `{"content":"Just dislikes chicken","slot":"","category":"diet"}`); f.Slot != "" || len(vetReport(o).Allergies) > 0 {
		t.Errorf("it is still an allergy: %+v", f)
	}
	if f := amend(o, id, `{"slot":"medication","value":{"name":"速诺","dose":"50mg"},"note":"随餐"}`); f.Content != "在用速诺 50mg；随餐" || f.Category != memory.Health {
		t.Errorf("as a medicine: %+v", f)
	}
	if f := amend(o, id, `{"value":{"perDay":2,"until":"2026/3/20"}}`); f.Content != "速诺 50mg 每天2次 用到2026-03-20；随餐" {
		t.Errorf("parts that are not named must stay, and the words follow: %+v", f)
	}
	if f := amend(o, id, `{"value":{"until":""}}`); f.Value != (memory.Value{Name: "速诺", Dose: "50mg", PerDay: 2}) {
		t.Errorf("an empty part must be cleared: %+v", f.Value)
	}
	if f := o.Add("health", "对鸡肉过敏", apptest.JSON{"value": apptest.JSON{}}); f.Slot != "" {
		t.Errorf("a form's \"no slot\" must stand: %+v", f)
	}
}

func TestVaccinesAndParasiteCare(t *testing.T) {
	o := keeper(t)
	o.Add("health", "做了体内外驱虫", apptest.JSON{"date": "2026-03-01"})
	if got, want := dueDates(vetReport(o).Deworming), []string{"2026-03-31", "2026-05-30"}; !slices.Equal(got, want) {
		t.Errorf("the next are due on %q, want %q", got, want)
	}

	apptest.Enter(o, "vaccine_date", `{"kind":"rabies","date":"2025-06-01"}`)
	mistake := apptest.Enter(o, "vaccine_date", `{"kind":"rabies","date":"2026-03-01"}`)
	if r := vetReport(o); !strings.Contains(r.Text, "更早的疫苗\n- 打了狂犬疫苗 · 2025-06-01\n") {
		t.Errorf("the earlier vaccine is not in the report:\n%s", r.Text)
	}
	discard(o, mistake.ID)
	undated := apptest.Enter(o, "vaccine_date", `{"kind":"core"}`)
	if got := dueDates(vetReport(o).Vaccines); !slices.Equal(got, []string{"", "2026-06-01"}) {
		t.Errorf("the earlier one must count again, and one without a date has no due date: %q", got)
	}
	amend(o, undated.ID, `{"date":"2026-01-05"}`)
	if got := dueDates(vetReport(o).Vaccines); !slices.Equal(got, []string{"2026-06-01", "2027-01-05"}) {
		t.Errorf("once it has a date: %q", got)
	}
}

func TestNoneFillsEverySlotThatOffersIt(t *testing.T) {
	o := keeper(t)
	for _, form := range apptest.All[record.SlotForm](o, "/slots") {
		if slices.Contains(form.Parts, "none") {
			apptest.Enter(o, string(form.Slot), `{"none":true}`)
		}
	}
	if s := apptest.Do[memory.PetSnapshot](o, "GET /pets/{pet}/snapshot", nil); s.Completeness != 100 {
		t.Errorf("still missing: %q", s.Missing)
	}
}

func TestAFormIsRefusedByName(t *testing.T) {
	o := keeper(t)
	for body, want := range map[string]string{
		`{"slot":"vaccine_date","value":{"date":"2026-03-12"}}`:      "future",
		`{"slot":"medication","value":{"name":"速诺","perDay":"two"}}`: "value.perDay",
	} {
		if r := o.Send("POST /pets/{pet}/memories", body); r.Fault() != fault.Invalid || !strings.Contains(r.Body.String(), want) {
			t.Errorf("%s: got %s, want a refusal with %q", body, r.Body, want)
		}
	}
	weight := apptest.Enter(o, "weight", `{"kg":4.2}`)
	if r := o.Send("PUT /pets/{pet}/memories/"+weight.ID+"?confirm=true", `{"value":{"kg":42}}`); r.Fault() != fault.Invalid || len(o.Memories()) != 1 {
		t.Errorf("got %s, and %d memories", r.Body, len(o.Memories()))
	}
}

func TestMedicinesThroughTheirDoses(t *testing.T) {
	o := keeper(t)
	want := func(step, want string) {
		t.Helper()
		var lines []string
		for _, m := range apptest.All[record.Medicine](o, "/pets/{pet}/medicines") {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(m.Name, " ", m.Regimen, " ", m.State, " ", m.Ended, " ", len(m.Earlier))), " "))
		}
		if got := strings.Join(lines, "|"); got != want {
			t.Fatalf("%s:\n got %s\nwant %s", step, got, want)
		}
	}
	apptest.Enter(o, "medication", `{"name":"速诺","dose":"50mg","until":"2026-03-12"}`)
	first := apptest.Enter(o, "medication", `{"name":"prednisolone","dose":"5 mg","perDay":2}`)
	o.World.Advance(48 * time.Hour)
	apptest.Enter(o, "medication", `{"name":"Prednisolone","dose":"2.5 mg","perDay":1}`)
	const course = "|速诺 50mg over 2026-03-12 0"
	want("a new dose", "prednisolone 2.5 mg 每天1次 current 1"+course)
	if text := vetReport(o).Text; !strings.Contains(text, "正在用药\n- prednisolone 2.5 mg 每天1次 · 2026-03-13 · 此前5 mg 每天2次\n\n近90天停用的药\n- 速诺 50mg · 2026-03-12停用\n") {
		t.Errorf("the report:\n%s", text)
	}

	said := o.Add("health", "Stopped prednisolone")
	want("a stop in words", "prednisolone 2.5 mg 每天1次 current 1"+course)
	discard(o, said.ID)
	stop := "POST /pets/{pet}/medicines/" + first.ID + "/stop"
	if r := o.Send(stop, nil); r.Fault() != fault.ConfirmationRequired {
		t.Errorf("without confirm: %s", r.Body)
	}
	stopped := apptest.Do[memory.View](o, stop+"?confirm=true", nil)
	want("a stop", "prednisolone 2.5 mg 每天1次 over 2026-03-13 1"+course)
	if r := o.Send(stop+"?confirm=true", nil); r.Fault() != fault.Conflict {
		t.Errorf("a second stop: %s", r.Body)
	}
	apptest.Do[memory.View](o, "POST /pets/{pet}/memories/"+stopped.ID+"/undo?confirm=true", apptest.JSON{"version": stopped.Version})
	want("undone", "prednisolone 2.5 mg 每天1次 current 1"+course)

	nameless := o.Add("health", "每天一粒小白片", apptest.JSON{"slot": "medication", "value": apptest.JSON{}})
	o.Add("health", "Stopped prednisolone today")
	for _, id := range []string{nameless.ID, first.ID} {
		apptest.Do[memory.View](o, "POST /pets/{pet}/medicines/"+id+"/stop?confirm=true", nil)
	}
	if r := vetReport(o); len(r.Medicines) > 0 || len(r.EndedMedicines) != 3 {
		t.Errorf("a nameless medicine, and one whose stop was waiting, must end too:\n%s", r.Text)
	}
}

func TestMeasurementsAreCorrectedAsMemories(t *testing.T) {
	o := keeper(t)
	want := func(query, want string) {
		t.Helper()
		var got string
		for _, s := range apptest.All[care.Series](o, "/pets/{pet}/measurements?name="+query) {
			got += "|" + s.Name + " " + s.Unit
			for _, p := range s.Points {
				got += fmt.Sprint(" ", p.Date[5:], "=", p.Amount)
			}
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	want("", "")
	latest := apptest.Enter(o, "measurement", `{"name":"CREA","amount":210,"unit":"µmol/L"}`)
	wrong := apptest.Enter(o, "measurement", `{"name":"crea","amount":2400,"unit":"umol/l","date":"2026-02-01","low":71,"high":212}`)
	apptest.Enter(o, "measurement", `{"name":"CREA","amount":2.4,"unit":"mg/dL"}`)
	apptest.Enter(o, "weight", `{"amount":9,"unit":"斤","date":"2026-03-01"}`)
	apptest.Enter(o, "weight", `{"amount":10,"unit":"lb"}`)
	amend(o, wrong.ID, `{"value":{"amount":240},"date":"2026-02-02"}`)
	want("", "|weight kg 03-01=4.5 03-11=4.536|CREA mg/dL 03-11=2.4|CREA µmol/L 02-02=240 03-11=210")
	if text := vetReport(o).Text; !strings.Contains(text, "- CREA µmol/L · 240↑ (2026-02-02) → 210 (2026-03-11) · 最低210 (2026-03-11) · 最高240↑ (2026-02-02) · 参考范围71–212\n") {
		t.Errorf("the report:\n%s", text)
	}
	discard(o, latest.ID)
	want("Crea", "|CREA mg/dL 03-11=2.4|crea umol/l 02-02=240")
}

func TestADeathIsTakenBackWithTheTick(t *testing.T) {
	o := keeper(t)
	apptest.Enter(o, "deceased", `{}`)
	if pet := apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"name":"芝麻"}`); !pet.Deceased || len(o.Memories()) != 1 {
		t.Fatalf("the pet is not marked: %+v", pet)
	}
	apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"deceased":false}`)
	if pet := apptest.Do[store.Pet](o, "GET /pets/{pet}", nil); pet.Deceased || len(o.Memories()) > 0 {
		t.Errorf("%+v, with %q", pet, apptest.Contents(o.Memories()))
	}
}

func TestSearchByPartOfAWord(t *testing.T) {
	o := keeper(t)
	o.Add("health", "Takes prednisolone")
	o.Add("health", "Prednisone upset her stomach")
	if got := apptest.Contents(apptest.All[memory.View](o, "/pets/{pet}/memories?limit=1&q=predni")); len(slices.Compact(got)) != 2 {
		t.Errorf("found %q, want both, a page each", got)
	}
}

func TestTheReportHoldsOnlyPlainText(t *testing.T) {
	o := keeper(t)
	const hidden = "\u202e\x1b\u2066"
	apptest.Do[store.Pet](o, "PUT /pets/{pet}", apptest.JSON{"breed": "橘" + hidden + "猫"})
	o.Add("health", "吐了"+hidden+"两次")
	for slot, value := range map[string]apptest.JSON{
		"medication":  {"name": "速" + hidden + "诺", "dose": hidden + "12.5mg"},
		"measurement": {"name": "肌" + hidden + "酐", "amount": 1, "unit": hidden + "g"},
	} {
		apptest.Do[memory.View](o, "POST /pets/{pet}/memories", apptest.JSON{"slot": slot, "value": value, "note": "随" + hidden + "餐"})
	}
	if all := fmt.Sprint(vetReport(o)); strings.ContainsAny(all, hidden) || !strings.Contains(all, "速诺 12.5mg · 随餐") {
		t.Errorf("%q", all)
	}
}
