package chat

import (
	"sync"
	"time"
)

// verdictWait is how long a warning of the rules is kept from a listener for the model's verdict.
const verdictWait = 3 * time.Second

// A doubt holds back a warning of the rules that the verdict may make quiet. Its timer writes to
// the reply from another goroutine, so nothing else may until [turn.settle] has returned.
type doubt struct {
	held    bool
	timer   *time.Timer
	settled sync.Once
}

// raise gives the warning of the rules, or holds it if a verdict could quiet it. A reply that is
// sent whole needs no timer, since nothing of it can go out sooner.
func (t *turn) raise() {
	if t.triage.Urgent == nil || t.triage.Firm || !t.Verdict || t.Model == nil || t.overQuota != nil {
		t.warn(t.triage.Urgent)
		return
	}
	if t.doubt.held = true; t.listener != nil {
		t.doubt.timer = time.AfterFunc(verdictWait, func() { t.decide("") })
	}
}

// settle ends the wait with a verdict, or with "" if none came first. Only the first call counts.
func (t *turn) settle(verdict Urgency) {
	if t.doubt.timer != nil {
		t.doubt.timer.Stop()
	}
	if t.doubt.held {
		t.decide(verdict)
	}
}

func (t *turn) decide(verdict Urgency) {
	t.doubt.settled.Do(func() {
		if verdict == Routine {
			t.result.Caution = t.triage.Urgent
		} else {
			t.warn(t.triage.Urgent)
		}
	})
}

// addCaution says when to call a vet, in place of a warning that the verdict made quiet.
func (t *turn) addCaution() {
	if c := t.result.Caution; c != nil {
		t.paragraph(phrases().Caution.In(t.lang, "{reason}", c.Reason))
	}
}
