package memory

import (
	"fmt"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

var tidyNow = time.Date(2026, time.March, 11, 3, 0, 0, 0, civil.Beijing)

// leftAlone returns a stated fact that nothing has touched for some days.
func leftAlone(days int, category Category, content string, edits ...func(*Fact)) *Fact {
	at := tidyNow.AddDate(0, 0, -days)
	f := &Fact{
		ID: fmt.Sprint(content, days), Subject: category.Subject(), Category: category, Content: content, Date: civil.DateOf(at),
		Confidence: 100, Source: UserStated, Status: Active, CreatedAt: at, UpdatedAt: at, Version: 1,
	}
	f.renew(at)
	for _, edit := range edits {
		edit(f)
	}
	return f
}

func tidyDraft(now time.Time, facts ...*Fact) *Draft {
	return NewSet(1, facts, nil).Draft(facts[0].Subject, Occasion{Now: now, Origin: FromUpkeep}, nil)
}

func TestTidy(t *testing.T) {
	weak := func(f *Fact) { f.Confidence = 30 }
	for _, tt := range []struct {
		name  string
		fact  *Fact
		other *Fact  // must stay as it is
		want  Action // "" for none
	}{
		{"a state on its last day", leftAlone(7, State, "很焦虑"), nil, ""},
		{"an expired state", leftAlone(8, State, "很焦虑"), nil, Archive},
		{"an expired identity", leftAlone(181, Identity, "是护士"), nil, Archive},
		{"an expired fact that waits for the owner", leftAlone(8, State, "很焦虑", func(f *Fact) { f.Status = Pending }), nil, ""},
		{"unused but not faded", leftAlone(164, Behavior, "怕打雷"), nil, ""},
		{"faded and unused", leftAlone(165, Behavior, "怕打雷"), nil, Archive},
		{"faded but not long unused", leftAlone(89, Behavior, "怕打雷", weak), nil, ""},
		{"faded but lately recalled", leftAlone(400, Behavior, "怕打雷", func(f *Fact) { f.MentionedAt = tidyNow.AddDate(0, 0, -89) }), nil, ""},
		{"an appointment yet to come", leftAlone(200, Events, "要复查", func(f *Fact) { f.Date = "2026-06" }), nil, ""},
		{"an old allergy", leftAlone(3000, Health, "对鸡肉过敏", weak, func(f *Fact) { f.Slot = Allergy }), nil, ""},
		{"an old trait", leftAlone(3000, Personality, "很粘人", weak), nil, ""},

		{"a weak duplicate", leftAlone(9, Behavior, "怕打雷", weak), leftAlone(1, Behavior, "怕打雷，会躲到床底下"), Merge},
		{"in English", leftAlone(9, Diet, "Likes salmon", weak), leftAlone(1, Diet, "Really likes cooked salmon"), Merge},
		{"a duplicate that is still strong", leftAlone(9, Behavior, "怕打雷"), leftAlone(1, Behavior, "怕打雷，会躲到床底下"), ""},
		{"a weak fact that says more", leftAlone(9, Behavior, "怕打雷，会躲到床底下", weak), leftAlone(1, Behavior, "怕打雷"), ""},
		{"the opposite", leftAlone(9, Behavior, "怕打雷", weak), leftAlone(1, Behavior, "不怕打雷"), ""},
		{"another category", leftAlone(9, Personality, "怕打雷", weak), leftAlone(1, Behavior, "怕打雷，会躲"), ""},
		{"one episode", leftAlone(9, Health, "呕吐", weak), leftAlone(9, Health, "呕吐两次"), Merge},
		{"episodes on two days", leftAlone(9, Health, "呕吐", weak), leftAlone(8, Health, "呕吐两次"), ""},
		{"a weak slot", leftAlone(9, Health, "鸡肉过敏", weak, func(f *Fact) { f.Slot = Allergy }), leftAlone(9, Health, "鸡肉过敏很严重"), ""},
		{"into a slot", leftAlone(9, Health, "鸡肉过敏", weak), leftAlone(9, Health, "鸡肉过敏很严重", func(f *Fact) { f.Slot = Allergy }), ""},
		{"into a guess", leftAlone(9, Behavior, "怕打雷", weak), leftAlone(1, Behavior, "怕打雷，会躲", func(f *Fact) { f.Source = Inferred }), ""},
		{"into one that expires sooner", leftAlone(1, Identity, "是护士", weak), leftAlone(9, Identity, "是护士，上夜班"), ""},
		{"into another scene", leftAlone(9, Identity, "是护士", weak), leftAlone(1, Identity, "是护士，上夜班", func(f *Fact) { f.Scene = language.SceneFamily }), ""},
		{"a merge that was undone", leftAlone(9, Behavior, "怕打雷", weak, func(f *Fact) { f.Version, f.UpdatedAt = 3, tidyNow }), leftAlone(1, Behavior, "怕打雷，会躲"), ""},
	} {
		facts := []*Fact{tt.fact}
		if tt.other != nil {
			facts = append(facts, tt.other)
		}
		d := tidyDraft(tidyNow, facts...)
		d.Tidy(10)
		var got Action
		for _, c := range d.Event().Changes {
			if got = c.Action; c.After.ID != tt.fact.ID || c.After.Status != Archived || (c.After.OutdatedReason == Merge) != (got == Merge) {
				t.Errorf("%s: made %+v", tt.name, c.After)
			}
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

// Visiting only when NextTidy says so must do each thing on the day it falls due.
func TestNextTidyMissesNothing(t *testing.T) {
	facts := []*Fact{
		leftAlone(40, Behavior, "怕打雷"), leftAlone(0, Behavior, "怕打雷，会躲到床底下", func(f *Fact) { f.MentionCount = 5 }),
		leftAlone(3, Diet, "爱吃三文鱼", func(f *Fact) { f.Source = Inferred }),
		leftAlone(0, Health, "呕吐", func(f *Fact) { f.Source = VetConfirmed }),
		leftAlone(0, Personality, "很粘人"),
	}
	set := NewSet(1, facts, nil)
	due, visits, changes := tidyNow, 0, 0
	for day := range 400 {
		now := tidyNow.AddDate(0, 0, day)
		d := set.Draft(Pet, Occasion{Now: now}, nil)
		d.Tidy(10)
		if due.IsZero() || due.After(now) {
			if !d.Event().Empty() {
				t.Fatalf("day %d had work, but the next visit was %v", day, due)
			}
			continue
		}
		set.Apply(d.Event())
		due, visits, changes = d.NextTidy(), visits+1, changes+len(d.Event().Changes)
	}
	if !due.IsZero() || changes != 4 || visits > 6 {
		t.Errorf("got %d changes in %d visits, next %v; want 4 in at most 6, and no next", changes, visits, due)
	}
}

func TestTidyKeepsToItsLimit(t *testing.T) {
	facts := []*Fact{leftAlone(0, Behavior, "怕打雷，会躲")}
	for days := range 4 {
		facts = append(facts, leftAlone(200+days, Diet, "爱吃鱼"), leftAlone(1+days, Behavior, "怕打雷", func(f *Fact) { f.Confidence = 30 }))
	}
	set := NewSet(1, facts, nil)
	for i, want := range []int{3, 3, 2} {
		d := set.Draft(Pet, Occasion{Now: tidyNow}, nil)
		if more := d.Tidy(3); len(d.Event().Changes) != want || more != (want == 3) {
			t.Errorf("round %d: got %d changes, more %v; want %d", i, len(d.Event().Changes), more, want)
		}
		set.Apply(d.Event())
	}
}

// BenchmarkTidy is the worst case: every fact is faded, made of common words, and
// no duplicate.
func BenchmarkTidy(b *testing.B) {
	chars := []rune("猫狗鱼肉水草球床门窗跑跳抓咬叫睡躲追舔爬")
	for _, n := range []int{1000, maxLiveFacts} {
		facts := make([]*Fact, n)
		for i := range facts {
			content := string([]rune{chars[i%20], chars[i/20%20], chars[i/400%20], chars[i/8000]}) + fmt.Sprintf("%d次，%d天", i%100, 100+i/100)
			facts[i] = leftAlone(1, Behavior, content, func(f *Fact) { f.Confidence = 30 })
		}
		set := NewSet(1, facts, nil)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if set.Draft(Pet, Occasion{Now: tidyNow}, nil).Tidy(n) {
					b.Fatal("every fact was merged")
				}
			}
		})
	}
}
