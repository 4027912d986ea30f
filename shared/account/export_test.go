package account_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// livedIn returns an owner who has left every kind of row behind, with an
// extraction still waiting.
func livedIn(w *apptest.World, name string) apptest.Owner {
	o := w.Owner(name)
	return useEverything(o)
}

func useEverything(o apptest.Owner) apptest.Owner {
	o.World.SetChance(0)
	o.Add("health", "对鸡肉过敏")
	wrong := o.Add("behavior", "喜欢抓沙发")
	apptest.Do[apptest.JSON](o, "DELETE /pets/{pet}/memories/"+wrong.ID, nil)
	apptest.Do[apptest.JSON](o, "POST /me/memories", apptest.JSON{"category": "identity", "content": "是一名护士"})
	apptest.Do[apptest.JSON](o, "POST /me/signals", apptest.JSON{"kind": "skipped_long_reply"})
	apptest.Do[apptest.JSON](o, "POST /functions/askVet", apptest.JSON{"petId": o.PetID, "message": "它昨天吐了两次", "requestId": o.PetID})
	apptest.Do[apptest.JSON](o, "PUT /pets/{pet}/checkins/"+string(civil.DateOf(o.World.Now())), apptest.JSON{"score": 50, "note": "有点蔫"})
	apptest.Do[apptest.JSON](o, "POST /pets/{pet}/moods", apptest.JSON{"emotion": "happy", "confidence": 80})
	apptest.Do[apptest.JSON](o, "POST /functions/sendSubscribeMessage", apptest.JSON{"petId": o.PetID, "content": "该喂药了", "requestId": o.PetID})
	o.World.Wait(11 * time.Minute)
	o.Ask("它最近不爱喝水")
	return o
}

// rowsNaming returns the rows whose key or data holds any of these texts.
func rowsNaming(t *testing.T, w *apptest.World, texts ...string) []table.Item {
	t.Helper()
	return slices.DeleteFunc(tabletest.Dump(t, w.Driver), func(item table.Item) bool {
		row := item.Partition + " " + item.Sort + " " + string(item.Data)
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(row, text) })
	})
}

func sortKeysOf(rows []table.Item) (keys []string) {
	for _, item := range rows {
		keys = append(keys, item.Sort)
	}
	slices.Sort(keys)
	return keys
}

func TestExportHoldsEveryRowOfTheCallerAndNoOther(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		livedIn(w, "bo")
		o := useEverything(livedIn(w, "an").WithPet("豆豆", "dog"))
		w.Drain()
		owner := apptest.ExportedOwner(o)
		want := sortKeysOf(rowsNaming(t, w, owner.ID, owner.Identity))

		for _, path := range []string{"/me/export", "/me/export?limit=7"} {
			var keys []string
			kinds := map[store.RecordKind]bool{}
			for _, r := range apptest.All[store.Record](o, path) {
				keys, kinds[r.Kind] = append(keys, r.Key), true
				if r.Kind == store.TurnRecord && r.PetID == "" {
					t.Errorf("%s: turn %s names no pet", path, r.Key)
				}
			}
			if slices.Sort(keys); !slices.Equal(keys, want) {
				t.Errorf("%s:\n got %q\nwant %q", path, keys, want)
			}
			for kind := range strings.FieldsSeq("profile consent identity habits pet asked replay memory sequence event conversation turn fingerprints checkin mood notification job:extract") {
				if !kinds[store.RecordKind(kind)] {
					t.Errorf("%s: no record of kind %s among %v", path, kind, kinds)
				}
			}
		}
	}, apptest.NoModel)
}

func TestExportCursorStaysWithTheCaller(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		an, bo := livedIn(w, "an"), w.Owner("bo")
		id := apptest.ExportedOwner(an).ID
		for cursor := ""; ; {
			if cursor = apptest.Do[store.Page[store.Record]](an, "GET /me/export?limit=3&cursor="+cursor, nil).NextCursor; cursor == "" {
				break
			}
			body := bo.Send("GET /me/export?cursor="+cursor, nil).Body.String()
			if strings.Contains(body, id) || strings.Contains(body, an.PetID) || strings.Contains(body, "过敏") {
				t.Fatalf("another owner's cursor gave %s", body)
			}
		}
		if got := an.Send("GET /me/export?cursor=nonsense", nil).Fault(); got != fault.Invalid {
			t.Errorf("a made-up cursor: got %q, want invalid", got)
		}
	}, apptest.NoModel)
}

