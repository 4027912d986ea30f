package memory

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

// labels are the words of the memory block in one language.
type labels struct {
	Preamble    string            `json:"preamble"`
	Layers      map[Layer]string  `json:"layers"`
	Slots       map[Slot]string   `json:"slots"`
	Sources     map[Source]string `json:"sources"`
	Preference  string            `json:"preference"`
	Until       string            `json:"until"`
	Ended       string            `json:"ended"`
	Outdated    string            `json:"outdated"`
	Clashed     string            `json:"clashed"`
	Unconfirmed string            `json:"unconfirmed"`
	Pending     string            `json:"pending"`
	Changed     string            `json:"changed"`
	Why         map[reason]string `json:"why"`
}

// A reason is why a fact was recalled, as a key of labels.Why.
type reason string

const (
	whySafety     reason = "safety"
	whyChallenge  reason = "challenge"
	whyReplaced   reason = "replaced"
	whySlot       reason = "slot"
	whyStrong     reason = "strong"
	whyRecent     reason = "recent"
	whyLikely     reason = "likely"
	whyPreference reason = "preference"
	whyNight      reason = "night"
	whyState      reason = "state"
	whyReference  reason = "reference"
	whyScene      reason = "scene"
	whyMood       reason = "mood"
	whyWords      reason = "words"
	whyTopic      reason = "topic"
	whyTime       reason = "time"
	whyMeaning    reason = "meaning"
)

var (
	//go:embed labels/zh.json
	chineseLabelFile []byte
	//go:embed labels/en.json
	englishLabelFile []byte

	chineseLabels = embedded.JSON[*labels](chineseLabelFile)
	englishLabels = embedded.JSON[*labels](englishLabelFile)
)

func labelsFor(lang language.Lang) *labels {
	if lang == language.English {
		return englishLabels()
	}
	return chineseLabels()
}

func (l *labels) frame(body string) string {
	return "<memory>\n" + l.Preamble + "\n" + body + "</memory>"
}

// lines writes a fact, what it replaced, and under it whatever disputes it.
func (l *labels) lines(c candidate, now time.Time) string {
	text := line(c.fact, l.tags(c.fact, now))
	if c.replaced != nil {
		text += " " + fmt.Sprintf(l.Changed, c.fact.Date, quoted(c.replaced.Content))
	}
	for _, f := range c.challenges {
		text += "\n  " + line(f, []string{l.Unconfirmed})
	}
	return text + "\n"
}

func line(f *Fact, tags []string) string {
	if len(tags) == 0 {
		return string(f.Date) + " " + quoted(f.Content)
	}
	return string(f.Date) + " [" + strings.Join(tags, "; ") + "] " + quoted(f.Content)
}

// tags returns what the model must know about f that its words may not say.
func (l *labels) tags(f *Fact, now time.Time) []string {
	tags := []string{l.Slots[f.Slot], l.Sources[f.Source]}
	switch until := f.Value.Until; {
	case f.Status == Outdated:
		tags = append(tags, l.Outdated)
	case f.Status == Pending:
		tags = append(tags, l.Pending)
	case f.ended(now):
		tags = append(tags, fmt.Sprintf(l.Ended, until))
	case until != "":
		tags = append(tags, fmt.Sprintf(l.Until, until))
	}
	if f.Category == Interaction {
		tags = append(tags, l.Preference)
	}
	if f.Clashed {
		tags = append(tags, l.Clashed)
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return tag == "" })
}

// quoted makes stored text safe inside the block: it cannot leave its quotes or its line, write a
// tag, carry invisible characters or give away a phone number.
func quoted(text string) string {
	return `"` + language.MaskPhones(strings.Map(func(r rune) rune {
		switch {
		case r == '"', r == '＂':
			return '\''
		case r == '<', r == '＜':
			return '‹'
		case r == '>', r == '＞':
			return '›'
		case r == '\\':
			return '/'
		case unicode.IsSpace(r), unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)) + `"`
}

// why gives the reason for including c and, if it matches the question, the main evidence.
func (l *labels) why(c candidate, q *query) string {
	var parts []string
	if c.reason != "" {
		parts = append(parts, l.Why[c.reason])
	}
	e := c.evidence
	if e.relevance() < matchThreshold {
		return strings.Join(parts, "; ")
	}
	notable := e.relevance() / 5 // one of the four always reaches it
	if e.words >= notable {
		parts = append(parts, l.Why[whyWords])
	}
	if e.topics >= notable {
		parts = append(parts, fmt.Sprintf(l.Why[whyTopic], q.topics[e.topic.named][e.topic.association].Topic))
	}
	if e.time >= notable {
		parts = append(parts, l.Why[whyTime])
	}
	if e.meaning >= notable {
		parts = append(parts, l.Why[whyMeaning])
	}
	return strings.Join(parts, "; ")
}
