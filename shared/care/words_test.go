package care

import (
	"testing"

	"petlore/shared/language"
	"petlore/shared/memory"
)

func TestSentence(t *testing.T) {
	for _, tt := range []struct {
		slot   memory.Slot
		value  memory.Value
		zh, en string
	}{
		{memory.Allergy, memory.Value{Name: "beef"}, "对beef过敏", "Allergic to beef"},
		{memory.Allergy, memory.Value{None: true}, "没有已知的过敏", "No known allergies"},
		{memory.Allergy, memory.Value{}, "", ""},
		{memory.Medication, memory.Value{Name: "{until}", Stopped: true}, "停用{until}", "Stopped {until}"},
		{
			memory.Medication, memory.Value{Name: "X", Dose: "5 mg", PerDay: 2, Times: "08:00 20:00", Until: "2026-03-20"},
			"X 5 mg 每天2次 08:00/20:00 用到2026-03-20", "A course of X 5 mg twice a day at 08:00/20:00 until 2026-03-20",
		},
		{memory.Medication, memory.Value{Name: "X", PerDay: 1, EveryDays: 3}, "在用X 每3天1次", "Takes X once every 3 days"},
		{memory.Medication, memory.Value{Name: "X", Doses: "2 U\n1 U", Times: "08:00 20:00"}, "在用X 08:00 2 U、20:00 1 U", "Takes X 2 U at 08:00, 1 U at 20:00"},
		{memory.Medication, memory.Value{Name: "X", PerDay: 1, Weekdays: "mon thu"}, "在用X 每周一、周四", "Takes X every Monday, Thursday"},
		{memory.Medication, memory.Value{Name: "X", AsNeeded: true, MinHours: 8}, "在用X 需要时用 至少隔8小时", "Takes X as needed at least 8 hours apart"},
		{memory.Measurement, memory.Value{Name: "T4", Bound: "<", Amount: 0.5, Time: "14:10"}, "T4 <0.5 14:10", "T4 <0.5 14:10"},
		{memory.Weight, memory.Value{Kg: 0.035}, "体重0.035公斤", "Weighs 0.035 kg"},
		{memory.Weight, memory.Value{}, "", ""},
		{memory.Measurement, memory.Value{Name: "RBC", Amount: 7500000, Unit: "/µL"}, "RBC 7500000 /µL", "RBC 7500000 /µL"},
		{memory.VaccineDate, memory.Value{Kind: memory.OtherVaccine, Name: "lepto"}, "打了疫苗：lepto", "Had a vaccine: lepto"},
		{memory.DewormDate, memory.Value{None: true}, "没做过驱虫", "Never had parasite treatment"},
		{memory.Plan, memory.Value{}, "", ""},
	} {
		zh, en := Sentence(tt.slot, tt.value, language.Chinese), Sentence(tt.slot, tt.value, language.English)
		if zh != tt.zh || en != tt.en {
			t.Errorf("%s %+v: got %q and %q, want %q and %q", tt.slot, tt.value, zh, en, tt.zh, tt.en)
		}
	}
}

func TestEveryKindHasWords(t *testing.T) {
	for _, slot := range memory.Slots() {
		for _, kind := range slot.Kinds() {
			if words := sentences().Slots[slot].Kinds[kind]; words.Chinese == "" || words.English == "" {
				t.Errorf("%s has no words for the kind %s", slot, kind)
			}
		}
	}
}
