package record_test

import (
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store/tabletest"
)

func TestANoteOnSomeoneElseIsNoAllergy(t *testing.T) {
	dog := cat(t).WithPet("旺财", "dog")
	o := dog.WithPet("团子", "cat")
	for _, note := range []string{"它妈妈对牛肉过敏", "His mother is allergic to beef", "我对猫毛过敏", "旺财对鱼过敏"} {
		f := Do[memory.View](o, "POST /pets/{pet}/memories", JSON{"category": "health", "content": note})
		edited := Do[memory.View](o, "PUT /pets/{pet}/memories/"+f.ID+"?confirm=true", JSON{"content": note + "!"})
		if f.Slot != "" || f.Content != note || edited.Slot != "" {
			t.Errorf("%s: got the slot %q, and %q once edited", note, f.Slot, edited.Slot)
		}
	}
	if f := Do[memory.View](dog, "POST /pets/{pet}/memories", JSON{"category": "health", "content": "旺财对鱼过敏"}); f.Slot != memory.Allergy {
		t.Errorf("on his own page got %+v", f)
	}
}

func TestAReadingInACheckinsNoteWarnsAndIsKept(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	o := w.Owner("ann")
	for daysAgo, note := range []string{"血糖高，打了2单位", "血糖只有2.1"} {
		if c := CheckIn(o.WithPet("豆豆", "cat"), daysAgo, JSON{"note": note}); c.Urgent != nil {
			t.Errorf("%s, %d days ago: got %+v", note, daysAgo, c.Urgent)
		}
	}
	if c := CheckIn(o, 0, JSON{"note": "血糖早上18.2，现在2.1"}); c.Urgent == nil || !strings.Contains(c.Urgent.Reason, "2.1") {
		t.Errorf("got %+v, want a warning of 2.1", c.Urgent)
	}
	w.Drain()
	wantSeries(t, o, "血糖", 18.2, 2.1)
}
