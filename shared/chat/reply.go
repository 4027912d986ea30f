package chat

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/store"
	"petlore/shared/triage"
)

// Listener hears an answer as it forms. The texts add up to Result.Reply,
// unless some turned out to be the model's reasoning.
type Listener interface {
	Urgent(triage.Urgent)
	Text(string)
	Receipt(store.Receipt)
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
}

// judge takes a verdict of the model's. It can quiet a warning that is still
// held, and add one, but not withdraw one that is out.
func (t *turn) judge(u Urgency) {
	t.recording.tagged.Store(true)
	if t.settle(u); !t.Verdict || slices.Index(urgencies, u) <= slices.Index(urgencies, t.result.urgency()) {
		return
	}
	t.result.Urgency = &u
	switch caution := t.result.Caution; {
	case caution != nil && u != Routine: // it has thought again
		t.result.Caution, t.writing = nil, false
		t.warn(caution)
	case u == Emergency && t.result.Urgent == nil:
		t.writing = false
		t.warn(new(triage.Unspecified(t.lang)))
	}
}

// peekVerdict takes a verdict whose words are not shown yet, and may prove to be reasoning.
// It counts at once only if a held warning waits for it.
func (t *turn) peekVerdict(u Urgency) {
	if t.recording.tagged.Store(true); t.doubt.timer != nil {
		t.judge(u)
	}
}

// relay adds the model's words as they arrive.
func (t *turn) relay(text string) {
	if t.settle(""); t.writing {
		t.say(text)
	} else {
		t.paragraph(text)
	}
	t.writing = true
}

// mark returns a function that takes the reply back to what it is now, but for a
// warning given since. A listener cannot unhear, and learns of it from the result.
func (t *turn) mark() (unsay func()) {
	t.settle("")
	reply, warning := t.result.Reply, t.result.Urgent
	return func() {
		if t.result.Urgent != warning {
			reply, warning = strings.TrimSpace(reply+"\n\n"+t.result.Urgent.Advice), t.result.Urgent
		}
		t.reply.Reset()
		t.reply.WriteString(reply)
		t.result.Reply, t.writing = reply, false
	}
}

// degrade says why the reply is not a model's.
func (t *turn) degrade(why language.Phrase) {
	t.settle("")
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
