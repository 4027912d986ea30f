package chat_test

import (
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/store/tabletest"
)

func TestAReplayIsReadFromItsTurn(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	cat := w.Owner("a")
	dog := cat.WithPet("阿黄", "dog")
	fear := cat.Add("behavior", "很怕吸尘器")
	cat.Add("health", "对鸡肉过敏")
	dog.Add("health", "对牛肉过敏")
	Do[JSON](cat, "POST /me/memories", JSON{"category": "interaction", "content": "回答请简短"})
	req := JSON{"message": "它和阿黄能吃一样的粮吗？", "petId": cat.PetID, "requestId": "r"}
	first := cat.Send(AskVet, req).Body.String()
	WantIn(t, first, "很怕吸尘器", "对牛肉过敏", "回答请简短")

	cat = cat.On(w.Instance())
	if again := cat.Send(AskVet, req).Body.String(); again != first {
		t.Errorf("replayed as %s, first was %s", again, first)
	}
	Do[JSON](cat, "DELETE /pets/{pet}/memories/"+fear.ID, nil)
	again := cat.Send(AskVet, req).Body.String()
	WantIn(t, again, "对鸡肉过敏")
	WantNotIn(t, again, "很怕吸尘器")
}

func TestNothingIsReplayedAfterConsentIsWithdrawn(t *testing.T) {
	owner := New(t, tabletest.Bolt(t)).Owner("a")
	req := JSON{"message": "猫砂多久换一次？", "requestId": "r"}
	WantIn(t, owner.Send(AskVet, req).Body.String(), `"remembering":true`, `"degraded":false`)
	Do[JSON](owner, "PUT /me", JSON{"consent": false})
	WantIn(t, owner.Send(AskVet, req).Body.String(), `"remembering":false`, `"conversationId":null`)
}

func TestAClaimThatCannotBeAnsweredLeavesNoRow(t *testing.T) {
	db := tabletest.Bolt(t)
	w := New(t, db)
	unconsenting, erased := w.Login("a"), w.Owner("b")
	Do[JSON](erased, "DELETE /me?confirm=true", nil)
	w.Wait(time.Hour)
	req := JSON{"message": "猫砂多久换一次？", "requestId": "r"}
	Do[JSON](unconsenting, AskVet, req)
	if erased.Send(AskVet, req).Fault() == "" {
		t.Error("an erased owner was answered")
	}
	for _, row := range tabletest.Dump(t, db) {
		if strings.HasPrefix(row.Sort, "replay#") {
			t.Errorf("%s is left in %s", row.Data, row.Partition)
		}
	}
}
