package chat

import (
	"strings"
	"unicode/utf8"

	"petlore/shared/fault"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/triage"
)

const maxClientID = 128

// Request is an owner's message.
type Request struct {
	Message         string                      `json:"message" example:"薯条能吃鸡肉冻干吗？"`
	Images          []string                    `json:"images,omitempty" doc:"Up to three photos, as data: URLs of JPEG, PNG or WebP. They are never stored"`
	PetID           string                      `json:"petId,omitempty"`
	ConversationID  string                      `json:"conversationId,omitempty"`
	ConversationKey string                      `json:"conversationKey,omitempty" doc:"The client's own name for a conversation whose id it does not know yet"`
	History         []reading.TranscriptMessage `json:"history,omitempty"`
	RequestID       string                      `json:"requestId,omitempty"`
	Again           bool                        `json:"again,omitempty" doc:"Take over from an attempt at this requestId that is still running"`
}

func (r *Request) clean() (err error) {
	r.Message = strings.TrimSpace(r.Message)
	switch {
	case r.Message == "":
		return fault.Required.At("message", "message is empty")
	case utf8.RuneCountInString(r.Message) > reading.MaxMessage:
		return fault.TooLong.At("message", "message is over the limit of %d characters", reading.MaxMessage)
	case len(r.RequestID) > maxClientID:
		return fault.TooLong.At("requestId", "requestId is over the limit of %d characters", maxClientID)
	case len(r.ConversationKey) > maxClientID:
		return fault.TooLong.At("conversationKey", "conversationKey is over the limit of %d characters", maxClientID)
	}
	r.History, err = reading.CleanTranscript("history", r.History)
	if last := len(r.History) - 1; last >= 0 && r.History[last].Role == reading.UserRole && r.History[last].Content == r.Message {
		r.History = r.History[:last:last] // the client added the message to its list before sending
	}
	return err
}

// Result is the answer. Reply is complete by itself; the rest lets a client
// show its parts.
type Result struct {
	Reply          string            `json:"reply"`
	ConversationID *string           `json:"conversationId"`
	Turn           int               `json:"turn,omitempty" doc:"Its number in the conversation, if it was stored"`
	Urgent         *triage.Urgent    `json:"urgent"`
	Caution        *triage.Urgent    `json:"caution" doc:"A warning that the model doubted, in place of urgent. A line about it ends the reply"`
	Urgency        *Urgency          `json:"urgency" doc:"The model's verdict: emergency, soon or routine"`
	Memories       []Used            `json:"memories"`
	FollowUp       *store.FollowUp   `json:"followUp"`
	Remembering    bool              `json:"remembering"`
	Remembered     []memory.View     `json:"remembered"`
	Reminders      []record.Reminder `json:"reminders" doc:"Those set from this conversation since its last reply"`
	Receipts       []store.Receipt   `json:"receipts" doc:"What the message did to the record. One that is not done is also said in the reply"`
	ImagesSeen     bool              `json:"imagesSeen" doc:"The model looked at the message's photos"`
	Degraded       bool              `json:"degraded"`
	AIGenerated    bool              `json:"aiGenerated"`
	Usage          llm.Usage         `json:"usage"`
}

func (r Result) urgency() Urgency {
	if r.Urgency == nil {
		return ""
	}
	return *r.Urgency
}

// Used is a memory that the model was shown.
type Used struct {
	ID      string        `json:"id"`
	Layer   memory.Layer  `json:"layer"`
	Content string        `json:"content"`
	PetName string        `json:"petName,omitempty" doc:"Set if it is not the conversation's pet"`
	Status  memory.Status `json:"status,omitempty" doc:"Of the memory now; an outdated one is shown as what held before"`
}

// UrgentError refuses a message that tells of an emergency. The owner should see
// the warning all the same.
type UrgentError struct {
	Err    error
	Urgent triage.Urgent
}

func (e *UrgentError) Error() string { return e.Err.Error() }
func (e *UrgentError) Unwrap() error { return e.Err }
