//go:build aws

package functions_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const startLimit = time.Minute

func freeAddress(t *testing.T) string {
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// serve runs a program until the test ends. It returns, with the file that gets
// the program's output, once it listens on addr.
func serve(t *testing.T, addr string, env []string, program string, args ...string) (output string) {
	t.Helper()
	dir := t.TempDir()
	out, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	ctx, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append([]string{"TMPDIR=" + dir}, env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it ends its own child
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stop(); _ = cmd.Wait() })
	for start := time.Now(); time.Since(start) < startLimit; time.Sleep(10 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			_ = conn.Close()
			return out.Name()
		}
	}
	said, _ := os.ReadFile(out.Name())
	t.Fatalf("%s did not start: %s", program, said)
	return ""
}

// startMoto returns the URL of an empty moto.
func startMoto(t *testing.T) string {
	addr := freeAddress(t)
	host, port, _ := net.SplitHostPort(addr)
	serve(t, addr, offline("http://"+addr), tool(t, "MOTO"), "--host", host, "--port", port)
	return "http://" + addr
}

// emulator is one function's binary under the Runtime Interface Emulator.
type emulator struct {
	url, output string
	busy        sync.Mutex // calls that overlap crash the emulator
}

func emulate(t *testing.T, id string, env []string) *emulator {
	addr := freeAddress(t)
	e := &emulator{url: "http://" + addr + "/2015-03-31/functions/function/invocations"}
	e.output = serve(t, addr, env, tool(t, "RIE"),
		"--runtime-interface-emulator-address", addr, "--runtime-api-address", freeAddress(t), bootstrap(t, id))
	t.Cleanup(func() {
		for line := range strings.Lines(e.log()) {
			if t.Failed() && (strings.Contains(line, `"level":"ERROR"`) || strings.Contains(line, `"level":"WARN"`)) {
				t.Logf("%s: %.600s", id, line)
			}
		}
	})
	return e
}

func (e *emulator) log() string {
	text, _ := os.ReadFile(e.output) // serve made it
	return string(text)
}

// invoke returns the function's result, or an error if Lambda would count one.
func (e *emulator) invoke(event []byte) ([]byte, error) {
	e.busy.Lock()
	defer e.busy.Unlock()
	status, result, err := post(e.url, nil, event)
	failed := bytes.Contains(result, []byte(`"errorType"`)) || bytes.HasPrefix(result, []byte("Task timed out"))
	if err == nil && (status != http.StatusOK || len(result) == 0 || failed) {
		err = fmt.Errorf("the function failed: %d %s", status, result)
	}
	return result, err
}

func post(url string, header http.Header, body []byte) (status int, reply []byte, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if header != nil {
		req.Header = header
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(resp.Body)
	return resp.StatusCode, reply, err
}

func environ(vars map[string]string) (env []string) {
	for name, value := range vars {
		env = append(env, name+"="+value)
	}
	return env
}
