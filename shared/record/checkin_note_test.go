package record_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"petlore/shared/app/apptest"
	"petlore/shared/record"
	"petlore/shared/store"
)

const notedDay = "PUT /pets/{pet}/checkins/2026-03-11"

// couple returns an owner and a carer of one cat.
func couple(w *apptest.World) (ann, bob apptest.Owner) {
	ann = w.Owner("ann")
	bob = apptest.CarerOf(ann)
	apptest.Do[store.Profile](ann, "PUT /me", `{"nickname":"小安"}`)
	apptest.Do[store.Profile](bob, "PUT /me", `{"nickname":"阿波"}`)
	return ann, bob
}

func exportedAs(t *testing.T, o apptest.Owner, kind store.RecordKind) (days []store.Checkin) {
	t.Helper()
	for _, r := range apptest.All[store.Record](o, "/me/export") {
		if r.Kind == kind {
			days = append(days, store.Checkin{})
			if err := json.Unmarshal(r.Data, &days[len(days)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return days
}

func TestEachPersonKeepsTheirNote(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ann, bob := couple(w)
		for _, tt := range []struct {
			writer     apptest.Owner
			text, note string
			notes      []store.Note // as ann sees them
		}{
			{ann, "早上吐了", "早上吐了", nil},
			{bob, "", "早上吐了", nil},
			{bob, "晚上没事", "早上吐了\n晚上没事", []store.Note{{Text: "早上吐了", By: "小安", Yours: true}, {Text: "晚上没事", By: "阿波"}}},
			{bob, "早上吐了\n晚上没事", "早上吐了\n晚上没事", []store.Note{{Text: "早上吐了", By: "小安", Yours: true}, {Text: "晚上没事", By: "阿波"}}},
			{ann, "吐了两次", "吐了两次\n晚上没事", []store.Note{{Text: "吐了两次", By: "小安", Yours: true}, {Text: "晚上没事", By: "阿波"}}},
			{ann, " ", "晚上没事", []store.Note{{Text: "晚上没事", By: "阿波"}}},
		} {
			answer := tt.writer.Send(notedDay, apptest.JSON{"note": tt.text}).Body.String()
			got := apptest.All[record.Checkin](ann, "/pets/{pet}/checkins")[0]
			if got.Note != tt.note || !slices.Equal(got.Notes, tt.notes) || strings.Contains(answer, "signature") {
				t.Errorf("after %q: got %+v and the answer %s", tt.text, got, answer)
			}
		}
	})
}

func TestAnUnsignedNoteIsKeptAndTheOwnersToChange(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ann, bob := couple(w)
		if _, err := record.Service(w.App.Records).ImportCheckins(t.Context(), ann.Access(), []store.Checkin{{Date: "2026-03-11", Note: "旧的"}}); err != nil {
			t.Fatal(err)
		}
		got := apptest.Do[record.CheckedIn](bob, notedDay, `{"note":"新的"}`)
		if want := []store.Note{{Text: "旧的"}, {Text: "新的", By: "阿波", Yours: true}}; !slices.Equal(got.Notes, want) {
			t.Errorf("got %+v, want %+v", got.Notes, want)
		}
		if got := apptest.Do[record.CheckedIn](ann, notedDay, `{"note":"改了"}`); got.Note != "改了\n新的" {
			t.Errorf("got %q", got.Note)
		}
	})
}

func TestExportedCheckinsAreWhole(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ann, bob := couple(w)
		apptest.Do[record.CheckedIn](ann, "PUT /pets/{pet}/checkins/2026-03-10", `{"weightKg":4.4,"note":"昨天的"}`)
		apptest.Do[record.CheckedIn](ann, notedDay, `{"note":"早上吐了"}`)
		apptest.Do[record.CheckedIn](bob, notedDay, `{"note":"晚上没事"}`)
		ann.Add("health", "体重4.3公斤")
		if got := exportedAs(t, ann, store.CheckinRecord); len(got) != 2 || got[0].WeightKg != 4.4 || got[1].WeightKg != 4.3 || got[1].Notes[1].By != "阿波" {
			t.Errorf("the owner gets %+v", got)
		}
		if got := exportedAs(t, bob, "sharedCheckin"); len(got) != 1 || got[0].Date != "2026-03-11" || got[0].Note != "晚上没事" {
			t.Errorf("the carer gets %+v, want their own note", got)
		}
	})
}

func TestTwoPeopleCanWriteTheSameNote(t *testing.T) {
	ann := cat(t)
	bob := apptest.CarerOf(ann)
	apptest.Do[store.Profile](bob, "PUT /me", `{"nickname":"阿波"}`)
	for _, o := range []apptest.Owner{ann, bob} {
		apptest.CheckIn(o, 0, apptest.JSON{"note": "吐了一次"})
	}
	if got := apptest.CheckIn(ann, 0, apptest.JSON{"note": ""}); !slices.Equal(got.Notes, []store.Note{{Text: "吐了一次", By: "阿波"}}) {
		t.Errorf("with hers removed: got %+v", got)
	}
}
