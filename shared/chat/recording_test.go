package chat_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

const gave = "早上的胰岛素打过了"

var marksMorning = JSON{"do": "mark", "target": "{id:胰岛素}", "due": "08:00"}

// diabetic returns an owner whose cat is due insulin at 08:00 and 20:00. It is 10:00 on the second day.
func diabetic(w *World) Owner {
	o := w.Owner("ann")
	insulin := Enter(o, "medication", `{"name":"甘精胰岛素","dose":"2单位","times":["08:00","20:00"]}`)
	Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"memoryId": insulin.ID})
	return DaysLater(o, 1)
}

// today writes each of the day's occurrences as "08:00 done".
func today(o Owner) string {
	var rows []string
	for _, d := range All[record.Occurrence](o, "/me/today") {
		rows = append(rows, d.Due.Format("15:04 ")+string(d.Status))
	}
	return strings.Join(rows, ", ")
}

func statuses(receipts []store.Receipt) string {
	var all []string
	for _, r := range receipts {
		all = append(all, r.Kind+" "+string(r.Status))
	}
	return strings.Join(all, ", ")
}

func storedReceipts(o Owner, r chat.Result) []store.Receipt {
	return All[chat.PastTurn](o, "/pets/{pet}/conversations/"+*r.ConversationID)[r.Turn-1].Receipts
}

