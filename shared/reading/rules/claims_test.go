package rules

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

var slotSaid = time.Date(2026, 3, 18, 10, 0, 0, 0, civil.Beijing)

func TestReadSlotGivesEveryPartOfAValue(t *testing.T) {
	for _, tt := range []struct {
		hint    memory.Slot
		content string
		slot    memory.Slot
		value   memory.Value
	}{
		{"no such slot", "对鸡肉不过敏了", memory.Allergy, memory.Value{Name: "鸡肉", Stopped: true}},
		{"", "没有慢性病", memory.ChronicDisease, memory.Value{None: true}},
		{"", "贝那普利5mg，一天两次，吃到3月25日", memory.Medication, memory.Value{Name: "贝那普利", Dose: "5mg", PerDay: 2, Until: "2026-03-25"}},
		{"", "had his 3-year rabies shot yesterday, next due 2029-03-01", memory.VaccineDate, memory.Value{Kind: memory.RabiesVaccine, Date: "2026-03-17", EveryDays: 1095, Due: "2029-03-01"}},
		{"", "肌酐210umol/L（参考71-212）", memory.Measurement, memory.Value{Name: "肌酐", Amount: 210, Unit: "umol/L", Low: 71, High: 212}},
		{memory.Weight, "4.6", memory.Weight, memory.Value{Kg: 4.6}},
		{memory.Plan, "少食多餐", memory.Plan, memory.Value{}},
	} {
		if slot, value := ReadSlot(tt.hint, tt.content, slotSaid); slot != tt.slot || value != tt.value {
			t.Errorf("%s: got %s %+v, want %s %+v", tt.content, slot, value, tt.slot, tt.value)
		}
	}
}

