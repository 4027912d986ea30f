package extract_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/civil"
	"petlore/shared/extract"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
)

func TestAnAllergyToldOnceIsKnownAfterARestart(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		Extracts(w, Facts(Claim("薯条对鸡肉过敏", "对鸡肉过敏", JSON{"slot": "allergy"})))
		o := w.Owner("a")
		first := o.Ask("薯条对鸡肉过敏")
		w.Drain()
		WantContents(t, o.Ask("好的", first).Remembered, "对鸡肉过敏")
		WantContents(t, o.Ask("谢谢", first).Remembered)
		WantIn(t, PromptFor(o.On(w.Instance()), "能给它吃鸡胸肉零食吗？"), "对鸡肉过敏")
	})
}

func TestTheLoopWorksWithNoModel(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Ask("薯条对鸡肉过敏")
		w.Drain()
		r := o.On(w.Instance()).Ask("能给它吃鸡胸肉零食吗？")
		WantIn(t, r.Reply, "没有接入 AI 模型", "对鸡肉过敏")
		if !r.Degraded || len(w.Model.Requests()) != 0 {
			t.Errorf("degraded is %v after %d model calls", r.Degraded, len(w.Model.Requests()))
		}
	}, NoModel)
}

func TestUntrustworthyClaimsAreNotStored(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		for _, tt := range []struct {
			name     string
			messages []JSON
			claim    JSON
		}{
			{"confidence 59", Said("它昨天吐了毛球"), Claim("它昨天吐了毛球", "吐了毛球", JSON{"confidence": 59})},
			{"the assistant's words", Said("怎么让它多喝水？", "它有肾结石", "我再想想办法"), Claim("它有肾结石", "有肾结石")},
			{"an invented quote", Said("猫砂多久换一次？"), Claim("它有糖尿病", "有糖尿病")},
		} {
			o := w.Owner(tt.name)
			Extracts(w, Facts(tt.claim))
			r := ExtractFrom(o, tt.messages)
			if got := o.Memories(); len(got) != 0 || r.HasNewInfo || len(r.Skipped) == 0 {
				t.Errorf("%s: stored %q, result %+v", tt.name, Contents(got), r)
			}
		}
	})
}

func TestAnInventedTargetOnlyAppends(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		known := o.Add("behavior", "爱钻纸箱")
		for i, target := range []string{"m99", known.ID} {
			text := []string{"很怕吸尘器", "会自己开门"}[i]
			Extracts(w, Facts(Claim(text, text, JSON{"category": "behavior", "action": "correct", "target": target})))
			if r := ExtractFrom(o, Said("它"+text)); len(r.Changes) != 1 || r.Changes[0].Action != memory.Append {
				t.Errorf("target %q: got %+v, want one append", target, r)
			}
		}
		WantContents(t, o.Memories(), "爱钻纸箱", "很怕吸尘器", "会自己开门")
	})
}

func TestMessyJSONIsReadOrRetried(t *testing.T) {
	good := Facts(Claim("很怕吸尘器", "很怕吸尘器", JSON{"category": "behavior"}))
	Each(t, func(t *testing.T, w *World) {
		for name, replies := range map[string][]string{
			"fenced":        {"```json\n" + good + "\n```"},
			"garbage first": {"抱歉，我不明白。", good},
		} {
			o := w.Owner(name)
			Extracts(w, replies...)
			before := Extractions(w)
			ExtractFrom(o, Said("它很怕吸尘器"))
			if got := Contents(o.Memories()); len(got) != 1 || got[0] != "很怕吸尘器" || Extractions(w)-before != len(replies) {
				t.Errorf("%s: stored %q after %d calls", name, got, Extractions(w)-before)
			}
		}
	})
}

func TestTheRulesStandInForAModelThatOnlyWritesNonsense(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		Extracts(w, "抱歉，我不明白。")
		if r := ExtractFrom(o, Said("薯条对鸡肉过敏。它很怕吸尘器")); r.Status != "queued" {
			t.Errorf("status is %q, want queued", r.Status)
		}
		WantContents(t, o.Memories(), "对鸡肉过敏") // a risk does not wait
		w.Wait(time.Hour)
		w.Wait(time.Hour)
		WantContents(t, o.Memories(), "对鸡肉过敏", "很怕吸尘器")
	})
}

