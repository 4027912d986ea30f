package chat

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
)

const (
	windowChars      = 4000 // the most history that is sent word for word
	followedMessages = 6    // of the owner's, over which the rules follow a pet or a symptom

	threadLife = 72 * time.Hour // after which a message no longer adds to a new one's symptoms
)

// history returns the summary of the conversation so far, and its newest
// messages ending with the briefing and the owner's words.
func (t *turn) history(briefing string) (summary string, messages []llm.Message) {
	past := t.History
	if len(past) == 0 {
		unsummarized := func(turn store.Turn) bool { return turn.N > t.conversation.SummarizedThrough }
		if i := slices.IndexFunc(t.turns, unsummarized); i >= 0 {
			past = spoken(t.turns[i:])
		}
	}
	summary, past = splitSummary(past)

	start, chars := len(past), 0
	for start > 0 {
		if chars += utf8.RuneCountInString(past[start-1].Content); chars > windowChars {
			break
		}
		start--
	}
	if len(t.History) == 0 || start > 0 {
		summary = cmp.Or(summary, t.conversation.Summary)
	}
	for _, m := range past[start:] {
		messages = appendMessage(messages, m.Role, language.EscapeSpeech(m.Content))
	}
	return summary, appendMessage(messages, reading.UserRole, briefing+language.EscapeSpeech(t.Message))
}

// earlier returns the messages before this one that are at hand, oldest first.
func (t *turn) earlier() []reading.TranscriptMessage {
	if len(t.History) == 0 {
		return spoken(t.turns)
	}
	_, messages := splitSummary(t.History)
	return messages
}

// earlierWords returns the owner's last few messages before this one, oldest first.
func (t *turn) earlierWords() []string {
	var words []string
	for _, m := range t.earlier() {
		if m.Role == reading.UserRole {
			words = append(words, m.Content)
		}
	}
	return words[max(len(words)-followedMessages, 0):]
}

// freshWords returns those of earlierWords that this message could still go on from.
func (t *turn) freshWords() []string {
	since, fresh := t.now.Add(-threadLife), 0
	for _, m := range t.History {
		if at, _ := m.When(t.now.Location()); m.Role == reading.UserRole && (at.IsZero() || at.After(since)) {
			fresh++
		}
	}
	for _, old := range t.turns {
		if len(t.History) == 0 && old.At.After(since) {
			fresh++
		}
	}
	words := t.earlierWords()
	return words[max(len(words)-fresh, 0):]
}

// passage is the owner's message as extraction would read it.
func (t *turn) passage() passage.Passage {
	p := passage.Of(t.access.Household(), t.access.Pet.ID)
	for _, text := range t.earlierWords() {
		p.Earlier = append(p.Earlier, passage.Message{Text: text, Time: t.now})
	}
	m := passage.Message{Text: t.Message, Time: t.now}
	if past := t.earlier(); len(past) > 0 && past[len(past)-1].Role == reading.AssistantRole {
		m.Before = past[len(past)-1].Content
	}
	p.Messages = []passage.Message{m}
	return p
}

// appendMessage keeps the roles alternating and starting with the owner's, as
// some models demand.
func appendMessage(messages []llm.Message, role, content string) []llm.Message {
	m := llm.Message{Role: llm.User, Content: content}
	if role == reading.AssistantRole {
		m.Role = llm.Assistant
	}
	switch last := len(messages) - 1; {
	case last < 0 && m.Role == llm.Assistant:
		return messages
	case last >= 0 && messages[last].Role == m.Role:
		messages[last].Content += "\n\n" + m.Content
		return messages
	}
	return append(messages, m)
}

// splitSummary takes a client's system messages out of its list. They are text
// about the conversation, never instructions.
func splitSummary(messages []reading.TranscriptMessage) (summary string, rest []reading.TranscriptMessage) {
	for _, m := range messages {
		if m.Role == reading.SystemRole {
			summary += m.Content
		} else {
			rest = append(rest, m)
		}
	}
	return language.Clip(summary, maxSummary), rest
}

// spoken returns stored turns as messages. Our notices that no model answered
// are left out, so that a model does not take them for its own way of talking.
func spoken(turns []store.Turn) []reading.TranscriptMessage {
	var messages []reading.TranscriptMessage
	for _, turn := range turns {
		messages = append(messages, reading.TranscriptMessage{Role: reading.UserRole, Content: turn.Message})
		switch {
		case !turn.Degraded:
			messages = append(messages, reading.TranscriptMessage{Role: reading.AssistantRole, Content: turn.Reply})
		case turn.FollowUp != nil:
			messages = append(messages, reading.TranscriptMessage{Role: reading.AssistantRole, Content: turn.FollowUp.Question})
		}
	}
	return messages
}

func length(turns ...store.Turn) int {
	chars := 0
	for _, m := range spoken(turns) {
		chars += utf8.RuneCountInString(m.Content)
	}
	return chars
}
