package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"petlore/shared/store"
	"petlore/shared/store/table"
)

const readyTimeout = 2 * time.Second

// Open is [New] for data that may have been there before. It refuses data that
// was made under another identity key, or is half restored. Tables that cannot be
// read just now are no reason to refuse: each request will say so.
func Open(ctx context.Context, s Settings, opts Options) (*App, error) {
	a, err := New(s, opts)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	source := "IDENTITY_KEY"
	if s.IdentityKey == "" {
		source = "TOKEN_SECRET, as IDENTITY_KEY is not set"
	}
	if err := a.ready(ctx, nil, source); err != nil {
		return nil, err
	}
	return a, nil
}

// ready checks the data. source says where the identity key came from.
func (a *App) ready(ctx context.Context, scanner table.Scanner, source string) error {
	switch err := a.Sessions.Ready(ctx, scanner); {
	case errors.Is(err, store.ErrWrongKey):
		return fmt.Errorf("%w. It comes from %s. Set IDENTITY_KEY to the old key; `petlore restore FILE --show-key` reads it from a backup", err, source)
	case errors.Is(err, store.ErrRestoring):
		return err
	case err != nil:
		slog.WarnContext(ctx, "identity key not checked", "error", err)
	}
	return nil
}

// Driver returns the driver that the app was given.
func (a *App) Driver() table.Driver { return a.opts.Driver }
