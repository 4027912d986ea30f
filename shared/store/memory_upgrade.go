package store

import (
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
)

// upgrade gives a stored risk or vaccine that has no name what its words say for
// certain. The first releases stored none.
func upgrade(f *memory.Fact) {
	if f.Slot != "" && f.Value.Name == "" && f.Value.Kind == "" && !f.Vague {
		f.Value, f.Vague = rules.Name(f.Slot, f.Value, f.Content, f.CreatedAt)
	}
}

func upgradeEvents(events []memory.Event) {
	for _, e := range events {
		for i := range e.Changes {
			upgrade(&e.Changes[i].After)
		}
	}
}
