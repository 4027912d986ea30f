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
	food := slices.ContainsFunc(topics, func(t language.Topic) bool { return memory.Category(t.Category) == memory.Diet })
	switch {
	case petWords.has(text, string(memory.Health)):
		return memory.Health
	case petWords.has(text, string(memory.Diet)) && food && !slices.ContainsFunc(topics, plainlyIll):
		return memory.Diet
	case slices.ContainsFunc(topics, ill) && !petWords.has(text, "attitude"):
		return memory.Health
	}
	for _, category := range []memory.Category{memory.Personality, memory.Diet, memory.Events} {
		if petWords.has(text, string(category)) {
			return category
		}
	}
	switch {
	case petWords.has(text, string(memory.Behavior), "attitude") && (!food || len(topics) > 1):
		return memory.Behavior
	case len(topics) > 0:
		return memory.Category(topics[0].Category)
	}
	return ""
}

func ill(t language.Topic) bool {
	return memory.Category(t.Category) == memory.Health && categoryNames.groupOf(t.Name) != "place"
}

// unwell reports whether text names an illness or a medicine, not just a vet or a leg.
func unwell(text string) bool {
	return petWords.has(text, string(memory.Health)) || slices.ContainsFunc(language.Topics(text), ill) || plainSlot(text, time.Time{}).Safety()
}

// plainlyIll leaves out the refusal of food, which beside a named food is only taste.
func plainlyIll(t language.Topic) bool { return ill(t) && t.Name != "appetite loss" }

// tells reports whether text says something of an animal even with no subject:
// it has a symptom or one of the verbs that owners use of pets.
func tells(text string) bool {
	return slices.ContainsFunc(language.Topics(text), ill) ||
		petWords.has(text, string(memory.Health), string(memory.Diet), string(memory.Events), "attitude")
}

// against reports whether text is a no to its matter: 不喜欢洗澡 and 怕洗澡 are, 不怕洗澡 is not.
func against(text string) bool { return language.Negation.In(text) != petWords.has(text, "dislike") }

// ownerCategory returns the category of a statement by the owner about
// themselves, and whether its words could only be said of a person.
func ownerCategory(text string) (category memory.Category, human bool) {
	human = ownerWords.has(text, "human")
	switch {
	case wishesStyle(text):
		return memory.Interaction, true
	case ownerWords.has(text, "home", "job", "identity"):
		return memory.Identity, human
	case ownerWords.has(text, "state"):
		return memory.State, human
	}
	return "", false
}

// wishesStyle reports whether text says how the owner wants to be answered.
func wishesStyle(text string) bool {
	return ownerWords.has(text, "length", "style") && ownerWords.has(text, "reply") && !petWords.has(text, string(memory.Health), string(memory.Diet))
}
