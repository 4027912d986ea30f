package chat_test

import (
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

func TestThreeSignalsBecomeAHabit(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		for _, kind := range []string{"skipped_long_reply", "copied_steps", "skipped_long_reply"} {
			Do[JSON](o, "POST /me/signals", JSON{"kind": kind})
		}
		WantContents(t, OwnerFacts(o))
		Do[JSON](o, "POST /me/signals", JSON{"kind": "skipped_long_reply"})
		if got := OwnerFacts(o); len(got) != 1 || got[0].Source != memory.Inferred || got[0].Origin != memory.FromBehavior {
			t.Errorf("got %+v", got)
		}
		if got := o.Send("POST /me/signals", JSON{"kind": "sneezed"}).Fault(); got != fault.Invalid {
			t.Errorf("an unknown signal: got %q", got)
		}
	})
}

func TestLateNightsAskForBriefRepliesAtNightOnly(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		w.Advance(13*time.Hour + 30*time.Minute) // 23:30
		for night := range 3 {
			WantContents(t, OwnerFacts(o))
			o.Ask("它还不睡")
			w.Advance(time.Hour) // past midnight is the same night
			o.Ask("还在闹")
			if night < 2 {
				w.Advance(23 * time.Hour)
			}
		}
		WantIn(t, PromptFor(o, "怎么办？"), "深夜")
		w.Advance(12 * time.Hour)
		WantNotIn(t, PromptFor(o, "怎么办？"), "深夜")
	})
}

func TestAChildNeedsAGuardianAndIsNotProfiled(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		Do[store.Profile](o, "PUT /me", JSON{"role": "child"})
		if o.Ask("你好").Remembering {
			t.Error("a child's own consent was enough")
		}
		WantIn(t, LastAdvice(w).Briefing(), "告诉大人")

		Do[store.Profile](o, "PUT /me", JSON{"guardianConsent": true})
		Extracts(w, Facts(Claim("我是小学生", "是小学生", AboutOwner("identity")), Claim("很怕吸尘器", "很怕吸尘器", JSON{"category": "behavior"})))
		ExtractFrom(o, Said("我是小学生。它很怕吸尘器"))
		WantContents(t, append(o.Memories(), OwnerFacts(o)...), "很怕吸尘器")
	})
}
