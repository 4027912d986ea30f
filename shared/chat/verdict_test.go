package chat

import (
	"strings"
	"testing"
)

func TestTheVerdictIsTakenOutHoweverTheReplyIsCut(t *testing.T) {
	for _, tt := range []struct {
		reply, text string
		verdict     Urgency
	}{
		{"<urgency>emergency</urgency>\n\n马上去医院。", "马上去医院。", Emergency},
		{" <Urgency> SOON </Urgency> Book a visit.\n", "Book a visit.", Soon},
		{"Fine.\n<urgency>routine</urgency>", "Fine.", Routine},
		{"<urgency>soon</soon>明天去", "明天去", Soon},
		{"<urgency>emergency\nCall a vet.", "Call a vet.", Emergency},
		{"<urgency: soon>" + strings.Repeat("多喝水", 30), strings.Repeat("多喝水", 30), Soon},
		{"<urgency>unsure</urgency>Hello", "Hello", ""},
		{"<urgency>", "", ""},
		{"Keep it <5 g, <u>or</u> less <", "Keep it <5 g, <u>or</u> less <", ""},
		{"<urgency>routine</urgency><record/>好的。", "[record]好的。", Routine},
		{"<urgency>soon</urgency>\n<Record />\nNoted", "[record]Noted", Soon},
		{"<record></record>A <recording> and <rec", "[record]A <recording> and <rec", ""},
		{"This is no emergency.", "This is no emergency.", ""},
	} {
		runes := []rune(tt.reply)
		for size := 1; size <= len(runes); size++ {
			var text string
			var verdict Urgency
			f := verdictFilter{onVerdict: func(u Urgency) { verdict = u }, onRecord: func() { text += "[record]" }, onText: func(s string) { text += s }}
			for i := 0; i < len(runes); i += size {
				f.write(string(runes[i:min(i+size, len(runes))]))
			}
			if f.close(); text != tt.text || verdict != tt.verdict {
				t.Fatalf("%q in pieces of %d: got %q and %q, want %q and %q", tt.reply, size, text, verdict, tt.text, tt.verdict)
			}
		}
	}
}
