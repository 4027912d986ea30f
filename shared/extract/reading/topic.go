package reading

import (
	"slices"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// sharesTopic reports whether two texts name the same topic, in whatever words.
func sharesTopic(a, b string) bool {
	return len(newTopics(a, b)) < len(language.Topics(a))
}

// newTopics returns the topics of text that said does not name.
func newTopics(text, said string) []language.Topic {
	old := language.Topics(said)
	return slices.DeleteFunc(language.Topics(text), func(t language.Topic) bool { return slices.Contains(old, t) })
}

// plainSlot returns the slot that text states outright.
func plainSlot(text string, said time.Time) memory.Slot {
	slot, _ := memory.ReadSlot("", text, said)
	return slot
}

// categoryOf returns the category of a statement about a pet, or "" if it names
// nothing worth keeping. The verb outranks the topic: 怕打针 is behaviour.
func categoryOf(text string) memory.Category {
	if slot := plainSlot(text, time.Time{}); slot != "" {
		return slot.Category()
	}
	topics := language.Topics(text)
	ill := slices.ContainsFunc(topics, func(t language.Topic) bool { return memory.Category(t.Category) == memory.Health })
	switch {
	case petWords.has(text, string(memory.Health)), ill && !petWords.has(text, "attitude"):
		return memory.Health
	case petWords.has(text, string(memory.Personality)):
		return memory.Personality
	case petWords.has(text, string(memory.Diet)):
		return memory.Diet
	case petWords.has(text, string(memory.Events)):
		return memory.Events
	case len(topics) > 0 && !ill:
		return memory.Category(topics[0].Category)
	case petWords.has(text, string(memory.Behavior), "attitude"):
		return memory.Behavior
	}
	return ""
}

// ownerCategory returns the category of a statement by the owner about
// themselves, and whether its words could only be said of a person.
func ownerCategory(text string) (category memory.Category, human bool) {
	human = ownerWords.has(text, "human")
	switch {
	case wishesStyle(text):
		return memory.Interaction, true
	case ownerWords.has(text, "home", "job", "identity"):
		return memory.Identity, human
	case ownerWords.has(text, "state"), language.Distress.In(text):
		return memory.State, human
	}
	return "", false
}

// wishesStyle reports whether text says how the owner wants to be answered.
func wishesStyle(text string) bool {
	return ownerWords.has(text, "length", "style") && ownerWords.has(text, "reply") && !petWords.has(text, string(memory.Health), string(memory.Diet))
}
