package rules

import (
	"strings"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// Readings returns the figures that p gives for a pet on the day of their message. Unlike
// [Read] it takes them from a question or a guess too, since 血糖2.1正常吗 cannot wait.
func Readings(p passage.Passage) (values []memory.Value) {
	for _, t := range turns(p) {
		for i, c := range t.clauses {
			for _, next := range t.clauses[i+1:] { // the further points of a curve
				if !readingClockPattern().MatchString(next.text) {
					break
				}
				c = t.join(c, next)
			}
			today := c.date == "" || c.date == civil.DateOf(t.Time)
			if !today || c.doubt == unreal || c.party != ourPets && c.party != theOwner || ownMedicinePattern().MatchString(strings.ToLower(c.text)) && c.party == theOwner {
				continue
			}
			for _, thing := range Claims(memory.Claim{Slot: memory.Measurement, Content: c.text, SaidAt: t.Time}) {
				if thing.Value.Name != "" {
					values = append(values, thing.Value)
				}
			}
		}
	}
	return values
}
