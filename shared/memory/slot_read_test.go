package memory

import (
	"testing"
	"time"

	"petlore/shared/civil"
)

var slotSaid = time.Date(2026, 3, 18, 10, 0, 0, 0, civil.Beijing)

func TestReadSlot(t *testing.T) {
	none := Value{None: true}
	for _, tt := range []struct {
		hint     Slot
		contents []string
		slot     Slot
		value    Value
	}{
		{"", []string{
			"对鸡肉过敏", "對雞肉過敏", "乳糖不耐受", "对青霉素过敏", "过敏原是鸡肉", "对鸡肉过敏，别的不过敏", "对牛肉不过敏但对鸡肉过敏",
			"除了鸡肉没有别的过敏", "对没煮熟的鸡蛋过敏", "没想到它对虾过敏", "不能吃鸡肉会过敏", "对无花果过敏", "不是鸡肉而是牛肉过敏",
			"查了过敏原，鸡肉和玉米阳性", "过敏原检测鸡肉阳性", "the allergy test was positive for beef",
			"allergic to chicken", "pork gives him hives", "has a sensitivity to eggs", "no allergies except beef", "can't have dairy because he is allergic",
		}, Allergy, Value{}},
		{"", []string{"没有过敏", "无过敏史", "薯条没有任何食物过敏", "对什么都不过敏", "no known allergies", "Mochi isn't allergic to anything", "allergies: none"}, Allergy, none},
		{"", []string{"确诊慢性肾病", "有糖尿病，每天打胰岛素", "检查出肥厚型心肌病", "diagnosed with hypothyroidism"}, ChronicDisease, Value{}},
		{"", []string{"没有慢性病", "no chronic conditions"}, ChronicDisease, none},
		{"", []string{
			"每天吃心脏药", "开了爱波克，一天一片", "每天半片某某宁", "一直在吃苯巴比妥，不能停药", "在吃泼尼松，吃了三个月了",
			"靠匹莫苯丹和呋塞米维持", "加巴喷丁吃了一个月了", "on Apoquel", "current meds: Vetmedin", "takes levothyroxine twice a day", "has been on gabapentin for 2 years",
		}, Medication, Value{}},
		{"", []string{"开了速诺，连吃7天", "on a course of antibiotics for a week"}, Medication, Value{Until: "2026-03-25"}},
		{"", []string{"没在吃药", "not on any medication"}, Medication, none},
		{"", []string{"绝育了", "已绝育", "做过绝育手术", "已經結紮", "is neutered", "she's fixed"}, Spayed, Value{}},
		{"", []string{"昨天绝育了", "was spayed yesterday"}, Spayed, Value{Date: "2026-03-17"}},
		{"", []string{"没绝育", "还没绝育，约了下周", "未绝育", "绝育还没做", "not spayed yet", "hasn't been neutered", "he is intact", "not fixed"}, Spayed, none},
		{"", []string{"打了狂犬", "got his rabies shot"}, VaccineDate, Value{Kind: RabiesVaccine}},
		{"", []string{"昨天打了妙三多第三针", "猫三联是2026年3月17日打的"}, VaccineDate, Value{Kind: CoreVaccine, Date: "2026-03-17"}},
		{"", []string{"疫苗打齐了", "打了三联和狂犬"}, VaccineDate, Value{}},
		{"", []string{"没打过疫苗", "never vaccinated"}, VaccineDate, none},
		{"", []string{"没做过内外驱虫"}, DewormDate, none},
		{"", []string{"做了体内驱虫"}, DewormDate, Value{Kind: InternalDeworm}},
		{"", []string{"今天滴了福来恩"}, DewormDate, Value{Kind: ExternalDeworm, Date: "2026-03-18"}},
		{"", []string{"4.6公斤", "体重4.6kg", "九斤二两", "四点六公斤", "从5公斤降到4.6公斤", "瘦了半斤，现在9.2斤", "不是5公斤，是4.6公斤", "体重4600克"}, Weight, Value{Kg: 4.6}},
		{"", []string{"9斤", "薯条都九斤了"}, Weight, Value{Kg: 4.5}},
		{"", []string{"12 lb", "weighs 12 pounds"}, Weight, Value{Kg: 5.443}},
		{"", []string{"主粮是渴望", "主粮换成了某某牌", "一直吃皇家", "改吃泌尿处方粮", "eats Royal Canin"}, DietBrand, Value{}},
		{"", []string{
			"", "做了过敏原检测", "好像对鸡肉过敏", "是不是过敏了？", "对鸡肉不过敏了", "不是对鸡肉过敏", "not allergic to chicken", "别的不过敏",
			"没有糖尿病", "做了心脏病筛查", "吃药不费劲", "药停了", "每天吃山药", "打完疫苗没精神", "明天打疫苗", "该打疫苗了", "今年还没打疫苗", "没打狂犬",
			"约了下周绝育", "绝育后变胖了", "sleepy after her vaccine", "due for a booster",
			"瘦了半斤", "胖了1斤", "lost 2 lb", "每天吃60克", "买了10公斤猫粮", "目标体重4公斤", "不吃皇家了", "不爱吃主粮", "爱吃巅峰的罐头",
		}, "", Value{}},

		{Allergy, []string{"鸡肉", "鸡肉，别的不过敏", "不能吃鸡肉", "无花果", "chicken", "好像是鸡肉"}, Allergy, Value{}},
		{Allergy, []string{"无", "none", "没有", "No."}, Allergy, none},
		{Allergy, []string{"对鸡肉不过敏了", "对鸡肉不过敏了，可以吃", "鸡肉过敏好了", "no longer allergic to chicken", "no chicken allergy"}, "", Value{}},
		{Medication, []string{"某某宁", "一直没停药"}, Medication, Value{}},
		{Medication, []string{"药停了", "不吃爱波克了", "不吃某某宁了", "stopped the Apoquel", "doesn't take it anymore"}, "", Value{}},
		{ChronicDisease, []string{"胰腺炎反复发作"}, ChronicDisease, Value{}},
		{Spayed, []string{"是", "true"}, Spayed, Value{}},
		{Spayed, []string{"否", "false", "还没"}, Spayed, none},
		{Spayed, []string{"约了下周绝育"}, "", Value{}},
		{VaccineDate, []string{"2026-01-05"}, VaccineDate, Value{Date: "2026-01-05"}},
		{VaccineDate, []string{"2027-01-05"}, "", Value{}},
		{Weight, []string{"4.6", "4600g"}, Weight, Value{Kg: 4.6}},
		{Weight, []string{"有点胖", "瘦了1斤", "无", "NaN", "4600"}, "", Value{}},
		{DietBrand, []string{"某某牌"}, DietBrand, Value{}},
		{"no such slot", []string{"对鸡肉过敏"}, Allergy, Value{}},
	} {
		for _, content := range tt.contents {
			if slot, value := ReadSlot(tt.hint, content, slotSaid); slot != tt.slot || value != tt.value {
				t.Errorf("ReadSlot(%q, %q) = %q %+v, want %q %+v", tt.hint, content, slot, value, tt.slot, tt.value)
			}
		}
	}
}

func FuzzReadSlot(f *testing.F) {
	f.Add("", "对鸡肉过敏，但是七斤二两")
	f.Add("weight", "12 lb")
	f.Add("medication", "吃到下周三")
	f.Fuzz(func(t *testing.T, hint, content string) {
		slot, value := ReadSlot(Slot(hint), content, slotSaid)
		if slot == "" && value != (Value{}) || slot == Weight && !(value.Kg > 0) || value.Date > civil.DateOf(slotSaid) {
			t.Errorf("ReadSlot(%q, %q) = %q %+v", hint, content, slot, value)
		}
	})
}