func TestOnlyALengthIsCountedFromTheClaimsDate(t *testing.T) {
	for content, want := range map[string]civil.Date{
		"on antibiotics for 14 days":                       "2026-06-23",
		"on antibiotics until June 25, vomited for 2 days": "2026-06-25",
	} {
		c := Fill(memory.Claim{Content: content, Date: "2026-06-10", SaidAt: time.Date(2026, 6, 15, 9, 0, 0, 0, civil.Beijing)})
		if c.Value.Until != want {
			t.Errorf("%s: got %+v; want it until %s", content, c.Value, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, tt := range []struct {
		slot          memory.Slot
		content, want string
	}{
		{"", "Allergic to chicken and beef", `allergy Allergic to chicken {Name:"chicken"} | allergy Allergic to beef {Name:"beef"}`},
		{"", "allergic to corn, soy and fish", `allergy allergic to corn {Name:"corn"} | allergy allergic to soy {Name:"soy"} | allergy allergic to fish {Name:"fish"}`},
		{"", "對雞肉、袋鼠肉都過敏", `allergy 對雞肉過敏 {Name:"雞肉"} | allergy 對袋鼠肉過敏 {Name:"袋鼠肉"}`},
		{"", "对鸡肉，牛肉过敏", `allergy 对鸡肉过敏 {Name:"鸡肉"} | allergy 对牛肉过敏 {Name:"牛肉"}`},
		{"", "鱼虾都过敏", `allergy 鱼过敏 {Name:"鱼"} | allergy 虾过敏 {Name:"虾"}`},
		{memory.Allergy, "鸡肉和牛肉", `allergy 鸡肉 {Name:"鸡肉"} | allergy 牛肉 {Name:"牛肉"}`},
		{"", "做了体内外驱虫", `deworm_date 做了体内驱虫 {Kind:"internal"} | deworm_date 做了体外驱虫 {Kind:"external"}`},
		{"", "昨天打了猫三联和狂犬", `vaccine_date 昨天打了猫三联 {Kind:"core" Date:"2026-03-17"} | vaccine_date 昨天打了狂犬 {Kind:"rabies" Date:"2026-03-17"}`},
		{"", "takes gabapentin daily for arthritis", `medication takes gabapentin daily for arthritis {Name:"gabapentin" PerDay:1} | chronic_disease arthritis {Name:"arthritis"}`},
		{"", "有糖尿病，每天打胰岛素", `chronic_disease 有糖尿病 {Name:"糖尿病"} | medication 每天打胰岛素 {Name:"胰岛素"}`},
		{"", "on Vetmedin and enalapril", `medication on Vetmedin {Name:"Vetmedin"} | medication on enalapril {Name:"enalapril"}`},
		{"", "takes Vetmedin 5mg and Lasix 20mg", `medication takes Vetmedin 5mg {Name:"Vetmedin" Dose:"5mg"} | medication Lasix 20mg {Name:"Lasix" Dose:"20mg"}`},
		{"", "肌酐210 SDMA 18", `measurement 肌酐210 {Name:"肌酐" Amount:210} | measurement SDMA 18 {Name:"SDMA" Amount:18}`},
	} {
		var got []string
		for _, part := range Things(memory.Claim{Slot: tt.slot, Content: tt.content, SaidAt: slotSaid}) {
			got = append(got, fmt.Sprint(part.Slot, " ", part.Content, " ", setParts(part.Value)))
		}
		if got := strings.Join(got, " | "); got != tt.want {
			t.Errorf("%s\n got %s\nwant %s", tt.content, got, tt.want)
		}
	}
}

func TestSplitLeavesOneThingAlone(t *testing.T) {
	for _, c := range []memory.Claim{
		{Content: "对鸡肉过敏，一吃就吐"}, {Content: "allergic to chicken and hates baths"}, {Content: "不吃鸡肉，牛肉过敏"}, {Content: "没做过内外驱虫"},
		{Content: "吃鸡肉没事吃牛肉过敏"}, {Content: "FIV and FeLV negative"}, {Content: "4.6公斤，上个月5公斤"},
		{Content: "Allergic to chicken and beef", Slot: memory.Allergy, Value: memory.Value{Name: "meat"}},
		{Content: "有糖尿病，每天打胰岛素", Slot: memory.ChronicDisease},
	} {
		c.SaidAt = slotSaid
		if parts := Things(c); len(parts) != 1 || parts[0].Content != c.Content {
			t.Errorf("%s: got %+v, want it alone", c.Content, parts)
		}
	}
}

func FuzzReadSlot(f *testing.F) {
	f.Add("", "对鸡肉，牛肉过敏，但是七斤二两")
	f.Add("", "\xff")
	f.Add("weight", "12 lb")
	f.Add("medication", "吃到下周三")
	f.Add("", "肌酐210（参考71-212） takes Vetmedin 5mg and Lasix, 打了体内外驱虫")
	f.Fuzz(func(t *testing.T, hint, content string) {
		slot, value := ReadSlot(memory.Slot(hint), content, slotSaid)
		if slot == "" && value != (memory.Value{}) || slot == memory.Weight && !(value.Kg > 0) || value.Date > civil.DateOf(slotSaid) || !strings.Contains(content, value.Name) {
			t.Errorf("ReadSlot(%q, %q) = %q %+v", hint, content, slot, value)
		}
		if len(Things(memory.Claim{Slot: memory.Slot(hint), Content: content, SaidAt: slotSaid})) == 0 {
			t.Errorf("%q splits into nothing", content)
		}
	})
}

// setParts prints the parts of v that are not zero.
func setParts(v memory.Value) string {
	var set []string
	for field, part := range reflect.ValueOf(v).Fields() {
		if !part.IsZero() {
			set = append(set, fmt.Sprintf("%s:%#v", field.Name, part))
		}
	}
	return "{" + strings.Join(set, " ") + "}"
}

func TestANoteOnAnotherAnimalFillsNoSlot(t *testing.T) {
	for note, want := range map[string]memory.Slot{
		"邻居家的猫对鱼过敏": "", "my sister's dog is allergic to beef and corn": "", "医生让换处方粮": "",
		"我家猫对鱼过敏": memory.Allergy, "妹妹对鱼过敏": memory.Allergy, "以前是流浪猫，对鱼过敏": memory.Allergy,
	} {
		if got := Claims(memory.Claim{Category: memory.Health, Content: note}); len(got) != 1 || got[0].Slot != want {
			t.Errorf("%s: got %+v, want the slot %q", note, got, want)
		}
	}
}

func TestANoteFillsOnlyThePetsOwnSlots(t *testing.T) {
	home := chat("").Household()
	home[0].Nicknames = []string{"妹妹"}
	for want, notes := range map[string][]string{
		"note": {"它妈妈对牛肉过敏", "His mother is allergic to beef", "我对猫毛过敏", "我对青霉素过敏", "豆豆对鱼过敏", "Rex is allergic to beef and corn", "我老公有糖尿病", "Rex很老了，有糖尿病", "Rex在吃速诺"},
		"鱼": {"对鱼过敏", "薯条对鱼过敏", "妹妹对鱼过敏", "豆豆和薯条都对鱼过敏", "跟豆豆一样，对鱼过敏", "和豆豆一样对鱼过敏", "我发现它对鱼过敏", "以前是流浪猫，对鱼过敏", "我家猫对鱼过敏",
			"偷吃了豆豆的罐头，对鱼过敏", "我发现薯条对鱼过敏", "我们去医院查出对鱼过敏", "跟它妈妈一样对鱼过敏"},
		"note 鱼":  {"它妈妈对牛肉过敏，薯条对鱼过敏", "对鱼过敏，豆豆对牛肉过敏", "我对猫毛过敏，它对鱼过敏"},
		"insulin": {"I give insulin twice a day"},
	} {
		for _, note := range notes {
			var got []string
			for _, c := range Note(memory.Claim{Category: memory.Health, Content: note}, home, "1") {
				if c.Slot == "" && c.Content == note {
					c.Value.Name = "note"
				}
				got = append(got, c.Value.Name)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %q, want %s", note, got, want)
			}
		}
	}
}
