package memory

import "slices"

// Author names what made a fact or a reply from an owner's words. It is zero for
// what a person typed.
type Author struct {
	Model  string `json:"model"`
	Prompt string `json:"prompt,omitempty"` // a short hash of the model's instructions
}

// Rules is the author of what is read with no model.
var Rules = Author{Model: "rules"}

// SaysTheSame reports whether f and g have the same words, value and date.
func (f *Fact) SaysTheSame(g *Fact) bool {
	return f.Content == g.Content && f.Slot == g.Slot && f.Value == g.Value && f.Date == g.Date
}

// authored reports whether c makes a fact, or has it say something that it never did.
func (c Change) authored() bool {
	return c.Before == nil || c.Action != Undo && c.Action != Renew && c.Action != Confirm && !c.Before.SaysTheSame(&c.After)
}

// Taken reports whether c stores something that a model or the rules read.
func (c Change) Taken() bool {
	return c.After.ReadBy != Author{} && c.authored() && !c.After.AsksToFix()
}

// AsksToFix reports whether f only asks the owner whether to correct or delete another fact.
func (f *Fact) AsksToFix() bool {
	return f.Status == Pending && (f.Proposes == Correct || f.Proposes == Delete)
}

// Fix is how a person put right what was read from their words.
type Fix string

// The fixes.
const (
	FixEdited    Fix = "edited" // in a form
	FixDeleted   Fix = "deleted"
	FixUndone    Fix = "undone"
	FixCorrected Fix = "corrected" // in chat
)

// Fix returns how one of e's changes puts right a fact that stood as it was read, or "" if it does not.
func (e Event) Fix(c Change) Fix {
	if c.Before == nil || c.Before.ReadBy == (Author{}) || c.Before.Withdrawn() || c.Before.AsksToFix() {
		return ""
	}
	reworded := !c.Before.SaysTheSame(&c.After)
	asked := slices.ContainsFunc(e.Changes, func(q Change) bool { return q.Before != nil && q.Before.AsksToFix() && q.Before.Replaces == c.After.ID })
	switch {
	case c.Action == Delete:
		return FixDeleted
	case c.Action == Undo && (reworded || c.After.Status == Deleted):
		return FixUndone
	case c.Action == Edit && reworded && c.After.ReadBy == Author{} && !asked,
		c.Action == Correct && c.Before.measured() && e.ReadBy == Author{}: // in a check-in
		return FixEdited
	case c.Action == Edit && reworded, c.Action == Correct && c.Cause != "":
		return FixCorrected
	}
	return ""
}

// Withdrawn reports whether f has been deleted, or found to be wrong.
func (f *Fact) Withdrawn() bool { return f.Status == Deleted || f.OutdatedReason == Correct }
