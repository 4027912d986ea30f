package rules

import (
	"testing"

	"petlore/shared/memory"
)

type readCase struct {
	contents []string
	slot     memory.Slot
	value    memory.Value
}

func testSlots(t *testing.T, hint memory.Slot, cases []readCase) {
	t.Helper()
	for _, tt := range cases {
		for _, content := range tt.contents {
			if slot, value := ReadSlot(hint, content, said); slot != tt.slot || value != tt.value {
				t.Errorf("ReadSlot(%q, %q) = %q %+v, want %q %+v", hint, content, slot, value, tt.slot, tt.value)
			}
		}
	}
}

func texts(all ...string) []string { return all }

func TestRisks(t *testing.T) {
	none := memory.Value{None: true}
	testSlots(t, "", []readCase{
		{texts("对鸡肉过敏", "过敏原是鸡肉", "对鸡肉过敏，别的不过敏", "对牛肉不过敏但对鸡肉过敏", "除了鸡肉没有别的过敏", "不能吃鸡肉会过敏", "不是牛肉而是鸡肉过敏",
			"过敏原检测鸡肉阳性", "薯条鸡肉过敏", "没精神还对鸡肉过敏", "过敏史：鸡肉过敏", "没想到它对鸡肉严重过敏"), memory.Allergy, memory.Value{Name: "鸡肉"}},
		{texts("對雞肉過敏"), memory.Allergy, memory.Value{Name: "雞肉"}},
		{texts("对无花果过敏"), memory.Allergy, memory.Value{Name: "无花果"}},
		{texts("allergic to beef", "the allergy test was positive for beef", "beef gives him hives", "has a beef allergy", "no allergies except beef",
			"can't have beef because he is allergic", "allergic to beef since last year"), memory.Allergy, memory.Value{Name: "beef"}},
		{texts("allergic to kangaroo"), memory.Allergy, memory.Value{Name: "kangaroo"}},
		{texts("又过敏了", "对鸡肉和牛肉过敏", "allergic to something"), memory.Allergy, memory.Value{}},
		{texts("没有过敏", "无过敏史", "薯条没有任何食物过敏", "对什么都不过敏", "no known allergies", "Mochi isn't allergic to anything", "allergies: none"), memory.Allergy, none},
		{texts("对鸡肉不过敏了", "不是对鸡肉过敏", "鸡肉过敏好了"), memory.Allergy, memory.Value{Name: "鸡肉", Stopped: true}},
		{texts("not allergic to beef", "no longer allergic to beef", "no beef allergy", "is not allergic to beef anymore"), memory.Allergy, memory.Value{Name: "beef", Stopped: true}},

		{texts("确诊慢性肾病"), memory.ChronicDisease, memory.Value{Name: "慢性肾病"}},
		{texts("有糖尿病，每天打胰岛素", "查出糖尿病", "不吃东西有糖尿病"), memory.ChronicDisease, memory.Value{Name: "糖尿病"}},
		{texts("has hip dysplasia"), memory.ChronicDisease, memory.Value{Name: "hip dysplasia"}},
		{texts("suffers from chronic bronchitis"), memory.ChronicDisease, memory.Value{Name: "chronic bronchitis"}},
		{texts("tested positive for FIV", "FIV positive"), memory.ChronicDisease, memory.Value{Name: "FIV"}},
		{texts("没有慢性病", "no chronic conditions"), memory.ChronicDisease, none},

		{texts("每天吃心脏药"), memory.Medication, memory.Value{Name: "心脏药"}},
		{texts("每天吃半片阿替洛尔"), memory.Medication, memory.Value{Name: "阿替洛尔", Dose: "半片"}},
		{texts("每天半片某某宁"), memory.Medication, memory.Value{Dose: "半片"}},
		{texts("医生开了贝那普利5mg，一天两次", "贝那普利5mg，早晚各一次", "贝那普利从2.5mg加到5mg，每12小时一次"), memory.Medication, memory.Value{Name: "贝那普利", Dose: "5mg", PerDay: 2}},
		{texts("医生让把贝那普利加到10mg"), memory.Medication, memory.Value{Name: "贝那普利", Dose: "10mg"}},
		{texts("一直在吃苯巴比妥，不能停药", "苯巴比妥吃了一个月了"), memory.Medication, memory.Value{Name: "苯巴比妥"}},
		{texts("on Apoquel", "current meds: Apoquel", "also on Apoquel", "is off his food and on Apoquel", "takes Apoquel for allergies"), memory.Medication, memory.Value{Name: "Apoquel"}},
		{texts("also on liver medication"), memory.Medication, memory.Value{Name: "liver medication"}},
		{texts("takes an allergy pill every morning"), memory.Medication, memory.Value{Name: "allergy pill", PerDay: 1}},
		{texts("takes gabapentin daily for arthritis"), memory.Medication, memory.Value{Name: "gabapentin", PerDay: 1}},
		{texts("takes prednisolone 5 mg every other day"), memory.Medication, memory.Value{Name: "prednisolone", Dose: "5 mg", EveryDays: 2}},
		{texts("Stopped prednisolone", "is off the prednisolone", "no longer takes prednisolone"), memory.Medication, memory.Value{Name: "prednisolone", Stopped: true}},
		{texts("速诺停了", "不吃速诺了"), memory.Medication, memory.Value{Name: "速诺", Stopped: true}},
		{texts("没在吃药", "not on any medication"), memory.Medication, none},
	})
}

