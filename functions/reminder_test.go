//go:build aws

package functions_test

import (
	"fmt"
	"time"
)

// These are the steps of TestProduct about reminders. The functions have the real
// clock, so other steps run while one falls due.

func (o *owner) setReminder() {
	zone, err := time.LoadLocation(decode[struct{ Timezone string }](o.t, []byte(o.try("GET /me", "").Body)).Timezone)
	if err != nil {
		o.t.Fatal(err)
	}
	o.due = time.Now().Add(70 * time.Second).Truncate(time.Minute).In(zone)
	o.reminder = "/pets/PET/reminders/" + o.do("POST /pets/PET/reminders", fmt.Sprintf(`{"text":"喂药","times":[%q],"everyDays":1}`, o.due.Format("15:04"))).ID
	o.do("GET /pets/PET/reminders", "", "喂药")
	o.do("GET /pets/PET/reminders.ics", "", "BEGIN:VEVENT")
	o.do("GET /pets/PET/due", "", `"memoryId"`)
}

func (o *owner) giveDose() {
	time.Sleep(time.Until(o.due))
	o.later()
	o.do("GET /me/notifications", "", `"kind":"reminder"`)
	latest := decode[struct{ Items []created }](o.t, []byte(o.try("GET /me/notifications", "").Body)).Items[0]
	o.do("PUT /me/notifications/read", fmt.Sprintf(`{"through":%q}`, latest.ID))

	putOff := o.try("POST "+o.reminder+"/later", fmt.Sprintf(`{"due":%q,"to":%q}`, o.due.Format(time.RFC3339), o.due.Add(time.Hour).Format(time.RFC3339)))
	undo := decode[struct{ Receipt struct{ Undo string } }](o.t, []byte(putOff.Body)).Receipt.Undo
	o.do("POST /me/undo", fmt.Sprintf(`{"token":%q}`, undo), `"status":"done"`)

	for _, status := range []string{"done", "open", "skipped"} {
		o.do("POST "+o.reminder+"/log", fmt.Sprintf(`{"due":%q,"status":%q}`, o.due.Format(time.RFC3339), status), status)
	}
	o.do("GET "+o.reminder+"/log", "", "skipped")
	o.do("GET /me/today", "", "喂药")
	o.do("PUT "+o.reminder, `{"text":"喂益生菌"}`, "喂益生菌")
	o.do("DELETE "+o.reminder, "")
}
