package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/notify"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// The people of testdata/access.txt, in the order of its columns.
var people = []string{"owner", "carer", "viewer", "removed", "stranger"}

// accessRule is a line of testdata/access.txt.
type accessRule struct {
	statuses []string
	body     string
}

func accessRules(t *testing.T) map[string][]accessRule {
	text, err := os.ReadFile("testdata/access.txt")
	if err != nil {
		t.Fatal(err)
	}
	rules := map[string][]accessRule{}
	for line := range strings.Lines(string(text)) {
		if f := strings.Fields(line); len(f) > 0 && f[0] != "#" {
			route, rest := f[0]+" "+f[1], f[2:]
			rules[route] = append(rules[route], accessRule{rest[:len(people)], strings.Join(rest[len(people):], " ")})
		}
	}
	return rules
}

func TestEveryRouteAsEveryRole(t *testing.T) {
	t.Parallel()
	rules := accessRules(t)
	scene := newScene(t)
	document := Do[struct {
		Paths map[string]map[string]json.RawMessage
	}](scene.people["stranger"], "GET /openapi.json", nil)
	for path, operations := range document.Paths {
		for method := range operations {
			route := strings.ToUpper(method) + " " + path
			if len(rules[route]) == 0 {
				t.Errorf("%s: testdata/access.txt does not say who may use it", route)
			}
			for _, rule := range rules[route] {
				for i, person := range people {
					t.Run(route+" as "+person, func(t *testing.T) { scene.try(t, person, route, rule.body, rule.statuses[i]) })
				}
			}
			delete(rules, route)
		}
	}
	for route := range rules {
		t.Errorf("%s is in testdata/access.txt, but not in the OpenAPI document", route)
	}
}

// scene is a shared pet with something of everything, to try routes on.
type scene struct {
	people map[string]Owner
	rows   []table.Item
	ids    map[string][]string // by the start of a path: pairs of a placeholder and its value
	owners []string            // what only the owner may learn
	pets   []string            // what only the family may
}

func newScene(t *testing.T) scene {
	w := New(t, tabletest.Bolt(t), NoModel)
	owner := w.Owner("openid-ann")
	s := scene{people: map[string]Owner{
		"owner": owner, "carer": Joins(owner, "bo", store.Carer), "viewer": Joins(owner, "cy", store.Viewer),
		"removed": Joins(owner, "di", store.Carer), "stranger": Consenting(w, "ed"),
	}}
	Do[JSON](owner, "PUT /me", JSON{"phone": "13800138000"})
	dog := owner.WithPet("豆豆", "dog")
	dog.Add("health", "对羊肉过敏")
	ofOwner := Do[memory.View](owner, "POST /me/memories", JSON{"category": "identity", "content": "是上夜班的护士"})
	medicine := owner.Add("health", "", JSON{"slot": "medication", "value": JSON{"name": "甲巯咪唑", "dose": "2.5mg"}})
	daily := Do[record.Reminder](owner, "POST /pets/{pet}/reminders", JSON{"memoryId": medicine.ID, "text": "喂药", "times": []string{"20:00"}, "everyDays": 1})
	told := owner.Ask("薯条对鸡肉过敏")
	w.Drain()
	asked := owner.Ask("薯条对鸡肉过敏，能吃鸡胸肉吗")
	general := Owner{World: w, Token: owner.Token}.Ask("怎么挑宠物医院")
	message := Do[notify.Result](owner, "POST /functions/sendSubscribeMessage", JSON{"petId": dog.PetID, "content": "遛狗"})
	s.people["removed"].Ask("薯条能吃鸡肉吗")
	Do[JSON](owner, "DELETE /pets/{pet}/members/"+MemberID(s.people["removed"]), nil)
	w.Wait(Day / 24)

	common := []string{"{id}", owner.PetID, "{rid}", daily.ID, "{date}", "2026-03-11", "{nid}", message.ID, "{code}", Invite(owner, store.Carer)}
	s.ids = map[string][]string{
		"/me":                append([]string{"{mid}", ofOwner.ID, "{cid}", *general.ConversationID}, common...),
		"/pets/{id}/members": append([]string{"{mid}", MemberID(s.people["viewer"])}, common...),
		"":                   append([]string{"{mid}", medicine.ID, "{cid}", *told.ConversationID}, common...),
	}
	s.owners = []string{
		ExportedOwner(owner).ID, "openid-ann", "13800138000", "护士", dog.PetID, "豆豆", "羊肉",
		*told.ConversationID, *asked.ConversationID, *general.ConversationID,
	}
	s.pets = []string{owner.PetID, "薯条", "甲巯咪唑", "鸡肉过敏"}
	WantIn(t, owner.Send("GET /pets/{pet}/events", nil).Body.String(), *told.ConversationID) // so there is something to hide
	s.rows = tabletest.Dump(t, w.Driver)
	return s
}

