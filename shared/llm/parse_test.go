package llm

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func filterInPieces(text string, size int) (streamed, whole string) {
	var f reasoningFilter
	for runes := []rune(text); len(runes) > 0; runes = runes[min(size, len(runes)):] {
		f.write(string(runes[:min(size, len(runes))]))
		streamed += f.take()
	}
	f.close()
	streamed += f.take()
	return streamed, f.taken()
}

var reasoningCases = []struct {
	name, text, want string
	unopened         bool
}{
	{name: "none", text: " 多喝水。\n", want: "多喝水。"},
	{name: "leading", text: "<think>\n猫 < 狗\n</think>\n\n多喝水。", want: "多喝水。"},
	{name: "in the middle", text: "a <think>x</think>b<thinking>y</thinking> c", want: "a b c"},
	{name: "never closed", text: "a<mm:think>x </thi", want: "a"},
	{name: "never opened", text: "x</think>\na", want: "a", unopened: true},
	{name: "closed twice", text: "<think>x</think>a</think>", want: "a"},
	{name: "not a tag", text: "<3 kg, <thin>, <<", want: "<3 kg, <thin>, <<"},
}

func TestReasoningIsRemovedHoweverItIsSplit(t *testing.T) {
	for _, tt := range reasoningCases {
		for size := 1; size <= len(tt.text); size++ {
			streamed, whole := filterInPieces(tt.text, size)
			if whole != tt.want || (!tt.unopened && streamed != tt.want) {
				t.Errorf("%s in pieces of %d: streamed %q and kept %q, want %q", tt.name, size, streamed, whole, tt.want)
			}
		}
	}
}

func FuzzReasoningFilter(f *testing.F) {
	for _, tt := range reasoningCases {
		f.Add(tt.text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		_, want := filterInPieces(text, len(text))
		streamed, got := filterInPieces(text, int(size)+1)
		if got != want || !strings.HasSuffix(streamed, want) {
			t.Errorf("in pieces: streamed %q and kept %q; whole: %q", streamed, got, want)
		}
	})
}

func FuzzFrame(f *testing.F) {
	f.Add(`{"choices":[{"delta":{"content":"secret","tool_calls":[{"index":-1,"function":{"arguments":"{"}}]}}]}`)
	f.Add(`{"id":"1","error":{"message":"secret (1026)","code":"secret"}}`)
	f.Add(`{"base_resp":{"status_code":1002,"status_msg":"secret"}}`)
	f.Fuzz(func(t *testing.T, frame string) {
		if err := readFrame([]byte(frame), &answer{}); err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("the error quotes the frame: %v", err)
		}
	})
}

func FuzzFrameReader(f *testing.F) {
	f.Add(": keep-alive\r\n\r\nevent: error\ndata:{\"error\":{}}\n\ndata:\n\ndata: [DONE]")
	f.Fuzz(func(t *testing.T, stream string) {
		got, err := io.ReadAll(&frameReader{lines: bufio.NewReader(strings.NewReader(stream))})
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(got)) {
			if !strings.HasPrefix(line, "data: ") || strings.HasPrefix(line, `data: {"`) || !strings.HasSuffix(line, "\n") {
				t.Errorf("passed on %q", line)
			}
		}
	})
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{"": 0, "soon": 0, "2": 2 * time.Second, "0.5": time.Second / 2} {
		if got := retryAfter(value); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
	if got := retryAfter(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)); got.Round(time.Hour) != time.Hour {
		t.Errorf("a date an hour away: got %v", got)
	}
}

func TestMiniMaxIsSentMaxCompletionTokens(t *testing.T) {
	for host, want := range map[string]quirks{"api.minimax.io": wantsCompletionTokens, "api.minimaxi.com": wantsCompletionTokens, "localhost": 0} {
		if got := knownQuirks(host); got != want {
			t.Errorf("%s: got %v, want %v", host, got, want)
		}
	}
}