func TestAFactIsDatedFromWhenItWasSaidAndKeepsItsLanguage(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		Extracts(w, Facts(Claim("刚才吐了", "Vomited just now")))
		o.Ask("刚才吐了")
		w.Wait(40 * Day)
		o.Token = w.Login("a").Token
		got := o.Memories()
		if len(got) != 1 || !strings.Contains(got[0].Content, "吐") || got[0].Date != civil.DateOf(Start) {
			t.Errorf("got %+v, want one Chinese fact of %s", got, civil.DateOf(Start))
		}
		if !slices.ContainsFunc(w.Model.Requests(), func(r llmtest.Request) bool { return strings.Contains(r.Last(), "[2026-03-11 Wednesday]") }) {
			t.Error("the model was not told on which day it was said")
		}
	})
}

func TestAConversationIsExtractedOnce(t *testing.T) {
	reply := Facts(Claim("昨天吐了", "吐了"))
	Each(t, func(t *testing.T, w *World) {
		t.Run("twice", func(t *testing.T) {
			o := w.Owner("twice")
			Extracts(w, reply)
			first, second := ExtractFrom(o, Said("它昨天吐了")), ExtractFrom(o, Said("它昨天吐了"))
			if !first.HasNewInfo || second.HasNewInfo || Extractions(w) != 1 {
				t.Errorf("new: %v then %v, in %d calls", first.HasNewInfo, second.HasNewInfo, Extractions(w))
			}
			WantContents(t, o.Memories(), "吐了")
		})
		t.Run("by two callers who get different wordings", func(t *testing.T) {
			o := w.Owner("both")
			var arrived sync.WaitGroup
			arrived.Add(2)
			wordings := make(chan string, 2)
			wordings <- "吐了"
			wordings <- "它吐了一次"
			w.Model.Script(func(llmtest.Request) llmtest.Response {
				arrived.Done()
				arrived.Wait()
				return llmtest.Response{Text: Facts(Claim("昨天吐了一次", <-wordings))}
			})
			var callers sync.WaitGroup
			for _, instance := range []*World{w.Instance(), w.Instance()} {
				callers.Go(func() { ExtractFrom(o.On(instance), Said("它昨天吐了一次")) })
			}
			callers.Wait()
			if got := o.Memories(); len(got) != 1 {
				t.Errorf("stored %q, want one fact", Contents(got))
			}
		})
		t.Run("by its job and two callers", func(t *testing.T) {
			o := w.Owner("stored")
			Extracts(w, reply)
			before, r := Extractions(w), o.Ask("它昨天吐了")
			var callers sync.WaitGroup
			for _, instance := range []*World{w.Instance(), w.Instance()} {
				callers.Go(func() {
					Do[extract.Result](o.On(instance), "POST /functions/extractMemory", JSON{"conversationId": r.ConversationID})
				})
			}
			callers.Wait()
			w.Wait(time.Hour)
			ExtractFrom(o, Said("它昨天吐了", r.Reply))
			WantContents(t, o.Memories(), "吐了")
			if calls := Extractions(w) - before; calls != 1 {
				t.Errorf("%d model calls, want 1", calls)
			}
		})
	})
}

func TestTheSameWordsOnAnotherDayAreAnotherEpisode(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		Extracts(w, Facts(Claim("今天吐了", "吐了")))
		for range 2 {
			o.Ask("它今天吐了")
			w.Wait(time.Hour)
			w.Advance(Day)
		}
		WantContents(t, o.Memories(), "吐了", "吐了")
	})
}