func wantEqual(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// readerDown has the advisor answer as readings say, and the reader fail.
func readerDown(readings Readings) func(llmtest.Request) llmtest.Response {
	return func(r llmtest.Request) llmtest.Response {
		if r.JSON {
			return modelDown
		}
		return readings.Answer(r)
	}
}

func TestWhatIsSaidIsDoneAndCanBeUndone(t *testing.T) {
	body := func(path string) func(Owner) string {
		return func(o Owner) string { return BodyOf(o, path) }
	}
	inbox := func(o Owner) string { o.World.Drain(); return BodyOf(o, "/pets/{pet}/memories") }
	for _, tt := range []struct {
		message string
		reading JSON
		receipt string
		look    func(Owner) string
		want    string // in what look returns, but not before, nor after the undo
	}{
		{gave, marksMorning, "mark done", today, "08:00 done, 20:00 open"},
		{"今晚的针不打了", JSON{"do": "mark", "target": "{id:胰岛素}", "due": "20:00", "status": "skipped"}, "mark done", today, "20:00 skipped"},
		{"昨晚11点补打了", JSON{"do": "mark", "target": "{id:胰岛素}", "time": "23:00"}, "mark done", body("/me/today?date=2026-03-11"), `"at":"2026-03-11T23:00`},
		{"晚上改到9点", JSON{"do": "move", "target": "{reminder:胰岛素}", "times": []string{"08:00", "21:00"}}, "move done", today, "08:00 open, 21:00 open"},
		{"9点代替8点", JSON{"do": "move", "target": "{id:胰岛素}", "due": "20:00", "times": []string{"21:00"}}, "move done", today, "08:00 open, 21:00 open"},
		{"今晚推迟到10点", JSON{"do": "move", "target": "{id:胰岛素}", "once": true, "due": "20:00", "times": []string{"22:00"}}, "move done", today, "22:00 open"},
		{"明早那次9点", JSON{"do": "move", "target": "{id:胰岛素}", "once": true, "date": "2026-03-13", "due": "08:00", "times": []string{"09:00"}},
			"move done", body("/me/today?date=2026-03-13"), "2026-03-13T09:00"},
		{"每周一三五提醒我梳毛", JSON{"text": "梳毛", "weekdays": []string{"mon", "wed", "fri"}}, "remind done", body("/pets/{pet}/reminders"), `"wed"`},
		{"她今天没吃东西", JSON{"do": "checkin", "appetite": "none"}, "checkin done", inbox, `"origin":"checkin"`},
		{"我们叫她圆圆", JSON{"do": "nickname", "name": "圆圆"}, "nickname done", body("/pets/{pet}"), "圆圆"},
		{"它对鸡肉过敏", Claim("", "对鸡肉过敏", JSON{"slot": "allergy"}), "add done", body("/pets/{pet}/memories"), "对鸡肉过敏"},
	} {
		t.Run(tt.message, func(t *testing.T) {
			t.Parallel()
			w := New(t, tabletest.Bolt(t))
			o := diabetic(w)
			w.Model.Script(Readings{tt.message: {tt.reading}}.Answer)
			WantNotIn(t, tt.look(o), tt.want)
			r := o.Ask(tt.message)
			if got := statuses(r.Receipts); got != tt.receipt || statuses(storedReceipts(o, r)) != got || strings.Contains(r.Reply, "<") {
				t.Fatalf("got %+v", r)
			}
			WantIn(t, tt.look(o), tt.want)
			Do[JSON](o, "POST /me/undo", JSON{"token": r.Receipts[0].Undo})
			o.World.Drain()
			WantNotIn(t, tt.look(o), tt.want)
			WantFault(t, "a second undo", o.Send("POST /me/undo", JSON{"token": r.Receipts[0].Undo}), fault.Conflict)
		})
	}
}

func TestSeveralThingsForAnotherPetInOneStream(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		const message = "旺财也叫大黄，今天没吃，泼尼松龙先10mg，下周起5mg"
		o := w.Owner("a")
		dog := o.WithPet("旺财", "dog")
		step := func(dose, date string) JSON {
			return Claim("", "泼尼松龙"+dose, JSON{"pet": "旺财", "slot": "medication", "date": date, "value": JSON{"name": "泼尼松龙", "dose": dose, "perDay": 1}})
		}
		w.Model.Script(Readings{message: {
			step("10mg", "2026-03-11"), step("5mg", "2026-03-18"),
			{"do": "nickname", "pet": "旺财", "name": "大黄"}, {"do": "checkin", "pet": "旺财", "appetite": "none"}, {"do": "cancel", "pet": "旺财", "target": "r9"},
		}}.Answer)
		h := Listen(t, o, message)
		wantEqual(t, "receipts", statuses(h.Result.Receipts), "add done, nickname done, checkin done, record refused")
		if !slices.Contains(h.Events, "receipt") || h.Text != h.Result.Reply || !strings.Contains(h.Text, h.Result.Receipts[3].Text) {
			t.Errorf("heard %+v", h)
		}
		WantIn(t, BodyOf(dog, "/pets/{pet}")+BodyOf(dog, "/pets/{pet}/checkins")+BodyOf(dog, "/pets/{pet}/medicines"), "大黄", `"appetite":"none"`, "10mg", "5mg")
		WantNotIn(t, BodyOf(o, "/pets/{pet}")+BodyOf(o, "/pets/{pet}/checkins"), "大黄", "none")
	})
}

func TestAnOrdinaryTurnMakesNoFurtherCall(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := diabetic(w)
	w.Model.Script(Readings{}.Answer)
	r := o.Ask("对鸡肉过敏的猫能打胰岛素吗？")
	if w.Drain(); Extractions(w) != 0 || len(r.Receipts) != 0 {
		t.Errorf("%d extractions, and %+v", Extractions(w), r.Receipts)
	}
}

func TestTheReaderStartsWhileTheAdvisorWrites(t *testing.T) {
	for _, route := range []string{AskVet, AskVet + "/stream"} {
		w := New(t, tabletest.Bolt(t))
		o := diabetic(w)
		ctx, stop := context.WithCancel(t.Context())
		w.Model.Script(func(r llmtest.Request) llmtest.Response {
			if !r.JSON {
				return llmtest.Response{Text: "<urgency>routine</urgency><record/>好", Drip: time.Millisecond} // and never ends
			}
			stop()
			return Readings{gave: {marksMorning}}.Answer(r)
		})
		within(ctx, o).Send(route, JSON{"message": gave})
		wantEqual(t, route+", stopped once the reader was asked", today(o), "08:00 done, 20:00 open")
	}
}

