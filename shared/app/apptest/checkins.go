package apptest

import (
	"fmt"
	"slices"
	"testing"

	"petlore/shared/memory"
	"petlore/shared/store"
)

// CheckInScores checks in on days running, the last of them some days ago.
func CheckInScores(o Owner, lastDaysAgo int, scores ...int) {
	for i, score := range scores {
		CheckIn(o, lastDaysAgo+len(scores)-1-i, JSON{"score": score})
	}
}

// WantFacts checks the contents of the pet's active memories.
func WantFacts(t *testing.T, o Owner, want ...string) {
	t.Helper()
	if got := Contents(o.Memories()); !slices.Equal(got, want) {
		t.Fatalf("the memories are %q, want %q", got, want)
	}
}

// WantAlerts checks the alerts that have not been withdrawn, newest first, and
// that each is one inferred fact.
func WantAlerts(t *testing.T, o Owner, want ...string) {
	t.Helper()
	o.World.Drain()
	var got []string
	for _, n := range InboxOf(o) {
		if !n.Withdrawn {
			got = append(got, n.Title)
		}
	}
	inferred := slices.DeleteFunc(o.Memories(), func(f memory.View) bool { return f.Source != memory.Inferred })
	if !slices.Equal(got, want) || len(inferred) != len(want) {
		t.Fatalf("the alerts are %q and the inferred facts %q, want %q", got, Contents(inferred), want)
	}
}

// LossTitle is the title of an alert on a loss of weight.
func LossTitle(percent int) string { return fmt.Sprintf("体重下降%d%%，请留意", percent) }

// CarerOf has bob join the family of o's pet.
func CarerOf(o Owner) Owner {
	carer := o.World.Owner("bob")
	carer.PetID = Do[store.Pet](carer, "POST /me/invites/accept", JSON{"code": Invite(o, store.Carer)}).ID
	return carer
}
