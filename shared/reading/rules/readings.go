package rules

import (
	"strings"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/slottext"
)

// Readings returns the figures that p gives for a pet on the day of their message. Unlike
// [Read] it takes them from a question or a guess too, since 血糖2.1正常吗 cannot wait.
func Readings(p passage.Passage) (values []memory.Value) {
	for _, t := range turns(p) {
		for _, c := range t.clauses {
			today := c.date == "" || c.date == civil.DateOf(t.Time)
			if !today || c.doubt == unreal || c.party != ourPets && c.party != theOwner || ownMedicinePattern().MatchString(strings.ToLower(c.text)) && c.party == theOwner {
				continue
			}
			for _, thing := range slottext.Claims(memory.Claim{Slot: memory.Measurement, Content: c.text, SaidAt: t.Time}) {
				if thing.Value.Name != "" {
					values = append(values, thing.Value)
				}
			}
		}
	}
	return values
}
