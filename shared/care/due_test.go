package care

import (
	"testing"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

func TestDue(t *testing.T) {
	const done = civil.Date("2026-03-01")
	aged := func(species string, days int) Pace {
		return Pace{Species: species, Birthday: done.AddDays(-days)}
	}
	for _, tt := range []struct {
		name string
		pet  Pace
		slot memory.Slot
		care memory.Kind
		days int
	}{
		{"core vaccine", aged("cat", 900), memory.VaccineDate, memory.CoreVaccine, 365},
		{"rabies, however young", aged("dog", 90), memory.VaccineDate, memory.RabiesVaccine, 365},
		{"worming, age unknown", Pace{Species: "cat"}, memory.DewormDate, memory.InternalDeworm, 90},
		{"fleas", aged("dog", 900), memory.DewormDate, memory.ExternalDeworm, 30},
		{"a kitten's series", aged("cat", 60), memory.VaccineDate, memory.CoreVaccine, 21},
		{"its booster at six months", aged("cat", 120), memory.VaccineDate, memory.CoreVaccine, 62},
		{"a booster given a little early", aged("cat", 170), memory.VaccineDate, memory.CoreVaccine, 365},
		{"worming a small puppy", aged("dog", 60), memory.DewormDate, memory.InternalDeworm, 14},
		{"and an older one", aged("dog", 120), memory.DewormDate, memory.InternalDeworm, 30},
		{"a young rabbit is no kitten", aged("rabbit", 60), memory.VaccineDate, memory.CoreVaccine, 365},
		{"the owner's own interval", Pace{Days: map[string]int{"core": 1095}}, memory.VaccineDate, memory.CoreVaccine, 1095},
	} {
		d, ok := tt.pet.Due(memory.Fact{Slot: tt.slot, Value: memory.Value{Kind: tt.care, Date: done}})
		if want := done.AddDays(tt.days); !ok || d.Next != want {
			t.Errorf("%s: got %q, want %s", tt.name, d.Next, want)
		}
	}
	picky := Pace{Days: map[string]int{"rabies": 100}}
	for _, tt := range []struct {
		value memory.Value
		want  civil.Date
	}{
		{memory.Value{Date: done, EveryDays: 1095}, "2029-03-01"},
		{memory.Value{Date: done, EveryDays: 21}, "2026-03-22"},
		{memory.Value{Date: done, EveryDays: 21, Due: "2029-03-01"}, "2029-03-01"},
		{memory.Value{Due: "2029-03"}, "2029-03-01"},
	} {
		tt.value.Kind = memory.RabiesVaccine
		if d, _ := picky.Due(memory.Fact{Slot: memory.VaccineDate, Value: tt.value}); d.Next != tt.want {
			t.Errorf("%+v: got %q, want %s", tt.value, d.Next, tt.want)
		}
	}
	if d, _ := (Pace{}).Due(memory.Fact{Slot: memory.VaccineDate}); d.Next != "" {
		t.Errorf("done on an unknown date: got %+v, want nothing due", d)
	}
}

func TestBirthdays(t *testing.T) {
	for _, tt := range []struct{ born, today, next civil.Date }{
		{"2020-03-11", "2026-03-11", "2026-03-11"},
		{"2020-03-11", "2026-03-12", "2027-03-11"},
		{"2024-02-29", "2026-01-01", "2026-03-01"},
		{"2026-03-11", "2026-03-11", "2027-03-11"},
		{"2020-03", "2026-01-01", ""},
	} {
		var got civil.Date
		if all := Birthdays(tt.born, tt.today); len(all) > 0 {
			got = all[0].Date
		}
		if got != tt.next {
			t.Errorf("born %s, on %s: got %q, want %q", tt.born, tt.today, got, tt.next)
		}
	}
}
