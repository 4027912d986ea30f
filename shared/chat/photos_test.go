package chat_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"petlore/shared/api"
	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/wechat/wechattest"
)

const (
	transcribe = "POST /functions/transcribe"
	unseen     = "没有看到你发的照片"
)

func withMedia(w *World, more ...Settings) *World {
	return w.Instance(append(more, Settings{"LLM_VISION": "true", "SPEECH_BASE_URL": w.Model.URL, "SPEECH_MODEL": "ears"})...)
}

// photoOf returns a photo whose data: URL has about this many bytes.
func photoOf(size int) string { return "data:image/jpeg;base64,/9j/" + strings.Repeat("A", size/4*4) }

func lastImages(r llmtest.Request) []string { return r.Messages[len(r.Messages)-1].Images }

func TestPhotosReachTheModelAndAreNotKept(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := withMedia(w).Owner("a")
		w.Model.Reply(llmtest.Response{Text: "<urgency>emergency</urgency>牙龈发白。"})
		photos := []string{llmtest.Photo(), photoOf(3 << 20)}
		r := Do[chat.Result](o, "POST /functions/askVet", JSON{"message": "你看看", "images": photos, "requestId": "1"})
		if !r.ImagesSeen || r.Urgent == nil || strings.Contains(r.Reply, unseen) || !slices.Equal(lastImages(w.Model.Requests()[0]), photos) {
			t.Errorf("got %+v, want the photos seen and their verdict heeded", r)
		}
		if next := o.Ask("然后呢", r); next.ImagesSeen || strings.Contains(fmt.Sprint(w.Model.Requests()[1].Messages), "base64") {
			t.Error("a later turn had the photos")
		}
		if export := o.Send("GET /me/export?limit=200", nil).Body.String(); !strings.Contains(export, "你看看") || strings.Contains(export, "base64") {
			t.Errorf("want the words stored and not the photos: %.500s", export)
		}
	})
}

func TestAnUnseenPhotoIsAdmitted(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		w.Model.Script(func(r llmtest.Request) llmtest.Response {
			if len(lastImages(r)) > 0 {
				return llmtest.Response{Finish: "content_filter"}
			}
			return llmtest.Response{Text: "先别让它舔。"}
		})
		for name, tt := range map[string]struct {
			w     *World
			image string
		}{
			"no vision":            {w, llmtest.Photo()},
			"no vision, a file id": {w, "cloud://pets/paw.jpg"},
			"a provider's filter":  {withMedia(w), llmtest.Photo()},
		} {
			r := Do[chat.Result](tt.w.Owner(name), "POST /functions/askVet", JSON{"message": "爪子这样了", "images": []string{tt.image}})
			if r.ImagesSeen || r.Degraded || !strings.Contains(r.Reply, "先别让它舔") || !strings.Contains(r.Reply, unseen) {
				t.Errorf("%s: got %+v", name, r)
			}
			if requests := w.Model.Requests(); !strings.Contains(requests[len(requests)-1].Briefing(), "你看不到") {
				t.Errorf("%s: the model was not told of the photo", name)
			}
		}
	})
}

func TestRefusedPhotosStillGetTheWarning(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := withMedia(w).Owner("a")
		for _, tt := range []struct {
			images []string
			code   fault.Code
			names  string
		}{
			{[]string{llmtest.Photo(), "data:image/heic;base64,AAAA"}, fault.Invalid, `images[1] is \"image/heic`},
			{slices.Repeat([]string{llmtest.Photo()}, 4), fault.TooLarge, "3 photos"},
			{[]string{photoOf(4 << 20)}, fault.TooLarge, "4194304"},
		} {
			for _, route := range []string{"POST /functions/askVet", "POST /functions/askTrainer/stream"} {
				r := o.Send(route, JSON{"images": tt.images, "message": "猫刚吃了百合"})
				if body := r.Body.String(); r.Fault() != tt.code || !strings.Contains(body, tt.names) || !strings.Contains(body, `"urgent":{`) {
					t.Errorf("%s: got %s, want %s naming %s, with a warning", route, body, tt.code, tt.names)
				}
			}
		}
		if len(w.Model.Requests()) > 0 {
			t.Error("the model was called")
		}
	})
}

