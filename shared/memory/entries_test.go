package memory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
)

func weighed(kg float64, date civil.Date) Claim {
	return Claim{Content: fmt.Sprint(kg, "kg"), Slot: Weight, Value: Value{Kg: kg, Date: date}}
}

func vaccine(kind Kind, name string, date civil.Date) Claim {
	return Claim{Content: string(kind) + name + string(date), Slot: VaccineDate, Value: Value{Kind: kind, Name: name, Date: date}}
}

func aimed(c Claim, action Action) Claim {
	c.Action, c.Target = action, "f1"
	return c
}

func filled(t *testing.T, claims ...Claim) *ledger {
	t.Helper()
	l := newLedger(Pet)
	for _, c := range claims {
		if err := l.add(c); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func (l *ledger) must(t *testing.T, do func(*Draft) (Fact, error)) {
	t.Helper()
	if err := l.commit(func(d *Draft) error { _, err := do(d); return err }); err != nil {
		t.Fatal(err)
	}
}

func TestAGivenSlotIsNeverChanged(t *testing.T) {
	for _, tt := range []struct {
		claim Claim
		want  Slot
	}{
		{Claim{Content: "takes an allergy pill every morning", Slot: Medication}, Medication},
		{Claim{Content: "体内去虫", Slot: DewormDate}, DewormDate},
	} {
		if got := filled(t, tt.claim).facts()[0].Slot; got != tt.want {
			t.Errorf("%s: got slot %q, want %q", tt.claim.Content, got, tt.want)
		}
	}
}

func TestALabValueLeavesTheDiagnosis(t *testing.T) {
	lab := Claim{Content: "肾病复查肌酐210", Slot: Measurement, Value: Value{Name: "肌酐", Amount: 210}}
	l := filled(t, Claim{Content: "慢性肾病", Slot: ChronicDisease}, aimed(lab, Update))
	if got, want := l.state(), "慢性肾病/chronic_disease active, 肾病复查肌酐210/measurement active"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func (l *ledger) series() string {
	var lines []string
	for _, run := range slices.Concat(l.Entries().Runs(Weight), l.Entries().Runs(Measurement)) {
		last := run[len(run)-1].Value
		line := cmp.Or(last.Name, "weight") + " " + cmp.Or(last.Unit, "kg") + ":"
		for _, f := range run {
			if line += fmt.Sprint(" ", f.Value.Amount+f.Value.Kg); l.facts()[f.ID[1]-'1'].Status == Active {
				line += "*"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestTheLatestReadingHolds(t *testing.T) {
	l := filled(t, weighed(4, "2026-05-01"), weighed(4.2, "2026-06-01"), weighed(4, "2026-04-01"))
	want := func(series string) {
		t.Helper()
		if got := l.series(); got != "weight kg: "+series {
			t.Errorf("got %s, want %s", got, series)
		}
	}
	want("4 4 4.2*")
	l.must(t, func(d *Draft) (Fact, error) {
		return d.Edit("f3", Claim{Category: Health, Content: "9斤", Slot: Weight, Value: Value{Amount: 9, Unit: "斤", Date: "2026-06-10"}}, nil)
	})
	want("4 4.2 4.5*")
	l.must(t, func(d *Draft) (Fact, error) { return d.Delete("f3") })
	want("4 4.2*")
	if err := l.undo("f3"); err != nil {
		t.Fatal(err)
	}
	want("4 4.2 4.5*")
}

func TestSeriesInDifferentUnitsStayApart(t *testing.T) {
	crea := func(amount float64, unit string) Claim {
		return Claim{Content: fmt.Sprint("CREA ", amount), Slot: Measurement, Value: Value{Name: "CREA", Amount: amount, Unit: unit}}
	}
	l := filled(t, crea(210, "μmol/L"), crea(2.4, "mg/dL"), crea(190, "umol/l"))
	if got, want := l.series(), "CREA mg/dL: 2.4*, CREA umol/l: 210 190*"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVaccines(t *testing.T) {
	l := filled(t, vaccine(OtherVaccine, "lepto", "2026-01-01"), vaccine(OtherVaccine, "kennel cough", "2026-02-01"),
		vaccine(RabiesVaccine, "", "2025-09-01"), vaccine(RabiesVaccine, "Nobivac", "2026-06-01"))
	l.must(t, func(d *Draft) (Fact, error) { return d.Delete("f4") })
	if held := l.PetSnapshot(l.now).Slots[VaccineDate]; len(held) != 3 {
		t.Errorf("want both others and the earlier rabies; got %s", l.state())
	}
}

func TestFit(t *testing.T) {
	for _, tt := range []struct {
		slot        Slot
		value, want string
	}{
		{Weight, `{"amount":10,"unit":"lbs","name":"x"}`, `{"kg":4.536}`},
		{Weight, `{"amount":4,"unit":"cups"}`, "not a unit of weight"},
		{Weight, `{"kg":420}`, "no pet weighs"},
		{Medication, `{"name":" pred ","times":["20:00","8:00"],"until":"2026/7/1"}`, `{"name":"pred","times":["08:00","20:00"],"until":"2026-07-01"}`},
		{Medication, `{"times":["8pm"]}`, "value.times"},
		{Allergy, `{"name":"beef","none":true}`, `{"name":"beef","stopped":true}`},
		{VaccineDate, `{"kind":"internal"}`, "value.kind"},
		{VaccineDate, `{"date":"03/05/2026"}`, "value.date"},
		{Measurement, `{"name":"CREA","low":9,"high":1}`, "value.low"},
	} {
		var v Value
		if err := json.Unmarshal([]byte(tt.value), &v); err != nil {
			t.Fatal(err)
		}
		v, err := tt.slot.Fit(v)
		got, _ := json.Marshal(v)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), tt.want) {
			t.Errorf("%s %s: got %s, want %s", tt.slot, tt.value, got, tt.want)
		}
	}
}

func TestTheSameWordsHoursApartAreTwoEpisodes(t *testing.T) {
	said := func(hour int) Claim {
		return Claim{Content: "呕吐", Quote: "吐了", SaidAt: time.Date(2026, 6, 14, hour, 0, 0, 0, civil.Beijing)}
	}
	if got, want := filled(t, said(8), said(9), said(21)).state(), "呕吐 active, 呕吐 active"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEntriesChangeNoOther(t *testing.T) {
	food := func(name string, date civil.Date) Claim {
		return Claim{Category: Diet, Content: name, Slot: DietBrand, Date: date}
	}
	named := func(name string, kind Kind, date civil.Date) Claim {
		return Claim{Content: name + string(date), Slot: VaccineDate, Value: Value{Name: name, Kind: kind, Date: date}}
	}
	for _, tt := range []struct {
		name   string
		claims []Claim
		holds  string
	}{
		{"a food with no date gives way to one told later", []Claim{food("皇家", ""), food("渴望", "2026-06-01")}, "渴望"},
		{"an earlier food is history", []Claim{food("皇家", "2026-05-01"), food("渴望", "2026-01-01")}, "皇家"},
		{"a food with no date is eaten now", []Claim{food("皇家", "2026-05-01"), food("渴望", "")}, "渴望"},
		{"a booster follows a shot of its name", []Claim{named("Zoetix", "", "2025-06-01"), named("Zoetix", CoreVaccine, "2026-06-01")}, "Zoetix2026-06-01"},
		{"and one of its kind", []Claim{named("猫三联", "", "2025-06-01"), named("", CoreVaccine, "2026-06-01")}, "2026-06-01"},
	} {
		l := filled(t, tt.claims...)
		held := l.Select(func(f *Fact) bool { return f.Holds(l.now) })
		if len(held) != 1 || held[0].Content != tt.holds || len(l.log[1].Changes) != 1 {
			t.Errorf("%s: got %s after %d changes, want only %s to hold", tt.name, l.state(), len(l.log[1].Changes), tt.holds)
		}
	}
}

func TestReadingsUseNoneOfTheLimit(t *testing.T) {
	facts := make([]*Fact, maxLiveFacts)
	for i := range facts {
		facts[i] = &Fact{ID: fmt.Sprint(i), Category: Health, Slot: Measurement, Value: Value{Name: "血糖", Amount: 9}, Status: Active}
	}
	l := newLedger(Pet)
	l.Set = NewSet(0, facts, nil)
	if err := cmp.Or(l.add(Claim{Content: "吐了"}), l.add(weighed(4, ""))); err != nil {
		t.Error(err)
	}
}
