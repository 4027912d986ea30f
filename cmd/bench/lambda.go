package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"petlore/shared/chat"
)

const invocationTimeout = 30 * time.Second

// host runs bootstraps as Lambda does, on a world's data.
type host struct {
	*world
	tools    string
	aws      *frozenAWS
	endpoint string
}

func (b *bench) withHost(ctx context.Context, facts int, embed bool, use func(host) error) error {
	return b.withWorld(ctx, b.petOf(facts), embed, func(w *world) error {
		// A first turn leaves a small latest event, as a pet in use has. A bootstrap
		// reads the real clock, so it needs a token of the present.
		err := w.ask(ctx, w.next())
		if w.clock = 0; err == nil {
			err = w.login(ctx)
		}
		if err != nil {
			return err
		}
		aws := &frozenAWS{db: w.db, answers: map[string][]byte{}}
		server := httptest.NewServer(aws)
		defer server.Close()
		h := host{w, b.tools, aws, server.URL}
		if _, err := h.askVet(ctx, 1); err != nil { // so that the stand-in has its answers ready
			return err
		}
		aws.takeCalls()
		return use(h)
	})
}

// lifetime is what one process did.
type lifetime struct {
	first   time.Duration // from its start to its first answer
	answers [][]byte
	log     *bytes.Buffer
	peakKB  int
}

// run starts a bootstrap and has it answer the events, through Lambda's Runtime API.
func (h host) run(ctx context.Context, bootstrap string, events ...[]byte) (life lifetime, err error) {
	ctx, cancel := context.WithTimeout(ctx, invocationTimeout)
	defer cancel()
	pending, answers := make(chan []byte, len(events)), make(chan []byte, len(events)+1)
	for _, e := range events {
		pending <- e
	}
	runtime := httptest.NewServer(runtimeAPI(pending, answers))
	defer runtime.Close()

	cmd := exec.CommandContext(ctx, filepath.Join(h.tools, bootstrap))
	cmd.Env = h.environment(runtime.Listener.Addr().String())
	life.log = &bytes.Buffer{}
	cmd.Stdout, cmd.Stderr = life.log, life.log
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return life, err
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for i := range events {
		select {
		case answer := <-answers:
			if life.answers = append(life.answers, answer); i == 0 {
				life.first = time.Since(start)
			}
		case <-ctx.Done():
			return life, fmt.Errorf("%s did not answer: %w", bootstrap, ctx.Err())
		}
	}
	life.peakKB, err = peakRSS(cmd.Process.Pid)
	return life, err
}

func runtimeAPI(pending <-chan []byte, answers chan<- []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			answer, _ := io.ReadAll(r.Body) // what is cut short will not parse
			answers <- answer
			w.WriteHeader(http.StatusAccepted)
			return
		}
		select {
		case event := <-pending:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "bench")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", fmt.Sprint(time.Now().Add(invocationTimeout).UnixMilli()))
			_, _ = w.Write(event)
		case <-r.Context().Done():
		}
	}
}

func (h host) environment(runtimeAddr string) []string {
	env := []string{
		"AWS_LAMBDA_RUNTIME_API=" + runtimeAddr, "AWS_ENDPOINT_URL=" + h.endpoint, "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=fake", "AWS_SECRET_ACCESS_KEY=fake", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"STACK_NAME=" + stack, "SECRETS_PATH=/" + stack,
	}
	for name, value := range h.vars {
		if name != "TOKEN_SECRET" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// peakRSS returns the most memory that a process has held, in kB.
func peakRSS(pid int) (kB int, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err == nil {
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		_, err = fmt.Sscan(rest, &kB)
	}
	return kB, err
}

// askVet starts the real function and has it open this many chats through the gateway.
func (h host) askVet(ctx context.Context, turns int) (lifetime, error) {
	asked := make([][]byte, turns)
	for i := range asked {
		body, _ := json.Marshal(chat.Request{Message: h.question(i), PetID: h.access.Pet.ID}) // of our own plain types
		asked[i], _ = json.Marshal(events.APIGatewayProxyRequest{
			HTTPMethod: http.MethodPost, Path: "/functions/askVet", Body: string(body),
			Headers: map[string]string{"Authorization": "Bearer " + h.token},
		})
	}
	life, err := h.run(ctx, "askVet", asked...)
	if err != nil {
		return life, err
	}
	for _, answer := range life.answers {
		var response events.APIGatewayProxyResponse
		var result chat.Result
		if json.Unmarshal(answer, &response) != nil || json.Unmarshal([]byte(response.Body), &result) != nil || h.heard(result) != nil {
			return life, fmt.Errorf("askVet answered %s and logged %.2000s", answer, life.log)
		}
	}
	return life, nil
}

// bare starts the baseline and has it make the calls that askVet has just made.
func (h host) bare(ctx context.Context) (lifetime, error) {
	event, _ := json.Marshal(struct { // of our own plain types
		calls
		Message string
	}{h.aws.takeCalls(), h.question(0)})
	life, err := h.run(ctx, "bare", event)
	if h.aws.takeCalls(); err == nil && !strings.Contains(string(life.answers[0]), script.Reply) {
		err = fmt.Errorf("bare answered %s", life.answers[0])
	}
	return life, err
}
