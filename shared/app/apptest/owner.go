package apptest

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// JSON is a request's body.
type JSON = map[string]any

// Owner is someone using the API.
type Owner struct {
	World *World
	Token string
	PetID string // "{pet}" in a path stands for it
}

// Login returns an owner who has done nothing but log in. name is their openid.
func (w *World) Login(name string) Owner {
	w.t.Helper()
	o := Owner{World: w}
	o.Token = Do[account.Session](o, "POST /functions/login", JSON{"code": "dev:" + name}).Token
	return o
}

// Owner returns an owner who has consented and has one cat, 薯条.
func (w *World) Owner(name string) Owner {
	w.t.Helper()
	o := w.Login(name)
	Do[store.Profile](o, "PUT /me", JSON{"consent": true})
	return o.WithPet("薯条", "cat")
}

// WithPet adds a pet, and returns the owner attending to it.
func (o Owner) WithPet(name, species string) Owner {
	o.World.t.Helper()
	o.PetID = Do[store.Pet](o, "POST /pets", JSON{"name": name, "type": species}).ID
	return o
}

// On returns the same owner talking to another instance.
func (o Owner) On(w *World) Owner {
	o.World = w
	return o
}

// Response is the answer to a request.
type Response struct{ *httptest.ResponseRecorder }

// Fault returns the code of a problem, or "" for anything else.
func (r Response) Fault() fault.Code {
	var p struct{ Code fault.Code }
	_ = json.Unmarshal(r.Body.Bytes(), &p) // leaves it empty
	return p.Code
}

// Send makes a request such as "GET /pets/{pet}". A string body is sent as it is.
func (o Owner) Send(route string, body any) Response {
	method, path, _ := strings.Cut(strings.ReplaceAll(route, "{pet}", o.PetID), " ")
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	default:
		data, _ = json.Marshal(body) // a test's own literal
	}
	req := httptest.NewRequestWithContext(o.World.t.Context(), method, "http://localhost"+path, bytes.NewReader(data))
	req.Header.Set("Authorization", "Bearer "+o.Token)
	rec := httptest.NewRecorder()
	o.World.Handler.ServeHTTP(rec, req)
	return Response{rec}
}

// Do makes a request that must succeed, and decodes the answer.
func Do[T any](o Owner, route string, body any) (out T) {
	o.World.t.Helper()
	r := o.Send(route, body)
	if r.Code >= http.StatusMultipleChoices {
		o.World.t.Fatalf("%s: status %d: %s", route, r.Code, r.Body)
	}
	if err := json.Unmarshal(r.Body.Bytes(), &out); err != nil {
		o.World.t.Fatalf("%s: %v: %s", route, err, r.Body)
	}
	return out
}

// Ask puts a message to the vet, in a new conversation or after an earlier reply.
func (o Owner) Ask(message string, after ...chat.Result) chat.Result {
	o.World.t.Helper()
	req := JSON{"message": message, "petId": o.PetID}
	for _, r := range after {
		req["conversationId"] = r.ConversationID
	}
	return Do[chat.Result](o, "POST /functions/askVet", req)
}

// Add enters a fact about the pet by hand. more holds its other fields.
func (o Owner) Add(category, content string, more ...JSON) memory.View {
	o.World.t.Helper()
	req := JSON{"category": category, "content": content}
	for _, fields := range more {
		maps.Copy(req, fields)
	}
	return Do[memory.View](o, "POST /pets/{pet}/memories", req)
}

// Memories lists the pet's active and pending facts, newest first.
func (o Owner) Memories() []memory.View {
	o.World.t.Helper()
	return All[memory.View](o, "/pets/{pet}/memories")
}

// All reads every page of a list.
func All[T any](o Owner, path string) (items []T) {
	o.World.t.Helper()
	if !strings.Contains(path, "?") {
		path += "?"
	}
	for cursor := ""; ; {
		page := Do[store.Page[T]](o, "GET "+path+"&cursor="+cursor, nil)
		if items, cursor = append(items, page.Items...), page.NextCursor; cursor == "" {
			return items
		}
	}
}

// Contents returns the text of each fact.
func Contents(facts []memory.View) []string {
	var texts []string
	for _, f := range facts {
		texts = append(texts, f.Content)
	}
	return texts
}

// Access opens the owner's pet as a request would, for a test that works below HTTP.
func (o Owner) Access() store.Access {
	t := o.World.t
	t.Helper()
	caller, err := o.World.App.Sessions.Verify(o.Token)
	if err != nil {
		t.Fatal(err)
	}
	a, err := o.World.App.Store.Open(t.Context(), caller.OwnerID, o.PetID)
	if err != nil {
		t.Fatal(err)
	}
	return a
}
