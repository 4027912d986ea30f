package chat

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/triage"
)

// Listener hears an answer as it forms. The texts add up to Result.Reply,
// unless some turned out to be the model's reasoning.
type Listener interface {
	Urgent(triage.Urgent)
	Text(string)
}

// warn adds the advice for an emergency, if there is one and none has been given.
func (t *turn) warn(urgent *triage.Urgent) {
	if urgent == nil || t.result.Urgent != nil {
		return
	}
	if t.result.Urgent = urgent; t.listener != nil {
		t.listener.Urgent(*urgent)
	}
	t.paragraph(urgent.Advice)
	t.writing = false
}

// judge takes a verdict of the model's. It can add a warning but not withdraw one.
func (t *turn) judge(u Urgency) {
	if !t.Verdict || slices.Index(urgencies, u) <= slices.Index(urgencies, t.result.urgency()) {
		return
	}
	if t.result.Urgency = &u; u == Emergency {
		t.warn(new(triage.Unspecified(t.lang)))
	}
}

// relay adds the model's words as they arrive.
func (t *turn) relay(text string) {
	if t.writing {
		t.say(text)
	} else {
		t.paragraph(text)
	}
	t.writing = true
}

// unsay takes the reply back to what it was, but for a warning given since. A
// listener cannot unhear, and learns of it from the result.
func (t *turn) unsay(reply string, warning *triage.Urgent) {
	if t.result.Urgent != warning {
		reply = strings.TrimSpace(reply + "\n\n" + t.result.Urgent.Advice)
	}
	t.reply.Reset()
	t.reply.WriteString(reply)
	t.result.Reply, t.writing = reply, false
}

// degrade says why the reply is not a model's.
func (t *turn) degrade(why language.Phrase) {
	t.result.Degraded = true
	t.paragraph(why.In(t.lang))
}

func (t *turn) paragraph(text string) {
	if t.reply.Len() > 0 {
		text = "\n\n" + text
	}
	t.say(text)
}

func (t *turn) say(text string) {
	t.reply.WriteString(text)
	t.result.Reply = t.reply.String() // no copy
	if t.listener != nil {
		t.listener.Text(text)
	}
}
