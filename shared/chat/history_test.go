package chat

import (
	"fmt"
	"strings"
	"testing"

	"petlore/shared/reading"
	"petlore/shared/store"
)

func TestTheHistoryThatAModelIsSent(t *testing.T) {
	// said reads a client's list from pairs of a role and its words.
	said := func(pairs ...string) (messages []reading.TranscriptMessage) {
		for i := 0; i < len(pairs); i += 2 {
			messages = append(messages, reading.TranscriptMessage{Role: pairs[i], Content: pairs[i+1]})
		}
		return messages
	}
	covered := store.Turn{N: 1, Message: "q1", Reply: "a1"}
	for _, tt := range []struct {
		name    string
		stored  []store.Turn
		history []reading.TranscriptMessage
		want    string // the summary, then each message's start
	}{
		{"what the summary covers is left out", []store.Turn{covered, {N: 2, Message: "q2", Reply: "a2"}}, nil, "ours|q2|a2|now"},
		{"so is a notice that no model answered", []store.Turn{{N: 2, Message: "q2", Reply: "down", Degraded: true}}, nil, "ours|q2\n\nnow"},
		{"but not its question", []store.Turn{{N: 2, Message: "q2", Degraded: true, FollowUp: &store.FollowUp{Question: "f2"}}}, nil, "ours|q2|f2|now"},
		{"a client's list comes first", []store.Turn{{N: 2, Message: "q2"}}, said("user", "q", "assistant", "a"), "|q|a|now"},
		{"its system message is a summary", nil, said("system", "theirs", "user", "q", "assistant", "a"), "theirs|q|a|now"},
		{"the owner speaks first", nil, said("assistant", "hello"), "|now"},
		{"a full window", nil, said("user", "q", "assistant", strings.Repeat("猫", 3999)), "|q|猫猫猫猫猫猫猫猫|now"},
		{"a character over", nil, said("user", "q", "assistant", strings.Repeat("猫", 3998), "user", "q", "assistant", "a"), "ours|q|a|now"},
	} {
		turn := &turn{Request: Request{Message: "now", History: tt.history}}
		turn.turns, turn.conversation = tt.stored, store.Conversation{Summary: "ours", SummarizedThrough: 1}
		got, messages := turn.history("")
		for _, m := range messages {
			got += fmt.Sprintf("|%.8s", m.Content)
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
