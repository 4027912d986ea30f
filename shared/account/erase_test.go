package account_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/jobs"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/upkeep"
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
		id := apptest.ExportedOwner(cat).ID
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
		owner := apptest.ExportedOwner(dog)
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
		if pets := apptest.All[apptest.JSON](again, "/pets"); len(pets) > 0 || apptest.ExportedOwner(again).Consent {
			t.Errorf("a new login has pets %v, or consent", pets)
		}
	}, apptest.NoModel)
}

func TestABanOutlivesErasure(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := livedIn(w, "openid-an")
		owner := apptest.ExportedOwner(o)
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

// interrupted is a driver that calls before ahead of each commit.
type interrupted struct {
	table.Driver
	before func([]table.Write)
}

func (d interrupted) Commit(ctx context.Context, writes []table.Write) error {
	d.before(writes)
	return d.Driver.Commit(ctx, writes)
}

// Another process has read all it needs and is about to commit when the erasure
// is asked for and run to its end.
func TestWorkInFlightLeavesNothingAfterErasure(t *testing.T) {
	sweep := func(o apptest.Owner) { o.World.Wait(0) }
	request := func(route string, body apptest.JSON) func(apptest.Owner) {
		return func(o apptest.Owner) { o.Send(route, body) }
	}
	flights := []struct {
		name, writes string // the commit to overtake is the first with this in a key
		wait         time.Duration
		work         func(apptest.Owner)
	}{
		{"an extraction", "fact#", 11 * time.Minute, sweep},
		{"a weekly run", "inbox#", apptest.Day, func(o apptest.Owner) {
			event := fmt.Sprintf(`{"detail-type": "Scheduled Event", "time": %q}`, o.World.Now().Format(time.RFC3339))
			o.Send("POST /2015-03-31/functions/analyzeCheckinTrend/invocations", event)
			o.World.Drain()
		}},
		{"a visit", "census#", apptest.Day, sweep},
		{"a turn", "turn#", 0, request("POST /functions/askVet", apptest.JSON{"message": "它又吐了", "requestId": "r"})},
		{"a new pet", "pet#", 0, request("POST /pets", apptest.JSON{"name": "豆豆"})},
		{"a change of profile", "profile", 0, request("PUT /me", apptest.JSON{"nickname": "小安"})},
	}
	for _, flight := range flights {
		t.Run(flight.name, func(t *testing.T) {
			apptest.Each(t, func(t *testing.T, w *apptest.World) {
				apptest.Extracts(w, apptest.Facts(apptest.Claim("它很怕打雷", "怕打雷")))
				w.Wait(0) // the run of last Monday
				for _, path := range []string{"/me", "/pets/{pet}"} {
					o := w.Owner("openid" + path)
					owner := apptest.ExportedOwner(o)
					for back := range 3 {
						date := civil.DateOf(w.Now()).AddDays(-back)
						apptest.Do[apptest.JSON](o, "PUT /pets/{pet}/checkins/"+string(date), apptest.JSON{"score": 40})
					}
					o.Ask("嗯")
					apptest.Do[apptest.JSON](o.On(w.Instance()), "POST /functions/askVet", apptest.JSON{"message": "它很怕打雷"})

					var overtaken atomic.Bool
					busy := apptest.InstanceOn(w, interrupted{w.Driver, func(writes []table.Write) {
						meant := slices.ContainsFunc(writes, func(x table.Write) bool {
							key := x.Item.Partition + x.Item.Sort
							return x.Op == table.Put && strings.Contains(key, flight.writes) && strings.Contains(key, owner.ID)
						})
						if meant && !overtaken.Swap(true) {
							mustErase(t, o, path)
							w.Drain()
						}
					}})
					w.Advance(flight.wait)
					if flight.work(o.On(busy)); !overtaken.Load() {
						t.Fatalf("%s: nothing was in flight", path)
					}

					wantNoRowNaming(t, w, o.PetID)
					if path != "/me" {
						continue
					}
					wantNoRowNaming(t, w, owner.ID, owner.OpenID, "牛肉", "豆豆", "小安")
					for _, item := range rowsNaming(t, w, owner.Identity) {
						if !strings.HasPrefix(item.Sort, "usage#") || item.Expires.IsZero() {
							t.Errorf("left under the keyed hash: %s %s", item.Sort, item.Data)
						}
					}
				}
			})
		})
	}
}

func TestErasureResumesWhereTimeRanOut(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		cat := w.Owner("an")
		dog := cat.WithPet("豆豆", "dog")
		owner := apptest.ExportedOwner(cat)
		for _, o := range []apptest.Owner{cat, dog} {
			storeTurns(t, o, owner.ID, 600, "你好")
		}
		for _, erased := range []struct {
			o        apptest.Owner
			path, id string
			job      store.Job
		}{
			{dog, "/pets/{pet}", dog.PetID, store.Job{Kind: store.Erase, OwnerID: owner.ID, PetID: dog.PetID}},
			{cat, "/me", owner.ID, store.Job{Kind: store.Erase, OwnerID: owner.ID}},
		} {
			mustErase(t, erased.o, erased.path)
			runs := 0
			for ; len(rowsNaming(t, w, erased.id)) > 0 && runs < 10; runs++ {
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // too little to start a second page
				err := jobs.Run(ctx, w.App.Store, erased.job, upkeep.Service{Store: w.App.Store}.Erase)
				if cancel(); err != nil {
					t.Fatal(err)
				}
			}
			if wantNoRowNaming(t, w, erased.id); runs < 2 {
				t.Errorf("%s took %d runs, so nothing was resumed", erased.path, runs)
			}
		}
	}, apptest.NoModel)
}

// storeTurns stores n turns about o's pet, without the cost of answering them.
func storeTurns(t *testing.T, o apptest.Owner, ownerID string, n int, text string) {
	t.Helper()
	const perConversation = 50
	for range n / perConversation {
		err := o.World.App.Store.Update(t.Context(), store.Scope{OwnerID: ownerID, PetID: o.PetID}, func(tx *store.Tx) error {
			c := store.Conversation{ID: ids.New(), PetID: o.PetID}
			for range perConversation {
				tx.AddTurn(&c, store.Turn{Message: text, Reply: text})
			}
			tx.PutConversation(c)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAJobOfAnUnlistedKindIsRefused(t *testing.T) {
	w := apptest.New(t, tabletest.Bolt(t))
	err := w.App.Store.Update(t.Context(), store.Scope{}, func(tx *store.Tx) error {
		tx.Enqueue(store.Job{Kind: "new"})
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "JobKinds") {
		t.Errorf("got %v, want a refusal: erasure would not find the job", err)
	}
}
