package account_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat/wechattest"
)

func deliveries(o Owner) string {
	var entries []string
	for _, n := range All[store.Notification](o, "/me/notifications") {
		entries = append(entries, fmt.Sprint(n.Kind, " ", n.Status, map[bool]string{true: " withdrawn"}[n.Withdrawn]))
	}
	return strings.Join(entries, ", ")
}

func TestAnInvitationIsGoodOnceAndForTwoDays(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		owner, bo, cy := w.Owner("ann"), w.Login("bo"), w.Login("cy")
		code := Invite(owner, store.Viewer)
		wantNoRowNaming(t, w, code)
		WantFault(t, "the owner's own", Accept(owner, code), fault.Conflict)
		pet := Do[store.Pet](bo, "POST /me/invites/accept", JSON{"code": " " + strings.ToUpper(code) + "\n", "nickname": "外婆"})
		if pet.ID != owner.PetID || pet.Role != store.Viewer {
			t.Errorf("joined %+v", pet)
		}
		WantIn(t, BodyOf(owner, "/pets/{pet}/members"), "外婆")
		WantFault(t, "opened again", Accept(bo, code), "")
		WantFault(t, "used by another", Accept(cy, code), fault.NotFound)

		code = Invite(owner, store.Carer)
		Do[JSON](owner, "DELETE /pets/{pet}/invites", nil)
		WantFault(t, "withdrawn", Accept(cy, code), fault.NotFound)

		code, late := Invite(owner, store.Carer), Invite(owner, store.Carer)
		w.Advance(2*Day - time.Minute)
		WantFault(t, "just in time", Accept(cy, code), "")
		w.Advance(time.Minute)
		WantFault(t, "expired", Accept(w.Login("di"), late), fault.NotFound)
	}, NoModel)
}

func TestGuessingCodesIsLimited(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	code, bo := Invite(w.Owner("ann"), store.Carer), w.Login("bo")
	for i := range 30 {
		WantFault(t, "a guess", Accept(bo, fmt.Sprint(i)), fault.NotFound)
	}
	mustErase(t, bo, "/me")
	bo = w.Login("bo")
	WantFault(t, "the right code, too late", Accept(bo, code), fault.QuotaExceeded)
	w.Advance(Day)
	WantFault(t, "the next day", Accept(bo, code), "")
}

// atOnce runs do for each person, each on an instance of their own, and counts who succeeded.
func atOnce(everyone []Owner, do func(int, Owner) Response) (won int, refusals string) {
	var wg sync.WaitGroup
	answers := make([]Response, len(everyone))
	for i, o := range everyone {
		o = o.On(o.World.Instance())
		wg.Go(func() { answers[i] = do(i, o) })
	}
	wg.Wait()
	for _, r := range answers {
		if r.Code == http.StatusOK {
			won++
		} else {
			refusals += r.Body.String()
		}
	}
	return won, refusals
}

func TestJoiningAtOnceKeepsTheLimits(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		owner := w.Owner("ann")
		var guests []Owner
		var codes []string
		for i := range 8 {
			guests, codes = append(guests, w.Login(fmt.Sprint("guest", i))), append(codes, Invite(owner, store.Carer))
		}
		if won, _ := atOnce(guests[:3], func(_ int, o Owner) Response { return Accept(o, codes[0]) }); won != 1 {
			t.Errorf("%d people used one code", won)
		}
		won, refusals := atOnce(guests[3:], func(i int, o Owner) Response { return Accept(o, codes[i+1]) })
		if members := All[store.Member](owner, "/pets/{pet}/members"); won != 4 || len(members) != 6 {
			t.Errorf("%d more joined, making %d with the owner", won, len(members))
		}
		WantIn(t, refusals, "limit of 5 members")
	}, NoModel)
}

func TestOneOfTwoMarksADose(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		owner := Consenting(w, "ann").WithPet("薯条", "cat")
		carer, give := Joins(owner, "bo", store.Carer), EveningDose(owner)
		won, refusal := atOnce([]Owner{owner, carer}, func(_ int, o Owner) Response { return give(o) })
		by := All[record.Occurrence](carer, "/me/today")[0].By
		if won != 1 || by != "ann" && by != "bo" || !strings.Contains(refusal, "by "+by) {
			t.Errorf("%d won, the mark is by %q, and the other was told %s", won, by, refusal)
		}
	}, NoModel)
}

