package chat_test

import (
	"slices"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/tabletest"
)

func judged(u chat.Urgency, text string) llmtest.Response {
	return llmtest.Response{Text: "<urgency>" + string(u) + "</urgency>\n" + text}
}

func TestAVerdictAddsAWarningAndNeverWithdrawsOne(t *testing.T) {
	const calm, alarming = "猫砂多久换一次？", "它吃了百合"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	for _, tt := range []struct {
		message string
		verdict chat.Urgency
		warned  bool
	}{
		{calm, chat.Emergency, true},
		{calm, chat.Soon, false},
		{calm, chat.Routine, false},
		{alarming, chat.Routine, true},
		{alarming, chat.Emergency, true},
	} {
		w.Model.Reply(judged(tt.verdict, "注意保暖。"))
		h := Listen(t, o, tt.message)
		if h.Text != h.Result.Reply || (h.Events[0] == "urgent") != tt.warned || slices.Contains(h.Events[1:], "urgent") {
			t.Errorf("%+v: the stream is %+v", tt, h)
		}
		for _, r := range []chat.Result{h.Result, o.Ask(tt.message)} {
			want := "注意保暖。"
			if r.Urgent != nil {
				want = r.Urgent.Advice + "\n\n" + want
			}
			if (r.Urgent != nil) != tt.warned || r.Reply != want || r.Urgency == nil || *r.Urgency != tt.verdict {
				t.Errorf("%+v: got %+v", tt, r)
			}
			stored := All[chat.PastTurn](o, "/pets/{pet}/conversations/"+*r.ConversationID)[0]
			if stored.Reply != want || stored.Urgency != string(tt.verdict) || (stored.Reason != "") != tt.warned {
				t.Errorf("%+v: stored %+v", tt, stored)
			}
		}
	}

	w.SetChance(0)
	w.Model.Reply(judged(chat.Soon, "注意保暖。"))
	if r := o.Ask(calm); r.FollowUp != nil {
		t.Errorf("advice to see a vet ends in %+v", r.FollowUp)
	}
	w.SetChance(1)

	w.Model.Reply(llmtest.Response{Text: "两周"})
	WantIn(t, o.Send(AskVet, JSON{"message": calm}).Body.String(), `"urgency":null`, `"reply":"两周"`)
	w.Model.Reply(judged(chat.Emergency, ""))
	if r := o.Ask(calm); r.Urgent == nil || !r.Degraded {
		t.Errorf("a verdict with no words: %+v", r)
	}
}

func TestTheModelIsNotToldWhatTheRulesFound(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	if o.Ask("它尿不出来").Urgent == nil {
		t.Fatal("the rules raised nothing")
	}
	if alarming, calm := LastAdvice(w).Briefing(), PromptFor(o, "它爱睡纸箱"); alarming != calm || !strings.Contains(calm, "<urgency>") {
		t.Errorf("the prompts differ:\n%s\n\n%s", alarming, calm)
	}
}

func TestTheVerdictCanBeTurnedOff(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"LLM_VERDICT": "false"})
	o := w.Owner("a")
	w.Model.Reply(judged(chat.Emergency, "两周"))
	if r := o.Ask("猫砂多久换一次？"); r.Urgent != nil || r.Urgency != nil || r.Reply != "两周" {
		t.Errorf("got %+v", r)
	}
	prompt := PromptFor(o, "它尿不出来")
	WantIn(t, prompt, "主人已经看到")
	WantNotIn(t, prompt, "<urgency>")
}

func TestATurnUsesThePetThatTheMessageIsAbout(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		cat := w.Owner("a")
		dog := cat.WithPet("大福", "dog")
		cat.Add("health", "对鸡肉过敏")
		dog.Add("behavior", "很怕吸尘器")

		const advice = "可以给它吃点水煮鸡胸肉。"
		w.Model.Reply(llmtest.Response{Text: advice})
		if r := dog.Ask("它能吃什么？"); r.Reply != advice {
			t.Errorf("the dog got the cat's warning: %q", r.Reply)
		}
		WantIn(t, LastAdvice(w).Briefing(), "很怕吸尘器", "薯条")
		WantNotIn(t, LastAdvice(w).Briefing(), "对鸡肉过敏")

		w.SetChance(0)
		named := dog.Ask("薯條能吃什么？")
		if f := named.FollowUp; f == nil || f.PetID != cat.PetID || !strings.Contains(f.Question, "薯条") {
			t.Errorf("the follow-up is %+v", f)
		}
		followed := dog.Ask("那它晚上吃什么？", named)
		WantIn(t, LastAdvice(w).Briefing(), "对鸡肉过敏")
		for _, r := range []chat.Result{named, followed} {
			WantIn(t, strings.TrimPrefix(r.Reply, advice), "薯条 · ", "过敏")
		}
		past := All[chat.PastTurn](dog, "/pets/{pet}/conversations/"+*named.ConversationID)[0]
		if !slices.Equal(past.Memories, named.Memories) || past.Memories[1].PetName != "薯条" {
			t.Errorf("reopened with %+v, answered with %+v", past.Memories, named.Memories)
		}

		if dog.Ask("薯条刚才啃了百合叶子").Urgent == nil || dog.Ask("我家猫啃了百合叶子").Urgent == nil {
			t.Error("a lily, in the dog's chat, raised no warning for the cat")
		}
		if r := dog.Ask("薯条刚吃了含木糖醇的东西"); r.Urgent != nil {
			t.Errorf("the dog's poison alarmed for the cat: %+v", r.Urgent)
		}
	})
}

func TestADeceasedPetIsNoCandidate(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	gone := w.Owner("a")
	Do[JSON](gone, "PUT /pets/{pet}", JSON{"deceased": true})
	gone.WithPet("大福", "dog").Add("health", "对牛肉过敏")
	Do[chat.Result](gone, AskVet, JSON{"message": "能吃什么？"})
	WantIn(t, LastAdvice(w).Briefing(), "对牛肉过敏")
}

func TestANewChatStartsTheExtractionOfEveryOther(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	cat := w.Owner("a")
	dog := cat.WithPet("大福", "dog")
	cat.Ask("它很怕吸尘器")
	w.Drain()
	WantContents(t, cat.Memories())
	dog.Ask("你好")
	if w.Drain(); len(cat.Memories()) != 1 {
		t.Errorf("the cat's memories are %+v", cat.Memories())
	}
}

func TestTriageKnowsTheMedicinesOnRecordInChatAndInANote(t *testing.T) {
	const zorbix = "Takes Zorbix 5 mg every morning with food"
	for name, fields := range map[string]JSON{
		"from a form":    {"slot": "medication", "value": JSON{"name": "Zorbix", "dose": "5 mg"}},
		"as words alone": {"slot": "medication"},
	} {
		o := New(t, tabletest.Bolt(t), NoModel).Owner("a")
		o.Add("health", zorbix, fields)
		o.Add("health", "Gabapentin 100 mg twice a day")
		for text, want := range map[string]bool{
			"he ate a whole pack of Zorbix": true, "I gave him 50 mg of Zorbix": true, "喂了500mg加巴喷丁": true,
			"he ate his Zorbix": false, "刚给薯条喂了一粒加巴喷丁": false,
		} {
			if inChat, inNote := o.Ask(text).Urgent, CheckIn(o, 0, JSON{"note": text}).Urgent; (inChat != nil) != want || (inNote != nil) != want {
				t.Errorf("%s: %q: got %+v in chat and %+v in a note", name, text, inChat, inNote)
			}
		}
	}
}
