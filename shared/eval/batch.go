package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"petlore/shared/llm"
)

// batchModel names the model in requests when LLM_MODEL is not set.
const batchModel = "batch"

// batch stands where a provider would, and answers from a batch's output. A request's
// custom_id is its case's id, "@", and a hash of its messages, so each reply tells
// what it was an answer to. What has no reply yet is written down, or put to a model.
type batch struct {
	requests io.Writer  // nil unless they are to be written
	live     llm.Config // zero unless they are to be sent
	byID     map[string]batchReply
	byCase   map[string]batchReply // the last in the file

	mu      sync.Mutex
	current string          // the case being scored
	seen    map[string]bool // cases
	written map[string]bool // requests
	used    []batchReply
	stale   []string          // the cases that got a reply to other messages
	failed  map[string]string // the requests that the model has not answered, with what came instead
	err     error
}

type batchRequest struct {
	CustomID string          `json:"custom_id"`
	Method   string          `json:"method"`
	URL      string          `json:"url"`
	Body     json.RawMessage `json:"body"`
}

type batchReply struct {
	CustomID string `json:"custom_id"`
	Response struct {
		Body json.RawMessage `json:"body"`
	} `json:"response"`
}

func (r batchReply) check() error {
	if r.CustomID == "" {
		return errors.New("custom_id is missing; each line must be in the format of a batch's output")
	}
	return nil
}

func (r batchReply) caseID() string {
	if at := strings.LastIndex(r.CustomID, "@"); at >= 0 {
		return r.CustomID[:at]
	}
	return r.CustomID
}

// answered tells a completion from an error, which a batch's output may hold too.
func (r batchReply) answered() bool {
	var body struct{ Choices []struct{} }
	return json.Unmarshal(r.Response.Body, &body) == nil && len(body.Choices) > 0
}

// newBatch returns nil if opts ask for none. model is the one that is set.
func newBatch(opts Options, model llm.Config) (*batch, error) {
	if opts.Requests == nil && opts.Replies == nil && opts.Record == nil {
		return nil, nil
	}
	b := &batch{
		requests: opts.Requests, failed: map[string]string{},
		byID: map[string]batchReply{}, byCase: map[string]batchReply{}, seen: map[string]bool{}, written: map[string]bool{},
	}
	if opts.Record != nil && opts.Requests == nil {
		if b.live = model; model.BaseURL == "" {
			return nil, errors.New("there is no model to record: set LLM_BASE_URL and LLM_MODEL, or have the requests written")
		}
	}
	if opts.Replies == nil {
		return b, nil
	}
	lines, err := readLines[batchReply](opts.Replies)
	if err != nil {
		return nil, fmt.Errorf("replies: %w", err)
	}
	for _, l := range lines {
		if r := l.value; r.answered() {
			b.byID[r.CustomID], b.byCase[r.caseID()] = r, r
		}
	}
	return b, nil
}

// begin says which case the next requests are for.
func (b *batch) begin(id string) error {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.seen[id] {
		return fmt.Errorf("id %.40q is used twice, so its reply could not be told apart", id)
	}
	b.current, b.seen[id] = id, true
	return b.failure()
}

// failure is what ends the run. A recording that lacks a reply must not replace one.
func (b *batch) failure() error {
	for id, why := range b.failed {
		clear(b.failed) // so that it is said once
		return fmt.Errorf("nothing is recorded, as the model did not answer %s (%s)", id, why)
	}
	return b.err
}

// nothingFound answers a request that is only being written down.
const nothingFound = `{"choices":[{"message":{"content":"{\"facts\":[]}"},"finish_reason":"stop"}]}`

// ServeHTTP drops errors in writing, which show as the case's own.
func (b *batch) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	body, err := io.ReadAll(r.Body)
	if err == nil {
		body, err = unstreamed(body)
	}
	b.err = cmp.Or(b.err, err)
	id := b.current + "@" + hashMessages(body)
	reply, fresh := b.byID[id]
	if !fresh && b.live.BaseURL != "" {
		b.forward(w, r, id, body)
		return
	}
	if !fresh && b.requests != nil && !b.written[id] {
		b.written[id] = true
		b.err = cmp.Or(b.err, writeLines(b.requests, batchRequest{id, http.MethodPost, "/v1/chat/completions", body}))
	}
	old, stale := b.byCase[b.current]
	switch {
	case fresh:
	case stale:
		reply, b.stale = old, slices.Compact(append(b.stale, b.current))
	case b.requests != nil:
		_, _ = io.WriteString(w, nothingFound)
		return
	default:
		http.NotFound(w, r)
		return
	}
	b.use(reply)
	_, _ = w.Write(reply.Response.Body)
}

// unstreamed asks for a whole reply, which is all that a batch can give.
func unstreamed(request []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(request, &fields); err != nil {
		return nil, err
	}
	delete(fields, "stream")
	delete(fields, "stream_options")
	var out bytes.Buffer
	err := writeLines(&out, fields)
	return out.Bytes(), err
}

// forward passes a request to the real model, and keeps its reply.
func (b *batch) forward(w http.ResponseWriter, r *http.Request, id string, body []byte) {
	req, err := http.NewRequestWithContext(r.Context(), r.Method, strings.TrimRight(b.live.BaseURL, "/")+r.URL.Path, bytes.NewReader(body))
	var resp *http.Response
	if err == nil {
		req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": r.Header["Authorization"]}
		resp, err = http.DefaultClient.Do(req)
	}
	if err != nil {
		b.failed[id] = err.Error()
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer resp.Body.Close()
	reply := batchReply{CustomID: id}
	b.failed[id] = resp.Status
	if reply.Response.Body, err = io.ReadAll(resp.Body); err == nil && reply.answered() {
		b.byID[id] = reply
		b.use(reply)
		delete(b.failed, id)
	}
	w.WriteHeader(resp.StatusCode)
	_, _ = w.Write(reply.Response.Body)
}

func (b *batch) use(reply batchReply) {
	if !slices.ContainsFunc(b.used, func(r batchReply) bool { return r.CustomID == reply.CustomID }) {
		b.used = append(b.used, reply)
	}
}

// hashMessages leaves out the model's name and parameters, which are the operator's.
func hashMessages(request []byte) string {
	var asked struct {
		Messages []struct{ Role, Content string }
	}
	_ = json.Unmarshal(request, &asked) // our own client wrote it
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%q", asked.Messages)))
}

func writeLines[T any](w io.Writer, lines ...T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, line := range lines {
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
