package chat

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"petlore/shared/observe"
	"petlore/shared/wechat"
)

const moderationTimeout = 3 * time.Second

// Moderator says whether a text may be shown to or taken from a user.
type Moderator interface {
	Allowed(ctx context.Context, openID, text string) (bool, error)
}

// refused reports whether moderation turns the owner's message away. If it
// cannot be reached the message goes on: the reply has its own check to pass.
func (t *turn) refused(ctx context.Context) bool {
	allowed, err := t.moderate(ctx, t.Message)
	return err == nil && !allowed
}

// withhold reports whether a model's text has not passed moderation, and if so
// tells the owner why. Text that could not be checked has not passed.
func (t *turn) withhold(ctx context.Context, text string) bool {
	switch allowed, err := t.moderate(ctx, text); {
	case errors.Is(err, wechat.ErrAway):
		t.withoutModel(phrases().Away)
	case err != nil:
		t.withoutModel(phrases().Unchecked)
	case !allowed:
		t.withoutModel(phrases().Withheld)
	default:
		return false
	}
	return true
}

func (t *turn) moderate(ctx context.Context, text string) (bool, error) {
	if t.Moderator == nil {
		return true, nil
	}
	ctx, cancel := context.WithTimeout(ctx, moderationTimeout)
	defer cancel()
	allowed, err := t.Moderator.Allowed(ctx, t.access.OpenID, text)
	if err != nil {
		slog.ErrorContext(ctx, "moderation gave no verdict", "error", err)
		observe.Emit(ctx, observe.Count("ModerationFailed", 1))
	}
	return allowed, err
}
