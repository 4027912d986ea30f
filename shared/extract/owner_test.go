package extract_test

import (
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/memory"
	"petlore/shared/store"
)

func TestAReplyPreferenceReachesEveryAdvisorAndPet(t *testing.T) {
	const wish = "以后别发长文，直接列要点"
	for name, settings := range map[string]Settings{"model": {}, "rules": NoModel} {
		t.Run(name, func(t *testing.T) {
			Each(t, func(t *testing.T, w *World) {
				Extracts(w, Facts(Claim(wish, "别发长文，直接列要点", AboutOwner("interaction"))))
				cat := w.Owner("a")
				dog := cat.WithPet("大福", "dog")
				teller := w.Instance(settings)
				cat.On(teller).Ask(wish)
				teller.Wait(time.Hour)
				for _, function := range []string{"askVet", "askTrainer"} {
					for _, o := range []Owner{cat, dog} {
						Do[chat.Result](o, "POST /functions/"+function, JSON{"message": "多久梳一次毛？", "petId": o.PetID})
						WantIn(t, LastAdvice(w).Briefing(), "列要点")
					}
				}
			})
		})
	}
}

func TestAStateLastsAWeekButStaysInTheLog(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		Extracts(w, Facts(Claim("我特别担心周五的手术", "担心周五的手术", AboutOwner("state"))), Facts())
		ExtractFrom(o, Said("我特别担心周五的手术"))
		w.Advance(6 * Day)
		WantIn(t, PromptFor(o, "手术前要禁食吗？我好紧张"), "担心")
		w.Advance(Day + time.Minute)
		o.Token = w.Login("a").Token
		WantNotIn(t, PromptFor(o, "手术前要禁食吗？我好紧张"), "的手术")
		if log := All[store.LogEntry](o, "/me/events"); len(log) == 0 || !strings.Contains(log[len(log)-1].After.Content, "手术") {
			t.Errorf("the log holds %+v", log)
		}
	})
}

func TestASistersHomeIsNotTheOwners(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		ExtractFrom(o, Said("我姐在杭州"))
		WantContents(t, OwnerFacts(o))
	}, NoModel)
}

func TestANewOwnerIsAStrangerAndSoIsOneWhoDeletedEverything(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		WantIn(t, PromptFor(o, "你还记得我吗？"), "没有可用的记忆", "一无所知")

		f := Do[memory.View](o, "POST /me/memories", JSON{"category": "identity", "content": "是上夜班的护士"})
		if got := Do[memory.OwnerSnapshot](o, "GET /me/snapshot", nil); got.Persona != f.Content || got.Identity != f.Content {
			t.Errorf("snapshot is %+v", got)
		}
		Do[memory.View](o, "DELETE /me/memories/"+f.ID, nil)
		if got := Do[memory.OwnerSnapshot](o, "GET /me/snapshot", nil); got.Persona != "" {
			t.Errorf("the persona is still %q", got.Persona)
		}
		WantNotIn(t, PromptFor(o, "上次说的夜班的事"), "护士")
	})
}

func TestNothingIsInjectedTwice(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		// Each qualifies for the core, as recent, and as a match.
		o.Add("health", "对鸡肉过敏")
		o.Add("diet", "爱吃鸡肉味的猫条")
		Do[memory.View](o, "POST /me/memories", JSON{"category": "interaction", "content": "回答请列要点"})
		prompt := PromptFor(o, "上次说的鸡肉猫条以前吃过吗？列要点")
		for _, text := range []string{"对鸡肉过敏", "爱吃鸡肉味的猫条", "回答请列要点"} {
			if n := strings.Count(prompt, text); n != 1 {
				t.Errorf("%q is in the prompt %d times", text, n)
			}
		}
	})
}

func TestWhatOthersSayOfTheOwnerWaitsForConfirmation(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		f := Do[memory.View](o, "POST /me/memories", JSON{"category": "interaction", "content": "喜欢很短的回答", "source": "external"})
		WantNotIn(t, PromptFor(o, "多久梳一次毛？"), f.Content)
		Do[memory.View](o, "POST /me/memories/"+f.ID+"/confirm", nil)
		WantIn(t, PromptFor(o, "多久梳一次毛？"), f.Content)
	})
}