func TestWhenExtractionRuns(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		Extracts(w, Facts())
		o := w.Owner("a")
		want := func(calls int, when string) {
			t.Helper()
			if w.Drain(); Extractions(w) != calls {
				t.Fatalf("%s: %d extractions, want %d", when, Extractions(w), calls)
			}
		}
		r := o.Ask("它很怕吸尘器")
		w.Wait(9 * time.Minute)
		o.Ask("还爱钻纸箱", r)
		w.Wait(9 * time.Minute)
		want(0, "while the chat goes on")
		w.Wait(2 * time.Minute)
		want(1, "once it is idle")
		o.Ask("记住，它不喜欢被抱", r)
		want(2, "after 记住")
		o.Ask("它会自己开门", r)
		o.Ask("谢谢")
		want(3, "when a new chat starts")
		w.Wait(time.Hour)
		want(3, "after filler")
	})
}

func TestAClientThatKeepsItsOwnHistory(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		Extracts(w, Facts(Claim("很怕吸尘器", "很怕吸尘器", JSON{"category": "behavior"})))
		w.SetChance(0)
		o := w.Owner("a")
		var texts []string
		followUps, conversations := 0, map[string]bool{}
		for i := range 20 {
			message := fmt.Sprintf("第%d个问题，猫砂盆放哪里好？", i)
			if i == 3 {
				message = "它很怕吸尘器"
			}
			history := append(Said(texts...), JSON{"role": "assistant", "content": "…", "loading": true})
			r := Do[chat.Result](o, "POST /functions/askVet", JSON{"message": message, "history": history})
			texts, conversations[*r.ConversationID] = append(texts, message, r.Reply), true
			if r.FollowUp != nil {
				followUps++
			}
			w.Wait(time.Minute)
		}
		ExtractFrom(o, Said(texts...))
		w.Wait(time.Hour)
		WantContents(t, o.Memories(), "很怕吸尘器")
		if Extractions(w) != 1 || followUps != 1 || len(conversations) != 1 {
			t.Errorf("%d extractions, %d follow-ups, %d conversations; want one of each", Extractions(w), followUps, len(conversations))
		}
	})
}

func TestWithTheModelDownNothingIsLost(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Add("health", "对鸡肉过敏")
		w.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
		r := o.Ask("它很怕吸尘器")
		WantIn(t, r.Reply, "没有回答", "对鸡肉过敏")
		if queued := ExtractFrom(o, Said("它会自己开门")); !r.Degraded || queued.Status != "queued" {
			t.Errorf("degraded is %v and status %q", r.Degraded, queued.Status)
		}
		for range 15 { // long enough to be parked
			w.Wait(time.Hour)
		}
		WantContents(t, o.Memories(), "对鸡肉过敏")

		behaviour := JSON{"category": "behavior"}
		Extracts(w, Facts(Claim("很怕吸尘器", "很怕吸尘器", behaviour), Claim("会自己开门", "会自己开门", behaviour)))
		w.Wait(Day)
		WantContents(t, o.Memories(), "对鸡肉过敏", "很怕吸尘器", "会自己开门")
	})
}

func TestLongInputIsReadInChunks(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		var texts []string
		var claims []JSON
		for i := range 100 {
			trick := fmt.Sprintf("学会了第%d个口令", i+1)
			texts, claims = append(texts, "它"+trick, "真棒"), append(claims, Claim(trick, trick, JSON{"category": "behavior"}))
		}
		Extracts(w, Facts(claims[:40]...), Facts(claims[40:80]...), Facts(claims[80:]...))
		o := w.Owner("a")
		r := ExtractFrom(o, Said(texts...))
		if got := len(o.Memories()); got != 100 || len(r.Changes) != 100 || Extractions(w) != 3 {
			t.Errorf("%d facts and %d changes in %d calls, want 100 in 3", got, len(r.Changes), Extractions(w))
		}
	})
}

func TestBackgroundWorkOverQuotaWaitsForTomorrow(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		Extracts(w, Facts(Claim("很怕吸尘器", "很怕吸尘器", JSON{"category": "behavior"})))
		o := w.Owner("a")
		o.Ask("它很怕吸尘器")
		w.Wait(time.Hour)
		WantContents(t, o.Memories())
		w.Wait(14 * time.Hour)
		WantContents(t, o.Memories(), "很怕吸尘器")
	}, Settings{"DAILY_MODEL_LIMIT": "1"})
}
