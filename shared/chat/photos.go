package chat

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"petlore/shared/fault"
	"petlore/shared/llm"
)

const maxImages = 3

// checkPhotos settles which photos the model is to see: all or none.
func (t *turn) checkPhotos() (err error) {
	isFile := func(url string) bool { return strings.HasPrefix(url, "data:") }
	if !t.Vision && !slices.ContainsFunc(t.Images, isFile) {
		return nil // such as cloud storage's file ids, which a client may send whether or not they are used
	}
	if len(t.Images) > maxImages {
		return fault.TooMany.At("images", "images is over the limit of %d photos", maxImages)
	}
	photos := make([]string, len(t.Images))
	for i, url := range t.Images {
		if photos[i], err = checkImage(fmt.Sprintf("images[%d]", i), url); err != nil {
			return err
		}
	}
	if t.Vision {
		t.photos = photos
	}
	return nil
}

// consult is converse, repeated without the photos if the provider will not take
// them. Its filter may refuse a picture of a wound, and the words still need an answer.
func (t *turn) consult(ctx context.Context) (llm.Reply, error) {
	reply, err := t.converse(ctx)
	t.result.ImagesSeen = len(t.photos) > 0 && reply.Text != ""
	if err == nil || len(t.photos) == 0 || reply.Text != "" || ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
		return reply, err
	}
	slog.WarnContext(ctx, "model did not take the photos", "error", err)
	if t.photos = nil; t.Quota.Charge(ctx, t.caller.Identity) != nil {
		return reply, err
	}
	return t.converse(ctx)
}

// admitUnseen tells the owner if their photos played no part in the answer.
func (t *turn) admitUnseen() {
	if len(t.Images) > 0 && !t.result.ImagesSeen {
		t.paragraph(phrases().PhotoUnseen.In(t.lang))
	}
}

// Refuse returns err, with a warning if message tells of an emergency. It is for a
// request that cannot be put to [Advisor.Ask].
func (a *Advisor) Refuse(message string, err error) error {
	t := &turn{Advisor: a, Request: Request{Message: message}, now: a.Store.Now()}
	t.assess()
	return t.withWarning(err)
}