func TestACarersAdvisorKnowsThePetAndTheCarer(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	owner := Consenting(w, "安安").WithPet("薯条", "cat")
	owner.Add("health", "对鸡肉过敏")
	owner.WithPet("豆豆", "dog").Add("health", "对羊肉过敏")
	Do[JSON](owner, "POST /me/memories", JSON{"category": "interaction", "content": "喜欢列表式的回答"})
	carer := Joins(owner, "小波", store.Carer)
	Do[JSON](carer, "POST /me/memories", JSON{"category": "interaction", "content": "回答要简短"})
	rabbit := carer.WithPet("年糕", "rabbit")

	Extracts(w, Facts(
		Claim("薯条对牛肉过敏", "对牛肉过敏", JSON{"pet": "薯条", "slot": "allergy"}),
		Claim("年糕爱吃香菜", "爱吃香菜", JSON{"pet": "年糕", "category": "diet"}),
		Claim("豆豆吐了", "吐了", JSON{"pet": "豆豆"})))
	for _, o := range []Owner{carer, rabbit} {
		prompt := PromptFor(o, "薯条能吃肉吗")
		WantIn(t, prompt, "对鸡肉过敏", "回答要简短", "小波", "年糕", "帮别人照看「薯条」")
		WantNotIn(t, prompt, "豆豆", "羊肉", "列表式", "安安")
	}
	told := rabbit.Ask("薯条对牛肉过敏，年糕爱吃香菜，豆豆吐了")
	w.Drain()
	WantContents(t, rabbit.Memories(), "爱吃香菜")
	got := owner.Memories()
	WantContents(t, got, "对牛肉过敏", "对鸡肉过敏")
	if got[0].By != "小波" || got[1].By != "安安" {
		t.Errorf("the facts are by %q and %q", got[0].By, got[1].By)
	}
	WantIn(t, PromptFor(owner, "能吃牛肉吗"), "对牛肉过敏")
	WantNotIn(t, BodyOf(owner, "/me/export")+BodyOf(owner, "/pets/{pet}/events"), *told.ConversationID, ExportedOwner(carer).ID, "年糕", "简短", "\"吐了")
	WantIn(t, BodyOf(carer, "/me/export"), `"membership"`, `"sharedMemory"`, *told.ConversationID)
}

func TestAViewersEmergencyIsWarnedOf(t *testing.T) {
	viewer := Joins(New(t, tabletest.Bolt(t)).Owner("ann"), "bo", store.Viewer)
	got := viewer.Ask("薯条刚才啃了百合叶子")
	if got.Urgent == nil || !got.Degraded {
		t.Errorf("got %+v", got)
	}
	WantIn(t, got.Reply, "只能查看")
}

