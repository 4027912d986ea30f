package memory

import (
	_ "embed"
	"slices"
	"strings"
	"time"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

// labels are the words of the memory block, and the language to write it in.
type labels struct {
	lang language.Lang

	Layers  map[Layer]language.Phrase
	Sources map[Source]language.Phrase
	Why     map[reason]language.Phrase

	Preamble, Preference, Until, Ahead, Ended, Stopped, Outdated, Clashed, Unconfirmed, Pending, Changed language.Phrase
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
	//go:embed labels.json
	labelFile []byte
	allLabels = embedded.JSON[labels](labelFile)
)

func labelsFor(lang language.Lang) *labels {
	l := allLabels()
	l.lang = lang
	return &l
}

func (l *labels) frame(body string) string {
	return "<memory>\n" + l.Preamble.In(l.lang) + "\n" + body + "</memory>"
}

// lines writes a fact, what it replaced, and under it whatever disputes it.
func (l *labels) lines(c candidate, now time.Time) string {
	text := line(c.fact, l.tags(c.fact, now))
	if c.replaced != nil {
		text += " " + l.Changed.In(l.lang, "{date}", string(c.fact.Date), "{old}", quoted(c.replaced.Content))
	}
	for _, f := range c.challenges {
		text += "\n  " + line(f, []string{l.Unconfirmed.In(l.lang)})
	}
	return text + "\n"
}

func line(f *Fact, tags []string) string {
	if len(tags) == 0 {
		return string(f.Date) + " " + quoted(f.Content)
	}
	return string(f.Date) + " [" + strings.Join(tags, "; ") + "] " + quoted(f.Content)
}

// plain reports whether c's words say all that there is to say, so that it can share a line.
func (l *labels) plain(c candidate, now time.Time) bool {
	return c.fact.Date != "" && c.replaced == nil && c.challenges == nil && len(l.tags(c.fact, now)) == 0
}

func yearLine(year string, facts []string) string { return year + ":" + strings.Join(facts, "") + "\n" }

// tags returns what the model must know about f that its words may not say.
func (l *labels) tags(f *Fact, now time.Time) []string {
	tags := []string{f.Slot.Label(l.lang), l.Sources[f.Source].In(l.lang)}
	switch until := f.Value.Until; {
	case f.Status == Outdated:
		tags = append(tags, l.Outdated.In(l.lang))
	case f.Status == Pending:
		tags = append(tags, l.Pending.In(l.lang))
	case f.Ahead(now):
		tags = append(tags, l.Ahead.In(l.lang, "{date}", string(f.Date)))
	case f.Value.Stopped:
		tags = append(tags, l.Stopped.In(l.lang))
	case f.ended(now):
		tags = append(tags, l.Ended.In(l.lang, "{date}", string(until)))
	case until != "":
		tags = append(tags, l.Until.In(l.lang, "{date}", string(until)))
	}
	if f.Category == Interaction {
		tags = append(tags, l.Preference.In(l.lang))
	}
	if f.Clashed {
		tags = append(tags, l.Clashed.In(l.lang))
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return tag == "" })
}

func quoted(text string) string { return `"` + language.Escape(text) + `"` }

// why gives the reason for including c and, if it matches the question, the main evidence.
func (l *labels) why(c candidate, q *query) string {
	var parts []string
	if c.reason != "" {
		parts = append(parts, l.Why[c.reason].In(l.lang))
	}
	e := c.evidence
	if e.relevance() < matchThreshold {
		return strings.Join(parts, "; ")
	}
	notable := e.relevance() / 5 // one of the four always reaches it
	if e.words >= notable {
		parts = append(parts, l.Why[whyWords].In(l.lang))
	}
	if e.topics >= notable {
		parts = append(parts, l.Why[whyTopic].In(l.lang, "{topic}", q.topics[e.topic.named][e.topic.association].Topic))
	}
	if e.time >= notable {
		parts = append(parts, l.Why[whyTime].In(l.lang))
	}
	if e.meaning >= notable {
		parts = append(parts, l.Why[whyMeaning].In(l.lang))
	}
	return strings.Join(parts, "; ")
}
