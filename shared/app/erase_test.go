package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/store/table"
)

func mustErase(t *testing.T, o apptest.Owner, path string) {
	t.Helper()
	if r := o.Send("DELETE "+path+"?confirm=true", nil); r.Code != http.StatusAccepted {
		t.Fatalf("DELETE %s: status %d: %s", path, r.Code, r.Body)
	}
}

func wantNoRowNaming(t *testing.T, w *apptest.World, texts ...string) {
	t.Helper()
	for _, item := range rowsNaming(t, w, texts...) {
		t.Errorf("left in %s: %s %s %s", item.Table, item.Partition, item.Sort, item.Data)
	}
}

func TestErasingAPetLeavesTheRestAlone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		cat := livedIn(w, "an")
		dog := useEverything(cat.WithPet("豆豆", "dog"))
		w.Drain()
		if got := dog.Send("DELETE /pets/{pet}", nil).Fault(); got != fault.ConfirmationRequired {
			t.Errorf("without confirm: got %q", got)
		}
		stranger := w.Login("bo")
		if got := stranger.Send("DELETE /pets/"+dog.PetID+"?confirm=true", nil).Fault(); got != fault.NotFound {
			t.Errorf("another owner's pet: got %q", got)
		}
		id := exportedOwner(cat).ID
		dogs := rowsNaming(t, w, dog.PetID)
		want := slices.DeleteFunc(rowsNaming(t, w, id), func(item table.Item) bool {
			return slices.ContainsFunc(dogs, func(d table.Item) bool { return d.Key == item.Key })
		})

		mustErase(t, dog, "/pets/{pet}")
		if got := dog.Send("GET /pets/{pet}/memories", nil).Fault(); got != fault.NotFound {
			t.Errorf("before the job has run: got %q, want not_found", got)
		}
		if body := cat.Send("GET /me/export", nil).Body.String(); strings.Contains(body, dog.PetID) {
			t.Error("the export still shows the pet")
		}
		w.Drain()
		wantNoRowNaming(t, w, dog.PetID, "豆豆")
		if got := rowsNaming(t, w, id); !slices.Equal(sortKeysOf(got), sortKeysOf(want)) {
			t.Errorf("the owner's other rows:\n got %q\nwant %q", sortKeysOf(got), sortKeysOf(want))
		}
	}, apptest.NoModel)
}

func TestErasingAnAccountTakesExpiredRowsAndAPetBeingErased(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		cat := livedIn(w, "openid-an")
		dog := useEverything(cat.WithPet("豆豆", "dog"))
		w.Drain()
		w.Advance(91 * 24 * time.Hour)
		dog.Token = w.Login("openid-an").Token
		owner := exportedOwner(dog)
		if got := dog.Send("DELETE /me", nil).Fault(); got != fault.ConfirmationRequired {
			t.Errorf("without confirm: got %q", got)
		}

		mustErase(t, dog.On(w.Instance()), "/pets/{pet}") // this process dies before it runs the job
		mustErase(t, dog, "/me")
		for _, route := range []string{"GET /me", "GET /pets", "GET /me/export", "DELETE /me?confirm=true"} {
			if got := dog.Send(route, nil).Fault(); got != fault.Unauthenticated {
				t.Errorf("%s with the old token: got %q", route, got)
			}
		}
		again := w.Login("openid-an")
		w.Wait(time.Minute)
		wantNoRowNaming(t, w, owner.ID, cat.PetID, dog.PetID)
		if pets := apptest.All[apptest.JSON](again, "/pets"); len(pets) > 0 || exportedOwner(again).Consent {
			t.Errorf("a new login has pets %v, or consent", pets)
		}
	}, apptest.NoModel)
}

func TestABanOutlivesErasure(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := livedIn(w, "openid-an")
		owner := exportedOwner(o)
		setDisabled := func(disabled bool) {
			t.Helper()
			if _, err := w.App.Sessions.SetDisabled(t.Context(), "openid-an", disabled); err != nil {
				t.Fatal(err)
			}
		}
		check := func(when string, token, login fault.Code) {
			t.Helper()
			if got := o.Send("POST /functions/askVet", apptest.JSON{"message": "你好"}).Fault(); got != token {
				t.Errorf("%s, asking: got %q, want %q", when, got, token)
			}
			if got := o.Send("POST /functions/login", apptest.JSON{"code": "dev:openid-an"}).Fault(); got != login {
				t.Errorf("%s, logging in: got %q, want %q", when, got, login)
			}
		}
		setDisabled(true)
		check("disabled", fault.Disabled, fault.Disabled)
		setDisabled(false)
		check("enabled again", "", "")

		setDisabled(true)
		mustErase(t, o, "/me")
		w.Drain()
		check("disabled and erased", fault.Unauthenticated, fault.Disabled)
		wantNoRowNaming(t, w, owner.ID, "openid-an")
		setDisabled(false)
		check("erased and enabled", fault.Unauthenticated, "")
	}, apptest.NoModel)
}
