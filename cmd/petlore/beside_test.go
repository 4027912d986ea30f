package main

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// petlore runs a command, and returns all that it printed, its error last.
func petlore(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	err := run(t.Context(), args, &out, &out)
	if err != nil {
		out.WriteString(err.Error())
	}
	return out.String(), err
}

// wantSaid runs a command line on a folder, and checks whether it fails and what it says.
func wantSaid(t *testing.T, dir, line string, ok bool, want ...string) string {
	t.Helper()
	out, err := petlore(t, append(strings.Fields(line), "--data", dir)...)
	if (err == nil) != ok {
		t.Fatalf("%s: got the error %v after\n%s", line, err, out)
	}
	for _, w := range want {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), w) {
			t.Errorf("%s: want %q in\n%s", line, w, out)
		}
	}
	return out
}

func (p *process) stop(t *testing.T) {
	t.Helper()
	_ = p.Process.Signal(syscall.SIGTERM)
	if err := p.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestCommandsWorkBesideServe(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("a folder too deep for a socket's address/", 3))
	model := llmtest.New(t)
	p := startServe(t, dir, "LLM_BASE_URL="+model.URL, "LLM_MODEL=serves-own", "IDENTITY_KEY=a key that only serve was given")
	if info, err := os.Stat(filepath.Join(dir, "petlore.sock")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket: %v, %v", info, err)
	}
	wantSaid(t, dir, "health", true)
	out, _ := petlore(t, "check", "--data", dir)
	if !strings.Contains(out, "serves-own answered") || !strings.Contains(out, "readable") || !strings.Contains(out, "the running server") {
		t.Errorf("check did not try serve's settings and tables:\n%s", out)
	}

	p.token, _, _ = strings.Cut(wantSaid(t, dir, "token demo", true), "\n")
	memories := "/pets/" + everyPage[store.Pet](t, p, "/pets?")[0].ID + "/memories"
	before := len(everyPage[memory.View](t, p, memories+"?")) // and serve has them cached
	event := filepath.Join(t.TempDir(), "event.json")
	add := `{"userInfo":{"openId":"demo"},"method":"POST","path":"` + memories + `","body":{"category":"events","content":"搬到了杭州"}}`
	if err := os.WriteFile(event, []byte(add), 0o600); err != nil {
		t.Fatal(err)
	}
	wantSaid(t, dir, "invoke records -e "+event, true, "搬到了杭州")
	if got := len(everyPage[memory.View](t, p, memories+"?")); got != before+1 {
		t.Errorf("serve sees %d memories, want %d", got, before+1)
	}

	const pets = "import ../../shared/importer/testdata/pets.json --consent"
	wantSaid(t, dir, pets+" --dry-run", true, "3 added")
	wantSaid(t, dir, pets, true, "3 added")
	wantSaid(t, dir, pets, true, "3 already known")

	wantSaid(t, dir, "disable demo", true)
	if err := p.call("GET /me", "", new(struct{})); err == nil || !strings.Contains(err.Error(), "disabled") {
		t.Errorf("a disabled owner got %v", err)
	}

	_ = p.Process.Kill() // which leaves the socket behind
	_ = p.Wait()
	t.Setenv("IDENTITY_KEY", "a key that only serve was given")
	wantSaid(t, dir, "disable demo --undo", true, "Enabled")
	startServe(t, dir, "IDENTITY_KEY=a key that only serve was given").stop(t)
	if _, err := os.Stat(filepath.Join(dir, "petlore.sock")); err == nil {
		t.Error("serve left its socket behind")
	}
}

func TestAnAppWithItsOwnLoginGetsAToken(t *testing.T) {
	t.Chdir(t.TempDir()) // for a short address
	p := startServe(t, "data")
	client := http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", "data/petlore.sock")
	}}}
	const event = `{"userInfo":{"openId":"demo"}}`
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/login", strings.NewReader(event))
	resp, err := client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var session struct{ Token string }
	if err := json.NewDecoder(resp.Body).Decode(&session); err != nil {
		t.Fatal(err)
	}
	if p.token = session.Token; len(everyPage[store.Pet](t, p, "/pets?")) != 1 {
		t.Error("the token does not open the demo's account")
	}
	for _, route := range []string{"POST /login", "POST /control/variables"} {
		if err := p.call(route, event, &session); err == nil || !strings.Contains(err.Error(), "not_found") {
			t.Errorf("%s on the public address: %v", route, err)
		}
	}
}

func TestAWrongKeyOrAnEmptiedFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	keyFile := filepath.Join(dir, "identity-key")
	wantSaid(t, dir, "token an", true)
	key := readFile(t, keyFile)
	const serve = "serve --addr 127.0.0.1:0"

	for range 2 { // before the key has been noted as right, and after
		t.Setenv("IDENTITY_KEY", "another secret altogether")
		wantSaid(t, dir, serve, false, "another identity key", "comes from IDENTITY_KEY")
		t.Setenv("IDENTITY_KEY", string(key))
		wantSaid(t, dir, "token an", true)
		t.Setenv("IDENTITY_KEY", "")
	}

	_ = os.Remove(keyFile)
	wantSaid(t, dir, serve, false, "identity-key is missing")
	t.Setenv("TOKEN_SECRET", "another secret altogether")
	wantSaid(t, dir, serve, false, "another identity key", "TOKEN_SECRET, as IDENTITY_KEY is not set")
	if _, err := os.Stat(keyFile); err == nil {
		t.Error("a wrong key was kept")
	}
	writeFile(t, nil, keyFile)
	wantSaid(t, dir, serve, false, "identity-key is damaged")
	writeFile(t, key, keyFile)
	wantSaid(t, dir, "token an", true)

	_ = os.Truncate(filepath.Join(dir, "petlore.db"), 0)
	wantSaid(t, dir, serve, false, "0 bytes")
}
