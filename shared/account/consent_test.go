package account_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/memory"
)

// writingRoutes returns every POST and PUT in the OpenAPI document, so that a
// new route is tried without being listed.
func writingRoutes(o apptest.Owner) (routes []string) {
	type document struct {
		Paths map[string]map[string]json.RawMessage
	}
	paths := apptest.Do[document](o, "GET /openapi.json", nil).Paths
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range []string{"post", "put"} {
			if paths[path][method] != nil {
				routes = append(routes, strings.ToUpper(method)+" "+path)
			}
		}
	}
	return routes
}

func TestWithoutConsentNoRouteStoresText(t *testing.T) {
	const secret = "榴莲"
	const text = "记住，它对" + secret + "过敏"
	for name, profile := range map[string]apptest.JSON{
		"withdrawn":           {"consent": false},
		"a child's own alone": {"role": "child"},
		"given":               {},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Each(t, func(t *testing.T, w *apptest.World) {
				apptest.Extracts(w, apptest.Facts(apptest.Claim("它对"+secret+"过敏", "对"+secret+"过敏")))
				o := w.Owner("an")
				petFact := o.Add("behavior", "怕打雷")
				ownerFact := apptest.Do[memory.View](o, "POST /me/memories", apptest.JSON{"category": "interaction", "content": "回答要简短"})
				earlier := o.Ask("你好")
				apptest.Do[apptest.JSON](o, "PUT /me", profile)

				var stored []string
				for _, route := range writingRoutes(o) {
					fact := petFact
					if strings.Contains(route, " /me/") {
						fact = ownerFact
					}
					body := apptest.JSON{
						"petId": o.PetID, "requestId": route, "message": text, "history": apptest.Said(text, "好的"), "messages": apptest.Said(text), "summary": text,
						"category": fact.Category, "content": text, "memories": []apptest.JSON{{"category": fact.Category, "content": text + "了"}},
						"score": 50, "note": text, "emotion": "happy", "confidence": 80,
					}
					if strings.Contains(route, "askTrainer") {
						body["history"] = nil
					} else if strings.Contains(route, "askVet") {
						body["conversationId"] = earlier.ConversationID
					}
					before := rowsNaming(t, w, secret)
					o.Send(strings.NewReplacer("{id}", o.PetID, "{mid}", fact.ID, "{date}", string(civil.DateOf(w.Now()))).Replace(route)+"?confirm=true", body)
					if w.Drain(); len(rowsNaming(t, w, secret)) > len(before) {
						stored = append(stored, route)
					}
				}
				w.Wait(apptest.Day)
				if name != "given" {
					wantNoRowNaming(t, w, secret)
					return
				}
				// With consent the same requests do store it, so they are no duds.
				apptest.WantIn(t, strings.Join(stored, "\n"), "askVet", "askTrainer/stream", "sendSubscribeMessage", "checkins",
					"POST /me/memories", "PUT /pets/{id}/memories/{mid}", "batch")
			})
		})
	}
}

func TestWithdrawalDropsWaitingExtractionForGood(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		apptest.Extracts(w, apptest.Facts(apptest.Claim("它很怕打雷", "很怕打雷", apptest.JSON{"category": "behavior"})))
		kept, withdrawn := w.Owner("an"), w.Owner("bo")
		kept.Ask("它很怕打雷")
		chat := withdrawn.Ask("它很怕打雷")
		apptest.Do[apptest.JSON](withdrawn, "PUT /me", apptest.JSON{"consent": false})
		apptest.Do[apptest.JSON](withdrawn, "PUT /me", apptest.JSON{"consent": true})
		withdrawn.Ask("谢谢", chat)
		w.Wait(time.Hour)
		apptest.WantContents(t, kept.Memories(), "很怕打雷")
		apptest.WantContents(t, withdrawn.Memories())
	})
}
