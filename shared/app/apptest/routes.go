package apptest

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

// BeijingDay returns a date by the world's clock.
func BeijingDay(w *World, daysAgo int) civil.Date {
	return civil.DateOf(w.Now().In(civil.Beijing)).AddDays(-daysAgo)
}

// CheckIn saves a day's check-in.
func CheckIn(o Owner, daysAgo int, entry JSON) record.CheckedIn {
	return Do[record.CheckedIn](o, "PUT /pets/{pet}/checkins/"+string(BeijingDay(o.World, daysAgo)), entry)
}

// InboxOf lists the notifications, newest first.
func InboxOf(o Owner) []store.Notification {
	return All[store.Notification](o, "/me/notifications")
}

// Enter fills in a slot's form. value is JSON.
func Enter(o Owner, slot, value string) memory.View {
	return Do[memory.View](o, "POST /pets/{pet}/memories", fmt.Sprintf(`{"slot":%q,"value":%s}`, slot, value))
}

// ExportedOwner returns the owner's row as their export has it.
func ExportedOwner(o Owner) (owner store.Owner) {
	records := All[store.Record](o, "/me/export")
	i := slices.IndexFunc(records, func(r store.Record) bool { return r.Kind == store.ProfileRecord })
	_ = json.Unmarshal(records[i].Data, &owner) // the caller checks what it needs
	return owner
}

// BodyOf returns what a GET answers, whatever its status.
func BodyOf(o Owner, path string) string { return o.Send("GET "+path, nil).Body.String() }

// OwnerFacts lists what is remembered about the owner.
func OwnerFacts(o Owner) []memory.View { return All[memory.View](o, "/me/memories") }

// Reread returns a fact as it is now.
func Reread(o Owner, f memory.View) memory.View {
	return Do[memory.View](o, "GET /pets/{pet}/memories/"+f.ID, nil)
}

// DaysLater lets time pass as it does under petlore serve, and logs ann in again.
func DaysLater(o Owner, days int) Owner {
	o.World.Wait(time.Duration(days) * Day)
	o.Token = o.World.Login("ann").Token
	return o
}
