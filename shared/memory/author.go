package memory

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