// within returns o with its requests bound to ctx.
func within(ctx context.Context, o Owner) Owner {
	w := *o.World
	w.Handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { o.World.Handler.ServeHTTP(rw, r.WithContext(ctx)) })
	return o.On(&w)
}

func TestWhatWaitsIsDoneAsOfWhenItWasSaid(t *testing.T) {
	const unsaid = "打过针了"
	w := New(t, tabletest.Bolt(t))
	o := diabetic(w)
	readings := Readings{unsaid: {{"do": "mark", "target": "{id:胰岛素}"}}}
	w.Model.Script(readerDown(readings))
	r := o.Ask(unsaid)
	wantEqual(t, "the result", statuses(r.Receipts), "record waiting")
	wantEqual(t, "the stored turn", statuses(storedReceipts(o, r)), "record waiting")
	WantIn(t, r.Reply, r.Receipts[0].Text)

	w.Drain()
	w.Model.Script(readings.Answer)
	w.Wait(10 * time.Hour)
	wantEqual(t, "read at 20:00", today(o), "08:00 done, 20:00 open")
	wantEqual(t, "the stored turn", statuses(storedReceipts(o, r)), "mark done")
	wantEqual(t, "its reply", All[chat.PastTurn](o, "/pets/{pet}/conversations/"+*r.ConversationID)[0].Reply, "好的。")
}

func TestWhatWaitsNeverOverridesWhatWasDoneSince(t *testing.T) {
	const late = "早上的针打过了，没吃东西，它怕打雷"
	w := New(t, tabletest.Bolt(t))
	o := diabetic(w)
	readings := Readings{late: {marksMorning, {"do": "checkin", "appetite": "none"},
		Claim("", "怕打雷", JSON{"category": "behavior", "action": "conflict", "target": "{id:不怕打雷}"})}}
	w.Model.Script(readerDown(readings))
	r := o.Ask(late)
	w.Wait(time.Minute)
	morning := All[record.Occurrence](o, "/me/today")[0]
	Do[JSON](o, "POST /pets/{pet}/reminders/"+morning.ReminderID+"/log", JSON{"due": morning.Due, "status": "skipped"})
	CheckIn(o, 0, JSON{"appetite": "normal"})
	newer := o.Add("behavior", "不怕打雷了")

	w.Model.Script(readings.Answer)
	w.Wait(time.Hour)
	wantEqual(t, "today", today(o), "08:00 skipped, 20:00 open")
	wantEqual(t, "receipts", statuses(storedReceipts(o, r)), "add done, mark refused, checkin refused")
	wantEqual(t, "the newer fact", string(Reread(o, newer).Status), "active")
	WantNotIn(t, strings.Join(Contents(o.Memories()), "|")+"|", "|怕打雷|")
}

func TestASecondPersonsDoseRaisesTheWarning(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := diabetic(w)
	carer := Joins(o, "小波", store.Carer)
	w.Model.Script(Readings{gave: {marksMorning}}.Answer)
	o.Ask(gave)
	w.Advance(time.Minute)
	if again := o.Ask(gave); again.Urgent != nil || again.Receipts[0].Undo != "" {
		t.Errorf("its marker says so again: %+v", again)
	}
	if r := carer.Ask(gave); r.Urgent == nil || !strings.HasPrefix(r.Reply, r.Urgent.Advice) || !strings.Contains(r.Reply, "好的") {
		t.Errorf("the carer gave it too: %+v", r)
	}
}

func TestForgettingARiskAsksFirst(t *testing.T) {
	const forget = "把那件事忘掉"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Script(Readings{
		"它怕吸尘器":  {Claim("", "怕吸尘器", JSON{"category": "behavior"})},
		forget:   {{"do": "forget", "target": "{id:吸尘器}"}},
		"过敏那条删掉": {{"do": "forget", "target": "{id:鸡肉}"}},
	}.Answer)
	Enter(o, "allergy", `{"name":"鸡肉"}`)
	first := o.Ask("它怕吸尘器")
	wantEqual(t, forget, statuses(o.Ask(forget, first).Receipts), "delete done")
	asked := o.Ask("过敏那条删掉", first)
	if statuses(asked.Receipts) != "delete asks" || asked.FollowUp == nil || strings.Count(asked.Reply, asked.FollowUp.Question) != 1 {
		t.Fatalf("got %+v", asked)
	}
	WantIn(t, strings.Join(Contents(o.Memories()), " "), "对鸡肉过敏")
	wantEqual(t, "the answer", statuses(o.Ask("是的", first).Receipts), "confirm done")
	WantContents(t, o.Memories())
}