func TestOnlyAStatedCourseEnds(t *testing.T) {
	testSlots(t, "", []readCase{
		{texts("开了速诺，连吃7天", "开了速诺，吃一周"), memory.Medication, memory.Value{Name: "速诺", Until: "2026-03-24"}},
		{texts("开了速诺，吃到下周三", "开了速诺，吃到3月25日"), memory.Medication, memory.Value{Name: "速诺", Until: "2026-03-25"}},
		{texts("开了速诺，吃到3月10日", "开了速诺，吃到2月"), memory.Medication, memory.Value{Name: "速诺"}},
		{texts("开了一周阿莫西林"), memory.Medication, memory.Value{Name: "阿莫西林"}},
		{texts("on a course of antibiotics for a week", "on a 7-day course of antibiotics"), memory.Medication, memory.Value{Name: "antibiotics", Until: "2026-03-24"}},
		{texts("on antibiotics until March 25", "on antibiotics until March 25, vomited for 2 days"), memory.Medication, memory.Value{Name: "antibiotics", Until: "2026-03-25"}},
		{texts("on antibiotics until March 17"), memory.Medication, memory.Value{Name: "antibiotics"}},
		{texts("在打胰岛素，吐了两天", "在打胰岛素，打了三个月了", "在打胰岛素，两周后复查", "在打胰岛素，不吃饭两天"), memory.Medication, memory.Value{Name: "胰岛素"}},
		{texts("on insulin, blood test in 2 weeks", "takes insulin 3 days a week", "on insulin for 3 weeks now", "has been on insulin for 2 years",
			"on insulin and vomiting for 3 days", "on insulin, off his food for 2 days"), memory.Medication, memory.Value{Name: "insulin"}},
	})
}

