package report

import (
	"slices"
	"testing"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

func TestWhenCareIsNextDue(t *testing.T) {
	now := time.Date(2026, 3, 11, 10, 0, 0, 0, civil.Beijing)
	for _, tt := range []struct {
		said []string // each given on 2026-03-01
		want []civil.Date
	}{
		{[]string{"Had the lepto vaccine", "Had the kennel cough vaccine"}, []civil.Date{"2027-03-01", "2027-03-01"}},
		{[]string{"做了体内外驱虫"}, []civil.Date{"2026-03-31", "2026-05-30"}},
		{[]string{"打了猫三联和狂犬"}, []civil.Date{"2027-03-01", "2027-03-01"}},
		{[]string{"Had his 3-year rabies shot"}, []civil.Date{"2029-03-01"}},
		{[]string{"Had his rabies shot, next due 2029-03-01"}, []civil.Date{"2029-03-01"}},
	} {
		set := memory.NewSet(0, nil, nil)
		d := set.Draft(memory.Pet, memory.Occasion{Now: now, Origin: memory.FromUserInput}, ids.New)
		for _, content := range tt.said {
			for _, c := range rules.Claims(memory.Claim{Category: memory.Health, Content: content, Date: "2026-03-01", Confidence: 100, SaidAt: now}) {
				if _, err := d.Add(c); err != nil {
					t.Fatal(err)
				}
			}
		}
		set.Apply(d.Event())
		k := known{access: store.Access{Pet: store.Pet{Type: "cat"}}, set: set, now: now}
		got := each(slices.Concat(k.slot(memory.VaccineDate), k.slot(memory.DewormDate)), func(it Item) civil.Date { return it.Due })
		if slices.Sort(got); !slices.Equal(got, tt.want) {
			t.Errorf("%q: got %q, want %q", tt.said, got, tt.want)
		}
	}
}

func TestDailyWeightsAreThinnedToSixWeeks(t *testing.T) {
	var points memory.Run
	for days := range 70 {
		points = append(points, &memory.Fact{Date: civil.Date("2026-01-01").AddDays(days)})
	}
	got := each(weekly(points), func(w Weight) civil.Date { return w.Date })
	if want := []civil.Date{"2026-03-11", "2026-03-04", "2026-02-25", "2026-02-18", "2026-02-11", "2026-02-04"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLatestNormalRangeIsShown(t *testing.T) {
	for want, points := range map[string][]care.Point{
		"":       {{Amount: 210}},
		"71–212": {{Low: 44, High: 159}, {Low: 71, High: 212}, {Amount: 210}},
		"≤ 14":   {{High: 14}},
		"≥ 1.5":  {{Low: 1.5}},
	} {
		if got := normalRange(each(points, func(p care.Point) Point { return Point{Point: p} })); got != want {
			t.Errorf("%+v: got %q, want %q", points, got, want)
		}
	}
}
