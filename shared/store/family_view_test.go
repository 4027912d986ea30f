package store_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func memberOf(owner apptest.Owner, name string, role store.PetRole) apptest.Owner {
	code := apptest.Do[store.Invitation](owner, "POST /pets/{pet}/invites", apptest.JSON{"role": role}).Code
	o := owner.World.Owner(name)
	o.PetID = apptest.Do[store.Pet](o, "POST /me/invites/accept", apptest.JSON{"code": code}).ID
	return o
}

// wantSeen looks for text in all that a person can read of the pet.
func wantSeen(t *testing.T, who string, o apptest.Owner, text string, want bool, more ...string) {
	t.Helper()
	var in []string
	for _, path := range append(more, "/me/export", "/pets/{pet}/memories?status=all", "/pets/{pet}/memories?status=all&q=猫", "/pets/{pet}/events",
		"/pets/{pet}/snapshot", "/pets/{pet}/report", "/pets/{pet}/medicines", "/pets/{pet}/recall?q=猫") {
		if strings.Contains(o.Send("GET "+path, nil).Body.String(), text) {
			in = append(in, path)
		}
	}
	if seen := in != nil; seen != want {
		t.Errorf("%s finds %s in %q", who, text, in)
	}
}

func TestMembersCannotReadWhatWasTakenOut(t *testing.T) {
	owner := apptest.New(t, tabletest.Bolt(t), apptest.NoModel).Owner("an")
	path := func(v memory.View) string { return "/pets/{pet}/memories/" + v.ID }
	early, edited := owner.Add("events", "猫在我离婚那周走丢过"), owner.Add("behavior", "猫怕我前夫")
	apptest.Do[apptest.JSON](owner, "DELETE "+path(early)+"?confirm=true", nil)
	apptest.Do[apptest.JSON](owner, "PUT "+path(edited)+"?confirm=true", apptest.JSON{"content": "猫怕陌生人"})
	viewer, carer := memberOf(owner, "bo", store.Viewer), memberOf(owner, "cai", store.Carer)
	late := owner.Add("events", "猫陪我住院")
	apptest.Do[apptest.JSON](owner, "DELETE "+path(late)+"?confirm=true", nil)
	owner.Add("diet", "猫爱吃南瓜")

	for _, text := range []string{"离婚", "前夫", "住院"} {
		wantSeen(t, "the owner", owner, text, true)
		wantSeen(t, "a viewer", viewer, text, false, path(early), path(late))
		wantSeen(t, "a carer", carer, text, false, path(early), path(late))
	}
	if log := viewer.Send("GET /pets/{pet}/events", nil).Body.String(); !strings.Contains(log, "南瓜") {
		t.Errorf("a viewer's log is %s", log)
	}
	for _, route := range []string{"DELETE " + path(late), "POST " + path(late) + "/undo"} {
		if r := carer.Send(route+"?confirm=true&version=2", nil); r.Code != http.StatusNotFound {
			t.Errorf("a carer's %s: %s", route, r.Body)
		}
	}

	if r := carer.Send("POST "+path(edited)+"/undo?confirm=true", apptest.JSON{"version": 2}); r.Code != http.StatusForbidden {
		t.Errorf("a carer's undo of an edit from before they joined: %s", r.Body)
	}

	// What a carer has deleted, they can bring back.
	gone := apptest.Do[memory.View](carer, "DELETE "+path(edited)+"?confirm=true", nil)
	if back := apptest.Do[memory.View](carer, "POST "+path(edited)+"/undo?confirm=true", apptest.JSON{"version": gone.Version}); back.Status != memory.Active {
		t.Errorf("after the undo: %+v", back)
	}
}

func TestAQuoteIsSeenOnlyByWhoSaidIt(t *testing.T) {
	w := apptest.New(t, tabletest.Bolt(t))
	owner := w.Owner("an")
	owner.WithPet("年糕", "dog")
	carer := memberOf(owner, "bo", store.Carer)
	say := func(o apptest.Owner, words, fact string) {
		w.Model.Reply(llmtest.Response{Text: `{"facts": [{"quote": "` + words + `", "subject": "pet", "category": "behavior", "content": "` + fact + `", "confidence": 95}]}`})
		apptest.Do[apptest.JSON](o, "POST /functions/extractMemory", apptest.JSON{"petId": o.PetID, "messages": []apptest.JSON{{"role": "user", "content": words}}})
		w.Wait(time.Minute)
	}
	say(owner, "年糕得了肿瘤以后它就总躲床底", "总躲床底")
	say(carer, "我失业在家这几天它很爱叫", "很爱叫")

	for who, o := range map[string]apptest.Owner{"the owner": owner, "the carer": carer} {
		wantSeen(t, who, o, "总躲床底", true)
		wantSeen(t, who, o, "很爱叫", true)
		wantSeen(t, who, o, "肿瘤", o == owner)
		wantSeen(t, who, o, "失业", o == carer)
	}
}

func TestWhatFollowedFromADeletedFactGoesWithIt(t *testing.T) {
	w := apptest.New(t, tabletest.Bolt(t), apptest.NoModel)
	owner := w.Owner("an")
	medicine := apptest.Enter(owner, "medication", `{"name":"氟西汀","dose":"1片","perDay":1}`)
	apptest.Do[apptest.JSON](owner, "POST /pets/{pet}/reminders", apptest.JSON{"memoryId": medicine.ID})
	apptest.CheckIn(owner, 8, apptest.JSON{"weightKg": 5})
	weight := apptest.CheckIn(owner, 0, apptest.JSON{"weightKg": 4.375}).MemoryID
	for _, id := range []string{medicine.ID, weight} {
		apptest.Do[apptest.JSON](owner, "DELETE /pets/{pet}/memories/"+id+"?confirm=true", nil)
	}
	w.Wait(time.Minute)
	viewer := memberOf(owner, "bo", store.Viewer)
	for _, text := range []string{"氟西汀", "4.375公斤"} {
		wantSeen(t, "the owner", owner, text, true)
		wantSeen(t, "a viewer", viewer, text, false, "/pets/{pet}/reminders", "/pets/{pet}/reminders.ics", "/me/today")
	}
	apptest.WantIn(t, apptest.BodyOf(owner, "/pets/{pet}/reminders"), "氟西汀")
}
