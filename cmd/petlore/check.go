package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"petlore/shared/app"
	"petlore/shared/llm"
	"petlore/shared/store/table"
)

func check(ctx context.Context, c *call) error {
	where := c.targetFlags()
	if _, err := c.parse(); err != nil {
		return err
	}
	vars, err := where.variables(ctx)
	if err != nil {
		return err
	}
	settings, err := app.ParseSettings(vars)
	if err != nil {
		return err
	}
	logLevel.Set(slog.LevelWarn)
	k := checkup{Settings: settings, target: where, out: c.stdout}
	k.deployment(ctx)
	if k.model(ctx) && k.failed == 0 {
		k.readings(ctx, vars)
	}
	k.fallback(ctx)
	k.embedder(ctx)
	k.vision(ctx)
	k.speech(ctx)
	k.weChat(ctx)
	if k.failed > 0 {
		return fmt.Errorf("%d of the checks failed", k.failed)
	}
	return nil
}

// checkup prints a line for each thing it tries. The errors it prints are those
// of our own clients, which hold no secret.
type checkup struct {
	app.Settings
	target *target
	out    io.Writer
	failed int
}

func (k *checkup) say(verdict, what, detail string) {
	const indent = "\n                                    " // to the third column
	fmt.Fprintf(k.out, "%-5s %-29s %s\n", verdict, what, strings.ReplaceAll(detail, "\n", indent))
}

// try gives one thing as long as an owner would wait, and reports how it went.
func (k *checkup) try(ctx context.Context, what, fix string, do func(context.Context) (detail string, err error)) bool {
	ctx, cancel := context.WithTimeout(ctx, k.AnswerTimeout)
	defer cancel()
	detail, err := do(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer within %v", k.AnswerTimeout)
	}
	if err != nil {
		k.failed++
		k.say("FAIL", what, err.Error()+"\nFix: "+fix)
	} else {
		k.say("ok", what, detail)
	}
	return err == nil
}

// deployment tries the settings as a whole, the tables and a stack's functions.
func (k *checkup) deployment(ctx context.Context) {
	fix := "correct the variable named; if the data is in use, wait for the other command to end"
	if k.target.stack != "" {
		fix = "secrets are SecureString parameters named " + k.SecretsPath + "/<VARIABLE>; the rest are the stack's parameters"
	}
	var a *app.App
	var closeApp func() error
	if !k.try(ctx, "settings and secrets", fix, func(ctx context.Context) (_ string, err error) {
		a, closeApp, err = k.target.open(ctx)
		return "complete, as " + k.target.source(ctx) + " has them", err
	}) {
		return
	}
	defer func() { _ = closeApp() }() // nothing was written
	if k.IdentityKey == "" && k.TokenSecret != "" {
		k.say("note", "IDENTITY_KEY", "not set; before TOKEN_SECRET is ever changed, set this to its present value, or every account is lost")
	}
	for _, name := range table.Names() {
		k.try(ctx, "table "+string(name), "see that your credentials may query it, and that it is as template.yaml describes it",
			func(ctx context.Context) (string, error) { return "readable", a.Store.Probe(ctx, name) })
	}
	if k.target.stack == "" {
		return
	}
	for _, f := range a.Functions() {
		k.try(ctx, "function "+f.Name, `look for "cannot start" in the stack's log group; if it is not there, run sam build and deploy again`,
			func(ctx context.Context) (string, error) {
				return "starts", app.Stack(k.target.stack).Ping(ctx, f.Name)
			})
	}
}

func (k *checkup) model(ctx context.Context) (answers bool) {
	if k.LLM.Model == "" {
		k.say("off", "model", "LLM_MODEL is not set, so advisors give only warnings and memories")
		return false
	}
	return k.greet(ctx, "model", endpointFix("LLM", k.LLM)+"; then LLM_EXTRA_BODY", k.ModelConfig())
}

func (k *checkup) fallback(ctx context.Context) {
	if k.Fallback.Model == "" {
		k.say("off", "second provider", "FALLBACK_MODEL is not set, so an outage of the first leaves owners without a model")
		return
	}
	k.greet(ctx, "second provider", endpointFix("FALLBACK", k.Fallback)+"; then FALLBACK_EXTRA_BODY", k.FallbackConfig())
}

// greet tries one chat model, with nothing to fall back on.
func (k *checkup) greet(ctx context.Context, what, fix string, config llm.Config) (answers bool) {
	req := llm.Request{System: "Answer in one word.", Messages: []llm.Message{{Role: llm.User, Content: "Hello"}}, MaxTokens: 16, OnText: func(string) {}}
	if k.LLMTools {
		req.Tools = []llm.Tool{{Name: "wait", Description: "Does nothing.", Parameters: json.RawMessage(`{"type":"object","properties":{}}`)}}
		fix += ", and whether the model takes tools (LLM_TOOLS)"
	}
	return k.try(ctx, what, fix, func(ctx context.Context) (string, error) {
		model, err := llm.NewModel(config)
		if err != nil {
			return "", err
		}
		start := time.Now()
		_, err = model.Generate(ctx, req)
		return fmt.Sprintf("%s answered in %d ms", config.Model, time.Since(start).Milliseconds()), err
	})
}

func (k *checkup) embedder(ctx context.Context) {
	if k.Embed.Model == "" {
		k.say("off", "embeddings", "EMBED_MODEL is not set, so recall goes by words alone")
		return
	}
	k.try(ctx, "embeddings", endpointFix("EMBED", k.Embed), func(ctx context.Context) (string, error) {
		embedder, err := llm.NewEmbedder(k.EmbedConfig())
		if err != nil {
			return "", err
		}
		vectors, err := embedder.Embed(ctx, []string{"猫"})
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%s gives %d dimensions", k.Embed.Model, len(vectors[0])), nil
	})
}

func endpointFix(prefix string, e app.Endpoint) string {
	key := "a key works only in its own region"
	if e.APIKey == "" {
		key = "it is not set"
	}
	return fmt.Sprintf("check %[1]s_BASE_URL (most end in /v1), %[1]s_MODEL and %[1]s_API_KEY (%[2]s)", prefix, key)
}