func TestTheModelsReadingReplacesTheRules(t *testing.T) {
	const unclear, plain = "旺财跟薯条不一样，它对牛肉过敏", "它对鸡肉过敏"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	dog := o.WithPet("旺财", "dog")
	w.Model.Reply(modelDown)
	first := o.Ask(plain)
	second := o.Ask(unclear, first)
	wantEqual(t, plain, statuses(first.Receipts), "add done, record waiting")
	wantEqual(t, unclear, statuses(second.Receipts), "add asks, add asks, record waiting")

	w.Drain()
	allergic := func(to string) []JSON {
		return []JSON{Claim("", "对"+to+"过敏", JSON{"pet": "旺财", "slot": "allergy", "value": JSON{"name": to}})}
	}
	w.Model.Script(Readings{plain: allergic("鸡肉"), unclear: allergic("牛肉")}.Answer)
	w.Wait(time.Hour)
	WantContents(t, o.Memories())
	WantContents(t, slices.DeleteFunc(dog.Memories(), func(f memory.View) bool { return f.Status != memory.Active }), "对牛肉过敏", "对鸡肉过敏")
	wantEqual(t, "the stored turn", statuses(storedReceipts(o, second)), "add done")
}

func TestAGuessedMedicineThatHasAReminderStays(t *testing.T) {
	const told = "在吃贝那普利2.5mg，一天两次"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(modelDown)
	o.Ask(told)
	Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"memoryId": o.Memories()[0].ID})
	w.Drain()
	var shown string
	w.Model.Script(func(r llmtest.Request) llmtest.Response {
		shown = r.Last()
		return llmtest.Response{Text: Facts()}
	})
	w.Wait(time.Hour)
	WantIn(t, shown, "m1 ") // so that the model keeps its name
	wantEqual(t, "the doses", today(o), "08:00 open, 20:00 open")
}

func TestAGuessThatTheOwnerAcceptedStays(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(modelDown)
	r := o.Ask("圆圆对鸡肉过敏")
	Do[JSON](o, "POST /pets/{pet}/memories/"+r.Receipts[0].MemoryID+"/confirm", nil)
	w.Drain()
	w.Model.Script(Readings{}.Answer)
	w.Wait(time.Hour)
	WantContents(t, o.Memories(), "圆圆对鸡肉过敏")
}

func TestWithNoModel(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	o := diabetic(w)
	for message, want := range map[string]string{
		"每周一三五提醒我梳毛":                  "remind done",
		"remind me at 10am instead":   "record refused",
		"血糖12点3.4":                    "add done",
		"猫砂多久换一次":                     "",
		"the vet halved it to 1 unit": "add asks",
	} {
		wantEqual(t, message, statuses(o.Ask(message).Receipts), want)
	}
	r := o.Ask(gave)
	i := slices.IndexFunc(r.Receipts, func(r store.Receipt) bool { return r.Dose != nil })
	if i < 0 || !strings.Contains(today(o), "08:00 open") {
		t.Fatalf("got %+v and %s", r.Receipts, today(o))
	}
	Do[JSON](o, "POST /pets/{pet}/medicines/"+r.Receipts[i].Dose.MemoryID+"/doses", r.Receipts[i].Dose)
	WantIn(t, today(o), "08:00 done")
}

