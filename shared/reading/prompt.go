package reading

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// How much the model is shown of a text that it is not asked to read, in characters.
const maxContext, maxKnown = 300, 120

//go:embed prompt.txt
var promptFile string

var systemPrompt = sync.OnceValue(func() string {
	var slots []string
	for _, slot := range memory.Slots() {
		slots = append(slots, slot.Describe())
	}
	return strings.Replace(promptFile, "{slots}", strings.Join(slots, "\n"), 1)
})

// PromptHash tells one wording of the instructions from another.
func PromptHash() string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(systemPrompt()))) }

// Prompt returns the messages that ask a model for what p tells and asks. system
// is the same on every call, so that providers can cache it.
func Prompt(p passage.Passage) (system, user string) {
	var pets, known, reminders, doses, earlier, chat []string
	for i, pet := range p.Pets {
		line := language.Escape(pet.Name) + " (" + language.Escape(strings.TrimSpace(pet.Sex+" "+pet.Species)) + ")"
		if len(pet.Nicknames) > 0 {
			line += ", also called " + language.Escape(strings.Join(pet.Nicknames, ", "))
		}
		if i == p.Chat {
			line += ": this chat's pet, meant unless the owner turns to another"
		}
		pets = append(pets, line)
		for _, f := range pet.Known {
			known = append(known, knownLine(p, pet.Name, f))
		}
		for _, r := range pet.Reminders {
			reminders = append(reminders, reminderLine(p, pet.Name, r))
		}
		for _, d := range pet.Doses {
			doses = append(doses, doseLine(p, d))
		}
	}
	for _, f := range p.Owner {
		known = append(known, knownLine(p, "owner", f))
	}
	for _, m := range p.Earlier {
		earlier = append(earlier, "owner: "+language.Clip(language.Escape(m.Text), maxContext))
	}
	var day string
	for _, i := range forModel(p) {
		m := p.Messages[i]
		if today := m.Time.Format("[2006-01-02 Monday]"); today != day {
			day, chat = today, append(chat, today)
		}
		if before := []rune(language.Escape(m.Before)); len(before) > 0 {
			chat = append(chat, "advisor: "+string(before[max(len(before)-maxContext, 0):]))
		}
		chat = append(chat, m.Time.Format("15:04")+" owner: "+language.Escape(m.Text))
	}
	if pets == nil {
		pets = []string{"none: keep only facts about the owner"}
	}
	return systemPrompt(), block("pets", pets) + block("known", known) + block("reminders", reminders) + block("doses", doses) +
		block("earlier", earlier) + block("chat", chat)
}

func knownLine(p passage.Passage, whose string, f memory.Fact) string {
	kind := string(f.Category)
	if f.Slot != "" {
		value, _ := json.Marshal(f.Value) // of our own plain types
		kind = string(f.Slot) + " " + string(value)
	}
	return language.Escape(fmt.Sprintf("%s %s, %s, %s: %s", p.ShortID(f), whose, f.Date, kind, language.Clip(f.Content, maxKnown)))
}

func reminderLine(p passage.Passage, whose string, r passage.Scheduled) string {
	schedule, _ := json.Marshal(r.Schedule) // of our own plain types
	if medicine := p.ShortID(memory.Fact{ID: r.MemoryID}); medicine != "" {
		whose += ", for " + medicine
	}
	return language.Escape(fmt.Sprintf("%s %s, %s: %s", p.ReminderID(r.ID), whose, schedule, language.Clip(r.Text, maxKnown)))
}

func doseLine(p passage.Passage, d passage.Dose) string {
	kind := "due"
	if d.Extra {
		kind = "extra"
	}
	id := cmp.Or(p.ShortID(memory.Fact{ID: d.MemoryID}), p.ReminderID(d.ReminderID))
	return fmt.Sprintf("%s %s %s: %s", id, kind, d.At.Format("2006-01-02 15:04"), d.Status)
}

func block(tag string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "<" + tag + ">\n" + strings.Join(lines, "\n") + "\n</" + tag + ">\n"
}
