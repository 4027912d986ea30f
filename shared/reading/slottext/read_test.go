package slottext

import (
	"testing"
	"time"

	"petlore/shared/civil"
)

var said = time.Date(2026, 3, 18, 10, 0, 0, 0, civil.Beijing)

type readCase struct {
	contents []string
	slot     Slot
	value    Value
}

func testSlots(t *testing.T, hint Slot, cases []readCase) {
	t.Helper()
	for _, tt := range cases {
		for _, content := range tt.contents {
			if slot, value := Read(hint, content, said); slot != tt.slot || value != tt.value {
				t.Errorf("Read(%q, %q) = %q %+v, want %q %+v", hint, content, slot, value, tt.slot, tt.value)
			}
		}
	}
}

func texts(all ...string) []string { return all }

func TestRisks(t *testing.T) {
	none := Value{None: true}
	testSlots(t, "", []readCase{
		{texts("对鸡肉过敏", "过敏原是鸡肉", "对鸡肉过敏，别的不过敏", "对牛肉不过敏但对鸡肉过敏", "除了鸡肉没有别的过敏", "不能吃鸡肉会过敏", "不是牛肉而是鸡肉过敏",
			"过敏原检测鸡肉阳性", "薯条鸡肉过敏", "没精神还对鸡肉过敏", "过敏史：鸡肉过敏", "没想到它对鸡肉严重过敏"), allergy, Value{Name: "鸡肉"}},
		{texts("對雞肉過敏"), allergy, Value{Name: "雞肉"}},
		{texts("对无花果过敏"), allergy, Value{Name: "无花果"}},
		{texts("allergic to beef", "the allergy test was positive for beef", "beef gives him hives", "has a beef allergy", "no allergies except beef",
			"can't have beef because he is allergic", "allergic to beef since last year"), allergy, Value{Name: "beef"}},
		{texts("allergic to kangaroo"), allergy, Value{Name: "kangaroo"}},
		{texts("又过敏了", "对鸡肉和牛肉过敏", "allergic to something"), allergy, Value{}},
		{texts("没有过敏", "无过敏史", "薯条没有任何食物过敏", "对什么都不过敏", "no known allergies", "Mochi isn't allergic to anything", "allergies: none"), allergy, none},
		{texts("对鸡肉不过敏了", "不是对鸡肉过敏", "鸡肉过敏好了"), allergy, Value{Name: "鸡肉", Stopped: true}},
		{texts("not allergic to beef", "no longer allergic to beef", "no beef allergy", "is not allergic to beef anymore"), allergy, Value{Name: "beef", Stopped: true}},

		{texts("确诊慢性肾病"), chronicDisease, Value{Name: "慢性肾病"}},
		{texts("有糖尿病，每天打胰岛素", "查出糖尿病", "不吃东西有糖尿病"), chronicDisease, Value{Name: "糖尿病"}},
		{texts("has hip dysplasia"), chronicDisease, Value{Name: "hip dysplasia"}},
		{texts("suffers from chronic bronchitis"), chronicDisease, Value{Name: "chronic bronchitis"}},
		{texts("tested positive for FIV", "FIV positive"), chronicDisease, Value{Name: "FIV"}},
		{texts("没有慢性病", "no chronic conditions"), chronicDisease, none},

		{texts("每天吃心脏药"), medication, Value{Name: "心脏药"}},
		{texts("每天吃半片阿替洛尔"), medication, Value{Name: "阿替洛尔", Dose: "半片"}},
		{texts("每天半片某某宁"), medication, Value{Dose: "半片"}},
		{texts("医生开了贝那普利5mg，一天两次", "贝那普利5mg，早晚各一次", "贝那普利从2.5mg加到5mg，每12小时一次"), medication, Value{Name: "贝那普利", Dose: "5mg", PerDay: 2}},
		{texts("医生让把贝那普利加到10mg"), medication, Value{Name: "贝那普利", Dose: "10mg"}},
		{texts("一直在吃苯巴比妥，不能停药", "苯巴比妥吃了一个月了"), medication, Value{Name: "苯巴比妥"}},
		{texts("on Apoquel", "current meds: Apoquel", "also on Apoquel", "is off his food and on Apoquel", "takes Apoquel for allergies"), medication, Value{Name: "Apoquel"}},
		{texts("also on liver medication"), medication, Value{Name: "liver medication"}},
		{texts("takes an allergy pill every morning"), medication, Value{Name: "allergy pill", PerDay: 1}},
		{texts("takes gabapentin daily for arthritis"), medication, Value{Name: "gabapentin", PerDay: 1}},
		{texts("takes prednisolone 5 mg every other day"), medication, Value{Name: "prednisolone", Dose: "5 mg", EveryDays: 2}},
		{texts("Stopped prednisolone", "is off the prednisolone", "no longer takes prednisolone"), medication, Value{Name: "prednisolone", Stopped: true}},
		{texts("速诺停了", "不吃速诺了"), medication, Value{Name: "速诺", Stopped: true}},
		{texts("没在吃药", "not on any medication"), medication, none},
	})
}

