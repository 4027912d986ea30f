package extract_test

import (
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store"
)

func TestAConflictKeepsBothAndTellsTheModel(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		old := o.Add("diet", "很爱吃罐头", JSON{"date": "2026-01-05"})
		Extracts(w, Facts(Claim("现在不爱吃罐头了", "不爱吃罐头了", JSON{"category": "diet", "action": "conflict", "target": "{id:很爱吃罐头}"})))
		ExtractFrom(o, Said("它现在不爱吃罐头了"))
		if old = Reread(o, old); old.Status != memory.Outdated || old.OutdatedReason != memory.Conflict {
			t.Errorf("the old fact is %s for %q", old.Status, old.OutdatedReason)
		}
		WantIn(t, PromptFor(o, "该买什么罐头？"), "很爱吃罐头", "不爱吃罐头了")
	})
}

func TestACorrectionReplaces(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Add("health", "左耳发炎")
		Extracts(w, Facts(Claim("是右耳发炎", "右耳发炎", JSON{"action": "correct", "target": "{id:左耳发炎}"})))
		o.Ask("不对，它是右耳发炎")
		w.Drain()
		prompt := PromptFor(o, "之前耳朵发炎是哪边？")
		WantIn(t, prompt, "右耳发炎")
		WantNotIn(t, prompt, "左耳发炎")
		if log := All[store.LogEntry](o, "/pets/{pet}/events?correction=true"); len(log) != 1 || log[0].Before.Content != "左耳发炎" {
			t.Errorf("corrections logged: %+v", log)
		}
	})
}

// challenged returns an owner whose model has tried to retire a three-year-old
// allergy.
func challenged(t *testing.T, w *World, name, action string) (o Owner, allergy memory.View) {
	o = w.Owner(name)
	allergy = o.Add("health", "对鸡肉过敏", JSON{"date": "2023-03-01"})
	Extracts(w, Facts(Claim("今天吃了点鸡肉", "吃了点鸡肉", JSON{"category": "diet", "action": action, "target": "{id:对鸡肉过敏}"})), Facts())
	if r := ExtractFrom(o, Said("它今天吃了点鸡肉")); len(r.Changes) != 1 || r.Changes[0].Memory.Status != memory.Pending {
		t.Fatalf("%s: got %+v, want one pending fact", action, r)
	}
	return o, allergy
}

func TestAnOldAllergySurvivesChicken(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		for _, action := range []string{"update", "conflict", "correct"} {
			o, allergy := challenged(t, w, action, action)
			if got := Reread(o, allergy); got.Status != memory.Active || got.Version != 1 {
				t.Errorf("%s: the allergy is %s at version %d", action, got.Status, got.Version)
			}
			WantIn(t, PromptFor(o, "猫砂多久换一次？"), "对鸡肉过敏", "吃了点鸡肉")
		}
	})
}

func TestTheOwnerSettlesAChallengedAllergyByAnswering(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		for answer, want := range map[string][]string{
			"是的":              {"吃了点鸡肉"},
			"保留":              {"对鸡肉过敏"},
			"对，对鸡肉过敏":         {"对鸡肉过敏", "吃了点鸡肉"},
			"是的，保留":           {"对鸡肉过敏", "吃了点鸡肉"},
			"yes still itchy": {"对鸡肉过敏", "吃了点鸡肉"},
			"不，它还对虾过敏":        {"对鸡肉过敏", "吃了点鸡肉", "对虾过敏"},
			"好的谢谢":            {"对鸡肉过敏", "吃了点鸡肉"},
			"对了，猫砂呢？":         {"对鸡肉过敏", "吃了点鸡肉"},
			"是吧，我也不确定":        {"对鸡肉过敏", "吃了点鸡肉"},
		} {
			t.Run(answer, func(t *testing.T) {
				o, _ := challenged(t, w, answer, "conflict")
				r := o.Ask("猫砂多久换一次？")
				if r.FollowUp == nil || r.FollowUp.Slot != memory.Allergy {
					t.Fatalf("the follow-up is %+v", r.FollowUp)
				}
				Extracts(w, Facts(Claim("对虾过敏", "对虾过敏")))
				o.Ask(answer, r)
				w.Drain()
				WantContents(t, o.Memories(), want...)
			})
		}
	})
}

func TestANewAllergyBeatsNoAllergies(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Add("health", "没有过敏", JSON{"slot": "allergy", "source": "vet_confirmed"})
		Extracts(w, Facts(Claim("对牛肉过敏", "对牛肉过敏", JSON{"slot": "allergy"})))
		o.Ask("它对牛肉过敏")
		w.Drain()
		got := o.Memories()
		WantContents(t, got, "对牛肉过敏")
		if got[0].Status != memory.Active {
			t.Errorf("the allergy is %s", got[0].Status)
		}
	})
}

func TestAGruntAnswersAFollowUp(t *testing.T) {
	for name, settings := range map[string]Settings{"model": {}, "no model": NoModel} {
		t.Run(name, func(t *testing.T) {
			Each(t, func(t *testing.T, w *World) {
				w.SetChance(0)
				Extracts(w, Facts())
				stored, sent := w.Owner("stored"), w.Owner("sent")
				stored.Add("health", "打了猫三联", JSON{"date": "2026-02-01"})
				r := stored.Ask("猫砂多久换一次？")
				WantIn(t, r.Reply, "绝育了吗？")
				stored.Ask("嗯", r)
				w.Drain()
				ExtractFrom(sent, Said("猫砂多久换一次？", "两周。它绝育了吗？", "嗯"))
				for _, o := range []Owner{stored, sent} {
					if got := Do[memory.PetSnapshot](o, "GET /pets/{pet}/snapshot", nil).Slots[memory.Spayed]; len(got) != 1 || got[0].Value.None {
						t.Errorf("spayed holds %+v", got)
					}
				}
			}, settings)
		})
	}
}

func TestADeletedFactStaysGone(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		f := o.Add("behavior", "很怕吸尘器")
		Extracts(w, Facts(Claim("很怕吸尘器", "很怕吸尘器", JSON{"category": "behavior"})))
		r := o.Ask("它很怕吸尘器")
		Do[memory.View](o, "DELETE /pets/{pet}/memories/"+f.ID, nil)
		w.Wait(time.Hour)
		ExtractFrom(o, Said("它很怕吸尘器", r.Reply))
		WantContents(t, o.Memories())
		WantNotIn(t, PromptFor(o, "吸尘器怎么选？"), "很怕吸尘器")

		o.Ask("它还是很怕吸尘器")
		w.Wait(time.Hour)
		WantContents(t, o.Memories(), "很怕吸尘器") // new words bring it back
	})
}

func TestAnAllergyRetoldRightAfterItsDeletionIsBack(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Ask("它对鸡肉过敏")
		w.Drain()
		Do[memory.View](o, "DELETE /pets/{pet}/memories/"+o.Memories()[0].ID+"?confirm=true", nil)
		w.Advance(time.Second)
		o.Ask("它对鸡肉过敏")
		w.Drain()
		WantContents(t, o.Memories(), "对鸡肉过敏")
	}, NoModel)
}
