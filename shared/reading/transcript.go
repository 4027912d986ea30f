package reading

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
)

// Limits on what a client may send.
const (
	MaxMessage  = 4000 // characters
	maxMessages = 400
)

// The roles. A System message is only ever the summary of earlier ones.
const (
	UserRole      = "user"
	AssistantRole = "assistant"
	SystemRole    = "system"
)

// TranscriptMessage is one entry of a client's list.
type TranscriptMessage struct {
	Role    string          `json:"role,omitempty" example:"user"`
	Content string          `json:"content,omitempty"`
	Time    json.RawMessage `json:"time,omitempty" doc:"RFC 3339, a date, or Unix milliseconds"`
	Loading bool            `json:"loading,omitempty" doc:"A placeholder, which is dropped"`
}

// CleanTranscript checks the messages of a payload's field and drops the placeholders.
func CleanTranscript(field string, messages []TranscriptMessage) ([]TranscriptMessage, error) {
	if len(messages) > maxMessages {
		return nil, fault.TooMany.At(field, "%s is over the limit of %d messages", field, maxMessages)
	}
	var kept []TranscriptMessage
	for i, m := range messages {
		m.Content = strings.TrimSpace(m.Content)
		switch {
		case m.Loading || m.Content == "":
			continue
		case m.Role != UserRole && m.Role != AssistantRole && m.Role != SystemRole:
			return nil, fault.NotAChoice.At(field, "%s[%d].role must be user, assistant or system", field, i)
		case m.Role == UserRole && utf8.RuneCountInString(m.Content) > MaxMessage:
			return nil, fault.TooLong.At(field, "%s[%d].content is over the limit of %d characters", field, i, MaxMessage)
		}
		m.Content = language.Clip(m.Content, MaxMessage) // a long reply of ours is not the caller's fault
		kept = append(kept, m)
	}
	return kept, nil
}

// earliestMillis is 2001. A smaller number is probably in seconds.
const earliestMillis = 1e12

// When returns the time of m, or the zero time if it has none. A time without a
// zone is read in the one given.
func (m TranscriptMessage) When(zone *time.Location) (time.Time, error) {
	var millis int64
	var text string
	if json.Unmarshal(m.Time, &millis) == nil && millis >= earliestMillis {
		return time.UnixMilli(millis), nil
	}
	if m.Time == nil || json.Unmarshal(m.Time, &text) == nil && text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, nil
		}
	}
	if day, err := civil.ParseDay(text); err == nil {
		return day.Start(zone), nil
	}
	return time.Time{}, errors.New("must be an RFC 3339 time, YYYY-MM-DD or Unix milliseconds")
}
