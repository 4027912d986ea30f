package app

import (
	"fmt"
	"net/http"
	"strings"

	"petlore/shared/api"
)

// Handler serves every function's routes from this one process.
func (a *App) Handler() http.Handler {
	h := api.New(a.apiConfig(), a.routes()...)
	if a.opts.Dev {
		return api.Dev(h, a.Lambda)
	}
	return h
}

// Lambda returns the function of this name or logical id, ready for events.
func (a *App) Lambda(name string) (api.Lambda, error) {
	var names []string
	for _, f := range a.Functions() {
		if strings.EqualFold(f.Name, name) {
			return a.lambda(f), nil
		}
		names = append(names, f.Name)
	}
	return api.Lambda{}, fmt.Errorf("there is no function %.40q; there are %s", name, strings.Join(names, ", "))
}

func (a *App) lambda(f Function) api.Lambda {
	l := api.Lambda{Name: f.Name, Sessions: a.Sessions, Job: a.runJob, Schedule: f.schedule}
	if f.routes != nil {
		l.Handler = api.New(a.apiConfig(), f.routes...)
	}
	return l
}

func (a *App) routes() []api.Routes {
	var routes []api.Routes
	for _, f := range a.Functions() {
		routes = append(routes, f.routes...)
	}
	return routes
}

func (a *App) apiConfig() api.Config {
	cfg := api.Config{
		Sessions: a.Sessions, Timeout: a.Settings.AnswerTimeout, Origins: a.Settings.origins(), Moderator: a.moderator,
		Media: api.Media{Photos: a.Settings.LLMVision, Speech: a.speech != nil},
	}
	if file, ok := a.opts.Driver.(interface{ Writable() error }); ok {
		cfg.Writable = file.Writable
	}
	return cfg
}
