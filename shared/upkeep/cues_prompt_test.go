package upkeep

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	type byNote = map[string][]string
	for reply, want := range map[string]byNote{
		`{"0a1b2":["过年","烟花"],"fffff":[]}`:                  {"0a1b2": {"过年", "烟花"}, "fffff": {}},
		"Here:\n{\"notes\": {\n\"0a1b2\" : [\n\"car\"\n]}}": {"0a1b2": {"car"}},
		`{"0a1b2":[1,2],"00000":["car"]}`:                   {"00000": {"car"}},
		`{"0a1b2":["car"],"00000":["bo`:                     {"0a1b2": {"car"}},
		`{"facts":[]}`:                                      {},
	} {
		if diff := cmp.Diff(want, parseCues(reply)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", reply, diff)
		}
	}
}