// try makes one request in a copy of the scene.
func (s scene) try(t *testing.T, person, route, body, wantStatus string) {
	w := New(t, tabletest.Bolt(t), NoModel)
	w.Advance(Day / 12)
	for rows := range slices.Chunk(s.rows, 100) {
		var writes []table.Write
		for _, item := range rows {
			writes = append(writes, table.Write{Item: item})
		}
		if err := w.Driver.Commit(t.Context(), writes); err != nil {
			t.Fatal(err)
		}
	}
	_, path, _ := strings.Cut(route, " ")
	ids := s.ids[""]
	for start, more := range s.ids {
		if start != "" && strings.HasPrefix(path, start) {
			ids = more
		}
	}
	fill := strings.NewReplacer(ids...).Replace
	before := s.petRows(t, w)
	r := s.people[person].On(w).Send(fill(route)+"?confirm=true", fill(body))
	if strconv.Itoa(r.Code) != wantStatus {
		t.Fatalf("status %d, want %s: %s", r.Code, wantStatus, r.Body)
	}
	if person != "owner" {
		WantNotIn(t, r.Body.String(), s.owners...)
	}
	outsider := (person == "removed" || person == "stranger") && path != "/me/invites/accept"
	if outsider {
		WantNotIn(t, r.Body.String(), s.pets...)
	}
	if w.Drain(); (outsider || person == "viewer" || r.Code >= http.StatusBadRequest) && !slices.Equal(before, s.petRows(t, w)) {
		t.Error("the pet's record has changed")
	}
}

// petRows lists the rows of the shared pet's profile and record, with their versions.
func (s scene) petRows(t *testing.T, w *World) (rows []string) {
	petID := s.people["owner"].PetID
	for _, item := range tabletest.Dump(t, w.Driver) {
		if strings.Contains(item.Partition, petID) || strings.HasSuffix(item.Sort, "pet#"+petID) {
			rows = append(rows, fmt.Sprint(item.Key, item.Version))
		}
	}
	slices.Sort(rows)
	return rows
}

// TestNoRouteReachesAnotherOwner walks the OpenAPI document, so it covers a new
// route without being told of it.
func TestNoRouteReachesAnotherOwner(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		victim, thief := w.Owner("victim"), w.Owner("thief")
		secret := victim.Add("health", "对鸡肉过敏")
		own := Do[memory.View](victim, "POST /me/memories", JSON{"category": "identity", "content": "是护士"})
		chat := victim.Ask("它很怕吸尘器")
		before := victim.Send("GET /pets/{pet}/events", nil).Body.String() + victim.Send("GET /pets", nil).Body.String()

		body := JSON{
			"petId": victim.PetID, "conversationId": chat.ConversationID, "userInfo": JSON{"openId": "victim"},
			"message": "它能吃什么？", "messages": Said("它会开门"), "category": "health", "content": "偷改", "name": "偷改",
			"memories": []JSON{}, "version": 1, "score": 1, "due": Start, "to": Start, "status": "done", "emotion": "happy", "confidence": 90, "role": "carer",
		}
		tried := 0
		for path, methods := range Do[struct{ Paths map[string]JSON }](thief, "GET /openapi.json", nil).Paths {
			aimed := strings.Contains(path, "{") || strings.HasPrefix(path, "/functions/")
			if !aimed || slices.Contains([]string{"/functions/login", "/functions/summarizeHistory", "/functions/transcribe"}, path) { // these name nobody's data
				continue
			}
			pets, mid := []string{victim.PetID}, secret.ID
			if strings.Contains(path, "{mid}") || strings.Contains(path, "{cid}") {
				pets = append(pets, thief.PetID)
			}
			if strings.HasPrefix(path, "/me") {
				mid = own.ID
			}
			for method := range methods {
				for _, pet := range pets {
					fill := strings.NewReplacer("{id}", pet, "{mid}", mid, "{cid}", *chat.ConversationID, "{date}", "2026-03-10")
					route := strings.ToUpper(method) + " " + fill.Replace(path) + "?confirm=true"
					if r := thief.Send(route, body); r.Code != http.StatusNotFound {
						t.Errorf("%s: status %d: %s", route, r.Code, r.Body)
					}
					if r := (Owner{World: w}).Send(route, body); r.Code != http.StatusUnauthorized {
						t.Errorf("%s with no token: status %d", route, r.Code)
					}
					tried++
				}
			}
		}
		delete(body, "petId")
		for _, function := range []string{"askVet", "extractMemory"} {
			if got := thief.Send("POST /functions/"+function, body).Fault(); got != fault.NotFound {
				t.Errorf("%s on another's conversation: got %q", function, got)
			}
		}
		if after := victim.Send("GET /pets/{pet}/events", nil).Body.String() + victim.Send("GET /pets", nil).Body.String(); after != before || tried < 30 {
			t.Errorf("after %d attempts the victim has\n%s\nnot\n%s", tried, after, before)
		}
	})
}
