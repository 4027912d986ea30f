package importer_test

import (
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/importer"
	"petlore/shared/store"
)

func TestWhatWasErasedStaysErased(t *testing.T) {
	for name, tt := range map[string]struct {
		route    string
		comeBack bool
	}{"a pet": {"/pets/{pet}", false}, "an account": {"/me", false}, "an account begun again": {"/me", true}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			files := []importer.File{onePet, file("snapshot.csv", "petId,allergy", "p,鸡肉")}
			runClean(t, w, files...)
			login(t, w, "o", "薯条").Send("DELETE "+tt.route+"?confirm=true", nil)
			if w.Wait(time.Minute); tt.comeBack {
				w.Login("o")
			}

			wantRemarks(t, run(t, w, files...).Problems, "pets.json:1: erased")
			o := w.Login("o")
			if pets, consents := apptest.All[store.Pet](o, "/pets"), o.Access().Consent; len(pets) > 0 || consents && tt.route == "/me" {
				t.Errorf("back are %d pets, and consent: %v", len(pets), consents)
			}

			runWith(t, w.App, importer.Importer{Consent: true, Erased: true}, files...)
			wantFacts(t, login(t, w, "o", "薯条"), "对鸡肉过敏 2026-03-11 allergy")
		})
	}
}

func TestAnExportDoesNotBringBackWhatWasErasedWhereItCameFrom(t *testing.T) {
	for _, route := range []string{"/pets/{pet}", "/me"} {
		w := newWorld(t)
		o := w.Owner("o")
		export := exportOf(o, 100)
		runClean(t, w, export...)
		o.Send("DELETE "+route+"?confirm=true", nil)
		w.Wait(time.Minute)
		report := run(t, w, export...)
		if o = w.Login("o"); len(report.Problems) == 0 || len(o.Access().Pets) > 0 || o.Access().Consent && route == "/me" {
			t.Errorf("after DELETE %s: got %+v", route, report)
		}
	}
}
