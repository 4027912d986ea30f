package memory_test

import (
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
)

// The tests write their claims in words, which are read as package record has them read.
func init() {
	memory.ReadWords = func(c memory.Claim) []memory.Claim {
		claims := []memory.Claim{c}
		if c.Value == (memory.Value{}) {
			claims = rules.Claims(c)
		}
		for i, c := range claims {
			claims[i].Value, claims[i].Vague = rules.Name(c.Slot, c.Value, c.Content, c.SaidAt)
		}
		return claims
	}
}
