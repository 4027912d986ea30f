package chat_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/tabletest"
)

func TestARoutineVerdictMakesACautionOfAllButAFirmWarning(t *testing.T) {
	const sign, poison, reading = "它尿不出来", "它吃了百合", "它尿不出来，体温40.8"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.SetChance(0) // a follow-up would come after the caution
	for _, tt := range []struct {
		message string
		reply   llmtest.Response
		quiet   bool
	}{
		{sign, judged(chat.Routine, "多喝水。"), true},
		{sign, judged(chat.Soon, "多喝水。"), false},
		{sign, judged(chat.Emergency, "多喝水。"), false},
		{sign, judged(chat.Routine, "<urgency>soon</urgency>多喝水。"), false},
		{sign, llmtest.Response{Text: "多喝水。"}, false},
		{sign, llmtest.Response{Status: 400}, false},
		{poison, judged(chat.Routine, "多喝水。"), false},
		{reading, judged(chat.Routine, "多喝水。"), false},
	} {
		w.Model.Reply(tt.reply)
		h := Listen(t, o, tt.message)
		if h.Text != h.Result.Reply || (h.Events[0] == "urgent") == tt.quiet || slices.Contains(h.Events[1:], "urgent") {
			t.Errorf("%+v: the stream is %+v", tt, h)
		}
		for _, r := range []chat.Result{h.Result, o.Ask(tt.message)} {
			if (r.Caution != nil) != tt.quiet || (r.Urgent != nil) == tt.quiet {
				t.Fatalf("%+v: got %+v", tt, r)
			}
			first, last, _ := strings.Cut(r.Reply, "\n\n")
			if tt.quiet && (first != "多喝水。" || !strings.Contains(last, r.Caution.Reason) || !strings.HasSuffix(last, "联系兽医。")) || !tt.quiet && first != r.Urgent.Advice {
				t.Errorf("%+v: the reply is %q", tt, r.Reply)
			}
			stored := All[chat.PastTurn](o, "/pets/{pet}/conversations/"+*r.ConversationID)[0]
			if stored.Caution != tt.quiet || stored.Urgent == tt.quiet || stored.Reason == "" {
				t.Errorf("%+v: stored %+v", tt, stored)
			}
		}
	}
}

func TestAnOldMessageAddsNothingToANewOne(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	o := w.Owner("a")
	for pause, adds := range map[time.Duration]bool{time.Hour: true, 5 * Day: false} {
		first := o.Ask("早上吐了两次")
		w.Advance(pause)
		if r := o.Ask("又吐了", first); (r.Urgent != nil) != adds {
			t.Errorf("after %v: got %+v", pause, r.Urgent)
		}
	}
}