func TestOnlyAStatedCourseEnds(t *testing.T) {
	testSlots(t, "", []readCase{
		{texts("开了速诺，连吃7天", "开了速诺，吃一周"), medication, Value{Name: "速诺", Until: "2026-03-24", CourseDays: 7}},
		{texts("开了速诺，吃到下周三", "开了速诺，吃到3月25日"), medication, Value{Name: "速诺", Until: "2026-03-25"}},
		{texts("开了速诺，吃到3月10日", "开了速诺，吃到2月"), medication, Value{Name: "速诺"}},
		{texts("开了一周阿莫西林"), medication, Value{Name: "阿莫西林"}},
		{texts("on a course of antibiotics for a week", "on a 7-day course of antibiotics"), medication, Value{Name: "antibiotics", Until: "2026-03-24", CourseDays: 7}},
		{texts("on antibiotics until March 25", "on antibiotics until March 25, vomited for 2 days"), medication, Value{Name: "antibiotics", Until: "2026-03-25"}},
		{texts("on antibiotics until March 17"), medication, Value{Name: "antibiotics"}},
		{texts("在打胰岛素，吐了两天", "在打胰岛素，打了三个月了", "在打胰岛素，两周后复查", "在打胰岛素，不吃饭两天"), medication, Value{Name: "胰岛素"}},
		{texts("on insulin, blood test in 2 weeks", "takes insulin 3 days a week", "on insulin for 3 weeks now", "has been on insulin for 2 years",
			"on insulin and vomiting for 3 days", "on insulin, off his food for 2 days"), medication, Value{Name: "insulin"}},
	})
}

