package reading

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/kaptinlin/jsonrepair"
)

var (
	errUnreadable = errors.New("the model's reply holds no readable list of facts")
	errBadEntry   = errors.New("the model's entry could not be read")
	errCutOff     = errors.New("the model's entry was cut off")
)

// entry is one element of a model's list.
type entry struct {
	Candidate
	rated bool  // it gives a confidence
	err   error // why it could not be read
}

var (
	thinkPattern = pattern(`(?s)^.*</think>|<think>.*$`)
	// entryPattern finds where an entry opens: at a brace before one of its keys.
	entryPattern = pattern(`\{\s*["'“]?(?:quote|subject|category|content|confidence|action|target|slot|date|importance|source|cues)["'”]?\s*[:：]`)
	emptyPattern = pattern("(?:facts[\"'”]?\\s*[:：]\\s*(?:\\[\\s*\\]|null))|(?:^|```(?:json)?)\\s*\\[\\s*\\]\\s*(?:$|```)")
)

// parseReply finds the entries in a reply. Each is cut out and decoded on its
// own, so whatever is around them or wrong with one costs none of the others.
func parseReply(reply string) ([]entry, error) {
	reply = thinkPattern().ReplaceAllString(reply, "")
	var entries []entry
	readable := false
	for rest := reply; ; {
		at := entryPattern().FindStringIndex(rest)
		if at == nil {
			break
		}
		rest = rest[at[0]:]
		e := entry{err: errCutOff}
		end, closed := objectEnd(rest)
		if closed {
			e = decodeEntry(rest[:end])
		}
		entries, rest = append(entries, e), rest[end:]
		readable = readable || e.err == nil
	}
	if !readable && (entries != nil || !emptyPattern().MatchString(reply)) {
		return nil, errUnreadable
	}
	return entries, nil
}

// objectEnd returns the end of the object that text opens with. One that is
// never closed ends where the next begins.
func objectEnd(text string) (end int, closed bool) {
	quoted := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '}' && !quoted:
			return i + 1, true
		case c == '{' && opensEntry(text[i:]):
			// After a stray quotation mark, the brace before is still the end.
			if last := strings.LastIndexByte(text[:i], '}'); last > 0 {
				return last + 1, true
			}
			return i, false
		}
	}
	if last := closingPattern().FindStringIndex(text); last != nil {
		return last[0] + 1, true
	}
	return len(text), false
}

var closingPattern = pattern(`\}\s*\]`)

func opensEntry(text string) bool {
	const longestOpening = 64
	at := entryPattern().FindStringIndex(text[:min(len(text), longestOpening)])
	return at != nil && at[0] == 0
}

func decodeEntry(object string) entry {
	if !json.Valid([]byte(object)) {
		repaired, err := jsonrepair.Repair(object)
		if err != nil {
			return entry{err: errBadEntry}
		}
		object = repaired
	}
	var raw struct {
		Quote, Subject, Category, Content, Confidence  scalar
		Action, Target, Slot, Date, Importance, Source scalar
		Cues                                           json.RawMessage
	}
	if json.Unmarshal([]byte(object), &raw) != nil || raw.Quote+raw.Content == "" {
		return entry{err: errBadEntry}
	}
	confidence, rated := raw.Confidence.number()
	if confidence <= 1 {
		confidence *= maxConfidence // a probability
	}
	importance, _ := raw.Importance.number()
	e := entry{rated: rated, Candidate: Candidate{
		Quote: string(raw.Quote), Subject: string(raw.Subject), Category: string(raw.Category), Content: string(raw.Content),
		Action: string(raw.Action), Target: string(raw.Target), Slot: string(raw.Slot), Date: string(raw.Date), Source: string(raw.Source),
		Confidence: int(confidence + 1e-9), Importance: int(math.Round(importance)),
	}}
	var cues scalar
	if json.Unmarshal(raw.Cues, &e.Cues) != nil && json.Unmarshal(raw.Cues, &cues) == nil {
		e.Cues = strings.FieldsFunc(string(cues), func(r rune) bool { return strings.ContainsRune(",，、", r) })
	}
	return e
}

// scalar is a JSON string or number as text. Anything else reads as "".
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var text string
	var number json.Number
	if json.Unmarshal(data, &text) != nil && json.Unmarshal(data, &number) == nil {
		text = number.String()
	}
	*s = scalar(text)
	return nil
}

func (s scalar) number() (float64, bool) {
	const limit = 1000 // far beyond any scale, and safe to convert
	n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(string(s)), "%"), 64)
	if err != nil || math.IsNaN(n) {
		return 0, false
	}
	return min(max(n, -limit), limit), true
}
