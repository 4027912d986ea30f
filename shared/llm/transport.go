package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxResponseBytes = 8 << 20 // a stream spends some 300 bytes on each token
	maxErrorBytes    = 64 << 10
	idleConnections  = 32
)

type fields = map[string]json.RawMessage

// A transport sits under go-openai. It adds the extra body, caps the response
// and turns every kind of error reply into a *failure.
type transport struct {
	client *http.Client
	base   *url.URL
	extra  fields
	url    *url.URL // if not nil, where requests go in place of OpenAI's path
}

// A rawCall goes in a request's context, to carry past go-openai what it would drop.
type rawCall struct {
	messages json.RawMessage // if not nil, sent in place of the request's own
	reply    []byte          // a whole reply, as it came
}

type rawCallKey struct{}

func newClient(cfg Config) (*openai.Client, *transport, error) {
	base, err := url.Parse(cfg.BaseURL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" {
		return nil, nil, errors.New("the base URL must be an address that starts with http:// or https://")
	}
	if cfg.Model == "" {
		return nil, nil, errors.New("no model is named")
	}
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = idleConnections
	t := &transport{base: base, client: &http.Client{
		Transport:     pool,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if t.extra, err = parseExtraBody(cfg.ExtraBody); err != nil {
		return nil, nil, fmt.Errorf("%s %w", cmp.Or(cfg.ExtraSetting, "the extra body"), err)
	}
	config := openai.DefaultConfig(strings.TrimSpace(cfg.APIKey))
	config.BaseURL = strings.TrimRight(cfg.BaseURL, "/")
	config.HTTPClient = t
	return openai.NewClientWithConfig(config), t, nil
}

func parseExtraBody(text string) (fields, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var extra fields
	if json.Unmarshal([]byte(text), &extra) != nil {
		return nil, errors.New("must be a JSON object")
	}
	for _, name := range []string{"messages", "input", "stream"} {
		if _, ok := extra[name]; ok {
			return nil, fmt.Errorf("may not set %q", name)
		}
	}
	return extra, nil
}

func (t *transport) Do(req *http.Request) (*http.Response, error) {
	raw, ok := req.Context().Value(rawCallKey{}).(*rawCall)
	if !ok {
		raw = new(rawCall)
	}
	if err := t.addExtra(req, raw.messages); err != nil {
		return nil, err
	}
	req.URL = cmp.Or(t.url, req.URL)
	resp, err := t.client.Do(req)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%w: %w", errUnreachable, withURL.Err)
	} else if err != nil {
		return nil, err
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxResponseBytes)
	streaming := req.Header.Get("Accept") == "text/event-stream" && !strings.Contains(resp.Header.Get("Content-Type"), "json")
	if resp.StatusCode == http.StatusOK && streaming {
		resp.Body = &frameReader{Closer: resp.Body, lines: bufio.NewReader(resp.Body)}
		return resp, nil
	}
	if raw.reply, err = readWhole(resp); err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(raw.reply))
	return resp, nil
}

func readWhole(resp *http.Response) ([]byte, error) {
	defer func(body io.Closer) { _ = body.Close() }(resp.Body)
	if resp.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status is enough
		return nil, findFailure(resp.StatusCode, resp.Header, body)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, readError(err)
	}
	if !json.Valid(body) {
		return nil, errMalformed
	}
	return body, findFailure(resp.StatusCode, resp.Header, body)
}

func (t *transport) addExtra(req *http.Request, messages json.RawMessage) error {
	if len(t.extra) == 0 && messages == nil {
		return nil
	}
	var body fields
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		return err
	}
	maps.Copy(body, t.extra)
	if messages != nil {
		body["messages"] = messages
	}
	maps.DeleteFunc(body, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	merged, err := json.Marshal(body)
	if err != nil {
		return err
	}
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(merged)), nil }
	req.ContentLength = int64(len(merged))
	req.Body, err = req.GetBody()
	return err
}

// A frameReader passes on only a stream's data lines, in a form that go-openai
// hands over unread. Left to itself, go-openai gives up after 300 keep-alives,
// and loses an error frame that follows one.
type frameReader struct {
	io.Closer
	lines *bufio.Reader
	frame bytes.Buffer
}

func (r *frameReader) Read(p []byte) (int, error) {
	for r.frame.Len() == 0 {
		line, err := r.lines.ReadBytes('\n')
		if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
			return 0, err
		}
		data := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data:")))
		if object, ok := bytes.CutPrefix(data, []byte("{")); ok {
			fmt.Fprintf(&r.frame, "data: { %s\n", object) // it looks for {"error" with no space
		} else if len(data) > 0 && bytes.HasPrefix(line, []byte("data:")) {
			fmt.Fprintf(&r.frame, "data: %s\n", data)
		}
	}
	return r.frame.Read(p)
}
