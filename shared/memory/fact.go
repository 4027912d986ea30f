// Package memory is the heart of Petlore: what a fact is, how new words change
// the facts, and which facts a question needs. It does no I/O and reads no
// clock.
//
// A [Set] holds the facts of one subject, a pet or its owner. Every change is
// worked out on a [Draft], which yields an [Event]; applying the events in order
// rebuilds the Set. [Recall] chooses what the model sees.
//
// The JSON form of these types is both the API's and the stored one, so a field
// may be added but never renamed.
package memory

import (
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// Fact is one thing known about a pet or an owner.
type Fact struct {
	ID         string      `json:"id"`
	Subject    SubjectKind `json:"subject"`
	Category   Category    `json:"category"`
	Content    string      `json:"content"`
	Date       civil.Date  `json:"date"`            // when it happened, or else when it was said
	Dated      bool        `json:"dated,omitempty"` // that date was given
	Slot       Slot        `json:"slot,omitempty"`
	Value      Value       `json:"value,omitzero"`
	Vague      bool        `json:"vague,omitempty"` // it tells of a risk but not which, as 又过敏了 does
	Confidence int         `json:"confidence"`      // 0 to 100
	Importance int         `json:"importance"`      // 1 to 5
	Source     Source      `json:"source"`
	Origin     Origin      `json:"origin"`
	Quote      string      `json:"quote,omitempty"`    // the owner's own words
	MemberID   string      `json:"memberId,omitempty"` // of the carer whose words they are, if not the owner's
	Cues       []string    `json:"cues,omitempty"`     // the situations in which it will matter, in a word or two each
	Cued       bool        `json:"cued,omitempty"`     // upkeep has asked for Cues, even if it got none
	ReadBy     Author      `json:"readBy,omitzero"`    // until a person changes what it says

	Status         Status `json:"status"`
	OutdatedReason Action `json:"outdatedReason,omitempty"` // Conflict or Correct; Merge for an archived duplicate
	Replaces       string `json:"replaces,omitempty"`       // the fact this one outdated or, while pending, challenges
	Proposes       Action `json:"proposes,omitempty"`       // what confirming a pending fact does to that one

	// Ends is the day from which a later entry holds. It is worked out when the fact is read.
	Ends civil.Date `json:"-"`

	Scene               language.Scene `json:"scene,omitempty"`
	Clashed             bool           `json:"clashed,omitempty"` // contradicted in another scene
	Reversals           int            `json:"reversals,omitempty"`
	MotivationUncertain bool           `json:"motivationUncertain"`

	CreatedAt  time.Time `json:"createdAt"`
	RenewedAt  time.Time `json:"renewedAt"` // when it was last known to hold; decay counts from here
	UpdatedAt  time.Time `json:"updatedAt"`
	ValidUntil time.Time `json:"validUntil,omitzero"`
	Version    int       `json:"version"`
	Seq        int64     `json:"seq"` // of the event that made this version

	Mentions
}

// Mentions records how often a fact has come up. It changes without a new
// version of the fact.
type Mentions struct {
	MentionCount int       `json:"mentionCount"`
	MentionedAt  time.Time `json:"mentionedAt,omitzero"`
	MentionedIn  []string  `json:"mentionedIn,omitempty"` // the latest conversations, each counted once
}

// SubjectKind says whom a fact is about.
type SubjectKind string

// The subjects.
const (
	Pet   SubjectKind = "pet"
	Owner SubjectKind = "owner"
)

// Category is the kind of a fact. It settles the subject and the lifetime.
type Category string

// The categories of a pet, then those of an owner.
const (
	Health      Category = "health"
	Behavior    Category = "behavior"
	Diet        Category = "diet"
	Events      Category = "events"
	Personality Category = "personality"

	Identity    Category = "identity"
	State       Category = "state"
	Interaction Category = "interaction"
)

var categories = map[Category]struct {
	subject   SubjectKind
	fades     bool // the score decays with age
	episodic  bool // the same words on another day are another fact
	validDays int  // 0 is for ever
}{
	Health:      {subject: Pet, fades: true, episodic: true},
	Behavior:    {subject: Pet, fades: true},
	Diet:        {subject: Pet, fades: true},
	Events:      {subject: Pet, fades: true, episodic: true},
	Personality: {subject: Pet},
	Identity:    {subject: Owner, validDays: 180},
	State:       {subject: Owner, validDays: 7},
	Interaction: {subject: Owner, validDays: 365},
}

// Subject returns whom facts of this category are about, or "" if there is no
// such category.
func (c Category) Subject() SubjectKind { return categories[c].subject }

// Source says how far a fact can be trusted.
type Source string

// The sources.
const (
	VetConfirmed Source = "vet_confirmed"
	UserStated   Source = "user_stated"
	Inferred     Source = "inferred"
	External     Source = "external"
)

func (s Source) stated() bool { return s == VetConfirmed || s == UserStated }

// Origin is the path by which a fact or a change arrived.
type Origin string

// The origins. FromUpkeep marks changes only, never a fact.
const (
	FromHealthChat   Origin = "healthchat"
	FromTrainingChat Origin = "trainingchat"
	FromUserInput    Origin = "user_input"
	FromCheckin      Origin = "checkin"
	FromAudio        Origin = "audio"
	FromBehavior     Origin = "behavior"
	FromImport       Origin = "import"
	FromUpkeep       Origin = "upkeep"
)

// Status is where a fact stands in its life.
type Status string

// The statuses.
const (
	Active   Status = "active"
	Pending  Status = "pending" // waits for the owner's word
	Outdated Status = "outdated"
	Archived Status = "archived" // out of the list and the core layer; still searched and recalled
	Deleted  Status = "deleted"
)

// Expired reports whether f is past its validity. Pet facts have none.
func (f *Fact) Expired(now time.Time) bool {
	return !f.ValidUntil.IsZero() && now.After(f.ValidUntil)
}

// Holds reports whether f is true today: active, not expired and, if it is an entry,
// begun and not over. now is in the owner's zone.
func (f *Fact) Holds(now time.Time) bool {
	return f.Status == Active && !f.Expired(now) && !f.ended(now) && !f.followed(now) && !f.Ahead(now)
}

// ended reports whether f tells of a risk that is over, such as a finished course of medicine.
func (f *Fact) ended(now time.Time) bool {
	return f.Value.Stopped || f.Value.Until != "" && f.Value.Until.Last() < civil.DateOf(now)
}

// Risk reports whether f names an allergy, a condition or a medicine: something
// that could hurt the animal if it were forgotten.
func (f *Fact) Risk() bool { return f.Slot.Safety() && !f.Value.None && !f.Value.Stopped }

// Sensitive reports whether changing f needs the owner's confirmation.
func (f *Fact) Sensitive() bool {
	return f.Category == Health || f.Slot != "" || f.Scene == language.SceneFamily
}
