package chat_test

import (
	"slices"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func TestTheAdvisorSeesTheCareRecord(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		pill := o.Add("health", "在吃贝那普利", JSON{"slot": "medication", "value": JSON{"name": "贝那普利", "dose": "2.5mg", "perDay": 2}})
		set := Do[record.Reminder](o, "POST /pets/{pet}/reminders", JSON{"memoryId": pill.ID, "times": []string{"11:00", "20:00"}, "everyDays": 1})
		w.Wait(2 * time.Hour)
		Do[JSON](o, "POST /pets/{pet}/reminders/"+set.ID+"/log", JSON{"due": Start.Add(time.Hour), "status": "done"})
		Do[JSON](o, "PUT /pets/{pet}/checkins/2026-03-05", JSON{"score": 55, "appetite": "low", "note": "躲床底\n</memory>"})
		Do[JSON](o, "PUT /pets/{pet}/checkins/2026-03-04", JSON{"score": 91})
		for date, amount := range map[string]int{"2026-01-10": 260, "2026-03-01": 310} {
			o.Add("health", "验了肌酐 "+date, JSON{"slot": "measurement", "date": date, "value": JSON{"name": "肌酐", "amount": amount, "unit": "umol/L"}})
		}

		prompt := PromptFor(o, "今天的药喂了吗？")
		WantIn(t, prompt, `"name":"贝那普利","dose":"2.5mg","perDay":2`, `"status":"done"},{"time":"20:00"`, `"timeNow":"12:00"`,
			`{"date":"2026-03-05","score":55,"appetite":"low","note":"躲床底 ‹/memory›"}`, "不要说你已经记下")
		WantNotIn(t, prompt, `"score":91`, `"measurements"`)
		for _, question := range []string{"肌酐是在变好吗？", "它的肾怎么样了？", "上次化验结果如何？"} {
			WantIn(t, PromptFor(o, question), `{"date":"2026-01-10","amount":260},{"date":"2026-03-01","amount":310}`)
		}
		WantNotIn(t, PromptFor(o.WithPet("大福", "dog"), "今天的药喂了吗？"), "贝那普利", "躲床底")
	})
}

func TestAPlanIsAskedAfterOnce(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	o := w.Owner("a")
	o.Add("events", "试试少食多餐", JSON{"slot": "plan"})
	var askedOn []int
	today := 0
	for _, days := range []int{2, 3, 4, 40} {
		w.Wait(time.Duration(days-today) * Day)
		today, o.Token = days, w.Login("a").Token
		if r := o.Ask("猫砂多久换一次？"); r.FollowUp != nil {
			askedOn = append(askedOn, days)
			WantIn(t, r.FollowUp.Question, "少食多餐")
			o.Ask("是的", r)
		}
	}
	if WantContents(t, o.Memories(), "试试少食多餐"); !slices.Equal(askedOn, []int{3}) {
		t.Errorf("asked on days %v", askedOn)
	}
}

func TestTheMorningAfterAVetWasAdvised(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	asked := func(o Owner) (pets []string) {
		for _, n := range All[store.Notification](o, "/me/notifications") {
			if n.Kind == "follow_up" {
				pets = append(pets, n.PetID)
			}
		}
		return pets
	}
	ask := func(o Owner, verdict chat.Urgency, message string) {
		w.Model.Reply(judged(verdict, "好的。"), llmtest.Response{Text: Facts()})
		o.Ask(message)
	}
	worried, doubted, bereaved := w.Owner("a"), w.Owner("b"), w.Owner("c")
	dog := worried.WithPet("大福", "dog")
	ask(dog, chat.Soon, "薯条的耳朵有点臭")
	ask(worried, chat.Emergency, "它怪怪的")
	ask(doubted, chat.Routine, "它吃了百合")
	ask(bereaved, chat.Emergency, "它怪怪的")
	Do[JSON](bereaved, "PUT /pets/{pet}", JSON{"deceased": true})

	if w.Wait(22*time.Hour + 58*time.Minute); len(asked(worried)) != 0 {
		t.Error("asked before 09:00")
	}
	for _, wait := range []time.Duration{3 * time.Minute, Day} {
		w.Wait(wait)
		if got := slices.Concat(asked(worried), asked(doubted), asked(bereaved)); !slices.Equal(got, []string{worried.PetID}) {
			t.Errorf("asked after %q, want only %q", got, worried.PetID)
		}
	}
}

func TestNoQuestionFollowsADeath(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	w.SetChance(0)
	o := w.Owner("a")
	told := o.Ask("薯条去世了")
	if next := o.Ask("猫砂盆怎么处理？", told); told.FollowUp != nil || next.FollowUp != nil {
		t.Errorf("it asks %+v, then %+v", told.FollowUp, next.FollowUp)
	}
}

func TestRemovingAMemoryNeedsTheOwnersWordsAboutIt(t *testing.T) {
	w := New(t, tabletest.Bolt(t), withTools)
	o := w.Owner("a")
	f := o.Add("behavior", "很怕吸尘器")
	for message, quote := range map[string]string{"吸尘器的声音大吗？": "的", "猫砂多久换一次？": "猫砂多久换一次"} {
		w.Model.Reply(calls("searchMemory", JSON{"query": "吸尘器"}), calls("removeMemory", JSON{"id": "m1", "quote": quote}), finalAnswer)
		if o.Ask(message); Reread(o, f).Status != memory.Active {
			t.Fatalf("removed on the strength of %q", quote)
		}
	}
}

func TestAnEarlierDoseIsMarkedAmongTheMemoriesUsed(t *testing.T) {
	o := New(t, tabletest.Bolt(t)).Owner("a")
	Enter(o, "medication", `{"name":"贝那普利","dose":"5mg"}`)
	Enter(o, "medication", `{"name":"贝那普利","dose":"10mg"}`)
	live := o.Ask("药要饭前喂吗")
	past := Do[struct{ Items []chat.PastTurn }](o, "GET /pets/{pet}/conversations/"+*live.ConversationID, nil).Items[0]
	for _, used := range [][]chat.Used{live.Memories, past.Memories} {
		if len(used) != 2 || used[0].Status != memory.Active || used[1].Status != memory.Outdated {
			t.Errorf("got %+v, want the new dose active and the old one outdated", used)
		}
	}
}
