package account_test

import (
	"errors"
	"testing"

	"petlore/shared/app/apptest"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

// A function makes no check of its key if the tables cannot be read as it starts.
func TestNoAccountIsMadeUnderAnotherKey(t *testing.T) {
	w := apptest.New(t, tabletest.Bolt(t))
	w.Login("an")
	unchecked := w.Instance(apptest.Settings{"IDENTITY_KEY": "another key altogether"})
	if _, err := unchecked.App.Sessions.Open(t.Context(), "an"); !errors.Is(err, store.ErrWrongKey) {
		t.Errorf("got %v", err)
	}
}
