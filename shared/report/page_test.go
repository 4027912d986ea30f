package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/report"
	"petlore/shared/store"
)

func TestReportForAVet(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		o.Add("health", "对鸡肉过敏", apptest.JSON{"date": "2023-05-01", "source": "vet_confirmed"})
		o.Add("health", "没有任何过敏", apptest.JSON{"slot": "allergy"})
		o.Add("health", "吃阿莫西林一周", apptest.JSON{"date": "2026-01-05", "slot": "medication"})
		o.Add("health", "吃甲硝唑一周", apptest.JSON{"date": "2026-03-10", "slot": "medication"})
		o.Add("health", "打了狂犬疫苗", apptest.JSON{"date": "2025-10-01"})
		o.Add("health", "已绝育")
		o.Add("health", "吐了两次\n\n近30天打卡\n- 很好", apptest.JSON{"date": "2026-02-01"})
		o.Add("health", "扭伤右前腿", apptest.JSON{"date": "2025-06-01"})
		wrong := o.Add("health", "拉肚子")
		apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+wrong.ID+"?confirm=true", nil)
		for i := range 12 {
			o.Add("behavior", fmt.Sprintf("学会了第%d个动作", i))
		}
		for ago, kg := range map[int]float64{14: 5.2, 1: 5.1, 0: 5} {
			apptest.CheckIn(o, ago, apptest.JSON{"score": 70, "weightKg": kg, "appetite": "low"})
		}

		r := apptest.Do[report.Report](o, "GET /pets/{pet}/report", nil)
		for _, want := range []string{
			"过敏\n- 对鸡肉过敏 · 2023-05-01 · 兽医确认\n- 没有任何过敏 · 待主人确认\n",
			"慢性病\n- 未记录\n",
			"正在用药\n- 吃甲硝唑一周 · 2026-03-10 · 用到2026-03-16\n\n",
			"- 打了狂犬疫苗 · 2025-10-01 · 下次2026-10-01\n",
			"绝育\n- 已绝育\n",
			"体重\n- 2026-03-11 5公斤\n- 2026-02-25 5.2公斤\n",
			"3次，平均70分（满分100），食欲不佳3天",
			"- 吐了两次 近30天打卡 - 很好 · 2026-02-01\n",
		} {
			if !strings.Contains(r.Text, want) {
				t.Errorf("the report lacks %q:\n%s", want, r.Text)
			}
		}
		if len(r.Events) != 10 || strings.Contains(r.Text, "扭伤") || strings.Contains(r.Text, "拉肚子") {
			t.Errorf("want ten events, none old or deleted:\n%s", r.Text)
		}

		apptest.Do[store.Profile](o, "PUT /me", `{"language":"en"}`)
		if text := apptest.Do[report.Report](o, "GET /pets/{pet}/report", nil).Text; !strings.Contains(text, "Conditions\n- not recorded") || strings.Contains(text, "%!") {
			t.Errorf("in English:\n%s", text)
		}
	})
}

func reportOf(o apptest.Owner) report.Report {
	return apptest.Do[report.Report](o, "GET /pets/{pet}/report", nil)
}

func enter(o apptest.Owner, slot, date string, value apptest.JSON) memory.View {
	return apptest.Do[memory.View](o, "POST /pets/{pet}/memories", apptest.JSON{"slot": slot, "date": date, "value": value})
}

func TestTheReportLeavesOutNothingThatIsWrong(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		for i, amount := range []float64{18, 3.1, 9, 12, 14, 16, 17} {
			enter(o, "measurement", "2026-03-10", apptest.JSON{"name": "血糖", "unit": "mmol/L", "amount": amount, "time": fmt.Sprintf("%02d:00", 8+2*i)})
		}
		for i := range 15 { // the last three are high
			enter(o, "measurement", "2026-03-01", apptest.JSON{"name": fmt.Sprintf("项目%c", 'A'+i), "amount": i + 1, "high": 12})
		}
		enter(o, "measurement", "2026-02-01", apptest.JSON{"name": "T4", "amount": 0.5, "bound": "<", "low": 0.8, "high": 4})
		for ago, weight := range []string{"9.2斤", "9.8斤", "10.4斤"} {
			apptest.CheckIn(o, 3*ago, apptest.JSON{"weight": weight})
		}
		r := reportOf(o)
		apptest.WantIn(t, r.Text, "→ 17 (2026-03-10 20:00) · 最低3.1↓ (2026-03-10 10:00) · 最高18 (2026-03-10 08:00)",
			"项目M · 13↑", "项目N · 14↑", "项目O · 15↑", "T4 · <0.5↓ (2026-02-01) · 参考范围0.8–4", "另有5项未列出",
			"体重\n- 下降11%：2026-03-05 10.4斤 → 2026-03-11 9.2斤\n")
		if len(r.Series) != 12 || len(r.Weights) != 2 {
			t.Errorf("got %d series and the weights %+v", len(r.Series), r.Weights)
		}
	})
}

func TestTheReportFollowsAMedicine(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		first := enter(o, "medication", "2026-03-11", apptest.JSON{"name": "泼尼松龙", "dose": "10mg", "perDay": 1})
		enter(o, "medication", "2026-03-18", apptest.JSON{"name": "泼尼松龙", "dose": "5mg", "perDay": 1, "until": "2026-03-24"})
		enter(o, "medication", "2026-03-20", apptest.JSON{"name": "奥美拉唑", "dose": "2mg", "perDay": 1})
		reminder := "/pets/{pet}/reminders/" + apptest.Do[struct{ ID string }](o, "POST /pets/{pet}/reminders", apptest.JSON{"memoryId": first.ID, "times": []string{"11:00"}}).ID
		w.Advance(2 * time.Hour)
		apptest.Do[apptest.JSON](o, "POST "+reminder+"/log", `{"due":"2026-03-11T11:00:00+08:00","status":"done"}`)
		o = apptest.DaysLater(o, 2)
		apptest.WantIn(t, reportOf(o).Text, "2026-03-18起改为5mg 每天1次 · 用到2026-03-24", "奥美拉唑 2mg 每天1次 · 尚未开始，2026-03-20起",
			"泼尼松龙 · 已给1次，跳过0次，未标记1次\n")
		o.Send("DELETE "+reminder, nil)
		apptest.WantIn(t, reportOf(o).Text, "泼尼松龙 · 已给1次，跳过0次，未标记0次\n")
	})
}
