package store

import (
	"cmp"
	"context"
	"sync"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/store/table"
)

// Profile is what an owner tells us about themselves.
type Profile struct {
	Nickname        string              `json:"nickname"`
	Role            AgeGroup            `json:"role"`
	Birthday        civil.Date          `json:"birthday,omitempty"`
	Phone           string              `json:"phone,omitempty"`
	Timezone        string              `json:"timezone"`
	TimezoneSet     bool                `json:"timezoneSet,omitempty" doc:"Whether the zone was ever given, or is only the default"`
	Language        language.Lang       `json:"language"`
	WeightUnit      language.WeightUnit `json:"weightUnit,omitempty" enum:"kg,jin,lb,g" doc:"The one they last chose or entered a weight in; kg if absent"`
	Consent         bool                `json:"consent"`
	GuardianConsent bool                `json:"guardianConsent"`

	ShareCorrections bool `json:"shareCorrections" doc:"Lets the operator export what the owner corrected, with their words. It goes off without consent, and for a child"`
}

// FirstProfile is what a first login leaves.
func FirstProfile() Profile {
	return Profile{Role: Adult, Timezone: civil.Beijing.String(), Language: language.Chinese}
}

// AgeGroup is the owner's time of life.
type AgeGroup string

// The roles.
const (
	Adult AgeGroup = "adult"
	Elder AgeGroup = "elder"
	Child AgeGroup = "child"
)

// Consents reports whether text may be stored: by the owner's word, or for a
// child by a guardian's too.
func (p Profile) Consents() bool { return p.Consent && (p.Role != Child || p.GuardianConsent) }

// Lang returns the language to address the owner in, which is Chinese if the
// profile could not be read.
func (p Profile) Lang() language.Lang { return cmp.Or(p.Language, language.Chinese) }

// Weight words a weight in the person's unit and language.
func (p Profile) Weight(kg float64) string { return p.WeightUnit.Say(kg, p.Lang()) }

// NoteWeightUnit keeps the unit, in any spelling, that the person acting has just
// entered a weight in. One that cannot be chosen, or none, changes nothing.
func (tx *Tx) NoteWeightUnit(ctx context.Context, spelling string) error {
	unit, ok := language.WeightUnitOf(spelling)
	if !ok {
		return nil
	}
	person, err := tx.Owner(ctx)
	if err == nil && person.WeightUnit != unit {
		person.WeightUnit = unit
		tx.put(table.Item{Key: accountKey(person.ID, profileRow)}, person) // PutOwner would lift the commit's check of consent
	}
	return err
}

var zones sync.Map // by name; loading one means parsing its rules

// Zone returns the zone that the owner's days are counted in.
func (p Profile) Zone() *time.Location {
	if p.Timezone == "" || p.Timezone == civil.Beijing.String() {
		return civil.Beijing
	}
	if zone, ok := zones.Load(p.Timezone); ok {
		return zone.(*time.Location)
	}
	zone, _ := time.LoadLocation(p.Timezone) // checked before it was stored
	zone = cmp.Or(zone, civil.Beijing)
	zones.Store(p.Timezone, zone)
	return zone
}

// Owner is the stored record of a person.
type Owner struct {
	ID       string `json:"id"`
	Identity string `json:"identity"` // the keyed hash of OpenID
	OpenID   string `json:"openId"`   // needed to send messages and to moderate
	Profile
	ConsentedAt time.Time `json:"consentedAt,omitzero"`
	ChildUntil  time.Time `json:"childUntil,omitzero"`   // when the role last ceased to be child
	ReadThrough string    `json:"readThrough,omitempty"` // the latest inbox entry that they have seen
	Disabled    bool      `json:"disabled,omitempty"`
	CreatedAt   time.Time `json:"createdAt"`
}

// Asked records when each follow-up question about a pet was last put, by slot
// or by the id of a pending fact.
type Asked map[string]time.Time

// Habits counts what an owner has been seen to do, until it adds up to a fact.
type Habits struct {
	Signals map[string]int `json:"signals,omitempty"` // by kind
	Nights  []civil.Date   `json:"nights,omitempty"`  // on which they wrote briefly and late
}
