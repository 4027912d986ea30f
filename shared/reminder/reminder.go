// Package reminder sends the reminders that owners have set, and writes them as a calendar.
package reminder

import (
	"time"

	"petlore/shared/store"
)

// Service reads reminders. A method that takes an Access works on its pet.
type Service struct{ Store *store.Store }

func (s Service) now(a store.Access) time.Time { return s.Store.Now().In(a.Zone()) }
