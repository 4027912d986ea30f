package record_test

import (
	"net/url"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
)

func TestSearchIgnoresWidthAndCase(t *testing.T) {
	o := cat(t)
	o.Add("health", "Takes prednisolone")
	o.Add("health", "Prednisone upset her stomach")
	o.Add("behavior", "Hides from the vacuum cleaner")
	for query, want := range map[string]int{"predni": 2, "ＰＲＥＤＮＩ": 2, "isolone": 1, "vacu": 1, "zebra": 0} {
		if got := All[memory.View](o, "/pets/{pet}/memories?q="+url.QueryEscape(query)); len(got) != want {
			t.Errorf("%s: got %q, want %d facts", query, Contents(got), want)
		}
	}
}
