package language_test

import (
	"fmt"
	"strings"
	"testing"

	"petlore/shared/language"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"4.6kg": "4.6kg", "４．６ＫＧ": "4.6kg", "四点六公斤": "4.6kg", "4点6千克": "4.6kg", "4。6公斤": "4.6kg",
		"4公斤6": "4.6kg", "4公斤6芝麻3公斤": "4.6kg 3kg", "four point six kilos": "4.6kg", "4 kg 600 g": "4.6kg",
		"5公斤一直没变": "5kg 1", "4公斤3个月": "4kg 3month", "4公斤半年前": "4kg 0.5year", "4kg5.5kg": "4kg 5.5kg",
		"1,150 g": "1150g", "6,3 kg": "6.3kg", "4,250 kg": "4.25kg", "1,200,000": "1.2e+06", "0,125 mg": "0.125mg",
		"肌酐200,3天后复查": "200 3day", "体重6，3岁": "6 3age", "2026.1.5": "2026 1 5", "1/2/2026": "1 2 2026", "12/25": "12 25",
		"七斤半": "7.5jin", "七斤二两": "7.2jin", "七斤二": "7.2jin", "八斤两天没吃": "8jin 2day", "二两": "2liang", "十两": "10liang",
		"2 lb 14 oz": "2.875lb", "2lbs, 8oz": "2.5lb", "8臺斤": "8taijin", "三十九度五": "39.5degree",
		"两": "2", "兩個多月": "2month", "一个半月": "1.5month", "半个月": "0.5month", "一年半": "1.5year", "3月5号": "3 5",
		"半片": "0.5tablet", "一片半": "1.5tablet", "每天一次半片": "1times 0.5tablet", "四分之一片": "0.25tablet",
		"1/2 tab": "0.5tablet", "½": "0.5", "1½ pills": "1.5tablet", "1 1/2 pills": "1.5tablet", "give .5 ml": "0.5ml",
		"七八次": "8times", "一两天": "2day", "三四十": "40", "十七八斤": "18jin", "十几次": "13times", "好几天": "3day", "3-4 times": "3 4times",
		"一万二": "12000", "1万2": "12000", "1.5万": "15000", "两百三": "230", "一百零五": "105", "两千三百五十克": "2350g", "十二万": "120000",
		"二零二四年": "2024year", "八点十分": "8 10", "千万别吃百合": "", "几乎": "", "a cat": "",
		"forty-eight hours": "48hour", "a hundred and five": "105", "two thousand three hundred": "2300",
		"half": "0.5", "half an hour": "0.5hour", "a quarter of a tablet": "0.25tablet", "three quarters": "0.75",
		"twice a day": "2times 1day", "four and a half pounds": "4.5lb", "a year and a half": "1.5year",
		"a couple of days": "2day", "the third day": "3day", "3rd day": "3day", "a 10-day course": "10day", "a fortnight": "2week",
	} {
		var got []string
		for _, a := range language.FindAmounts(text) {
			got = append(got, fmt.Sprint(a.Value, a.Unit))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFindGivesOffsets(t *testing.T) {
	const text = "體重 ７斤半了"
	if a := language.FindAmounts(text)[0]; text[a.Start:a.End] != "７斤半" {
		t.Errorf("got %q, want the amount and its unit", text[a.Start:a.End])
	}
}

func TestIn(t *testing.T) {
	for _, tt := range []struct {
		text  string
		value float64
		want  bool
	}{
		{"七斤半", 7.5, true}, {"七斤半", 7, true}, {"七斤半", 3.75, false},
		{"2 lb 14 oz", 14, true}, {"七八次", 7, true}, {"1,150", 1.15, true}, {"a third of a pill", 0.33, true},
		{"one scoop", 1, true}, {"a scoop", 1, true}, {"twice", 2, true},
		{"15mg", 5, false}, {"15mg", 1.5, false}, {"2.5mg", 25, false}, {"2.5mg", 5, false}, {"0.5mg", 5, false}, {"", 0, false},
	} {
		if got := language.StatesNumber(tt.text, tt.value); got != tt.want {
			t.Errorf("%v in %q: got %v, want %v", tt.value, tt.text, got, tt.want)
		}
	}
}

func TestKg(t *testing.T) {
	for unit, want := range map[string]float64{
		"KG": 10, "公斤": 10, "斤": 5, "jin": 5, "台斤": 6, "lbs.": 4.536, "磅": 4.536, "oz": 0.283, "g": 0.01, "克": 0.01, "mg": 0, "kg/day": 0, "": 0,
	} {
		if got, ok := language.Kg(10, unit); got != want || ok != (want > 0) {
			t.Errorf("10 %q: got %v, %v, want %v", unit, got, ok, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("七斤二两 1,150.5 and a half 十二万零三点五 a hundred and 1 1/2\xff")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, a := range language.FindAmounts(text) {
			if a.Start < end || a.End <= a.Start || a.End > len(text) || !language.StatesNumber(text, a.Value) {
				t.Fatalf("%q: %+v is out of place, or not in it", text, a)
			}
			end = a.End
		}
	})
}
