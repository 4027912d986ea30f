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
	allowed, err := Moderate(ctx, t.Moderator, t.access.OpenID, t.Message)
	return err == nil && !allowed
}

// withhold reports whether a model's text has not passed moderation, and if so
// tells the owner why. Text that could not be checked has not passed.
func (t *turn) withhold(ctx context.Context, text string) bool {
	switch allowed, err := Moderate(ctx, t.Moderator, t.access.OpenID, text); {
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

// Moderate asks m, which may be nil, for its verdict, and waits only briefly.
func Moderate(ctx context.Context, m Moderator, openID, text string) (allowed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, moderationTimeout)
	defer cancel()
	return askModerator(ctx, m, openID, text)
}

func askModerator(ctx context.Context, m Moderator, openID, text string) (bool, error) {
	if m == nil {
		return true, nil
	}
	allowed, err := m.Allowed(ctx, openID, text)
	if err != nil {
		slog.ErrorContext(ctx, "moderation gave no verdict", "error", err)
		observe.Emit(ctx, observe.Count("ModerationFailed", 1))
	}
	return allowed, err
}
