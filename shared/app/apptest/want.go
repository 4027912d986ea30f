package apptest

import (
	"slices"
	"strings"
	"testing"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// WantInbox checks the kinds in the inbox, newest first.
func WantInbox(t *testing.T, o Owner, want ...store.AlertKind) {
	t.Helper()
	var got []store.AlertKind
	for _, n := range InboxOf(o) {
		got = append(got, n.Kind)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the inbox holds %q, want %q", got, want)
	}
}

// WantFault checks that a request was refused, and with which code.
func WantFault(t *testing.T, what string, r Response, want fault.Code) {
	t.Helper()
	if got := r.Fault(); got != want {
		t.Errorf("%s: got %q, want %q: %s", what, got, want, r.Body)
	}
}

// WantContents checks the text of the facts, in any order.
func WantContents(t *testing.T, got []memory.View, want ...string) {
	t.Helper()
	if texts := Contents(got); !slices.Equal(slices.Sorted(slices.Values(texts)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("memories are %q, want %q", texts, want)
	}
}

// WantIn checks that text holds each part.
func WantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from …%q", part, tail(text))
		}
	}
}

// WantNotIn checks that text holds none of the parts.
func WantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in …%q", part, tail(text))
		}
	}
}

// tail leaves out the fixed opening of a prompt.
func tail(text string) string {
	runes := []rune(text)
	return string(runes[max(len(runes)-300, 0):])
}
