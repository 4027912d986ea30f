package apptest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"petlore/shared/chat"
)

// AskVet is the route of a question to the vet.
const AskVet = "POST /functions/askVet"

// Heard is a stream, taken apart.
type Heard struct {
	Events []string // with runs of one kind as one
	Deltas int
	Text   string
	Result chat.Result
}

// Listen asks the vet for a streamed reply.
func Listen(t *testing.T, o Owner, message string) (h Heard) {
	t.Helper()
	for frame := range strings.SplitSeq(strings.TrimSpace(o.Send(AskVet+"/stream", JSON{"message": message}).Body.String()), "\n\n") {
		event, data, _ := strings.Cut(strings.TrimPrefix(frame, "event: "), "\ndata: ")
		var payload struct {
			Text string
			chat.Result
		}
		if err := json.Unmarshal([]byte(data), &payload); err != nil {
			t.Fatalf("frame %q: %v", frame, err)
		}
		h.Events, h.Result = slices.Compact(append(h.Events, event)), payload.Result
		if event == "delta" {
			h.Text, h.Deltas = h.Text+payload.Text, h.Deltas+1
		}
	}
	return h
}
