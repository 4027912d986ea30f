package importer

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
)

var columns = []string{"petId", "score"}

// describe gives each row as "line:petId=score", or "line:!" and its error.
func describe(name, text string) string {
	f, err := readTable(name, []byte(text), columns)
	if err != nil {
		return "!" + err.Error()
	}
	var out []string
	for _, r := range f.Rows {
		if r.Err != nil {
			out = append(out, fmt.Sprintf("%d:!%v", r.Line, r.Err))
		} else {
			out = append(out, fmt.Sprintf("%d:%s=%s", r.Line, r.Get("petId"), r.Get("score")))
		}
	}
	return strings.Join(out, " ")
}

var readCases = []struct {
	name, text string
	want       string // * stands for anything
}{
	{"a.csv", "petId,score\na,1\nb,2", "2:a=1 3:b=2"},
	{"a.csv", "\ufeffPET_ID; Score \r\n\r\n;\r\na; 1\r\nPET_ID; Score \r\n", "4:a=1"},
	{"a.csv", "petId\tscore\r\t1\r", "2:=1"},
	{"a.csv", "[导出] \"三月\", 打卡\nsep=;\nPet ID;score\n\"a;\nb\";1\nc;2", "4:a;\nb=1 6:c=2"},
	{"a.csv", "petId,score\na,7,5\nb\nc,3", "2:!*3 cells* 3:!*1 cells* 4:c=3"},
	{"a.csv", "petId,score\n\"a,1\nb,2\n", "2:!*up to line 3*"},
	{"a.csv", "petId,score,Score\na,1,1\nb,1,2", "2:a=1 3:!*twice*"},
	{"a.csv", "petId,score\na,\"{\"\"$numberInt\"\":\"\"7\"\"}\"", "2:a=7"},
	{"a.csv", "a,1\nb,2", "!*header*"},
	{"a.csv", "p\x00e\x00", "!line 1 is not UTF-8*"},
	{"a.csv", " \n", "!*empty"},
	{"a", `{"petId":"a","score":1}` + "\n\n" + `{"PETID":{"$oid":"b"},"score":null}`, "1:a=1 3:b="},
	{"a.json", "[\n  {\n    \"petId\": \"a\"\n  },\n  7,\n  {\"score\": {\"$date\": {\"$numberLong\": \"5\"}}}\n]", "2:a= 5:!not a JSON object 6:=5"},
	{"a.json", "{\"petId\":\"a\",\n{\"petId\":\"b\"}", "1:!not valid JSON* 2:b="},
	{"a.json", "[\n  {\n    petId: 1\n  },\n  {\"petId\":\"b\"}\n]", "2:!*up to line 4* 5:b="},
	{"a.json", `[{"petId":"a"},{petId},{"petId":"b"}]`, "1:a= 1:!*rest of the line*"},
	{"a.json", `[{"petId":"a"},`, "1:a= 1:!*cut short"},
	{"a.json", `{"petId":"a","petId":"b"}`, "1:!*twice*"},
}

func TestRead(t *testing.T) {
	for _, tt := range readCases {
		if got := describe(tt.name, tt.text); !glob(tt.want, got) {
			t.Errorf("%q: got %q, want %q", tt.text, got, tt.want)
		}
	}
}

func glob(pattern, s string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(s)
}

func TestTime(t *testing.T) {
	for want, cells := range map[civil.Date][]string{
		"2026-03-05": {
			"2026-03-05", "2026/3/5", "2026年3月5日", "２０２６．３．５", "20260305", "5 Mar 2026", "05-MAR-2026", "March 5, 2026",
			"2026-03-04T16:00:00.000Z", "2026-03-05T15:59:59Z", "2026-03-05T23:59:59", "2026/3/5 23:59", "2026-03-05 0:00:00", "2026年3月5日 下午11:30",
			"2026-03-05 11:30 PM", "2026-03-04T12:30:00-03:30", "2026-03-05T21:29+05:30", "2026-03-04 16:00:00 +0000 UTC", "1772640000", "1772726399999",
			"Thu Mar 05 2026 00:30:00 GMT+0800 (中国标准时间)", "Wed, 04 Mar 2026 16:00:00 GMT",
		},
		"2026-03": {"2026-03", "2026年3月"},
		"": {
			"", "03/05/2026", "3/5/26", "03/05/2026 10:00", "5.3.2026", "46086", "2026030510", "202603051030", "2026-02-30", "2026-03-05 25:00",
			"2026-03 10:00", "2026-03-05 10:00 PST", "昨天", "0",
		},
	} {
		for _, cell := range cells {
			if got, _, err := readTime(cell); got != want || (err == nil) != (want != "") {
				t.Errorf("Time(%q) = %q, %v; want %q", cell, got, err, want)
			}
		}
	}
}

func TestNumber(t *testing.T) {
	for cell, want := range map[string]float64{"85": 85, "８５": 85, "85.0": 85, "0,9": 0.9, "0,875": 0.875, ".5": 0.5, "8.5E+01": 85} {
		if got, err := readNumber(cell); got != want || err != nil {
			t.Errorf("Number(%q) = %v, %v; want %v", cell, got, err, want)
		}
	}
	for _, cell := range []string{"", "1,000", "NaN", "Inf", "0x10", "1_0", "1e999", "八十"} {
		if got, err := readNumber(cell); err == nil {
			t.Errorf("Number(%q) = %v, want an error", cell, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, tt := range readCases {
		f.Add(tt.name, tt.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file, _ := readTable(name, []byte(text), columns)
		last := 1
		for _, r := range file.Rows {
			if r.Line < last || r.Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") || r.Err != nil && r.Cells != nil {
				t.Fatalf("row %+v after line %d", r, last)
			}
			last = r.Line
		}
	})
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"2026-03-04T16:00:00-03:30", "1772640000", "0,9", `["a",{"$date":1}]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if date, at, err := readTime(cell); err == nil && !date.Within(civil.Date(at.Format(time.DateOnly)), "") {
			t.Errorf("Time(%q) = %q, %v", cell, date, at)
		}
		if n, err := readNumber(cell); err == nil && (math.IsNaN(n) || math.IsInf(n, 0)) {
			t.Errorf("Number(%q) = %v", cell, n)
		}
		if _, err := listItems(cell); err != nil && !isNested(cell) {
			t.Errorf("List refuses the plain text %q", cell)
		}
	})
}
