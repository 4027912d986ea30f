package app

import (
	"context"
	"crypto/rand"

	"petlore/shared/demo"
	"petlore/shared/store/bolt"
)

// OpenDemo returns an app on the demo data in a throw-away store, which calls no
// AWS service, and the function that removes the store.
func OpenDemo(ctx context.Context, vars map[string]string) (*App, func() error, error) {
	s, err := ParseSettings(vars)
	if err != nil {
		return nil, nil, err
	}
	if s.TokenSecret == "" {
		s.TokenSecret = rand.Text()
	}
	db, err := bolt.OpenTemp()
	if err != nil {
		return nil, nil, err
	}
	a, err := New(s, Options{Driver: db})
	if err == nil {
		err = a.SeedDemo(ctx)
	}
	if err != nil {
		_ = db.Close() // err says more
		return nil, nil, err
	}
	return a, db.Close, nil
}

// SeedDemo adds the sample owner and cat, unless they are there.
func (a *App) SeedDemo(ctx context.Context) error { return demo.Seed(ctx, a.Sessions, a.Records) }
