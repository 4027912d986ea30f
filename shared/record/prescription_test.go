package record_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/record"
)

func medicine(name, dose string) memory.Claim {
	return memory.Claim{Content: name + dose, Slot: memory.Medication, Value: memory.Value{Name: name, Dose: dose}}
}

func stop(name string) memory.Claim {
	return memory.Claim{Content: "stopped " + name, Slot: memory.Medication, Value: memory.Value{Name: name, Stopped: true}}
}

// aimed aims a claim at the first of those that are told with it.
func aimed(c memory.Claim, action memory.Action) memory.Claim {
	c.Action = action
	return c
}

// tell adds claims as a reader of a chat would, a minute apart, and returns what came of the last.
func tell(t *testing.T, o Owner, claims ...memory.Claim) (added record.Added) {
	t.Helper()
	var first string
	for _, c := range claims {
		o.World.Advance(time.Minute)
		c.Category, c.Confidence, c.Quote = cmp.Or(c.Category, memory.Health), 90, cmp.Or(c.Quote, c.Content)
		if c.Action != "" {
			c.Target = cmp.Or(c.Target, first)
		}
		var err error
		added, err = record.Do(t.Context(), o.World.App.Store, o.Access(), func(r *record.Record) (record.Added, error) {
			return r.AsTold(cmp.Or(c.SaidAt, o.World.Now())).Add(t.Context(), record.Answers{}, c)
		})
		if err != nil {
			t.Fatal(err)
		}
		first = cmp.Or(first, added.Outcomes[0].Fact.ID)
	}
	return added
}

func accept(o Owner, added record.Added) record.Memory {
	return Do[record.Memory](o, "POST /pets/{pet}/memories/"+added.Receipt.MemoryID+"/confirm", nil)
}

