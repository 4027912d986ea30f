package record_test

import (
	"fmt"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/fault"
)

func reading(value string) string { return `{"slot":"measurement","value":{` + value + `}}` }

func TestReadingsFormSeries(t *testing.T) {
	o := cat(t)
	for _, value := range []string{
		`"name":"血糖","amount":9.1,"unit":"mmol/L","time":"9:30"`, `"name":"血糖","amount":18.2,"unit":"mmol/l","time":"07:00"`, `"name":"血糖","amount":14.2`,
		`"name":"T4","amount":0.5,"bound":"＜"`, `"name":"NEU%","amount":60`, `"name":"NEU#","amount":5`,
		`"name":"CREA","amount":2.4,"unit":"mg/dL"`, `"name":"CREA","amount":210,"unit":"µmol/L"`, `"name":"CREA","amount":3`,
	} {
		post(o, reading(value))
	}
	var got []string
	for _, s := range All[care.Series](o, "/pets/{pet}/measurements") {
		line := s.Name + " " + s.Unit + ":"
		for _, p := range s.Points {
			line += fmt.Sprint(" ", p.Time, "=", p.Bound, p.Amount)
		}
		got = append(got, line)
	}
	want := "CREA : =3 | CREA mg/dL: =2.4 | CREA µmol/L: =210 | NEU# : =5 | NEU% : =60 | T4 : =<0.5 | 血糖 mmol/L: 07:00=18.2 09:30=9.1 =14.2"
	if got := strings.Join(got, " | "); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestAReadingOfTodayPastItsLimitWarns(t *testing.T) {
	o := cat(t)
	for value, want := range map[string]bool{
		`"name":"血糖","amount":2.1,"unit":"mmol/L"`: true, `"name":"Blood glucose","amount":38,"unit":"mg/dL"`: true, `"name":"血糖","amount":2.4`: true,
		`"name":"静息呼吸频率","amount":80,"unit":"次/分"`: true, `"name":"体温","amount":40.6`: true, `"name":"temp","amount":105,"unit":"°F"`: true,
		`"name":"血糖","amount":2.2,"date":"2026-03-10"`: false, `"name":"血糖","amount":18.2`: false, `"name":"glucose","amount":90`: false,
		`"name":"urine glucose","amount":1`: false, `"name":"呼吸","amount":24`: false, `"name":"temp","amount":101.5`: false,
	} {
		if got := post(o, reading(value)).Urgent; (got != nil) != want {
			t.Errorf("%s: got %+v", value, got)
		}
	}
	for _, amount := range []string{"-5", "99999"} {
		WantFault(t, amount, o.Send("POST /pets/{pet}/memories", reading(`"name":"呼吸","amount":`+amount)), fault.Invalid)
	}
}

func TestAReceiptSaysWhatHoldsNow(t *testing.T) {
	o := cat(t)
	post(o, `{"slot":"diet_brand","content":"主粮是皇家","date":"2026-02-01","value":{}}`)
	WantIn(t, post(o, `{"slot":"diet_brand","content":"主粮是渴望","date":"2025-10-01","value":{}}`).Receipt.Text, "历史", "现在仍是：主粮是皇家")
}
