package api

import (
	"context"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/extract"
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
		public(r, r.authenticated(function(name, "Ask the "+string(advisor.Role))),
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

// withBody adapts a use case whose whole input is the request's body.
func withBody[In, Out any](do func(context.Context, store.Access, In) (Out, error)) func(context.Context, store.Access, *body[In]) (Out, error) {
	return func(ctx context.Context, a store.Access, in *body[In]) (Out, error) { return do(ctx, a, in.Body) }
}
