package apptest

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"petlore/shared/extract"
	"petlore/shared/llm/llmtest"
)

var notesAsked = regexp.MustCompile(`(?m)^([0-9a-f]{5}) "`)

// Giving answers a request for cues with the same ones for each note.
func Giving(cues ...string) func(llmtest.Request) llmtest.Response {
	return func(r llmtest.Request) llmtest.Response {
		byNote := map[string][]string{}
		for _, m := range notesAsked.FindAllStringSubmatch(r.Last(), -1) {
			byNote[m[1]] = append([]string{}, cues...)
		}
		text, _ := json.Marshal(byNote)
		return llmtest.Response{Text: "```json\n" + string(text) + "\n```"}
	}
}

// AboutOwner makes a [Claim] one about the owner.
func AboutOwner(category string) JSON { return JSON{"subject": "owner", "category": category} }

// Claim is one entry of the extracting model's reply, with a health fact's defaults.
func Claim(quote, content string, more ...JSON) JSON {
	c := JSON{"quote": quote, "subject": "pet", "category": "health", "content": content, "confidence": 95}
	for _, fields := range more {
		maps.Copy(c, fields)
	}
	return c
}

// Facts is the extracting model's whole reply.
func Facts(claims ...JSON) string {
	b, _ := json.Marshal(JSON{"facts": append([]JSON{}, claims...)})
	return string(b)
}

// Extracts scripts the model: advice is a fixed sentence, and extraction gives
// each of these replies in turn, repeating the last. "{id:text}" in a reply
// stands for the short id of the known fact with that text.
func Extracts(w *World, replies ...string) {
	var mu sync.Mutex
	w.Model.Script(func(r llmtest.Request) llmtest.Response {
		if !r.JSON {
			return llmtest.Response{Text: "先观察一下。"}
		}
		mu.Lock()
		defer mu.Unlock()
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return llmtest.Response{Text: withIDs(reply, r)}
	})
}

var idWanted = regexp.MustCompile(`\{(id|reminder):([^}]*)\}`)

func withIDs(reply string, r llmtest.Request) string {
	return idWanted.ReplaceAllStringFunc(reply, func(ref string) string {
		wanted := idWanted.FindStringSubmatch(ref)
		prefix := map[string]string{"id": "m", "reminder": "r"}[wanted[1]]
		if m := regexp.MustCompile(`(?m)^(` + prefix + `\d+) .*` + wanted[2]).FindStringSubmatch(r.Last()); m != nil {
			return m[1]
		}
		return "not shown to the model"
	})
}

// Readings are what the reader makes of messages: for each, its facts, reminders and
// actions, which quote the whole of it. "{id:text}" is as in [Extracts], and
// "{reminder:text}" stands for the short id of a reminder.
type Readings map[string][]JSON

// Answer plays both models. The advisor flags the messages that have a reading.
func (all Readings) Answer(r llmtest.Request) llmtest.Response {
	if !r.JSON {
		for message := range all {
			if strings.HasSuffix(r.Last(), message) {
				return llmtest.Response{Text: "<urgency>routine</urgency><record/>好的。"}
			}
		}
		return llmtest.Response{Text: "<urgency>routine</urgency>好的。"}
	}
	_, chat, _ := strings.Cut(r.Last(), "<chat>")
	var entries []JSON
	for line := range strings.Lines(chat) {
		_, message, _ := strings.Cut(strings.TrimSpace(line), " owner: ")
		for _, entry := range all[message] {
			entries = append(entries, maps.Clone(entry))
			entries[len(entries)-1]["quote"] = message
		}
	}
	return llmtest.Response{Text: withIDs(Facts(entries...), r)}
}

// Said is a client's messages, the owner and the assistant by turns.
func Said(texts ...string) []JSON {
	messages := []JSON{}
	for i, text := range texts {
		messages = append(messages, JSON{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	return messages
}

// ExtractFrom has a client's messages read at once.
func ExtractFrom(o Owner, messages []JSON) extract.Result {
	return Do[extract.Result](o, "POST /functions/extractMemory", JSON{"petId": o.PetID, "messages": messages})
}

// Extractions counts the requests for extraction that the model has had.
func Extractions(w *World) int {
	return len(slices.DeleteFunc(w.Model.Requests(), func(r llmtest.Request) bool { return !r.JSON }))
}

// LastAdvice returns the latest request that was not an extraction.
func LastAdvice(w *World) llmtest.Request {
	requests := slices.DeleteFunc(w.Model.Requests(), func(r llmtest.Request) bool { return r.JSON })
	return requests[len(requests)-1]
}

// PromptFor returns the briefing that a new conversation gets.
func PromptFor(o Owner, message string) string {
	o.Ask(message)
	return LastAdvice(o.World).Briefing()
}
