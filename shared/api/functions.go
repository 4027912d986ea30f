package api

import (
	"context"

	"petlore/shared/account"
	"petlore/shared/alert"
	"petlore/shared/chat"
	"petlore/shared/extract"
	"petlore/shared/notify"
	"petlore/shared/store"
)

func function(name, summary string) route {
	return route{pattern: "POST " + functionsPath + name, summary: summary}
}

// Login is the route of the login function.
func Login() Routes {
	type login struct {
		Code string `json:"code" maxLength:"256" doc:"From wx.login"`
	}
	return func(r *router) {
		public(r, function(loginFunction, "Exchange a WeChat code for a token").operation(),
			func(ctx context.Context, in *body[login]) (account.Session, error) {
				return r.Sessions.Login(ctx, in.Body.Code)
			})
	}
}

// Ask is the buffered and the streaming route of an advisor.
func Ask(name string, advisor *chat.Advisor) Routes {
	return func(r *router) {
		// The advisor reads the account itself, beside all else a turn needs.
		public(r, r.question(function(name, "Ask the "+string(advisor.Role)), advisor),
			func(ctx context.Context, in *body[chat.Request]) (chat.Result, error) {
				return advisor.Ask(ctx, visitorOf(ctx).Caller, in.Body, nil)
			})
		stream(r, function(name+streamSuffix, "Ask the "+string(advisor.Role)+", streamed"), advisor)
	}
}

// Extract is the route of the extractMemory function.
func Extract(service extract.Service) Routes {
	return func(r *router) {
		private(r, function("extractMemory", "Turn a conversation into memory"),
			func(ctx context.Context, a store.Access, in *body[extract.Request]) (extract.Result, error) {
				return service.Extract(ctx, a.Account, in.Body)
			})
	}
}

// Summarize is the route of the summarizeHistory function.
func Summarize(summarizer chat.Summarizer) Routes {
	return func(r *router) {
		private(r, function("summarizeHistory", "Fold messages into a short summary"), withBody(summarizer.Summarize))
	}
}

// Analyze is the route of the analyzeCheckinTrend function.
func Analyze(service alert.Service) Routes {
	return func(r *router) {
		private(r, function("analyzeCheckinTrend", "Read a pet's last seven days"), withBody(service.Analyze))
	}
}

// Send is the route of the sendSubscribeMessage function.
func Send(service notify.Service) Routes {
	return func(r *router) {
		private(r, function("sendSubscribeMessage", "Send the caller a WeChat message"), withBody(service.Send))
	}
}

// Transcribe is the route of the transcribe function.
func Transcribe(transcriber chat.Transcriber) Routes {
	return func(r *router) {
		private(r, function("transcribe", "Turn speech, or the writing in a photo, into text"), withBody(transcriber.Transcribe))
	}
}
