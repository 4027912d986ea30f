package main

import (
	"io"
	"strings"
	"testing"

	"petlore/shared/upkeep"
)

func TestDisableAndHealthOnAFolder(t *testing.T) {
	dir := t.TempDir()
	for _, tt := range []struct{ command, want string }{
		{"token an", "#token="},
		{"disable an", "Disabled.\n"},
		{"token an", "this account is disabled"},
		{"disable an --undo", "Enabled.\n"},
		{"token an", "#token="},
		{"disable nobody", "no account"},
		{"token nobody", "this account is disabled"},
		{"disable", "usage: petlore disable OPENID"},
		{"health", "No active owner"},
		{"health --json", `"activeOwners":0`},
	} {
		var out strings.Builder
		if err := run(t.Context(), append(strings.Fields(tt.command), "--data", dir), &out, io.Discard); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), tt.want) {
			t.Errorf("%s: got %q, want %q in it", tt.command, out.String(), tt.want)
		}
	}
}

func TestHealthIsPrintedWithItsParts(t *testing.T) {
	var out strings.Builder
	err := printHealth(&out, upkeep.Health{
		ActiveOwners: 1,
		Coverage:     upkeep.Figure{Ratio: upkeep.Ratio{Count: 2, Of: 3}, By: map[string]map[string]upkeep.Ratio{"subject": {"pet": {Count: 1, Of: 2}}}},
		Invocation:   upkeep.Figure{Ratio: upkeep.Ratio{Count: 9, Of: 10}},
	})
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"66.7% 2 / 3 subject: pet 50.0% 1 / 2", "40%) - 0 / 0", "0.90 9 / 10"} {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("got %q, %v; want %q in it", got, err, want)
		}
	}
}