func TestCareAndFigures(t *testing.T) {
	none := memory.Value{None: true}
	testSlots(t, "", []readCase{
		{texts("绝育了", "已绝育", "做过绝育手术", "已經結紮", "is neutered", "she's fixed"), memory.Spayed, memory.Value{}},
		{texts("昨天绝育了", "was spayed yesterday"), memory.Spayed, memory.Value{Date: "2026-03-17"}},
		{texts("没绝育", "还没绝育，约了下周", "未绝育", "绝育还没做", "not spayed yet", "hasn't been neutered", "he is intact", "not fixed"), memory.Spayed, none},
		{texts("打了狂犬", "got his rabies shot", "打了狂犬，昨天吐了"), memory.VaccineDate, memory.Value{Kind: "rabies"}},
		{texts("昨天打了妙三多第三针", "猫三联是2026年3月17日打的"), memory.VaccineDate, memory.Value{Kind: "core", Date: "2026-03-17"}},
		{texts("Had his 3-year rabies shot", "打了狂犬，三年有效"), memory.VaccineDate, memory.Value{Kind: "rabies", EveryDays: 1095}},
		{texts("had his rabies shot, next due 2029-03-01", "rabies shot next due 2029-03-01"), memory.VaccineDate, memory.Value{Kind: "rabies", Due: "2029-03-01"}},
		{texts("Had the FeLV vaccine"), memory.VaccineDate, memory.Value{Kind: memory.OtherVaccine, Name: "FeLV"}},
		{texts("kennel cough vaccine"), memory.VaccineDate, memory.Value{Kind: memory.OtherVaccine, Name: "kennel cough"}},
		{texts("疫苗打齐了", "疫苗都打了", "打了三联和狂犬"), memory.VaccineDate, memory.Value{}},
		{texts("没打过疫苗", "never vaccinated"), memory.VaccineDate, none},
		{texts("没做过内外驱虫"), memory.DewormDate, none},
		{texts("做了体内驱虫"), memory.DewormDate, memory.Value{Kind: "internal"}},
		{texts("I wormed him today"), memory.DewormDate, memory.Value{Date: "2026-03-18"}},
		{texts("今天滴了福来恩"), memory.DewormDate, memory.Value{Kind: "external", Date: "2026-03-18"}},

		{texts("4.6公斤", "体重4.6kg", "九斤二两", "四点六公斤", "从5公斤降到4.6公斤", "瘦了半斤，现在9.2斤", "不是5公斤，是4.6公斤", "体重4600克", "weighs 4,6 kg"), memory.Weight, memory.Value{Kg: 4.6}},
		{texts("9斤", "薯条都九斤了"), memory.Weight, memory.Value{Kg: 4.5}},
		{texts("weighs 1,150 g"), memory.Weight, memory.Value{Kg: 1.15}},
		{texts("6,3 kg"), memory.Weight, memory.Value{Kg: 6.3}},
		{texts("2 lb 14 oz"), memory.Weight, memory.Value{Kg: 1.304}},
		{texts("肌酐 210 umol/L", "肌酐从180升到210 umol/L"), memory.Measurement, memory.Value{Name: "肌酐", Amount: 210, Unit: "umol/L"}},
		{texts("creatinine 2.4", "her creatinine is 2.4"), memory.Measurement, memory.Value{Name: "creatinine", Amount: 2.4}},
		{texts("T4 was <0.5", "T4 under 0.5"), memory.Measurement, memory.Value{Name: "T4", Amount: 0.5, Bound: "<"}},
		{texts("血糖12点3.4", "血糖12:00 3.4", "中午12点血糖3.4"), memory.Measurement, memory.Value{Name: "血糖", Amount: 3.4, Time: "12:00"}},
		{texts("血糖3点4"), memory.Measurement, memory.Value{Name: "血糖", Amount: 3.4}},
		{texts("肌酐210（参考71-212）"), memory.Measurement, memory.Value{Name: "肌酐", Amount: 210, Low: 71, High: 212}},
		{texts("昨天体温39.5度"), memory.Measurement, memory.Value{Name: "体温", Amount: 39.5, Unit: "度", Date: "2026-03-17"}},
		{texts("主粮是渴望", "主粮换成了某某牌", "一直吃皇家", "改吃泌尿处方粮", "eats Royal Canin"), memory.DietBrand, memory.Value{}},
	})
}

