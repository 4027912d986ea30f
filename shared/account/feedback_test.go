package account_test

import (
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func TestRatings(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o, stranger := w.Owner("an"), w.Owner("bo")
		first := o.Ask("猫砂多久换一次？")
		id := *o.Ask("那水呢？", first).ConversationID
		rate := func(o Owner, fields JSON) fault.Code {
			body := JSON{"conversationId": id, "turn": 2, "rating": "down"}
			for name, value := range fields {
				body[name] = value
			}
			return o.Send("POST /me/feedback", body).Fault()
		}
		shared := func() (text string) {
			for f, err := range w.App.Store.Feedbacks(t.Context()) {
				turn, readErr := w.App.Store.SharedTurn(t.Context(), f)
				if err != nil || readErr != nil {
					t.Fatal(err, readErr)
				}
				text += turn.Message
			}
			return text
		}
		for _, tt := range []struct {
			name   string
			by     Owner
			fields JSON
			want   fault.Code
			shared string
		}{
			{"someone else's chat", stranger, nil, fault.NotFound, ""},
			{"a turn to come", o, JSON{"turn": 3}, fault.NotFound, ""},
			{"turn 0", o, JSON{"turn": 0}, fault.Invalid, ""},
			{"another rating", o, JSON{"rating": "meh"}, fault.Invalid, ""},
			{"a long comment", o, JSON{"comment": strings.Repeat("长", 501)}, fault.TooLarge, ""},
			{"not shared", o, JSON{"comment": "答非所问"}, "", ""},
			{"shared", o, JSON{"share": true}, "", "那水呢？"},
			{"taken back", o, JSON{"rating": "up"}, "", ""},
			{"shared again", o, JSON{"share": true, "comment": " 太长 "}, "", "那水呢？"},
		} {
			if got := rate(tt.by, tt.fields); got != tt.want || shared() != tt.shared {
				t.Errorf("%s: got %q, and the operator reads %q; want %q and %q", tt.name, got, shared(), tt.want, tt.shared)
			}
		}
		want := store.Rating{ConversationID: id, Turn: 2, Rating: "down", Comment: "太长", Share: true}
		if got := All[store.Rating](o, "/me/feedback?conversationId="+id); len(got) != 1 || got[0] != want {
			t.Errorf("the ratings are %+v", got)
		}
		if n := len(All[store.Rating](stranger, "/me/feedback")) + len(All[store.Rating](o, "/me/feedback?conversationId=other")); n != 0 {
			t.Errorf("%d ratings were listed elsewhere", n)
		}
		WantIn(t, o.Send("GET /me/export", nil).Body.String(), `"kind":"feedback"`, "太长", `"kind":"spending"`)

		Do[any](o, "PUT /me", JSON{"consent": false})
		if got := rate(o, JSON{"turn": 1, "comment": "好"}); got != fault.ConsentRequired || shared() != "" {
			t.Errorf("without consent: got %q, and the operator reads %q", got, shared())
		}

		Do[any](o, "DELETE /pets/{pet}?confirm=true", nil)
		w.Wait(time.Minute)
		for _, item := range tabletest.Dump(t, w.Driver) {
			if strings.Contains(string(item.Data), id) {
				t.Errorf("erasing the pet left %v", item.Key)
			}
		}
	})
}

func TestSpendingIsNotKeptForAnErasedOwner(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("an")
	id := Do[struct{ SupportID string }](o, "GET /me", nil).SupportID
	o.Ask("你好")
	Do[any](o, "DELETE /me?confirm=true", nil)
	w.Wait(time.Minute)
	if err := w.App.Store.AddSpending(t.Context(), id, store.Spend{Turns: 1}); err != nil { // by a turn that was in flight
		t.Fatal(err)
	}
	for s, err := range w.App.Store.Spendings(t.Context()) {
		t.Errorf("%+v is left (%v)", s, err)
	}
}
