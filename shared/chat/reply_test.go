package chat_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store"
	"petlore/shared/wechat/wechattest"
)

func TestAStreamAddsUpToItsReply(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		w.Model.Reply(llmtest.Response{Text: "<think>私下的推理</think>路上注意保暖，带上那盆植物。"})
		h := Listen(t, w.Owner("a"), "它吃了百合")
		if !slices.Equal(h.Events, []string{"urgent", "delta", "done"}) || h.Text != h.Result.Reply || h.Deltas < 3 {
			t.Errorf("got %+v", h)
		}
		WantIn(t, h.Text, "带上那盆植物")
		WantNotIn(t, h.Text, "推理", "think")
	})
}

func TestABrokenStreamSaysSo(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		w.Model.Reply(llmtest.Response{Text: "先别喂", Break: true})
		h := Listen(t, o, "猫砂多久换一次？")
		if !slices.Equal(h.Events, []string{"delta", "error"}) {
			t.Errorf("events are %q", h.Events)
		}
		WantIn(t, h.Text, "先别喂", "不完整")
		if r := o.Send(AskVet+"/stream", JSON{"message": " "}); r.Code != http.StatusUnprocessableEntity || r.Fault() != fault.Invalid {
			t.Errorf("a refusal before the stream: %d %s", r.Code, r.Body)
		}
	})
}

func TestAClientThatLeavesCancelsTheModelButNotItsWords(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		w.Model.Reply(llmtest.Response{Text: "滴答", Drip: time.Millisecond})
		server := httptest.NewServer(w.Handler)
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		req, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/functions/askVet/stream", strings.NewReader(`{"message":"它很怕吸尘器"}`))
		req.Header.Set("Authorization", "Bearer "+o.Token)
		resp, err := server.Client().Do(req)
		if err != nil {
			t.Fatal(err)
		}
		leave()
		resp.Body.Close()
		server.Close() // waits for the handler

		chats := All[store.Conversation](o, "/pets/{pet}/conversations")
		if len(chats) != 1 {
			t.Fatalf("%d conversations are stored", len(chats))
		}
		// Left to run, the drip would go on to the cap on a reply, far beyond this.
		if turn := All[store.Turn](o, "/pets/{pet}/conversations/"+chats[0].ID)[0]; turn.Message != "它很怕吸尘器" || len(turn.Reply) > 20_000 {
			t.Errorf("stored %q with %d bytes of reply", turn.Message, len(turn.Reply))
		}
	})
}

func TestModeration(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		wx := wechattest.New(t)
		wx.Forbid("违禁词")
		w = w.Instance(WithWeChat(wx), Settings{"WECHAT_MODERATION": "true"})
		o := w.Owner("a")

		if r := o.Ask("它吃了百合，违禁词"); r.Urgent == nil || !r.Degraded || r.Remembering || len(w.Model.Requests()) != 0 {
			t.Errorf("a refused emergency: %+v", r)
		}
		w.Model.Reply(llmtest.Response{Text: "两周换一次，记得洗盆。"})
		if h := Listen(t, o, "猫砂多久换一次？"); h.Deltas != 1 || h.Text != "两周换一次，记得洗盆。" {
			t.Errorf("a moderated stream is not whole: %+v", h)
		}
		w.Model.Reply(llmtest.Response{Text: strings.Repeat("多观察。", 900) + "违禁词"})
		WantNotIn(t, Listen(t, o, "还有呢？").Text, "违禁词", "多观察")

		w.Model.Reply(llmtest.Response{Text: "没有经过审核的话"})
		wx.Fail(wechattest.Moderate, slices.Repeat([]int{-1}, 20)...)
		r := o.Ask("它吃了百合")
		if WantNotIn(t, r.Reply, "没有经过审核的话"); r.Urgent == nil || !r.Degraded {
			t.Errorf("in an outage: %+v", r)
		}
	})
}
