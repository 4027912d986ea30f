package app

import (
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
)

// Rehearsal returns an app that sees a's data but writes only to a temporary
// store, and starts no job by itself. The caller closes that store.
func (a *App) Rehearsal() (*App, *bolt.DB, error) {
	scratch, err := bolt.OpenTemp()
	if err != nil {
		return nil, nil, err
	}
	r, err := New(a.Settings, Options{Driver: table.Overlay(a.opts.Driver, scratch), Now: a.opts.Now})
	if err != nil {
		_ = scratch.Close() // it is empty
		return nil, nil, err
	}
	return r, scratch, nil
}
