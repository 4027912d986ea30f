package reading

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/kaptinlin/jsonrepair"

	"petlore/shared/reading/passage"
)

var (
	thinking = pattern(`(?s)^.*</think>|<think>.*$`)
	// opening matches an object from its brace up to a key that only entries have.
	opening   = pattern(`\{(?:[^{}]|\{[^{}]*\})*?\b(?:quote|content)["'”]?\s*[:：]`)
	emptyList = pattern("(?:facts|actions)[\"'”]?\\s*[:：]\\s*(?:\\[\\s*\\]|null)|(?:^|```(?:json)?)\\s*\\[\\s*\\]\\s*(?:$|```)")
)

// pattern compiles on first use, which spares a cold start.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Entries returns the facts in a reply as the model wrote them, before any check.
func Entries(reply string) (facts []passage.Entry) {
	entries, _ := parseReply(reply) // none if it is unreadable
	for _, m := range entries {
		if m.verb() == "" {
			facts = append(facts, m.entry())
		}
	}
	return facts
}

// parseReply finds the entries in a reply. Each is decoded on its own, so
// whatever is around them or wrong with one costs none of the others.
func parseReply(reply string) (entries []modelEntry, err error) {
	reply = thinking().ReplaceAllString(reply, "")
	starts, read := opening().FindAllStringIndex(reply, -1), 0
	for i, start := range starts {
		from, to := start[0], len(reply)
		if from < read {
			continue // a brace inside a quote
		}
		if i+1 < len(starts) {
			to = starts[i+1][0]
		}
		e, size := decode(reply[from:])
		if read = from + size; size == 0 {
			closed := reply[from : from+strings.LastIndexByte(reply[from:to], '}')+1] // "" if it was cut off
			repaired, _ := jsonrepair.Repair(closed)                                  // "" if it cannot be
			e, _ = decode(repaired)
		}
		if e.Content != "" || e.verb() != "" {
			entries = append(entries, e)
		}
	}
	if entries == nil && (starts != nil || !emptyList().MatchString(reply)) {
		return nil, ErrUnreadable
	}
	return entries, nil
}

// decode reads the object that text opens with, and returns its size, or 0.
func decode(text string) (e modelEntry, size int) {
	d := json.NewDecoder(strings.NewReader(text))
	err := d.Decode(&e)
	if _, onePart := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !onePart {
		return modelEntry{}, 0
	}
	return e, int(d.InputOffset())
}

// ParseEntry reads one entry, as the arguments of a tool call give it.
func ParseEntry(object string) (passage.Entry, bool) {
	e, size := decode(object)
	return e.entry(), size > 0
}
