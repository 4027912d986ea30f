package upkeep_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"petlore/shared/alert"
	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func TestAnOccurrenceIsMarkedOnce(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		const due = "2026-03-11T08:00:00+08:00"
		h := homeIn(t, w)
		Do[JSON](h.Owner, "PUT /me", `{"nickname":"小安"}`)
		id := h.set(twiceDaily).ID
		h.mark(id, due, "done")
		if r := h.mark(id, due, "skipped"); r.Fault() != fault.Conflict || !strings.Contains(r.Body.String(), "done by 小安 at 2026-03-11T10:00") {
			t.Errorf("a second mark: got %s", r.Body)
		}
		h.mark(id, due, "open")
		h.wantDay("", "08:00 喂药 open", "20:00 喂药 open")
		h.mark(id, due, "skipped")
		if log := All[record.Occurrence](h.Owner, "/pets/{pet}/reminders/"+id+"/log"); len(log) != 1 || log[0].Status != care.Skipped || log[0].By != "小安" {
			t.Errorf("the log is %+v", log)
		}
		if r := h.mark(id, "2026-03-11T09:00:00+08:00", "done"); r.Fault() != fault.Invalid {
			t.Errorf("a time that is no occurrence: got %s", r.Body)
		}
	})
}

func TestBadRemindersAreRefusedByName(t *testing.T) {
	h := newHome(t)
	var thirteen []string
	for hour := range 13 {
		thirteen = append(thirteen, fmt.Sprint(hour, ":00"))
	}
	for _, tt := range []struct {
		body   JSON
		detail string
	}{
		{JSON{"text": " \n"}, "text is empty"},
		{JSON{"text": strings.Repeat("药", 201)}, "200 characters"},
		{JSON{"text": "a", "times": thirteen}, "12 times a day"},
		{JSON{"text": "a", "times": []string{"24:00"}}, "times: "},
		{JSON{"text": "a", "date": "03/05/2026"}, "ambiguous"},
		{JSON{"text": "a", "date": "2026-02-30"}, "date: "},
		{JSON{"text": "a", "until": "2026-03-10"}, "until is before date"},
		{JSON{"text": "a", "everyDays": 1, "everyMonths": 1}, "not both"},
		{JSON{"text": "a", "everyDays": -1}, "everyDays"},
		{JSON{"text": "a", "memoryId": h.Add("behavior", "怕打雷").ID}, "memoryId"},
	} {
		if r := h.Send("POST /pets/{pet}/reminders", tt.body); r.Fault() == "" || !strings.Contains(r.Body.String(), tt.detail) {
			t.Errorf("%v: got %s, want %q", tt.body, r.Body, tt.detail)
		}
	}
	for i := range 100 {
		h.set(JSON{"text": fmt.Sprint(i), "times": thirteen[1:], "everyDays": 1})
	}
	if r := h.Send("POST /pets/{pet}/reminders", twiceDaily); r.Fault() != fault.TooLarge || !strings.Contains(r.Body.String(), "100 reminders") {
		t.Errorf("the 101st: got %s", r.Body)
	}
	h.waitUntil("03-11 11:00")
	overdue := 0
	all := All[record.Occurrence](h.Owner, "/me/today?limit=200")
	for _, o := range all {
		if o.Overdue {
			overdue++
		}
	}
	if len(all) != 1200 || overdue != 100 {
		t.Errorf("at both limits, got %d occurrences and %d overdue", len(all), overdue)
	}
}

func TestRemindersAreExportedRestoredAndErased(t *testing.T) {
	h := newHome(t)
	id := h.set(twiceDaily).ID
	h.waitUntil("03-12 10:00")
	h.mark(id, "2026-03-12T08:00:00+08:00", "done")
	var row care.Reminders
	var log []care.Mark
	for _, r := range All[store.Record](h.Owner, "/me/export") {
		var err error
		switch r.Kind {
		case store.RemindersRecord:
			err = json.Unmarshal(r.Data, &row)
		case store.OccurrenceRecord:
			log = append(log, care.Mark{})
			err = json.Unmarshal(r.Data, &log[len(log)-1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	Do[JSON](h.Owner, "DELETE /pets/{pet}?confirm=true", nil)
	h.waitUntil("03-12 11:00")
	for _, item := range tabletest.Dump(t, h.World.Driver) {
		if text := item.Partition + item.Sort + string(item.Data); strings.Contains(text, h.PetID) || strings.Contains(text, "喂药") {
			t.Errorf("erasure left %s", text)
		}
	}

	h.Owner = h.WithPet("薯条", "cat")
	for range 2 {
		if err := record.Restore(t.Context(), h.World.App.Store, h.Access(), row, log); err != nil {
			t.Fatal(err)
		}
	}
	h.wantDay("2026-03-11", "08:00 喂药 open", "20:00 喂药 open!")
	h.wantDay("", "08:00 喂药 done", "20:00 喂药 open")
}

func TestEachVaccineIsDueByItsNameAndAnUndatedOneSaysSo(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"钩端螺旋体", "犬窝咳"} {
		h.record(memory.VaccineDate, JSON{"kind": "other", "name": name, "date": "2025-03-15"})
	}
	h.record(memory.VaccineDate, JSON{"kind": "rabies"})
	var got []string
	for _, c := range All[alert.Care](h.Owner, "/pets/{pet}/due") {
		got = append(got, c.Name+string(c.Due))
	}
	if want := "狂犬疫苗 钩端螺旋体2026-03-15 犬窝咳2026-03-15"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	h.waitUntil("03-11 12:00")
	h.waitUntil("03-12 12:00")
	if sent := fmt.Sprint(h.wx.Sent()); len(h.wx.Sent()) != 2 || !strings.Contains(sent, "钩端螺旋体") || !strings.Contains(sent, "犬窝咳") {
		t.Errorf("WeChat got %s", sent)
	}
}