func TestCareAndFigures(t *testing.T) {
	none := Value{None: true}
	testSlots(t, "", []readCase{
		{texts("绝育了", "已绝育", "做过绝育手术", "已經結紮", "is neutered", "she's fixed"), spayed, Value{}},
		{texts("昨天绝育了", "was spayed yesterday"), spayed, Value{Date: "2026-03-17"}},
		{texts("没绝育", "还没绝育，约了下周", "未绝育", "绝育还没做", "not spayed yet", "hasn't been neutered", "he is intact", "not fixed"), spayed, none},
		{texts("打了狂犬", "got his rabies shot", "打了狂犬，昨天吐了"), vaccineDate, Value{Kind: "rabies"}},
		{texts("昨天打了妙三多第三针", "猫三联是2026年3月17日打的"), vaccineDate, Value{Kind: "core", Date: "2026-03-17"}},
		{texts("Had his 3-year rabies shot", "打了狂犬，三年有效"), vaccineDate, Value{Kind: "rabies", EveryDays: 1095}},
		{texts("had his rabies shot, next due 2029-03-01", "rabies shot next due 2029-03-01"), vaccineDate, Value{Kind: "rabies", Due: "2029-03-01"}},
		{texts("Had the FeLV vaccine"), vaccineDate, Value{Kind: otherVaccine, Name: "FeLV"}},
		{texts("kennel cough vaccine"), vaccineDate, Value{Kind: otherVaccine, Name: "kennel cough"}},
		{texts("疫苗打齐了", "疫苗都打了", "打了三联和狂犬"), vaccineDate, Value{}},
		{texts("没打过疫苗", "never vaccinated"), vaccineDate, none},
		{texts("没做过内外驱虫"), dewormDate, none},
		{texts("做了体内驱虫"), dewormDate, Value{Kind: "internal"}},
		{texts("I wormed him today"), dewormDate, Value{Date: "2026-03-18"}},
		{texts("今天滴了福来恩"), dewormDate, Value{Kind: "external", Date: "2026-03-18"}},

		{texts("4.6公斤", "体重4.6kg", "九斤二两", "四点六公斤", "从5公斤降到4.6公斤", "瘦了半斤，现在9.2斤", "不是5公斤，是4.6公斤", "体重4600克", "weighs 4,6 kg"), weight, Value{Kg: 4.6}},
		{texts("9斤", "薯条都九斤了"), weight, Value{Kg: 4.5}},
		{texts("weighs 1,150 g"), weight, Value{Kg: 1.15}},
		{texts("6,3 kg"), weight, Value{Kg: 6.3}},
		{texts("2 lb 14 oz"), weight, Value{Kg: 1.304}},
		{texts("肌酐 210 umol/L", "肌酐从180升到210 umol/L"), measurement, Value{Name: "肌酐", Amount: 210, Unit: "umol/L"}},
		{texts("creatinine 2.4", "her creatinine is 2.4"), measurement, Value{Name: "creatinine", Amount: 2.4}},
		{texts("T4 was <0.5", "T4 under 0.5"), measurement, Value{Name: "T4", Amount: 0.5, Bound: "<"}},
		{texts("血糖12点3.4", "血糖12:00 3.4", "血糖3点4"), measurement, Value{Name: "血糖", Amount: 3.4}},
		{texts("肌酐210（参考71-212）"), measurement, Value{Name: "肌酐", Amount: 210, Low: 71, High: 212}},
		{texts("昨天体温39.5度"), measurement, Value{Name: "体温", Amount: 39.5, Unit: "度", Date: "2026-03-17"}},
		{texts("主粮是渴望", "主粮换成了某某牌", "一直吃皇家", "改吃泌尿处方粮", "eats Royal Canin"), dietBrand, Value{}},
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
	none := Value{None: true}
	for hint, cases := range map[Slot][]readCase{
		allergy: {
			{texts("鸡肉", "鸡肉，别的不过敏", "不能吃鸡肉", "好像是鸡肉"), allergy, Value{Name: "鸡肉"}},
			{texts("无花果"), allergy, Value{Name: "无花果"}},
			{texts("无", "none", "没有", "No."), allergy, none},
			{texts("对鸡肉不过敏了，可以吃"), allergy, Value{Name: "鸡肉", Stopped: true}},
			{contents: texts("I don't know", "不知道", "No, I don't know")},
		},
		medication: {
			{texts("某某宁"), medication, Value{Name: "某某宁"}},
			{texts("Zentonil 100 mg twice a day"), medication, Value{Name: "Zentonil", Dose: "100 mg", PerDay: 2}},
			{texts("一直没停药", "won't take his pills"), medication, Value{}},
			{texts("药停了", "不吃某某宁了", "doesn't take it anymore"), medication, Value{Stopped: true}},
		},
		chronicDisease: {
			{texts("胰腺炎反复发作"), chronicDisease, Value{}},
			{texts("糖尿病已经好了", "没有糖尿病"), chronicDisease, Value{Name: "糖尿病", Stopped: true}},
		},
		spayed:      {{texts("是", "true"), spayed, Value{}}, {texts("否", "false", "还没"), spayed, none}, {contents: texts("约了下周绝育")}},
		vaccineDate: {{texts("2026-01-05"), vaccineDate, Value{Date: "2026-01-05"}}, {contents: texts("2027-01-05")}},
		weight:      {{texts("4.6", "4600g"), weight, Value{Kg: 4.6}}, {contents: texts("有点胖", "瘦了1斤", "无", "NaN", "4600")}},
		dietBrand:   {{texts("某某牌"), dietBrand, Value{}}},
		"plan":      {{texts("少食多餐"), "plan", Value{}}},
	} {
		testSlots(t, hint, cases)
	}
}
