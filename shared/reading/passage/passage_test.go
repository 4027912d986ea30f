package passage

import (
	"slices"
	"testing"

	"petlore/shared/language"
)

func TestADeceasedPetIsOnlyInItsOwnChat(t *testing.T) {
	home := language.Household{{ID: "gone", Deceased: true}, {ID: "cat"}, {ID: "dog"}}
	for _, tt := range []struct {
		chatPet string
		pets    []Pet
		chat    int
	}{
		{"", []Pet{{ID: "cat"}, {ID: "dog"}}, -1},
		{"dog", []Pet{{ID: "cat"}, {ID: "dog"}}, 1},
		{"gone", []Pet{{ID: "gone"}, {ID: "cat"}, {ID: "dog"}}, 0},
	} {
		if got := Of(home, tt.chatPet); got.Chat != tt.chat || !slices.EqualFunc(got.Pets, tt.pets, func(p, q Pet) bool { return p.ID == q.ID }) {
			t.Errorf("about %q: got %d of %v, want %d of %v", tt.chatPet, got.Chat, got.Pets, tt.chat, tt.pets)
		}
	}
}
