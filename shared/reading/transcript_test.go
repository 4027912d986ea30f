package reading

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/fault"
)

func TestBadMessagesAreRefusedByName(t *testing.T) {
	for _, tt := range []struct {
		messages []TranscriptMessage
		code     fault.Code
		names    string
	}{
		{slices.Repeat([]TranscriptMessage{{Role: UserRole, Content: "好"}}, 401), fault.TooLarge, "400"},
		{[]TranscriptMessage{{Role: "cat", Content: "喵"}}, fault.Invalid, "history[0].role"},
		{[]TranscriptMessage{{Loading: true}, {Role: UserRole, Content: strings.Repeat("猫", 4001)}}, fault.TooLarge, "history[1].content"},
	} {
		if _, err := CleanTranscript("history", tt.messages); !errors.Is(err, tt.code) || !strings.Contains(err.Error(), tt.names) {
			t.Errorf("got %v, want %s naming %s", err, tt.code, tt.names)
		}
	}
}

func TestPlaceholdersAreDroppedAndLongRepliesCut(t *testing.T) {
	got, err := CleanTranscript("history", []TranscriptMessage{
		{Role: UserRole, Content: " 吐了\n"}, {Content: " "}, {Role: AssistantRole, Content: strings.Repeat("猫", 4001)}, {Role: AssistantRole, Content: "…", Loading: true},
	})
	if want := []TranscriptMessage{{Role: UserRole, Content: "吐了"}, {Role: AssistantRole, Content: strings.Repeat("猫", 4000)}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %.10v, %v; want %.10v", got, err, want)
	}
}

func TestTheTimeOfAMessage(t *testing.T) {
	ten := time.Date(2026, 3, 11, 10, 0, 0, 0, civil.Beijing)
	for _, tt := range []struct {
		sent    string
		want    time.Time
		refused bool
	}{
		{sent: `"2026-03-11T02:00:00Z"`, want: ten},
		{sent: `"2026-03-11 10:00"`, want: ten},
		{sent: `"2026-03-11"`, want: ten.Add(-10 * time.Hour)},
		{sent: `1773194400000`, want: ten},
		{sent: `null`},
		{sent: `""`},
		{sent: `1773194400`, refused: true}, // seconds
		{sent: `"10:32"`, refused: true},
	} {
		if got, err := (TranscriptMessage{Time: json.RawMessage(tt.sent)}).When(civil.Beijing); !got.Equal(tt.want) || (err != nil) != tt.refused {
			t.Errorf("%s: got %v, %v; want %v, refused %v", tt.sent, got, err, tt.want, tt.refused)
		}
	}
}