func TestWithNoModelACorrectionWaitsForAYesAndLeavesNoHistory(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	rules := o.On(w.Instance(NoModel))
	first := rules.Ask("它对鸡肉过敏。医生开了贝那普利25mg")
	for _, correction := range []string{"不是鸡肉，是牛肉过敏", "说错了，贝那普利是2.5mg"} {
		w.Advance(time.Minute)
		if asked := rules.Ask(correction, first); asked.FollowUp == nil {
			t.Fatalf("%s: got %+v", correction, asked)
		}
		WantIn(t, BodyOf(o, "/pets/{pet}/medicines"), `"dose":"25mg"`)
		wantEqual(t, correction, statuses(rules.Ask("是的", first).Receipts), "confirm done")
	}
	prompt := PromptFor(o, "它在吃什么药，对什么过敏？")
	WantIn(t, prompt, "对牛肉过敏", "2.5mg")
	WantNotIn(t, prompt, "鸡肉", "25mg")
}

func TestAReadingPastItsLimitWarnsWithNoModel(t *testing.T) {
	o := New(t, tabletest.Bolt(t), NoModel).Owner("a")
	for message, want := range map[string]string{
		"血糖2.1": "2.1", "血糖2.2正常吗": "2.2", "her glucose is 38 mg/dL": "38", "breathing 80 at rest": "reathing", "血糖8点18.2，12点2.4": "2.4",
		"今早血糖14.2": "", "去年3月血糖2.1": "", "如果血糖2.1怎么办": "", "我妈血糖2.1": "",
	} {
		r := o.Ask(message)
		if got := r.Urgent != nil && strings.Contains(r.Urgent.Reason, want); got != (want != "") || got && strings.Count(r.Reply, r.Urgent.Advice) != 1 {
			t.Errorf("%s: got %+v in %q", message, r.Urgent, r.Reply)
		}
	}
}

func TestAnAllergyDoesNotWaitForAModelThatHangs(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the advisor's tags")
	}
	t.Parallel()
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(llmtest.Response{Hang: true})
	ctx, leave := context.WithCancel(t.Context())
	left := make(chan struct{})
	go func() {
		defer close(left)
		within(ctx, o).Send(AskVet+"/stream", JSON{"message": "它对鸡肉过敏"})
	}()
	defer func() { leave(); <-left }()
	for len(o.Memories()) == 0 {
		select {
		case <-left:
			t.Fatal("the allergy was not stored while the model hung")
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func TestALongMessageIsDoneWholeAndOnce(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		var message string
		var reading []JSON
		for i := range 60 {
			message += fmt.Sprintf("指标%c %d ", 0x4e00+7*i, i+1)
			reading = append(reading, Claim("", fmt.Sprint("读数", i+1), JSON{"slot": "measurement", "value": JSON{"name": fmt.Sprintf("指标%c", 0x4e00+7*i), "amount": i + 1}}))
		}
		message = strings.TrimSpace(message)
		w.Model.Script(Readings{message: append(reading, JSON{"do": "checkin", "appetite": "low"})}.Answer)
		wantEqual(t, "receipts", statuses(o.Ask(message).Receipts), "add done, add done, add done, checkin done")
		if got := len(All[JSON](o, "/pets/{pet}/measurements")); got != 60 {
			t.Errorf("%d series, want 60", got)
		}
	})
}

