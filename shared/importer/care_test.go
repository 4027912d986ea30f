package importer_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"petlore/shared/app/apptest"
	"petlore/shared/importer"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/report"
)

func TestCellsThatNameNothing(t *testing.T) {
	for _, tt := range []struct {
		column string
		cells  []string
		want   string // "" for no fact, and a note
	}{
		{"chronic_disease", []string{"健康", "正常", "身体健康", "一切正常。", "健康，无异常", "Healthy", "normal"}, "没有慢性病 @ chronic_disease none"},
		{"allergy", []string{"正常", "未发现", "NKA", "none known", "Nil"}, "没有过敏 @ allergy none"},
		{"allergy", []string{"NKDA", "n.k.d.a.", "无药物过敏", "待确认", "暂未检测", "TBD", "not tested", "正常，待查"}, ""},
		{"chronic_disease", []string{"待查", "未体检"}, ""},
		{"diet_brand", []string{"待定", "正常"}, ""},
		{"spayed", []string{"待确认"}, ""},
	} {
		for _, cell := range tt.cells {
			t.Run(tt.column+" "+cell, func(t *testing.T) {
				w := newWorld(t)
				r := run(t, w, onePet, snapshot(tt.column, fmt.Sprintf("%q", cell)))
				wantFacts(t, login(t, w, "o", "薯条"), parted(tt.want)...)
				if tt.want == "" {
					wantRemarks(t, r.Notes, "snapshot.json:1: is taken as unknown")
				}
			})
		}
	}
	w := newWorld(t)
	runClean(t, w, onePet, snapshot("allergy", `"鸡肉待确认"`))
	if all := login(t, w, "o", "薯条").Memories(); len(all) != 1 || !all[0].Risk() {
		t.Errorf("an allergen in doubt must stay a risk: %+v", all)
	}
}

func TestEncodings(t *testing.T) {
	const pets = "_id,_openid,name,type\r\np,o,薯条,猫\r\n"
	for _, tt := range []struct {
		name    string
		saved   encoding.Encoding
		flag    string
		problem string
	}{
		{"GBK, undeclared", simplifiedchinese.GBK, "", "--encoding gbk"},
		{"GBK", simplifiedchinese.GBK, "GBK", ""},
		{"GBK, declared as UTF-8", simplifiedchinese.GBK, "utf-8", "--encoding gbk"},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "", ""},
		{"UTF-16, big end first", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "", ""},
		{"a mark beats the flag", unicode.UTF8BOM, "gbk", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			data, err := tt.saved.NewEncoder().Bytes([]byte(pets))
			if err != nil {
				t.Fatal(err)
			}
			w := newWorld(t)
			r := runWith(t, w.App, importer.Importer{Encoding: tt.flag}, importer.File{Name: "pets.csv", Data: data})
			if tt.problem != "" {
				wantRemarks(t, r.Problems, "pets.csv: "+tt.problem)
			} else {
				login(t, w, "o", "薯条")
			}
		})
	}
	if _, err := (importer.Importer{Encoding: "chinese-ish"}).Run(t.Context(), onePet); err == nil || !strings.Contains(err.Error(), "chinese-ish") {
		t.Errorf("an unknown encoding: %v", err)
	}
}

// careRecord is what the care routes answer, without what a move changes.
func careRecord(o apptest.Owner) string {
	moved := regexp.MustCompile(`"(id|memoryId|questionId|petId|replaces|updatedAt|seq|version|mentionedAt)":("[^"]*"|\d+)`)
	var all []string
	for _, route := range []string{"/pets/{pet}/medicines", "/pets/{pet}/measurements", "/pets/{pet}/reminders", "/me/today?date=2026-03-12"} {
		all = append(all, moved.ReplaceAllString(o.Send("GET "+route, nil).Body.String(), ""))
	}
	return strings.Join(all, "\n") + apptest.Do[report.Report](o, "GET /pets/{pet}/report", nil).Text
}

func TestExportCarriesTheCareRecord(t *testing.T) {
	const days = 5
	from, to := newWorld(t), newWorld(t)
	o := from.Owner("o")
	add := func(slot string, value apptest.JSON) memory.View {
		return apptest.Do[memory.View](o, "POST /pets/{pet}/memories", apptest.JSON{"slot": slot, "value": value})
	}
	first := add("medication", apptest.JSON{"name": "贝那普利", "dose": "5mg", "times": []string{"08:00"}})
	other := add("medication", apptest.JSON{"name": "泼尼松龙", "dose": "1片"})
	daily := apptest.Do[record.Reminder](o, "POST /pets/{pet}/reminders", apptest.JSON{"memoryId": first.ID, "everyDays": 1})
	add("vaccine_date", apptest.JSON{"kind": "rabies", "date": "2026-03-01", "due": "2029-03-01"})
	for day, dose := range [days]string{"2.5mg", "5mg", "1mg", "2mg", "3mg"} {
		from.Wait(24 * time.Hour)
		add("medication", apptest.JSON{"name": "贝那普利", "dose": dose})
		add("measurement", apptest.JSON{"name": "肌酐", "amount": 200 + day%2, "unit": "µmol/L", "high": 212})
	}
	apptest.Do[struct{}](o, "POST /pets/{pet}/reminders/"+daily.ID+"/log", `{"due":"2026-03-12T08:00:00+08:00","status":"done"}`)
	apptest.Do[struct{}](o, "POST /pets/{pet}/medicines/"+other.ID+"/stop?confirm=true", nil)
	add("medication", apptest.JSON{"name": "贝那普利", "stopped": true})

	to.Advance(days*24*time.Hour + time.Minute)
	pages := exportOf(o, 200)
	r := run(t, to, pages...)
	wantRemarks(t, r.Problems)
	moved := login(t, to, "o", "薯条")
	if got, want := careRecord(moved), careRecord(o); got != want || r.Reminders.Added != 1 || r.Occurrences.Added != 1 || !strings.Contains(got, `"done"`) {
		t.Errorf("report %+v\n got %s\nwant %s", r, got, want)
	}
	runIdle(t, from, pages...)
	runIdle(t, to, pages...)
	apptest.Do[struct{}](moved, "DELETE /pets/{pet}/reminders/"+daily.ID, nil)
	runIdle(t, to, pages...)
}
