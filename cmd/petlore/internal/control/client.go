package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"iter"
	"net"
	"net/http"
	"time"

	"petlore/shared/store"
	"petlore/shared/store/table"
)

// Client is the [Tables] of a running petlore serve.
type Client struct{ http http.Client }

// Dial returns a client if serve is running on this folder and lets this user in.
// Otherwise opening the data file will either work or say why not.
func Dial(ctx context.Context, dir string) (*Client, bool) {
	conn, err := dial(ctx, dir)
	if err != nil {
		return nil, false
	}
	_ = conn.Close() // nothing was sent
	return &Client{http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, dir) },
	}}}, true
}

// Close drops the connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Variables returns the settings that serve runs with.
func (c *Client) Variables(ctx context.Context) (map[string]string, error) {
	return call[map[string]string](ctx, c, "variables", nothing{})
}

// Dispatch hands a job to serve's workers.
func (c *Client) Dispatch(ctx context.Context, job store.Job) error {
	_, err := call[nothing](ctx, c, "dispatch", job)
	return err
}

// Get implements table.Driver.
func (c *Client) Get(ctx context.Context, key table.Key) (table.Item, error) {
	return call[table.Item](ctx, c, "get", key)
}

// Query implements table.Driver.
func (c *Client) Query(ctx context.Context, q table.Query) (table.Page, error) {
	return call[table.Page](ctx, c, "query", q)
}

// Commit implements table.Driver.
func (c *Client) Commit(ctx context.Context, writes []table.Write) error {
	in := make([]write, len(writes))
	for i, w := range writes {
		in[i] = writeOf(w)
	}
	_, err := call[nothing](ctx, c, "commit", in)
	return err
}

// Add implements table.Driver.
func (c *Client) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	return call[int64](ctx, c, "add", addition{key, delta, expires})
}

// DeleteAll implements table.Driver.
func (c *Client) DeleteAll(ctx context.Context, keys []table.Key) error {
	_, err := call[nothing](ctx, c, "delete", keys)
	return err
}

// Scan implements table.Scanner.
func (c *Client) Scan(ctx context.Context, names ...table.Name) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		err := exchange(ctx, c, "scan", names, func(r reply[table.Item]) bool { return !r.Done && yield(r.Value, r.Err.err()) })
		if err != nil {
			yield(table.Item{}, err)
		}
	}
}

func call[Out any](ctx context.Context, c *Client, name string, in any) (out Out, err error) {
	var answer reply[Out]
	err = exchange(ctx, c, name, in, func(r reply[Out]) bool {
		answer = r
		return false
	})
	return answer.Value, cmp.Or(err, answer.Err.err())
}

// exchange makes a call, and passes on its replies for as long as take wants more.
func exchange[Out any](ctx context.Context, c *Client, name string, in any, take func(reply[Out]) bool) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(in); err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://serve/control/"+name, &body)
	if err != nil {
		return err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return fmt.Errorf("petlore serve has stopped answering: %w", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("petlore serve answered %s; if it is another version, restart it", resp.Status)
	}
	for replies := gob.NewDecoder(resp.Body); ; {
		var r reply[Out]
		if err := replies.Decode(&r); err != nil {
			return fmt.Errorf("petlore serve has stopped answering: %w", err)
		}
		if !take(r) {
			return nil
		}
	}
}