// medicines writes each as "name dose state (earlier doses) [later doses]", with ? if it is in question.
func medicines(o Owner) string {
	var lines []string
	for _, m := range All[record.Medicine](o, "/pets/{pet}/medicines") {
		line := fmt.Sprint(m.Name, " ", m.Regimen, " ", m.State)
		if m.Question != "" {
			line += "?"
		}
		for _, p := range m.Earlier {
			line += " (" + p.Regimen + ")"
		}
		for _, p := range m.Next {
			line += " [" + p.Regimen + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestWhatIsToldOfAMedicine(t *testing.T) {
	type claims = []memory.Claim
	five, ten := medicine("贝那普利", "5mg"), medicine("贝那普利", "10mg")
	reported, course, ended, earlier, october, monday, guess, alternate, morning, evening := ten, five, five, five, ten, ten, ten, five, five, ten
	reported.Source, course.Value.Until, ended.Value.Until = memory.External, "2026-03-20", "2026-03-01"
	earlier.SaidAt, october.Date, monday.Date, guess.Proposed = Start.AddDate(0, 0, -2), "2025-10", "2026-03-16", true
	alternate.Value.EveryDays, morning.Value.Times, evening.Value.Times = 2, "08:00", "20:00"
	saturday, friday, december := ten, stop("贝那普利"), five
	saturday.Date, friday.Date, december.Date = "2026-03-07", "2026-03-06", "2025-12-01"
	owner := cat(t)
	for _, tt := range []struct {
		name           string
		claims         claims
		want, accepted string
	}{
		{"a new dose replaces the old", claims{five, ten}, "贝那普利 10mg current (5mg)", ""},
		{"also when aimed at it", claims{five, aimed(ten, memory.Conflict)}, "贝那普利 10mg current (5mg)", ""},
		{"also when called a rewording", claims{five, aimed(ten, memory.Update)}, "贝那普利 10mg current (5mg)", ""},
		{"a mistaken dose is no history", claims{five, aimed(ten, memory.Correct)}, "贝那普利 10mg current", ""},
		{"and back again", claims{five, ten, five}, "贝那普利 5mg current (10mg) (5mg)", ""},
		{"a mention keeps the dose", claims{five, medicine("贝那普利", "")}, "贝那普利 5mg current", ""},
		{"a change with no figure leaves no dose", claims{five, aimed(medicine("贝那普利", ""), memory.Conflict)}, "贝那普利  current (5mg)", ""},
		{"a new dose alone keeps its days", claims{alternate, ten}, "贝那普利 10mg 每2天1次 current (5mg 每2天1次)", ""},
		{"earlier words read late are history", claims{ten, earlier}, "贝那普利 10mg current (5mg)", ""},
		{"so is last October's dose", claims{five, october}, "贝那普利 5mg current (10mg)", ""},
		{"a change from before the day that the dose was typed in waits", claims{five, aimed(saturday, memory.Conflict)},
			"贝那普利 5mg current?", "贝那普利 10mg current (5mg)"},
		{"so does such a stop", claims{five, aimed(friday, memory.Conflict)}, "贝那普利 5mg current?", "贝那普利 5mg over"},
		{"but not one from before a stated start", claims{december, aimed(october, memory.Conflict)}, "贝那普利 5mg current (10mg)", ""},
		{"and a course that is over", claims{five, ended}, "贝那普利 5mg current (5mg)", ""},
		{"Monday's dose waits for Monday", claims{five, monday}, "贝那普利 5mg current [10mg]", ""},
		{"a dose in another spelling is the same", claims{five, medicine("贝那普利", "5 MG")}, "贝那普利 5mg current", ""},
		{"but not one with its point elsewhere", claims{medicine("贝那普利", "25mg"), medicine("贝那普利", "2.5mg")}, "贝那普利 2.5mg current (25mg)", ""},
		{"a second-hand dose waits", claims{five, reported}, "贝那普利 5mg current?", "贝那普利 10mg current (5mg)"},
		{"so does a guess", claims{five, guess}, "贝那普利 5mg current?", "贝那普利 10mg current (5mg)"},
		{"and words with no slot", claims{five, aimed(memory.Claim{Content: "贝那普利加到10mg"}, memory.Conflict)}, "贝那普利 5mg current?", "贝那普利 10mg current (5mg)"},
		{"like names are two drugs", claims{medicine("phenobarbital", "30mg"), medicine("phenoxybenzamine", "5mg")},
			"phenobarbital 30mg current, phenoxybenzamine 5mg current", ""},
		{"a wrong name was never taken", claims{five, aimed(medicine("替米沙坦", ""), memory.Correct)}, "贝那普利 5mg current?", "替米沙坦 5mg current"},
		{"a switch asks about the old one", claims{five, aimed(medicine("替米沙坦", "4mg"), memory.Conflict)},
			"贝那普利 5mg current?, 替米沙坦 4mg current", "替米沙坦 4mg current, 贝那普利 5mg over"},
		{"a stop waits", claims{five, stop("贝那普利")}, "贝那普利 5mg current?", "贝那普利 5mg over"},
		{"and ends a taper", claims{five, monday, stop("贝那普利")}, "贝那普利 5mg current? [10mg]", "贝那普利 5mg over"},
		{"so does no medicines", claims{five, {Content: "没在吃药", Slot: memory.Medication, Value: memory.Value{None: true}}}, "贝那普利 5mg current?", "贝那普利 5mg over"},
		{"a stop leaves other drugs", claims{five, stop("速诺")}, "贝那普利 5mg current, 速诺  over", ""},
		{"a second course", claims{ended, course}, "贝那普利 5mg current (5mg)", ""},
		{"a morning and an evening may both be meant", claims{morning, evening}, "贝那普利 5mg 08:00 current?", "贝那普利 08:00 5mg、20:00 10mg current"},
	} {
		o := owner.WithPet("薯条", "cat")
		added := tell(t, o, tt.claims...)
		if got := medicines(o); got != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", tt.name, got, tt.want)
		} else if tt.accepted != "" {
			if accept(o, added); medicines(o) != tt.accepted {
				t.Errorf("%s, accepted:\n got %s\nwant %s", tt.name, medicines(o), tt.accepted)
			}
		}
	}
}

func TestAMedicineIsFollowedFromItsFirstDose(t *testing.T) {
	o := cat(t)
	asked := tell(t, o, medicine("pred", "5mg"), medicine("pred", "2.5mg"), stop("Pred"))
	want := func(state string) {
		t.Helper()
		if got := medicines(o); got != "pred 2.5mg "+state+" (5mg)" {
			t.Errorf("got %s, want it %s", got, state)
		}
	}
	want("current?")
	accepted := accept(o, asked)
	want("over")
	Do[JSON](o, "POST /me/undo", JSON{"token": accepted.Receipt.Undo})
	want("current?")
	Do[JSON](o, "DELETE /pets/{pet}/memories/"+accepted.ID+"?confirm=true", nil)
	want("current")
}

func TestRetiringOneAllergenKeepsTheOther(t *testing.T) {
	allergy := func(content string, v memory.Value) memory.Claim {
		return memory.Claim{Content: content, Slot: memory.Allergy, Value: v}
	}
	beef := allergy("对牛肉过敏", memory.Value{Name: "牛肉"})
	beef.Quote = "不是鸡肉，是牛肉过敏"
	owner := cat(t)
	for left, claims := range map[string][]memory.Claim{
		"chicken": {allergy("Allergic to chicken and beef", memory.Value{}), allergy("not allergic to beef", memory.Value{Name: "beef", Stopped: true})},
		"鸡肉":      {allergy("对鸡肉和牛肉过敏", memory.Value{}), aimed(allergy("对牛肉不过敏，只对鸡肉过敏", memory.Value{Name: "牛肉", Stopped: true}), memory.Correct)},
		"牛肉":      {allergy("对鸡肉过敏", memory.Value{Name: "鸡肉"}), aimed(beef, memory.Correct)},
	} {
		o := owner.WithPet("薯条", "cat")
		accept(o, tell(t, o, claims...))
		risks := slices.DeleteFunc(o.Memories(), func(f memory.View) bool { return !f.Risk() })
		if len(risks) != 1 || risks[0].Value.Name != left {
			t.Errorf("got %q, want %s alone", Contents(risks), left)
		}
		WantNotIn(t, BodyOf(o, "/pets/{pet}/recall?q=过敏"), "不是鸡肉")
	}
}
