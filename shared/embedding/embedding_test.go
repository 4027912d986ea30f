package embedding_test

import (
	"net/http"
	"slices"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
)

func TestVectorsAreMadeInTheBackgroundAndNeverNeeded(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		wantEmbedded := func(text string, times int) {
			t.Helper()
			w.Drain()
			if got := len(slices.DeleteFunc(w.Model.Embedded(), func(s string) bool { return s != text })); got != times {
				t.Fatalf("%q was embedded %d times, want %d", text, got, times)
			}
		}
		w = w.Instance(Settings{"EMBED_BASE_URL": w.Model.URL, "EMBED_MODEL": "first"})
		o := w.Owner("a")
		f := o.Add("behavior", "很怕吸尘器")
		wantEmbedded("很怕吸尘器", 1)

		w = w.Instance()
		o.On(w).Ask("多久梳一次毛？")
		wantEmbedded("很怕吸尘器", 1) // the stored vector is read back

		if f = Do[memory.View](o.On(w), "PUT /pets/{pet}/memories/"+f.ID, JSON{"content": "很怕吹风机"}); f.Version != 2 {
			t.Errorf("version is %d after one edit", f.Version)
		}
		wantEmbedded("很怕吹风机", 1)

		w = w.Instance(Settings{"EMBED_MODEL": "second"})
		o.On(w).Ask("多久梳一次毛？")
		wantEmbedded("很怕吹风机", 2)

		w.Model.FailEmbeddings(http.StatusUnauthorized)
		WantIn(t, PromptFor(o.On(w), "吹风机怎么用？"), "很怕吹风机")
	})
}