// An extra dose is the one action that shows if it is done twice. Each is told apart by its note.
func TestWhateverHappensEachQuestionIsStoredAndEachActionDoneOnce(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": "9999"})
	o := diabetic(w)
	random := rand.New(rand.NewPCG(1, 3))
	readings := Readings{}
	want := make([][]string, 4)
	var waiting []JSON
	var notes []string
	send := func(req JSON, script func(llmtest.Request) llmtest.Response) {
		w.Model.Script(script)
		o.Send([]string{AskVet, AskVet + "/stream"}[random.IntN(2)], req)
	}
	mishaps := append(slices.Clone(mishapsOfATurn),
		func(_ Owner, req JSON) { send(req, readings.Answer) }, // and perhaps never heard
		func(_ Owner, req JSON) { send(req, readerDown(readings)) },
		func(_ Owner, req JSON) { // the reply breaks off after its tags
			send(req, func(r llmtest.Request) llmtest.Response {
				reply := readings.Answer(r)
				reply.Break = !r.JSON && r.Stream && len(w.Model.Requests())%2 == 0
				return reply
			})
		},
		func(_ Owner, req JSON) { // another process takes over while the reader works
			send(req, func(r llmtest.Request) llmtest.Response {
				if r.JSON {
					w.Model.Script(readings.Answer)
					w.Advance(3 * time.Minute) // the lease has run out
					o.On(w.Instance()).Send(AskVet, req)
				}
				return readings.Answer(r)
			})
		},
		func(Owner, JSON) { o = o.On(w.Instance()) },
		func(Owner, JSON) { w.Model.Script(readings.Answer); w.Wait(11 * time.Minute) },
	)
	for i := range 90 {
		if w.Advance(time.Second); len(waiting) == 0 || random.IntN(3) == 0 {
			key, message := random.IntN(len(want)), fmt.Sprintf("问题%02d", i)
			if random.IntN(3) > 0 {
				readings[message] = []JSON{{"do": "mark", "target": "{id:胰岛素}", "extra": true, "note": message}}
				notes = append(notes, message)
			}
			want[key] = append(want[key], message)
			waiting = append(waiting, JSON{"message": message, "requestId": fmt.Sprint(i), "conversationKey": fmt.Sprint(key), "again": true})
		}
		mishaps[random.IntN(len(mishaps))](o, waiting[random.IntN(len(waiting))])
	}
	for _, req := range waiting {
		send(req, readings.Answer)
	}
	w.Wait(2 * time.Hour)

	var got [][]string
	for _, c := range All[store.Conversation](o, "/pets/{pet}/conversations") {
		var messages []string
		for _, turn := range All[chat.PastTurn](o, "/pets/{pet}/conversations/"+c.ID) {
			messages = append(messages, turn.Message)
			wantEqual(t, turn.Message, statuses(turn.Receipts), strings.Repeat("mark done", len(readings[turn.Message])))
			WantIn(t, turn.Reply, "好的")
		}
		got = append(got, slices.Sorted(slices.Values(messages)))
	}
	slices.SortFunc(got, slices.Compare)
	if slices.SortFunc(want, slices.Compare); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the chats are %q, want %q", got, want)
	}
	var given []string
	for _, d := range All[record.Occurrence](o, "/pets/{pet}/doses") {
		given = append(given, d.Note)
	}
	if slices.Sort(given); !slices.Equal(given, notes) {
		t.Errorf("the doses are %q, want %q", given, notes)
	}
}

// A client that keeps its chat sends all of it each time, and we forget after two days what we have read.
func TestAnOldMessageWithNoTimeMarksNoDose(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := diabetic(w)
	w.Model.Script(Readings{gave: {marksMorning}}.Answer)
	wantEqual(t, "the newest message", statuses(ExtractFrom(o, Said(gave, "好的")).Receipts), "mark done")

	o = DaysLater(o, 3)
	wantEqual(t, "sent again", statuses(ExtractFrom(o, Said(gave, "好的", "猫砂多久换一次？")).Receipts), "mark refused")
	wantEqual(t, "today", today(o), "08:00 open, 20:00 open")
}

func TestAStoredReceiptSaysWhatHasBecomeOfIt(t *testing.T) {
	const stopped = "胰岛素停了"
	w := New(t, tabletest.Bolt(t))
	w.Model.Script(Readings{gave: {marksMorning}, stopped: {Claim("", stopped, JSON{"slot": "medication", "value": JSON{"name": "甘精胰岛素", "stopped": true}})}}.Answer)
	o := diabetic(w)
	marked, asked := o.Ask(gave), o.Ask(stopped)
	since := func() string {
		return fmt.Sprint(storedReceipts(o, marked)[0].Undone, storedReceipts(o, asked)[0].Answered)
	}
	wantEqual(t, "at first", since(), "false false")
	Do[JSON](o, "POST /me/undo", JSON{"token": marked.Receipts[0].Undo})
	Do[JSON](o, "DELETE /pets/{pet}/memories/"+asked.Receipts[0].MemoryID+"?confirm=true", nil)
	wantEqual(t, "afterwards", since(), "true true")
}
