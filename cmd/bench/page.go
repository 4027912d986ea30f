package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"time"
)

// paint is what paint.js says of one view.
type paint struct {
	View  string
	Ms    float64
	Bytes int
}

// firstPaint times each view of the owner's page in Chromium.
func (b *bench) firstPaint(ctx context.Context) error {
	return b.withScenes(ctx, func(ordinary, large *scene) error {
		few, err := ordinary.paints(ctx)
		many, failure := large.paints(ctx)
		if err := errors.Join(err, failure); err != nil {
			return err
		}
		heading("The page's first paint"+bothOwners, "", "Warm", "KB fetched")
		for i, p := range few {
			row(p.View, span{p.effort(), many[i].effort()}.times(), kilobytes(p.Bytes, many[i].Bytes))
		}
		return nil
	})
}

func (p paint) effort() effort { return effort{took: time.Duration(p.Ms * float64(time.Millisecond))} }

func (s *scene) paints(ctx context.Context) (paints []paint, err error) {
	server := httptest.NewServer(s.handler)
	defer server.Close()
	cmd := exec.CommandContext(ctx, "node", "shared/web/test/paint.js", server.URL, s.token)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &paints)
	}
	return paints, err
}
