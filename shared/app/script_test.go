package app_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/extract"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
)

const day = 24 * time.Hour

// claim is one entry of the extracting model's reply, with a health fact's defaults.
func claim(quote, content string, more ...JSON) JSON {
	c := JSON{"quote": quote, "subject": "pet", "category": "health", "content": content, "confidence": 95}
	for _, fields := range more {
		for name, value := range fields {
			c[name] = value
		}
	}
	return c
}

func facts(claims ...JSON) string {
	b, _ := json.Marshal(JSON{"facts": append([]JSON{}, claims...)})
	return string(b)
}

// extracts scripts the model: advice is a fixed sentence, and extraction gives
// each of these replies in turn, repeating the last. "{id:text}" in a reply
// stands for the short id of the known fact with that text.
func extracts(w *World, replies ...string) {
	var mu sync.Mutex
	w.Model.Script(func(r llmtest.Request) llmtest.Response {
		if !r.JSON {
			return llmtest.Response{Text: "先观察一下。"}
		}
		mu.Lock()
		defer mu.Unlock()
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return llmtest.Response{Text: regexp.MustCompile(`\{id:[^}]*\}`).ReplaceAllStringFunc(reply, func(ref string) string {
			m := regexp.MustCompile(`\b(m\d+)\b[^\n]*` + ref[4:len(ref)-1]).FindStringSubmatch(r.Last())
			if m == nil {
				return "not shown to the model"
			}
			return m[1]
		})}
	})
}

// said is a client's messages, the owner and the assistant by turns.
func said(texts ...string) []JSON {
	messages := []JSON{}
	for i, text := range texts {
		messages = append(messages, JSON{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	return messages
}

func extractFrom(o Owner, messages []JSON) extract.Result {
	return Do[extract.Result](o, "POST /functions/extractMemory", JSON{"petId": o.PetID, "messages": messages})
}

func extractions(w *World) int {
	return len(slices.DeleteFunc(w.Model.Requests(), func(r llmtest.Request) bool { return !r.JSON }))
}

// lastAdvice returns the latest request that was not an extraction.
func lastAdvice(w *World) llmtest.Request {
	requests := slices.DeleteFunc(w.Model.Requests(), func(r llmtest.Request) bool { return r.JSON })
	return requests[len(requests)-1]
}

// promptFor returns the system prompt that a new conversation gets.
func promptFor(o Owner, message string) string {
	o.Ask(message)
	return lastAdvice(o.World).System
}

func wantContents(t *testing.T, got []memory.View, want ...string) {
	t.Helper()
	if texts := Contents(got); !slices.Equal(slices.Sorted(slices.Values(texts)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("memories are %q, want %q", texts, want)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from …%q", part, tail(text))
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in …%q", part, tail(text))
		}
	}
}

func reread(o Owner, f memory.View) memory.View {
	return Do[memory.View](o, "GET /pets/{pet}/memories/"+f.ID, nil)
}

// tail leaves out the fixed opening of a prompt.
func tail(text string) string {
	runes := []rune(text)
	return string(runes[max(len(runes)-300, 0):])
}