func TestAViewerAddsNoFactsFromAnotherChat(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	owner := w.Owner("ann")
	rabbit := Joins(owner, "bo", store.Viewer).WithPet("年糕", "rabbit")
	result := ExtractFrom(rabbit, Said("薯条对牛肉过敏", "好", "年糕对玉米过敏", "好", "每天晚上8点提醒我给薯条喂药"))
	WantIn(t, fmt.Sprint(result.Skipped), "viewer")
	if len(owner.Memories()) != 0 || len(rabbit.Memories()) != 1 || len(All[JSON](owner, "/pets/{pet}/reminders")) != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestOnlyTheOwnerMarksAPetDeceased(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	owner := w.Owner("ann")
	told := Joins(owner, "bo", store.Carer).Add("events", "今天去世了", JSON{"slot": "deceased"})
	WantIn(t, BodyOf(owner, "/pets/{pet}"), `"deceased":false`)
	Do[JSON](owner, "POST /pets/{pet}/memories/"+told.ID+"/confirm", nil)
	WantIn(t, BodyOf(owner, "/pets/{pet}"), `"deceased":true`)
}

func TestAlertsAndRemindersReachEachWhoWantsThem(t *testing.T) {
	wx := wechattest.New(t)
	cfg := wx.Config()
	w := New(t, tabletest.Bolt(t), NoModel, Settings{
		"WECHAT_APP_ID": cfg.AppID, "WECHAT_APP_SECRET": cfg.Secret, "WECHAT_BASE_URL": cfg.BaseURL, "WECHAT_TEMPLATE_ID": wechattest.TemplateID,
	})
	owner := w.Owner("ann")
	carer, viewer := Joins(owner, "bo", store.Carer), Joins(owner, "cy", store.Viewer)
	for _, openID := range []string{"ann", "bo", "bo", "cy"} {
		wx.Subscribe(openID, wechattest.TemplateID)
	}
	Do[JSON](viewer, "PUT /me", JSON{"language": "en"})
	Do[JSON](owner, "PUT /pets/{pet}", JSON{"muted": []string{"not_eating"}})
	Do[JSON](viewer, "PUT /pets/{pet}", JSON{"muted": []string{"birthday", "reminder"}})
	EveningDose(owner)
	Do[JSON](carer, "PUT /pets/{pet}/checkins/2026-03-11", JSON{"score": 50, "appetite": "none"})
	w.Wait(10 * time.Hour)
	Do[JSON](owner, "PUT /pets/{pet}/checkins/2026-03-11", JSON{"appetite": "normal"})

	for o, want := range map[Owner]string{
		owner:  "reminder sent",
		carer:  "reminder sent, not_eating sent withdrawn",
		viewer: "not_eating sent withdrawn",
	} {
		if got := deliveries(o); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if message := All[store.Notification](viewer, "/me/notifications")[0].Message; !strings.Contains(strings.ToLower(message), "eat") {
		t.Errorf("not in the viewer's language: %s", message)
	}
	WantIn(t, BodyOf(carer, "/pets/{pet}"), `"muted":[]`)
}

func TestOnlyWhoHadTheScareIsAskedAfterIt(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	owner := w.Owner("ann")
	carer := Joins(owner, "bo", store.Carer)
	carer.Ask("薯条吃了百合")
	w.Wait(Day)
	if got := deliveries(carer) + "; " + deliveries(owner); got != "follow_up inbox_only; " {
		t.Errorf("got %q", got)
	}
}

func TestAPetsDaysAreItsOwners(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	owner := w.Owner("ann")
	carer := Joins(owner, "bo", store.Carer)
	Do[JSON](carer, "PUT /me", JSON{"timezone": "America/Los_Angeles"}) // where it is still the 10th
	EveningDose(carer)
	WantIn(t, BodyOf(carer, "/me/today"), "2026-03-11T20:00:00+08:00")
	WantIn(t, BodyOf(carer, "/pets/{pet}/reminders.ics"), "Asia/Shanghai")
	Do[JSON](carer, "PUT /pets/{pet}/checkins/2026-03-11", JSON{"score": 80})
	if got := carer.Add("health", "打喷嚏").Date; got != "2026-03-11" {
		t.Errorf("a fact is dated %s", got)
	}
}

// beforeCommit runs a function once, just before the next commit.
type beforeCommit struct {
	table.Driver
	do *atomic.Pointer[func()]
}

func (d beforeCommit) Commit(ctx context.Context, writes []table.Write) error {
	if do := d.do.Swap(nil); do != nil {
		(*do)()
	}
	return d.Driver.Commit(ctx, writes)
}

func TestRemovalHoldsAtOnce(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		owner := w.Owner("ann")
		owner.Add("health", "对鸡肉过敏")
		remover := func(o Owner) func() {
			id := MemberID(o)
			return func() { Do[JSON](owner, "DELETE /pets/{pet}/members/"+id, nil) }
		}

		warm := Joins(owner, "bo", store.Carer).On(w.Instance())
		first := warm.Ask("能吃鸡肉吗")
		remover(warm)()
		WantFault(t, "on a warm instance", warm.Send("GET /pets/{pet}/memories", nil), fault.NotFound)
		WantFault(t, "in an open chat", warm.Send("POST /functions/askVet", JSON{"message": "牛肉呢", "conversationId": first.ConversationID}), fault.NotFound)
		WantFault(t, "invited back at once", Accept(warm, Invite(owner, store.Viewer)), "")
		w.Wait(time.Minute)
		WantIn(t, BodyOf(warm, "/pets/{pet}"), `"role":"viewer"`)

		slow := beforeCommit{w.Driver, new(atomic.Pointer[func()])}
		typing := Joins(owner, "cy", store.Carer)
		slow.do.Store(new(remover(typing)))
		typing = typing.On(InstanceOn(w, slow))
		WantFault(t, "between reading and committing", typing.Send("POST /pets/{pet}/memories", JSON{"category": "diet", "content": "爱吃南瓜"}), fault.NotFound)

		chatting := Joins(owner, "di", store.Carer).On(w.Instance()).WithPet("年糕", "rabbit")
		remove := sync.OnceFunc(remover(Owner{World: w, Token: chatting.Token, PetID: owner.PetID}))
		w.Model.Script(func(r llmtest.Request) llmtest.Response {
			if r.JSON {
				remove()
			}
			return llmtest.Response{Text: Facts(Claim("薯条对牛肉过敏", "对牛肉过敏", JSON{"pet": "薯条"}), Claim("年糕吐了", "吐了"))}
		})
		ExtractFrom(chatting, Said("薯条对牛肉过敏，年糕吐了"))
		WantContents(t, chatting.Memories(), "吐了")
		WantContents(t, owner.Memories(), "对鸡肉过敏")
	})
}

