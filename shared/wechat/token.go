package wechat

import (
	"context"
	"fmt"
	"net/url"
	"time"
)

// tokenMargin is within the five minutes for which an old and a new token overlap.
const tokenMargin = time.Minute

type token struct {
	value   string
	expires time.Time
}

// doWithToken repeats the call once if its token is refused, which WeChat does
// before acting on it.
func (c *Client) doWithToken(ctx context.Context, call call) error {
	var refused *token
	for {
		t, err := c.currentToken(ctx, refused)
		if err != nil {
			return fmt.Errorf("get an access token: %w", err)
		}
		call.query = url.Values{"access_token": {t.value}}
		if err := c.do(ctx, call); refused != nil || !tokenRefused(err) {
			return err
		}
		refused = t
	}
}

// currentToken returns the cached token unless it is old or was just refused.
// Callers that need a new one at the same time share one fetch.
func (c *Client) currentToken(ctx context.Context, refused *token) (*token, error) {
	c.token.CompareAndSwap(refused, nil)
	if t := c.cachedToken(); t != nil {
		return t, nil
	}
	fetched := c.fetching.DoChan("", func() (any, error) {
		if t := c.cachedToken(); t != nil {
			return t, nil
		}
		return c.fetchToken(context.WithoutCancel(ctx)) // one caller's leaving must not fail the rest
	})
	select {
	case result := <-fetched:
		return result.Val.(*token), result.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("%w: %w", ErrTryLater, ctx.Err())
	}
}

func (c *Client) cachedToken() *token {
	if t := c.token.Load(); t != nil && time.Now().Before(t.expires) {
		return t
	}
	return nil
}

// fetchToken never forces a refresh, which would end every other instance's token.
func (c *Client) fetchToken(ctx context.Context) (*token, error) {
	var reply struct {
		Token   string `json:"access_token"`
		Seconds int    `json:"expires_in"`
	}
	asked := time.Now().Round(0) // the wall clock, which runs on while a process is frozen
	err := c.do(ctx, call{path: "/cgi-bin/stable_token", reply: &reply, body: struct {
		GrantType string `json:"grant_type"`
		AppID     string `json:"appid"`
		Secret    string `json:"secret"`
	}{"client_credential", c.cfg.AppID, c.cfg.Secret}})
	if err != nil {
		return nil, err
	}
	if reply.Token == "" {
		return nil, fmt.Errorf("%w: the reply has no token", ErrTryLater)
	}
	t := &token{value: reply.Token, expires: asked.Add(time.Duration(reply.Seconds)*time.Second - tokenMargin)}
	c.token.Store(t)
	return t, nil
}
