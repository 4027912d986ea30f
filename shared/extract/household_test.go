package extract_test

import (
	"net/http"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
)

func typed(pet, quote, content, slot string, value JSON) JSON {
	return Claim(quote, content, JSON{"pet": pet, "slot": slot, "value": value})
}

func TestOneMessageTellsOfThreePets(t *testing.T) {
	outside := JSON{"kind": "external"}
	for name, settings := range map[string][]Settings{"model": nil, "rules": {{"EXTRACT_MODEL": "rules"}}} {
		t.Run(name, func(t *testing.T) {
			Each(t, func(t *testing.T, w *World) {
				Extracts(w, Facts(
					typed("薯条", "三只都做了体外驱虫", "做了体外驱虫", "deworm_date", outside),
					typed("汤圆", "三只都做了体外驱虫", "做了体外驱虫", "deworm_date", outside),
					typed("芝麻", "三只都做了体外驱虫", "做了体外驱虫", "deworm_date", outside),
					typed("汤圆", "汤圆4.6公斤", "4.6公斤", "weight", JSON{"amount": 4.6, "unit": "公斤"}),
					typed("芝麻", "芝麻对鸡肉过敏", "对鸡肉过敏", "allergy", JSON{"name": "鸡肉"})))
				first := w.Owner("a")
				second, third := first.WithPet("汤圆", "cat"), first.WithPet("芝麻", "dog")
				asked := first.Ask("三只都做了体外驱虫，汤圆4.6公斤，芝麻对鸡肉过敏")
				w.Drain()
				for _, f := range first.Ask("谢谢", asked).Remembered {
					if f.Slot == memory.Allergy && (f.PetID != third.PetID || f.PetName != "芝麻") {
						t.Errorf("the allergy is remembered of %s", f.PetName)
					}
				}

				restarted := w.Instance(settings...)
				for o, own := range map[Owner]string{first: "", second: "4.6", third: "鸡肉"} {
					prompt := PromptFor(o.On(restarted), "最近要注意什么？")
					WantIn(t, prompt, "体外驱虫", own)
					for _, other := range []string{"4.6", "鸡肉"} {
						if other != own {
							WantNotIn(t, prompt, other)
						}
					}
				}
				if (Extractions(w) == 0) != (name == "rules") {
					t.Errorf("%d extraction calls", Extractions(w))
				}
			}, settings...)
		})
	}
}

func TestHeIsFollowedAcrossRuns(t *testing.T) {
	const first, second = "Rex is allergic to beef.", "He also has diabetes."
	for name, tell := range map[string]func(*World, Owner){
		"in a chat": func(w *World, o Owner) {
			asked := o.Ask(first)
			w.Drain()
			o.Ask(second, asked)
			w.Drain()
		},
		"sent by a client": func(_ *World, o Owner) {
			ExtractFrom(o, Said(first))
			ExtractFrom(o, Said(first, "Noted.", second))
		},
	} {
		t.Run(name, func(t *testing.T) {
			Each(t, func(t *testing.T, w *World) {
				cat := w.Owner("a")
				dog := cat.WithPet("Rex", "dog")
				tell(w, cat)
				if len(dog.Memories()) != 2 || len(cat.Memories()) != 0 {
					t.Errorf("the dog has %q and the cat %q", Contents(dog.Memories()), Contents(cat.Memories()))
				}
			}, NoModel)
		})
	}
}

func TestTheSameWordsWithALaterTimeAreNews(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		Extracts(w, Facts(Claim("它吐了", "呕吐")))
		o := w.Owner("a")
		w.Advance(12 * time.Hour)
		morning, night := JSON{"role": "user", "content": "它吐了", "time": Start}, JSON{"role": "user", "content": "它吐了", "time": Start.Add(11 * time.Hour)}
		for _, messages := range [][]JSON{{morning}, {morning, night}, {morning, night}, Said("它吐了")} {
			ExtractFrom(o, messages)
		}
		if got := Contents(o.Memories()); len(got) != 2 || Extractions(w) != 2 {
			t.Errorf("stored %q in %d calls, want two episodes in two", got, Extractions(w))
		}
	})
}

func TestDosesToldDuringAnOutageCountOnce(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		w.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
		asked := o.Ask("医生开了贝那普利5mg")
		w.Wait(time.Minute)
		o.Ask("医生让把贝那普利加到10mg", asked)
		w.Wait(time.Minute)
		during := o.Memories()

		dose := func(amount string) JSON {
			return typed("", amount, "贝那普利"+amount, "medication", JSON{"name": "贝那普利", "dose": amount})
		}
		Extracts(w, Facts(dose("5mg"), dose("10mg")))
		w.Wait(time.Hour)
		after := o.Memories()
		if len(during) != 2 || during[0].Status == during[1].Status || len(after) != 1 || after[0].Value.Dose != "10mg" || Extractions(w) < 2 {
			t.Errorf("during the outage %q, and after it %q", Contents(during), Contents(after))
		}
	})
}

func TestADeathIsUnderstoodAndCanBeUndone(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		first := w.Owner("a")
		o := first.WithPet("芝麻", "cat")
		deceased := func() bool { return Do[store.Pet](o, "GET /pets/{pet}", nil).Deceased }
		told := ExtractFrom(first, Said("芝麻去世了")).Changes
		if len(told) != 1 || !deceased() {
			t.Fatalf("got %+v, and deceased is %v", told, deceased())
		}
		Do[memory.View](o, "POST /pets/{pet}/memories/"+told[0].Memory.ID+"/undo?confirm=true", JSON{"version": told[0].Memory.Version})
		if deceased() {
			t.Error("the pet is still deceased")
		}
	}, NoModel)
}
