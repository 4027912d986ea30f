// Package wechat makes the server calls that a mini program needs here: login,
// access token, the list of templates, subscription message and moderation.
//
// It logs nothing, and its errors hold no secret, token, code, openid or text.
package wechat

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	defaultBaseURL = "https://api.weixin.qq.com"
	callTimeout    = 8 * time.Second
	maxReplyBytes  = 1 << 20
	maxCodeBytes   = 256

	// idleTimeout is short because a message written to a connection that died
	// while a Lambda was frozen has an unknown outcome, and so is lost.
	idleConnections = 128 // as many as send reminders at once
	idleTimeout     = 10 * time.Second
)

// Config identifies a mini program.
type Config struct {
	AppID, Secret string
	// BaseURL replaces https://api.weixin.qq.com.
	BaseURL string
}

// A Client calls WeChat. It is safe for concurrent use.
type Client struct {
	cfg      Config
	http     *http.Client
	token    atomic.Pointer[token]
	fetching singleflight.Group

	templates atomic.Pointer[[]Template] // as last listed
}

// New returns a client. It makes no call.
func New(cfg Config) *Client {
	cfg.BaseURL = strings.TrimRight(cmp.Or(cfg.BaseURL, defaultBaseURL), "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.IdleConnTimeout = idleTimeout
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = idleConnections, idleConnections
	return &Client{cfg: cfg, http: &http.Client{
		Transport:     transport,
		Timeout:       callTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Login exchanges a code from wx.login for the user's openid. A code works
// once. ErrBadCode is the caller's fault; any other error is not.
func (c *Client) Login(ctx context.Context, code string) (openID string, err error) {
	if code == "" || len(code) > maxCodeBytes {
		return "", fmt.Errorf("wechat login: %w", ErrBadCode)
	}
	var reply struct {
		OpenID string `json:"openid"`
	}
	err = c.do(ctx, call{path: "/sns/jscode2session", reply: &reply, query: url.Values{
		"appid": {c.cfg.AppID}, "secret": {c.cfg.Secret}, "js_code": {code}, "grant_type": {"authorization_code"},
	}})
	if err == nil && reply.OpenID == "" {
		err = fmt.Errorf("%w: the reply has no openid", ErrTryLater)
	}
	if err != nil {
		return "", fmt.Errorf("wechat login: %w", err)
	}
	return reply.OpenID, nil
}

// A Message is one subscription message.
type Message struct {
	// To is an openid.
	To         string
	TemplateID string
	// Page is opened by a tap on the message. It is optional.
	Page string
	// State is the version that the tap opens: developer, trial, or by default formal.
	State string
	// Data maps the template's fields, such as thing1, to their values.
	Data map[string]string
	// Left, if set, is called each time that the message has been written to a connection.
	Left func()
}

// Send delivers m, with each value passed through fit. Only after ErrTryLater
// is it both safe and useful to send m again.
func (c *Client) Send(ctx context.Context, m Message) error {
	type value struct {
		Value string `json:"value"`
	}
	data := make(map[string]value, len(m.Data))
	for field, text := range m.Data {
		data[field] = value{fit(field, text)}
	}
	if m.Left != nil {
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { m.Left() }})
	}
	err := c.doWithToken(ctx, call{path: "/cgi-bin/message/subscribe/send", unrepeatable: true, body: struct {
		To         string           `json:"touser"`
		TemplateID string           `json:"template_id"`
		Page       string           `json:"page,omitempty"`
		State      string           `json:"miniprogram_state,omitempty"`
		Data       map[string]value `json:"data"`
	}{m.To, m.TemplateID, m.Page, m.State, data}})
	if err != nil {
		return fmt.Errorf("wechat send: %w", err)
	}
	return nil
}

// A call is a GET, or a POST if it has a body.
type call struct {
	path         string
	query        url.Values
	body, reply  any
	unrepeatable bool
}

// failed returns the kind of error for a call that may have been carried out.
func (c call) failed() error {
	if c.unrepeatable {
		return ErrOutcomeUnknown
	}
	return ErrTryLater
}

func (c *Client) do(ctx context.Context, call call) error {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := c.newRequest(ctx, call)
	if err != nil {
		return err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		call.unrepeatable = call.unrepeatable && connected.Load()
		return fmt.Errorf("%w: %w", call.failed(), networkCause(err))
	}
	defer func() { _ = resp.Body.Close() }()
	switch status := resp.StatusCode; {
	case status == http.StatusOK:
		return readReply(resp.Body, call)
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return fmt.Errorf("%w: HTTP %d", ErrTryLater, status)
	case status >= http.StatusMultipleChoices && status < http.StatusInternalServerError:
		return fmt.Errorf("%w: HTTP %d from the base URL", ErrSetup, status)
	default:
		return fmt.Errorf("%w: HTTP %d", call.failed(), status)
	}
}

func (c *Client) newRequest(ctx context.Context, call call) (*http.Request, error) {
	method := http.MethodGet
	var body bytes.Buffer
	if call.body != nil {
		method = http.MethodPost
		enc := json.NewEncoder(&body)
		enc.SetEscapeHTML(false)
		if err := enc.Encode(call.body); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrRejected, err)
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.cfg.BaseURL+call.path, &body)
	if err != nil || (req.URL.Scheme != "http" && req.URL.Scheme != "https") {
		return nil, fmt.Errorf("%w: the base URL must start with http:// or https://", ErrSetup)
	}
	req.URL.RawQuery = call.query.Encode()
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

func readReply(r io.Reader, call call) error {
	body, err := io.ReadAll(io.LimitReader(r, maxReplyBytes))
	if err != nil {
		return fmt.Errorf("%w: %w", call.failed(), networkCause(err))
	}
	var status struct {
		Code    errcode `json:"errcode"`
		Message string  `json:"errmsg"`
	}
	err = json.Unmarshal(body, &status)
	if status.Code != 0 {
		return status.Code.with(status.Message)
	}
	if err != nil || (call.reply != nil && json.Unmarshal(body, call.reply) != nil) {
		return fmt.Errorf("%w: the reply is not in WeChat's format", call.failed())
	}
	return nil
}

// networkCause strips err of the URL, which holds a secret or a token, and of
// anything that the other end wrote.
func networkCause(err error) error {
	for _, cause := range []error{context.DeadlineExceeded, context.Canceled} {
		if errors.Is(err, cause) {
			return cause
		}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	return errors.New("the connection failed")
}