func TestExportLeavesOutVectorsAndExpiredRows(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w = w.Instance(apptest.Settings{"EMBED_BASE_URL": w.Model.URL, "EMBED_MODEL": "embedder"})
		o := livedIn(w, "an")
		w.Drain()
		w.Advance(91 * apptest.Day)
		o.Token = w.Login("an").Token
		body := o.Send("GET /me/export", nil).Body.String()
		for _, text := range []string{`"embedder"`, `"turn#`} {
			if stored := len(rowsNaming(t, w, strings.Trim(text, `"`))); stored == 0 || strings.Contains(body, text) {
				t.Errorf("%s is in %d rows; exported: %v", text, stored, strings.Contains(body, text))
			}
		}
	}, apptest.NoModel)
}

// The texts are those that JSON lengthens most, in the first quoting or the second.
func TestExportAtTheLimitsFitsLambdasReply(t *testing.T) {
	const maxReply, pets, longMemories, turns = 6_000_000, 50, 2000, 100
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		memories := 10_000
		if strings.HasSuffix(t.Name(), "dynamo") {
			memories = longMemories // the stand-in is slow, and short rows add only their number
		}
		o := w.Owner("an")
		owner := apptest.ExportedOwner(o)
		for range pets - 1 {
			o.WithPet("豆豆", "dog")
		}
		storeTurns(t, o, owner.ID, turns/2, strings.Repeat("<", 4000))
		storeTurns(t, o, owner.ID, turns/2, strings.Repeat(`"`, 4000))
		for first := 0; first < memories; first += table.MaxWrites {
			var writes []table.Write
			for i := range table.MaxWrites {
				f := memory.Fact{ID: ids.New(), Content: "怕打雷"}
				if first+i < longMemories {
					f.Content = strings.Repeat(`\`, memory.MaxContent)
				}
				data, _ := json.Marshal(f)
				key := table.Key{Table: table.Memories, Partition: owner.ID + "#" + o.PetID, Sort: "fact#" + f.ID}
				writes = append(writes, table.Write{Item: table.Item{Key: key, Version: "1", Data: data}})
			}
			if err := w.Driver.Commit(t.Context(), writes); err != nil {
				t.Fatal(err)
			}
		}

		records, err := w.App.Lambda("records")
		if err != nil {
			t.Fatal(err)
		}
		keys, count, total := map[string]bool{}, map[store.RecordKind]int{}, 0
		for cursor := ""; ; {
			event, _ := json.Marshal(events.APIGatewayProxyRequest{
				HTTPMethod: "GET", Path: "/me/export", QueryStringParameters: map[string]string{"cursor": cursor},
				Headers: map[string]string{"Authorization": "Bearer " + o.Token},
			})
			out, err := records.Invoke(t.Context(), event)
			reply, _ := json.Marshal(out)
			if total += len(reply); err != nil || len(reply) > maxReply {
				t.Fatalf("a reply of %d bytes, error %v", len(reply), err)
			}
			var page store.Page[store.Record]
			if err := json.Unmarshal([]byte(out.(events.APIGatewayProxyResponse).Body), &page); err != nil {
				t.Fatal(err)
			}
			for _, r := range page.Items {
				if count[r.Kind]++; keys[string(r.Kind)+r.PetID+r.Key] {
					t.Fatalf("%s came twice", r.Key)
				}
				keys[string(r.Kind)+r.PetID+r.Key] = true
			}
			if cursor = page.NextCursor; cursor == "" {
				break
			}
		}
		if count[store.PetRecord] != pets || count[store.MemoryRecord] != memories || count[store.TurnRecord] != turns || total < maxReply {
			t.Errorf("got %v in %d bytes", count, total)
		}
	}, apptest.NoModel)
}

func FuzzExportCursor(f *testing.F) {
	for _, place := range []string{"Accounts/ account#pet#", "Jobs/extract ", "Jobs/visit ~", "Memories/x \xff", "Memories"} {
		f.Add(place)
	}
	w := apptest.New(f, tabletest.Bolt(f), apptest.NoModel)
	other := livedIn(w, "bo")
	otherID := apptest.ExportedOwner(other).ID
	f.Add("Memories/" + other.PetID + " #")
	account, err := w.App.Store.Account(f.Context(), apptest.ExportedOwner(w.Owner("an")).ID)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, place string) {
		page, err := w.App.Store.Export(t.Context(), account, store.Paging{Cursor: base64.RawURLEncoding.EncodeToString([]byte(place))})
		text, _ := json.Marshal(page)
		if err != nil && !errors.Is(err, store.ErrBadCursor) || bytes.Contains(text, []byte(otherID)) || bytes.Contains(text, []byte(other.PetID)) {
			t.Errorf("got %s, %v", text, err)
		}
	})
}