func TestAMentionFillsNoSlot(t *testing.T) {
	testSlots(t, "", []readCase{{contents: texts(
		"", "做了过敏原检测", "好像对鸡肉过敏", "是不是过敏了？", "别的不过敏", "Just dislikes chicken",
		"没有糖尿病", "做了心脏病筛查", "查了心脏病，结果是阴性", "FIV and FeLV negative", "tested for diabetes, came back clear", "No, he is healthy",
		"was on prednisone last year", "I forgot to give him his Apoquel", "今天没吃药", "no sign of diabetes", "没查出糖尿病",
		"吃药不费劲", "药停了", "每天吃山药", "won't take his pills", "ate 200mg of trazodone", "stopped eating since the prednisolone was given", "每天吐，吃药也没用",
		"打完疫苗没精神", "明天打疫苗", "该打疫苗了", "今年还没打疫苗", "没打狂犬", "狂犬疫苗上个月过期了", "his rabies shot expired", "got a steroid shot", "has kennel cough",
		"医生让换处方粮", "allergic to neither chicken nor beef", "his worming tablets ran out in November", "the flea treatment made him itch",
		"约了下周绝育", "绝育后变胖了", "sleepy after her vaccine", "due for a booster",
		"瘦了半斤", "胖了1斤", "lost 2 lb", "每天吃60克", "买了10公斤猫粮", "目标体重4公斤", "不吃皇家了", "不爱吃主粮", "爱吃巅峰的罐头",
		"肌酐高了3天", "血糖降了5", "体温量了3次", "肌酐3月5号复查", "每天喝200ml水",
	)}})
}

func TestReadWithAHint(t *testing.T) {
	none := memory.Value{None: true}
	for hint, cases := range map[memory.Slot][]readCase{
		memory.Allergy: {
			{texts("鸡肉", "鸡肉，别的不过敏", "不能吃鸡肉", "好像是鸡肉"), memory.Allergy, memory.Value{Name: "鸡肉"}},
			{texts("无花果"), memory.Allergy, memory.Value{Name: "无花果"}},
			{texts("无", "none", "没有", "No."), memory.Allergy, none},
			{texts("对鸡肉不过敏了，可以吃"), memory.Allergy, memory.Value{Name: "鸡肉", Stopped: true}},
			{contents: texts("I don't know", "不知道", "No, I don't know")},
		},
		memory.Medication: {
			{texts("某某宁"), memory.Medication, memory.Value{Name: "某某宁"}},
			{texts("Zentonil 100 mg twice a day"), memory.Medication, memory.Value{Name: "Zentonil", Dose: "100 mg", PerDay: 2}},
			{texts("一直没停药", "won't take his pills"), memory.Medication, memory.Value{}},
			{texts("药停了", "不吃某某宁了", "doesn't take it anymore"), memory.Medication, memory.Value{Stopped: true}},
		},
		memory.ChronicDisease: {
			{texts("胰腺炎反复发作"), memory.ChronicDisease, memory.Value{}},
			{texts("糖尿病已经好了", "没有糖尿病"), memory.ChronicDisease, memory.Value{Name: "糖尿病", Stopped: true}},
		},
		memory.Spayed:      {{texts("是", "true"), memory.Spayed, memory.Value{}}, {texts("否", "false", "还没"), memory.Spayed, none}, {contents: texts("约了下周绝育")}},
		memory.VaccineDate: {{texts("2026-01-05"), memory.VaccineDate, memory.Value{Date: "2026-01-05"}}, {contents: texts("2027-01-05")}},
		memory.Weight:      {{texts("4.6", "4600g"), memory.Weight, memory.Value{Kg: 4.6}}, {contents: texts("有点胖", "瘦了1斤", "无", "NaN", "4600")}},
		memory.DietBrand:   {{texts("某某牌"), memory.DietBrand, memory.Value{}}},
		"plan":             {{texts("少食多餐"), "plan", memory.Value{}}},
	} {
		testSlots(t, hint, cases)
	}
}
