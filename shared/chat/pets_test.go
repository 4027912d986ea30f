package chat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func TestNicknamesAreKeptTidyAndWithinLimits(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		WantIn(t, o.Send("GET /pets/{pet}", nil).Body.String(), `"nicknames":[]`)
		Do[JSON](o, "PUT /pets/{pet}", JSON{"nicknames": []string{" 条条 ", "", "Fry", "fry", "薯條"}})
		for _, bad := range [][]string{strings.Fields("a b c d e f g h i j k"), {strings.Repeat("长", 41)}} {
			if got := o.Send("PUT /pets/{pet}", JSON{"nicknames": bad}).Fault(); got != fault.TooLarge {
				t.Errorf("%q: got %q", bad, got)
			}
		}
		if pet := Do[store.Pet](o, "PUT /pets/{pet}", JSON{"breed": "橘猫"}); !slices.Equal(pet.Nicknames, []string{"条条", "Fry"}) {
			t.Errorf("got %q", pet.Nicknames)
		}
		WantIn(t, o.Send("PUT /pets/{pet}", JSON{"nicknames": []string{}}).Body.String(), `"nicknames":[]`)
	})
}

func TestANicknameFindsItsPet(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	cat := w.Owner("a")
	dog := cat.WithPet("旺财", "dog")
	Do[JSON](cat, "PUT /pets/{pet}", JSON{"nicknames": []string{"圆圆", "葡萄"}})
	cat.Add("health", "对鸡肉过敏")

	WantIn(t, PromptFor(dog, "圆圆能吃什么？"), "对鸡肉过敏", `"nicknames":["圆圆","葡萄"]`)
	if dog.Ask("圆圆啃了百合").Urgent == nil || dog.Ask("葡萄吃了一口香蕉").Urgent != nil {
		t.Error("triage does not know the cat by its nicknames")
	}

	Extracts(w, Facts(Claim("圆圆很怕吸尘器", "很怕吸尘器", JSON{"pet": "圆圆"})))
	ExtractFrom(dog, Said("圆圆很怕吸尘器"))
	requests := w.Model.Requests()
	WantIn(t, requests[len(requests)-1].Last(), "圆圆, 葡萄")
	WantContents(t, cat.Memories(), "对鸡肉过敏", "很怕吸尘器")
	WantContents(t, dog.Memories())
}

func TestAnUnclearHeIsEveryCandidate(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	cat := w.Owner("a")
	dog := cat.WithPet("旺财", "dog")
	cat.Add("health", "对鸡肉过敏")
	dog.Add("health", "对牛肉过敏")
	dog.Add("behavior", "很怕吸尘器")

	cat.Ask("它能吃什么？", cat.Ask("薯条和旺财都很乖"))
	WantIn(t, LastAdvice(w).Briefing(), "对鸡肉过敏", "对牛肉过敏", "不确定说的是哪只")
	WantNotIn(t, LastAdvice(w).Briefing(), "很怕吸尘器")
	Do[chat.Result](cat, AskVet, JSON{"message": "它能吃什么？"})
	WantIn(t, LastAdvice(w).Briefing(), "对鸡肉过敏", "对牛肉过敏")

	mentioned := cat.Ask("旺财今天很乖")
	w.Model.Reply(llmtest.Response{Status: 400})
	if cat.Ask("它刚才跳上桌啃了百合", mentioned).Urgent == nil {
		t.Error("a lily raised no warning, though it may have been the cat")
	}
	if r := cat.Ask("旺财刚才啃了百合"); r.Urgent != nil {
		t.Errorf("the dog was named, and got the cat's warning: %+v", r.Urgent)
	}
}

func TestNoNumberOfPetsCutsASafetyFact(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	first := w.Owner("a")
	var allergies []string
	for i := range 12 {
		allergies = append(allergies, fmt.Sprintf("allergic to chicken brand %c", 'A'+i))
		first.WithPet(fmt.Sprintf("Cat %c", 'A'+i), "cat").Add("health", allergies[i], JSON{"slot": "allergy", "value": JSON{"name": "chicken"}})
	}
	w.Model.Reply(llmtest.Response{Text: "Sure, offer boiled chicken."})
	r := first.Ask("Can I give all my cats boiled chicken?")
	WantIn(t, LastAdvice(w).Briefing(), allergies...)
	WantIn(t, r.Reply, "Cat L · Safety warning")
}