func TestWhatACarerAddedStaysWithoutTheirName(t *testing.T) {
	for name, leave := range map[string]string{"leaving": "DELETE /pets/{pet}/members/me", "erasing the account": "DELETE /me?confirm=true"} {
		t.Run(name, func(t *testing.T) {
			w := New(t, tabletest.Bolt(t), NoModel)
			owner, carer := CaredFor(w)
			carerID := ExportedOwner(carer).ID
			Do[JSON](carer, "PUT /me", JSON{"nickname": "波波"})
			shown := []string{"/pets/{pet}/memories", "/pets/{pet}/events", "/me/today?date=2026-03-11", "/pets/{pet}/members", "/me/export"}
			for _, path := range shown {
				WantIn(t, BodyOf(owner, path), "波波")
			}
			Do[JSON](carer, leave, nil)
			for _, path := range shown {
				WantNotIn(t, BodyOf(owner, path), "波波", "小波")
			}
			WantIn(t, BodyOf(owner, shown[0])+BodyOf(owner, shown[2]), "牛肉", `"done"`)
			w.Drain()
			for _, item := range rowsNaming(t, w, carerID) {
				if row := fmt.Sprint(item.Key, string(item.Data)); name != "leaving" || strings.Contains(row, owner.PetID) {
					t.Errorf("left behind: %s", row)
				}
			}
		})
	}
}

func TestTheOwnersErasureTakesThePetFromEveryone(t *testing.T) {
	for _, path := range []string{"/pets/{pet}", "/me"} {
		Each(t, func(t *testing.T, w *World) {
			owner, carer := CaredFor(w)
			rabbit, code := carer.WithPet("年糕", "rabbit"), Invite(owner, store.Carer)
			mustErase(t, owner, path)
			WantFault(t, "the carer's next call", carer.Send("GET /pets/{pet}", nil), fault.NotFound)
			WantFault(t, "an open invitation", Accept(w.Login("cy"), code), fault.NotFound)
			WantNotIn(t, BodyOf(carer, "/me/export")+BodyOf(carer, "/me/notifications"), "薯条")
			w.Drain()
			wantNoRowNaming(t, w, owner.PetID, "薯条", "牛肉")
			WantIn(t, BodyOf(rabbit, "/pets"), "年糕")
		}, NoModel)
	}
}

func TestConsentIsEachPersonsOwn(t *testing.T) {
	for _, who := range []string{"the owner", "the carer"} {
		t.Run(who+" withdraws", func(t *testing.T) {
			w := New(t, tabletest.Bolt(t), NoModel)
			withdrawn, other := CaredFor(w)
			if who == "the carer" {
				withdrawn, other = other, withdrawn
			}
			withdrawn.Ask("它喜欢睡纸箱")
			other.Ask("它害怕吸尘器")
			Do[JSON](withdrawn, "PUT /me", JSON{"consent": false})
			fact := JSON{"category": "diet", "content": "爱吃南瓜"}
			WantFault(t, "their own words", withdrawn.Send("POST /pets/{pet}/memories", fact), fault.ConsentRequired)
			dose := All[record.Occurrence](withdrawn, "/me/today")[0]
			Do[JSON](withdrawn, "POST /pets/{pet}/reminders/"+dose.ReminderID+"/log", JSON{"due": dose.Due, "status": "done"})
			Do[memory.View](other, "POST /pets/{pet}/memories", fact)
			if withdrawn.Ask("能吃牛肉吗").Remembering || !other.Ask("能吃牛肉吗").Remembering {
				t.Error("the wrong chat is stored")
			}
			w.Wait(time.Hour)
			record := BodyOf(withdrawn, "/pets/{pet}/memories")
			WantIn(t, record, "牛肉", "南瓜", "吸尘器", "小波")
			WantNotIn(t, record, "纸箱")
		})
	}
}

func TestADisabledOwnersPetIsHidden(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	carer := Joins(w.Owner("ann"), "bo", store.Carer)
	for _, want := range []fault.Code{fault.NotFound, ""} {
		if _, err := w.App.Sessions.SetDisabled(t.Context(), "ann", want != ""); err != nil {
			t.Fatal(err)
		}
		WantFault(t, "the carer's next call", carer.Send("GET /pets/{pet}", nil), want)
	}
}

func TestQuotaIsEachPersonsOwn(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": "1"})
	owner := w.Owner("ann")
	carer := Joins(owner, "bo", store.Carer)
	carer.Ask("你好")
	WantFault(t, "the carer's second", carer.Send("POST /functions/askVet", JSON{"message": "你好"}), fault.QuotaExceeded)
	owner.Ask("你好")
}
