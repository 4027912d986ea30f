package record_test

import (
	"fmt"
	"strings"
	"testing"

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
			"过敏\n- 对鸡肉过敏 · 2023-05-01 · 兽医确认\n- 没有任何过敏 · 2026-03-11 · 待主人确认\n",
			"慢性病\n- 未记录\n",
			"正在用药\n- 吃甲硝唑一周 · 2026-03-10 · 用到2026-03-16\n\n",
			"- 打了狂犬疫苗 · 2025-10-01 · 下次2026-10-01\n",
			"绝育\n- 已绝育\n",
			"体重\n- 2026-03-11 5 kg\n- 2026-02-25 5.2 kg\n",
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
