package chat

import (
	"sync"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
	"petlore/shared/triage"
)

// Prepare parses the rules and word lists that the first turn would otherwise
// wait for, by reading a sample message as a turn does. Calling it is optional.
func Prepare() {
	const message = "上个月吐了 3 次, she threw up"
	var parsing sync.WaitGroup
	defer parsing.Wait()
	parsing.Go(func() { triage.Assess(message, triage.Pet{}, language.Chinese) }) // about half of the work
	none := memory.NewSet(0, nil, nil)
	memory.Recall(none, none, memory.Question{Text: message, Now: time.Now()})
	rules.HasPriority(passage.Message{Text: message})
	language.Household{{Species: "cat"}}.About(message, nil, "")
	phrases()
}