func TestTranscribe(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := withMedia(w).Owner("a")
		got := Do[chat.MediaResult](o, transcribe, JSON{"audio": llmtest.Speech("audio/webm;codecs=opus", " 它对鸡肉过敏\n")})
		if clips := w.Model.Clips(); got.Text != "它对鸡肉过敏" || clips[0].Format != "webm" || !strings.Contains(clips[0].Hint, "薯条") {
			t.Errorf("got %+v from %+v", got, clips)
		}
		for said, want := range map[string]chat.MediaResult{
			"肌酐 212":                  {Text: "肌酐 212"},
			strings.Repeat("字", 4001): {Text: strings.Repeat("字", 4000), Cut: true},
		} {
			w.Model.Reply(llmtest.Response{Text: said})
			if got := Do[chat.MediaResult](o, transcribe, JSON{"image": photoOf(2 << 20)}); got != want {
				t.Errorf("%.10s: got %.30v", said, got)
			}
		}
		if w.Drain(); len(o.Memories()) > 0 {
			t.Error("words that the owner has not sent were remembered")
		}
		for names, body := range map[string]JSON{
			"either":    {},
			"audio or":  {"audio": llmtest.Speech("audio/ogg", "喵"), "image": llmtest.Photo()},
			"audio/amr": {"audio": llmtest.Speech("audio/amr", "喵")},
			"4194304":   {"image": photoOf(4 << 20)},
		} {
			if r := o.Send(transcribe, body); r.Code/100 != 4 || !strings.Contains(r.Body.String(), names) {
				t.Errorf("got %s, want a refusal naming %s", r.Body, names)
			}
		}
	})
}

func TestTranscribeCountsWhatItAnswers(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := withMedia(w, Settings{"DAILY_MODEL_LIMIT": "2"}).Owner("a")
		for i, tt := range []struct {
			body JSON
			want fault.Code
		}{
			{JSON{"audio": llmtest.Speech("audio/ogg", "")}, fault.Invalid},
			{JSON{"audio": llmtest.Speech("audio/ogg", "喵")}, ""},
			{JSON{"image": llmtest.Photo()}, ""},
			{JSON{"audio": llmtest.Speech("audio/ogg", "喵")}, fault.QuotaExceeded},
		} {
			if r := o.Send(transcribe, tt.body); r.Fault() != tt.want {
				t.Errorf("call %d: got %s, want %q", i, r.Body, tt.want)
			}
		}
	})
}

func TestOnlyWhatIsSetIsOffered(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		offered := func(w *World) api.Media { return Do[struct{ Media api.Media }](o.On(w), "GET /me", nil).Media }
		if without, with := offered(w), offered(withMedia(w)); without != (api.Media{}) || with != (api.Media{Photos: true, Speech: true}) {
			t.Errorf("got %+v without models and %+v with them", without, with)
		}
		for setting, body := range map[string]JSON{"SPEECH_MODEL": {"audio": llmtest.Speech("audio/ogg", "喵")}, "LLM_VISION": {"image": llmtest.Photo()}} {
			if r := o.Send(transcribe, body); r.Fault() != fault.Unavailable || !strings.Contains(r.Body.String(), setting) {
				t.Errorf("without %s: got %s", setting, r.Body)
			}
		}
	})
}

func TestWhatIsReadFromAPhotoIsModerated(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		wx := wechattest.New(t)
		wx.Forbid("违禁")
		o := withMedia(w, Settings{
			"WECHAT_BASE_URL": wx.URL, "WECHAT_APP_ID": wechattest.AppID, "WECHAT_APP_SECRET": wechattest.Secret, "WECHAT_MODERATION": "true",
		}).Owner("a")
		photo := JSON{"image": llmtest.Photo()}
		w.Model.Reply(llmtest.Response{Text: "违禁"}, llmtest.Response{Text: "肌酐 212"})
		if r := o.Send(transcribe, photo); r.Fault() != fault.Invalid || strings.Contains(r.Body.String(), "违禁") {
			t.Errorf("forbidden text: got %s", r.Body)
		}
		if r := o.Send(transcribe, photo); r.Code != http.StatusOK {
			t.Errorf("harmless text: got %s", r.Body)
		}
		wx.Fail(wechattest.Moderate, 45009)
		if r := o.Send(transcribe, photo); r.Fault() != fault.Unavailable {
			t.Errorf("unchecked text: got %s", r.Body)
		}
	})
}
