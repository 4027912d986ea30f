package store

import (
	"context"
	"time"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const (
	inboxRows = "inbox#"
	inboxLife = 365 * 24 * time.Hour
)

var errNoNotification = fault.New(fault.NotFound, "there is no such notification")

// AlertKind says what a notification is about.
type AlertKind string

// The kinds of alert.
const (
	LowMood    AlertKind = "low_mood"
	Declining  AlertKind = "declining"
	WeightLoss AlertKind = "weight_loss"
	NotEating  AlertKind = "not_eating"
	VaccineDue AlertKind = "vaccine_due"
	DewormDue  AlertKind = "deworm_due"
	Birthday   AlertKind = "birthday"

	// ReminderDue tells of occurrences of the owner's own reminders.
	ReminderDue AlertKind = "reminder"

	// FollowUpDue asks after a pet, the morning after a chat advised a vet.
	FollowUpDue AlertKind = "follow_up"

	// DangerousReading and DoubledDose are emergencies, which cannot be muted.
	DangerousReading AlertKind = "dangerous_reading"
	DoubledDose      AlertKind = "doubled_dose"

	// Custom is no alert, but a message that a client asked to have sent.
	Custom AlertKind = "custom"
)

// AlertKinds lists the kinds that an owner can mute.
func AlertKinds() []AlertKind {
	return []AlertKind{LowMood, Declining, WeightLoss, NotEating, VaccineDue, DewormDue, Birthday, ReminderDue, FollowUpDue}
}

// Delivery is what has become of a notification at WeChat.
type Delivery string

// The deliveries. All but Queued are final.
const (
	Queued    Delivery = "queued"
	Sent      Delivery = "sent"
	InboxOnly Delivery = "inbox_only"
	Failed    Delivery = "failed"
	Unknown   Delivery = "unknown"
)

// Notification is an entry in an owner's inbox.
type Notification struct {
	ID        string    `json:"id"` // sorts by CreatedAt
	PetID     string    `json:"petId,omitempty"`
	Kind      AlertKind `json:"kind"`
	Message   string    `json:"message"`
	Status    Delivery  `json:"status"`
	Reason    string    `json:"reason,omitempty"` // why it is not Sent
	CreatedAt time.Time `json:"createdAt"`
	Withdrawn bool      `json:"withdrawn,omitempty" doc:"What it rested on has been corrected"`
	Unread    bool      `json:"unread,omitempty"` // set when the inbox is listed

	Care     memory.Kind `json:"care,omitempty" doc:"Which vaccine or deworming is due"`
	CareName string      `json:"careName,omitempty" doc:"Of a vaccine of the kind other"`

	Title      string `json:"title,omitempty"` // pushed in place of Message, as it fits WeChat's field
	TemplateID string `json:"templateId,omitempty"`
	Page       string `json:"page,omitempty"`
}

// Inbox lists an owner's notifications, newest first, but for those about a pet
// that has been erased or is no longer shared with them.
func (s *Store) Inbox(ctx context.Context, a Account, p Paging) (Page[Notification], error) {
	q := accountQuery(a.ID, inboxRows)
	q.Descending = true
	page, err := list(ctx, s, q, p, func(n Notification) bool {
		_, err := a.Open(n.PetID)
		return err == nil
	})
	for i, n := range page.Items {
		page.Items[i].Unread = n.ID > a.ReadThrough && !n.Withdrawn
	}
	return page, err
}

// Notification reads an entry in the inbox of the scope's owner.
func (tx *Tx) Notification(ctx context.Context, id string) (Notification, error) {
	return tx.NotificationOf(ctx, tx.scope.OwnerID, id)
}

// NotificationOf is Notification for one of [Tx.Everyone].
func (tx *Tx) NotificationOf(ctx context.Context, personID, id string) (Notification, error) {
	n, found, err := reload[Notification](ctx, tx, accountKey(personID, inboxRows+id))
	if err == nil && !found {
		err = errNoNotification
	}
	return n, err
}

// PutNotification writes an entry in the inbox of the scope's owner.
func (tx *Tx) PutNotification(n Notification) { tx.PutNotificationFor(tx.scope.OwnerID, n) }

// PutNotificationFor is PutNotification for one of [Tx.Everyone].
func (tx *Tx) PutNotificationFor(personID string, n Notification) {
	tx.put(table.Item{Key: accountKey(personID, inboxRows+n.ID), Expires: n.CreatedAt.Add(inboxLife)}, n)
}
