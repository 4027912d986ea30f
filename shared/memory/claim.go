package memory

import (
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// Limits on a fact, in characters.
const (
	MaxContent = 500
	maxQuote   = 200
	maxCues    = 12
	maxCue     = 24
)

// Claim is something said about a subject, not yet reconciled with what is known.
type Claim struct {
	Category   Category
	Content    string
	Quote      string
	Cues       []string
	Date       civil.Date // only if known; the day of SaidAt stands in
	Undated    bool       // Date is only the day on which it was first told, as an export has it
	Slot       Slot
	Value      Value
	Told       bool // its value was read from words, which may leave out what is known
	Vague      bool // it tells of a risk but not which
	Another    bool // it is a further reading, even if the last had the same figure
	Confidence int
	Importance int    // 0 for the default
	Source     Source // "" for UserStated
	Origin     Origin
	Scene      language.Scene // of an owner fact; "" to have it read from Content
	Proposed   bool           // it is a guess, and waits as pending for the owner's tap
	OthersWish bool           // the owner reports it as what someone else wants

	Action Action // Append, Update, Conflict or Correct; "" for Append
	Target string // the id of the fact that Action is aimed at

	SaidAt       time.Time   // in the owner's zone; zero for now
	MentionCount int         // carried over by an import
	Standing     ImportState // likewise
}

// Action names a kind of change.
type Action string

// A claim asks for one of the first four; the rest only appear in the log.
const (
	Append   Action = "append"   // a new fact
	Update   Action = "update"   // the same meaning in better words
	Conflict Action = "conflict" // things have changed
	Correct  Action = "correct"  // the old fact was wrong

	Renew   Action = "renew"
	Confirm Action = "confirm"
	Edit    Action = "edit"
	Delete  Action = "delete"
	Undo    Action = "undo"
	Archive Action = "archive"
	Merge   Action = "merge"
)
