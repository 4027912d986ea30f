package memory

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"petlore/shared/civil"
	"petlore/shared/fault"
)

// ReadWords gives words their slot and value. words_test.go sets it.
var ReadWords func(Claim) []Claim

// ledger is a set with its log, and a clock that moves on a minute a commit.
type ledger struct {
	*Set
	subject SubjectKind
	now     time.Time
	log     []Event
	made    int
}

func newLedger(subject SubjectKind) *ledger {
	return &ledger{Set: NewSet(0, nil, nil), subject: subject, now: time.Date(2026, 6, 15, 9, 0, 0, 0, civil.Beijing)}
}

func (l *ledger) commit(change func(*Draft) error) error {
	l.now = l.now.Add(time.Minute)
	d := l.Draft(l.subject, Occasion{Now: l.now, Origin: FromUserInput}, func() string { l.made++; return fmt.Sprint("f", l.made) })
	err := change(d)
	if err == nil && !d.Event().Empty() {
		l.log = append(l.log, d.Event())
		l.Apply(d.Event())
	}
	return err
}

func (l *ledger) add(c Claim) error {
	if c.Category == "" {
		c.Category = Health
	}
	if c.Confidence == 0 {
		c.Confidence = 90
	}
	return l.commit(func(d *Draft) error {
		c.SaidAt = cmp.Or(c.SaidAt, l.now)
		for _, c := range ReadWords(c) {
			if _, err := d.Add(c); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *ledger) undo(id string) error {
	return l.commit(func(d *Draft) error {
		f, err := d.Get(id)
		if err == nil {
			_, err = d.Undo(id, l.log[f.Seq-1])
		}
		return err
	})
}

func (l *ledger) facts() []Fact {
	all := l.SelectAll(func(*Fact) bool { return true })
	slices.SortFunc(all, func(f, g Fact) int { return cmp.Or(len(f.ID)-len(g.ID), cmp.Compare(f.ID, g.ID)) })
	for i := range all {
		all[i] = *all[i].Standing(l.now)
	}
	return all
}

// state writes each fact as "content/slot status".
func (l *ledger) state() string {
	var lines []string
	for _, f := range l.facts() {
		lines = append(lines, strings.TrimSuffix(f.Content+"/"+string(f.Slot), "/")+" "+string(f.Status))
	}
	return strings.Join(lines, ", ")
}

func TestAdd(t *testing.T) {
	chicken := Claim{Content: "对鸡肉过敏"}
	for _, tt := range []struct {
		name   string
		claims []Claim
		want   string
	}{
		{"the same text renews, however it is typed",
			[]Claim{{Category: Diet, Content: "爱吃鱼"}, {Category: Diet, Content: "愛吃魚！"}}, "爱吃鱼 active"},
		{"vomiting on two days is two facts",
			[]Claim{{Content: "吐了", Date: "2026-06-01"}, {Content: "吐了"}, {Content: "吐了"}}, "吐了 active, 吐了 active"},
		{"an update rewords in place",
			[]Claim{{Content: "腿伤"}, {Content: "左后腿扭伤", Action: Update, Target: "f1"}}, "左后腿扭伤 active"},
		{"an update on another day is another episode",
			[]Claim{{Content: "吐了", Date: "2026-06-01"}, {Content: "又吐了", Date: "2026-06-10", Action: Update, Target: "f1"}}, "吐了 active, 又吐了 active"},
		{"an allergen takes the place of an allergy that had none",
			[]Claim{{Content: "有过敏，过敏原待确认"}, chicken, {Content: "对牛肉过敏"}}, "对鸡肉过敏/allergy active, 对牛肉过敏/allergy active"},
		{"also when it is aimed at it",
			[]Claim{{Content: "has an allergy, allergen to be confirmed"}, {Content: "allergic to beef", Action: Correct, Target: "f1", Quote: "it's beef"}}, "allergic to beef/allergy active"},
		{"a medicine names only a medicine",
			[]Claim{{Content: "有慢性病，病名待确认"}, {Content: "在用藥，藥名待確認"}, {Content: "每天吃爱波克"}}, "有慢性病，病名待确认/chronic_disease active, 每天吃爱波克/medication active"},
		{"an unconfirmed allergen is still a name",
			[]Claim{{Content: "虾过敏，待确认"}, {Content: "药物过敏"}, chicken}, "虾过敏，待确认/allergy active, 药物过敏/allergy active, 对鸡肉过敏/allergy active"},
		{"a denial names nothing",
			[]Claim{{Content: "有过敏，过敏原待确认"}, {Content: "没有过敏"}}, "有过敏，过敏原待确认/allergy active, 没有过敏/allergy pending"},
		{"an unknown target appends",
			[]Claim{{Content: "吐了"}, {Content: "没吐", Action: Correct, Target: "f9"}}, "吐了 active, 没吐 active"},
		{"a new weight replaces the old",
			[]Claim{{Content: "体重4公斤", Date: "2026-05-01"}, {Content: "体重9斤"}}, "体重4公斤/weight outdated, 体重9斤/weight active"},
		{"an older weight does not",
			[]Claim{{Content: "体重9斤"}, {Content: "体重4公斤", Date: "2026-05-01"}}, "体重9斤/weight active, 体重4公斤/weight outdated"},
		{"one vaccine of each kind, and the later date wins",
			[]Claim{{Content: "打了狂犬", Date: "2026-05-01"}, {Content: "打了猫三联", Date: "2026-04-01"}, {Content: "打了狂犬", Date: "2025-05-01"}},
			"打了狂犬/vaccine_date active, 打了猫三联/vaccine_date active, 打了狂犬/vaccine_date outdated"},
		{"a future date fills nothing",
			[]Claim{{Content: "打狂犬", Slot: VaccineDate, Date: "2026-07-01"}}, "打狂犬 active"},
		{"spayed long ago beats not spayed",
			[]Claim{{Content: "还没绝育"}, {Content: "已绝育", Date: "2025-01-01"}}, "还没绝育/spayed outdated, 已绝育/spayed active"},
		{"other news cannot empty a slot",
			[]Claim{{Content: "已绝育"}, {Content: "总是叫", Action: Conflict, Target: "f1"}}, "已绝育/spayed active, 总是叫 active"},
		{"an allergy outdates no allergies",
			[]Claim{{Content: "没有过敏"}, chicken}, "没有过敏/allergy outdated, 对鸡肉过敏/allergy active"},
		{"no allergies only challenges an allergy",
			[]Claim{chicken, {Content: "没有过敏"}, {Content: "没有过敏"}}, "对鸡肉过敏/allergy active, 没有过敏/allergy pending"},
		{"rewording a risk waits",
			[]Claim{chicken, {Content: "对鸡肉轻微过敏", Action: Update, Target: "f1"}}, "对鸡肉过敏/allergy active, 对鸡肉轻微过敏/allergy pending"},
		{"a second allergy counts at once and leaves the first",
			[]Claim{chicken, {Content: "对牛肉过敏", Quote: "它对牛肉过敏", Action: Conflict, Target: "f1"}}, "对鸡肉过敏/allergy active, 对牛肉过敏/allergy active"},
		{"a corrected allergy counts at once and asks about the first",
			[]Claim{chicken, {Content: "对牛肉过敏", Quote: "不是鸡肉，是牛肉过敏", Action: Correct, Target: "f1"}},
			"对鸡肉过敏/allergy active, 对牛肉过敏/allergy active, 不是鸡肉，是牛肉过敏/allergy pending"},
		{"and asks only once",
			[]Claim{chicken, {Content: "对牛肉过敏", Quote: "不是鸡肉，是牛肉过敏", Action: Correct, Target: "f1"}, {Content: "对鸡肉不过敏", Slot: Allergy}},
			"对鸡肉过敏/allergy active, 对牛肉过敏/allergy active, 不是鸡肉，是牛肉过敏/allergy pending"},
		{"one allergen in fewer words is the same fact",
			[]Claim{chicken, {Content: "鸡肉过敏"}}, "对鸡肉过敏/allergy active"},
		{"a list that adds a risk counts at once",
			[]Claim{chicken, {Content: "对鸡肉和牛肉过敏", Action: Update, Target: "f1"}}, "对鸡肉过敏/allergy active, 对牛肉过敏/allergy active"},
		{"and does not question the one it repeats",
			[]Claim{{Content: "has asthma"}, {Content: "has asthma and diabetes", Quote: "she has asthma and diabetes", Action: Correct, Target: "f1"}},
			"has asthma/chronic_disease active, has diabetes/chronic_disease active"},
		{"a medicine taken again does not wait behind the course that ended",
			[]Claim{{Content: "吃阿莫西林7天", Date: "2026-04-01"}, {Content: "吃阿莫西林", Slot: Medication, Action: Update, Target: "f1"}},
			"吃阿莫西林7天/medication outdated, 吃阿莫西林/medication active"},
		{"any vaccine ends never vaccinated",
			[]Claim{{Content: "还没打疫苗"}, {Content: "打了猫三联"}}, "还没打疫苗/vaccine_date outdated, 打了猫三联/vaccine_date active"},
		{"a date in the words counts like one given beside them",
			[]Claim{{Content: "体重5公斤"}, {Content: "2025年3月体重4公斤"}}, "体重5公斤/weight active, 2025年3月体重4公斤/weight outdated"},
		{"but not the date of a comparison",
			[]Claim{{Content: "体重5公斤"}, {Content: "体重4公斤，比上个月轻了"}}, "体重5公斤/weight outdated, 体重4公斤，比上个月轻了/weight active"},
		{"an allergy said again is one fact",
			[]Claim{chicken, chicken}, "对鸡肉过敏/allergy active"},
		{"an inference that clashes waits",
			[]Claim{{Content: "食欲好"}, {Content: "食欲差", Source: Inferred, Action: Conflict, Target: "f1"}}, "食欲好 active, 食欲差 pending"},
		{"until the owner says it too",
			[]Claim{{Content: "食欲好"}, {Content: "食欲差", Source: Inferred, Action: Conflict, Target: "f1"}, {Content: "食欲差", Action: Conflict, Target: "f1"}},
			"食欲好 outdated, 食欲差 active"},
	} {
		l := newLedger(Pet)
		for _, c := range tt.claims {
			if err := l.add(c); err != nil {
				t.Fatalf("%s: %v", tt.name, err)
			}
		}
		if got := l.state(); got != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", tt.name, got, tt.want)
		}
	}
}

func TestScore(t *testing.T) {
	now := time.Date(2026, 6, 15, 0, 0, 0, 0, time.UTC)
	old := now.AddDate(0, 0, -180)
	for _, tt := range []struct {
		name string
		fact Fact
		want float64
	}{
		{"fresh", Fact{Category: Health, Source: UserStated, RenewedAt: now}, 100},
		{"180 days old", Fact{Category: Health, Source: UserStated, RenewedAt: old}, 100 / math.E},
		{"in a slot", Fact{Category: Health, Slot: Allergy, Source: VetConfirmed, RenewedAt: old}, 150},
		{"personality", Fact{Category: Personality, Source: Inferred, RenewedAt: old}, 60},
		{"mentioned", Fact{Category: Diet, Source: UserStated, RenewedAt: now, Mentions: Mentions{MentionCount: 3}}, 130},
		{"mentioned past the cap", Fact{Category: Diet, Source: UserStated, RenewedAt: now, Mentions: Mentions{MentionCount: 30}}, 200},
		{"in the future", Fact{Category: Events, Source: UserStated, RenewedAt: now.AddDate(1, 0, 0)}, 100},
		{"clashed", Fact{Category: Interaction, Source: UserStated, Clashed: true}, 30},
	} {
		tt.fact.Confidence = 100
		if got := tt.fact.Score(now); math.Abs(got-tt.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestAWeakerSourceThatAgreesRaisesConfidence(t *testing.T) {
	l := newLedger(Pet)
	_ = l.add(Claim{Content: "食欲差", Confidence: 80})
	_ = l.add(Claim{Content: "食欲差", Confidence: 60, Source: Inferred})
	if f := l.facts()[0]; f.Confidence != 85 || f.Source != UserStated {
		t.Errorf("confidence is %d and source %s", f.Confidence, f.Source)
	}
}

func TestOwnerFacts(t *testing.T) {
	l := newLedger(Owner)
	_ = l.add(Claim{Category: Interaction, Content: "喜欢简短的回答", Scene: "training"})
	_ = l.add(Claim{Category: Interaction, Content: "喜欢详细的回答", Scene: "health", Action: Conflict, Target: "f1"})
	if f := l.facts()[0]; f.Status != Active || !f.Clashed || f.ValidUntil.Sub(f.RenewedAt) != 365*24*time.Hour {
		t.Errorf("after a clash in another scene: %+v", f)
	}
	for i, content := range []string{"想要短的", "想要长的", "还是要短的"} {
		_ = l.add(Claim{Category: Interaction, Content: content, Scene: "health", Action: Conflict, Target: fmt.Sprint("f", i+2)})
		if got := l.facts()[i+2].MotivationUncertain; got != (i == 2) {
			t.Errorf("after reversal %d motivationUncertain is %v", i+1, got)
		}
	}
}

func TestConfirmingAndUndoingAPair(t *testing.T) {
	l := newLedger(Pet)
	_ = l.add(Claim{Content: "对鸡肉过敏"})
	_ = l.add(Claim{Content: "对牛肉过敏"})
	_ = l.add(Claim{Content: "对鸡肉不过敏了", Slot: Allergy, Action: Conflict, Target: "f1"})
	before := l.state()
	_ = l.commit(func(d *Draft) error { _, err := d.Confirm("f3"); return err })
	if got, want := l.state(), "对鸡肉过敏/allergy outdated, 对牛肉过敏/allergy active, 对鸡肉不过敏了/allergy active"; got != want {
		t.Errorf("confirmed: got %s, want %s", got, want)
	}
	if err := l.undo("f1"); err != nil || l.state() != before {
		t.Errorf("undone: got %s, %v; want %s", l.state(), err, before)
	}
}

func TestNoAllergiesRetiresOneRiskAtATime(t *testing.T) {
	l := newLedger(Pet)
	_ = l.add(Claim{Content: "对鸡肉过敏"})
	_ = l.add(Claim{Content: "没有过敏"})
	_ = l.add(Claim{Content: "对牛肉过敏"})
	for _, want := range []string{
		"对鸡肉过敏/allergy outdated, 没有过敏/allergy pending, 对牛肉过敏/allergy active",
		"对鸡肉过敏/allergy outdated, 没有过敏/allergy active, 对牛肉过敏/allergy outdated",
	} {
		if err := l.commit(func(d *Draft) error { _, err := d.Confirm("f2"); return err }); err != nil || l.state() != want {
			t.Errorf("got %s, %v; want %s", l.state(), err, want)
		}
	}
}

func TestARiskToldAnewOutdatesItsDenial(t *testing.T) {
	l := newLedger(Pet)
	_ = l.add(Claim{Content: "对鸡肉过敏"})
	_ = l.add(Claim{Content: "对鸡肉不过敏了", Action: Conflict, Target: "f1"})
	_ = l.commit(func(d *Draft) error { _, err := d.Confirm("f2"); return err })
	for _, tt := range []struct {
		content string
		want    Status
	}{{"对牛肉过敏", Active}, {"还是对鸡肉过敏", Outdated}} {
		_ = l.add(Claim{Content: tt.content})
		if denial, _ := l.Get("f2"); denial.Status != tt.want {
			t.Errorf("after %s: %s", tt.content, l.state())
		}
	}
}

func TestWordsFromBeforeADeletion(t *testing.T) {
	l := newLedger(Pet)
	said := l.now
	_ = l.add(Claim{Content: "对鸡肉过敏"})
	_ = l.commit(func(d *Draft) error { _, err := d.Delete("f1"); return err })
	for content, want := range map[string]error{"对鸡肉过敏": ErrWithdrawn, "鸡肉过敏": ErrWithdrawn, "对牛肉过敏": nil} {
		if err := l.add(Claim{Content: content, Quote: content, SaidAt: said}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", content, err, want)
		}
	}
}

func TestLimitsNeverBlockASafetyFact(t *testing.T) {
	l := newLedger(Pet)
	facts := make([]*Fact, maxLiveFacts)
	for i := range facts {
		facts[i] = &Fact{ID: fmt.Sprint(i), Category: Events, Content: fmt.Sprint("event ", i), Status: Active}
	}
	l.Set = NewSet(0, facts, nil)
	if err := l.add(Claim{Content: "吐了"}); !errors.Is(err, fault.TooLarge) {
		t.Errorf("an ordinary fact past the limit: %v", err)
	}
	for i := range maxSafetyFacts + 1 {
		if err := l.add(Claim{Content: fmt.Sprint("allergen ", i), Slot: Allergy}); (err != nil) != (i == maxSafetyFacts) {
			t.Fatalf("allergy %d: %v", i+1, err)
		}
	}
}

func TestPetSnapshot(t *testing.T) {
	l := newLedger(Pet)
	if snap := l.PetSnapshot(l.now); snap.Persona != "" || snap.Completeness != 0 || snap.Missing[0] != VaccineDate {
		t.Errorf("with no facts: %+v", snap)
	}
	_ = l.add(Claim{Content: "对鸡肉过敏"})
	_ = l.add(Claim{Content: "还没绝育"})
	_ = l.add(Claim{Content: "吃了一周阿莫西林", Slot: Medication, Value: Value{Until: "2026-06-01"}})
	for i := range 12 {
		_ = l.add(Claim{Category: Behavior, Content: fmt.Sprint("口令", i)})
	}
	snap := l.PetSnapshot(l.now)
	if snap.Completeness != 41 || !slices.Equal(snap.Missing, []Slot{VaccineDate, ChronicDisease, DietBrand}) || snap.Slots[Medication] != nil {
		t.Errorf("completeness %d, missing %v, slots %v", snap.Completeness, snap.Missing, snap.Slots)
	}
	if !strings.HasPrefix(snap.Persona, "对鸡肉过敏；口令11；口令10") || strings.Count(snap.Persona+snap.Behavior, "；") != 18 {
		t.Errorf("persona %q, behavior %q", snap.Persona, snap.Behavior)
	}
}

// TestAnyHistory checks what must hold after any sequence of changes.
func TestAnyHistory(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	contents := []string{"对鸡肉过敏", "对牛肉过敏", "没有过敏", "对鸡肉不过敏了", "吃了鸡肉", "确诊慢性肾病", "已绝育", "还没绝育", "体重4公斤", "体重5公斤", "吐了"}
	rapid.Check(t, func(t *rapid.T) {
		l := newLedger(Pet)
		id := rapid.Custom(func(t *rapid.T) string { return fmt.Sprint("f", rapid.IntRange(1, 8).Draw(t, "id")) })
		owner := func(do func(*Draft, string) (Fact, error)) func(*rapid.T) {
			return func(t *rapid.T) {
				_ = l.commit(func(d *Draft) error { _, err := do(d, id.Draw(t, "id")); return err })
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"claim": func(t *rapid.T) {
				risks := l.Select(func(f *Fact) bool { return f.Risk() && f.Status == Active })
				content := rapid.SampledFrom(contents).Draw(t, "content")
				_ = l.add(Claim{
					Content: content, Quote: "它" + content, Target: id.Draw(t, "target"),
					Action: rapid.SampledFrom([]Action{Append, Update, Conflict, Correct}).Draw(t, "action"),
					Source: rapid.SampledFrom([]Source{UserStated, Inferred, VetConfirmed}).Draw(t, "source"),
					Slot:   rapid.SampledFrom([]Slot{"", "", Allergy, Spayed}).Draw(t, "slot"),
					Date:   rapid.SampledFrom([]civil.Date{"", "2026-01-01", "2027-01"}).Draw(t, "date"),
				})
				for _, was := range risks {
					if f, _ := l.Get(was.ID); f.Status != Active || f.Content != was.Content || f.Slot != was.Slot || !f.Risk() {
						t.Fatalf("a claim took away the risk %q: %s", was.Content, l.state())
					}
				}
			},
			"confirm": owner((*Draft).Confirm),
			"delete":  owner((*Draft).Delete),
			"edit": func(t *rapid.T) {
				content := rapid.SampledFrom(contents).Draw(t, "content")
				owner(func(d *Draft, id string) (Fact, error) {
					f, _ := d.Get(id)
					return d.Edit(id, ReadWords(Claim{Category: Health, Content: content, Slot: f.Slot, SaidAt: l.now})[0], nil)
				})(t)
			},
			"undo":    func(t *rapid.T) { _ = l.undo(id.Draw(t, "id")) },
			"mention": owner(func(d *Draft, id string) (Fact, error) { d.Mention(id); return Fact{}, nil }),
			"": func(t *rapid.T) {
				for slot, held := range l.PetSnapshot(l.now).Slots {
					held = slices.DeleteFunc(held, func(f SlotFact) bool { return slot == Weight && f.Value.Kg == 0 })
					none := slices.ContainsFunc(held, func(f SlotFact) bool { return f.Value.None })
					if (none || !slot.Safety()) && len(held) > 1 {
						t.Fatalf("%s has %d holders: %s", slot, len(held), l.state())
					}
				}
			},
		})
	})
}
