package record_test

import (
	"slices"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store/tabletest"
)

// cat returns an owner with a cat, at ten on 11 March 2026, and no model.
func cat(t *testing.T) Owner { return New(t, tabletest.Bolt(t), NoModel).Owner("ann") }

func TestAListOfNamesIsSeveralRisks(t *testing.T) {
	owner := cat(t)
	for _, tt := range []struct {
		slot memory.Slot
		name string
		want []string
	}{
		{memory.Allergy, "鸡肉、牛肉", []string{"鸡肉", "牛肉"}},
		{memory.Allergy, "鸡肉，牛肉", []string{"鸡肉", "牛肉"}},
		{memory.Allergy, "chicken and kangaroo", []string{"chicken", "kangaroo"}},
		{memory.Allergy, "鸡肉和牛肉", []string{"鸡肉", "牛肉"}},
		{memory.Allergy, "青霉素过敏", []string{"青霉素"}},
		{memory.Allergy, "无", []string{""}},
		{memory.Allergy, "和牛", []string{"和牛"}},
		{memory.ChronicDisease, "糖尿病、慢性肾病", []string{"糖尿病", "慢性肾病"}},
		{memory.ChronicDisease, "foot and mouth", []string{"foot and mouth"}},
	} {
		o := owner.WithPet("薯条", "cat")
		Do[JSON](o, "POST /pets/{pet}/memories", JSON{"slot": tt.slot, "value": JSON{"name": tt.name}})
		var got []string
		for _, f := range slices.Backward(o.Memories()) {
			got = append(got, f.Value.Name)
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q; want %q", tt.name, got, tt.want)
		}
	}
}

func TestAnEditKeepsTheOwnersWordsWhileTheyAreTrue(t *testing.T) {
	owner := cat(t)
	for _, tt := range []struct{ content, change, want string }{
		{"打了猫三联", `{"value":{"date":"2026-03-02"}}`, "打了猫三联"},
		{"打了猫三联", `{"value":{"kind":"core","date":"2026-03-02"},"note":""}`, "打了猫三联"},
		{"打了猫三联", `{"value":{"kind":"rabies"},"note":""}`, "打了狂犬疫苗"},
		{"打了猫三联", `{"note":"左后腿"}`, "打了核心疫苗（联苗）；左后腿"},
		{"3月1日打了猫三联", `{"value":{"kind":"core"},"note":""}`, "3月1日打了猫三联"},
		{"Had his rabies shot, next due 2029-03-01", `{"value":{"due":"2027-03-01"},"note":""}`, "打了狂犬疫苗"},
		{"Had his 3-year rabies shot", `{"value":{"everyDays":365},"note":""}`, "打了狂犬疫苗"},
		{"肌酐210（参考71-212）", `{"value":{"high":180},"note":""}`, "肌酐 210"},
		{"2026年3月1日开始吃贝那普利5mg，每天一次", `{"value":{},"date":"2026-03-05","note":""}`, "在用贝那普利 5mg 每天1次"},
		{"在吃贝那普利2.5mg，必须饭后吃", `{"value":{"dose":"5mg"}}`, "在用贝那普利 5mg；必须饭后吃"},
		{"Takes benazepril 2.5 mg twice a day with food", `{"value":{"dose":"5 mg"}}`, "在用benazepril 5 mg 每天2次；with food"},
		{"确诊糖尿病，二期", `{"value":{"name":"慢性肾病"}}`, "患有慢性肾病；二期"},
		{"血糖14.2，空腹测的", `{"value":{"amount":12.4}}`, "血糖 12.4；空腹测的"},
		{"3月1日打了猫三联", `{"value":{"date":"2026-03-02"}}`, "打了核心疫苗（联苗）"},
	} {
		o := owner.WithPet("薯条", "cat")
		old := o.Add("health", tt.content)
		if got := Do[memory.View](o, "PUT /pets/{pet}/memories/"+old.ID+"?confirm=true", tt.change); got.Content != tt.want {
			t.Errorf("%s with %s: got %q; want %q", tt.content, tt.change, got.Content, tt.want)
		}
	}
}

func TestEditingKeepsDatesTrue(t *testing.T) {
	owner := cat(t)
	for _, tt := range []struct {
		content, date, change string
		want                  memory.Value
	}{
		{"2月5日打了狂犬", "", `{"content":"3月5日打了狂犬"}`, memory.Value{Kind: memory.RabiesVaccine, Date: "2026-03-05"}},
		{"打了狂犬", "2026-03-05", `{"content":"打了狂犬疫苗"}`, memory.Value{Kind: memory.RabiesVaccine, Date: "2026-03-05"}},
		{"吃阿莫西林7天", "2026-02-01", `{"content":"吃阿莫西林10天"}`, memory.Value{Name: "阿莫西林", Until: "2026-02-10"}},
		{"吃阿莫西林7天", "2026-02-01", `{"date":"2026-03-10"}`, memory.Value{Name: "阿莫西林", Until: "2026-03-16"}},
	} {
		o := owner.WithPet("薯条", "cat")
		old := o.Add("health", tt.content, JSON{"date": tt.date})
		if got := Do[memory.View](o, "PUT /pets/{pet}/memories/"+old.ID+"?confirm=true", tt.change); got.Value != tt.want {
			t.Errorf("%s with %s: got %+v; want %+v", tt.content, tt.change, got.Value, tt.want)
		}
	}
}

func TestAValueIsRefusedByName(t *testing.T) {
	o := cat(t)
	for body, want := range map[string]string{
		`{"slot":"weight","value":{"amount":4,"unit":"cups"}}`:                     "value.unit",
		`{"slot":"plan","value":{}}`:                                               "content is needed",
		`{"slot":"weight","value":{}}`:                                             "above 0",
		`{"slot":"measurement","value":{"amount":4}}`:                              "name or amount",
		`{"slot":"vaccine_date","value":{"date":"2026-03-19"}}`:                    "future",
		`{"slot":"vaccine_date","value":{},"date":"2026-03-19"}`:                   "future",
		`{"slot":"vaccine_date","value":{"date":"03/05/2026"}}`:                    "ambiguous",
		`{"slot":"vaccine_date","value":{"date":"2026-03-01","due":"2026-02-01"}}`: "value.due",
		`{"slot":"vaccine_date","value":{"kind":"other"}}`:                         "value.name",
		`{"slot":"medication","value":{"name":"速诺","times":["25:00"]}}`:            "value.times",
		`{"slot":"medication","date":"2026-03-02","value":{"until":"2026-03-01"}}`: "value.until",
		`{"slot":"toy","value":{"name":"ball"}}`:                                   "toy",
		`{"category":"health","content":"速诺","value":{"name":"速诺"}}`:               "needs a slot",
	} {
		if r := o.Send("POST /pets/{pet}/memories", body); r.Fault() != fault.Invalid || !strings.Contains(r.Body.String(), want) {
			t.Errorf("%s: got %s, want a refusal with %q", body, r.Body, want)
		}
	}
}
