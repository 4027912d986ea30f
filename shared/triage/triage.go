// Package triage spots emergencies and poisons in what an owner writes, and dangerous suggestions
// in what a model replies. It is pure, needs no model, and reads Chinese and English.
//
// What it knows is in the files under data/. Word lists turn a text into tokens, patterns combine
// tokens into signs and exposures, and the words around a match may cancel it: whose it is
// (subject.go), and whether it is real and present (context.go).
package triage

import (
	"iter"
	"slices"
	"time"

	"petlore/shared/language"
)

// Urgent tells an owner why to contact a vet now. Both texts are fixed: neither quotes the message.
type Urgent struct {
	Reason string `json:"reason"`
	Advice string `json:"advice"`
}

// An Assessment is what triage makes of one message.
type Assessment struct {
	// Urgent is nil when no emergency was recognised, which does not show that there is none.
	Urgent *Urgent
	// Firm says that Urgent is about a listed poison or a reading past its limit, so that no second
	// opinion should quiet it.
	Firm bool
	// Facts are statements for the model or the owner, one for each poison that the message
	// mentions and that harms this species, whether or not anything happened.
	Facts []string
}

// A Pet is what is known of the animal. The zero value is an unknown one.
type Pet struct {
	// Species is cat, dog, rabbit, bird or other. When it is none of these, the rules for the
	// animals that the text names apply, or all rules if it names none.
	Species string
	// Name and Nicknames keep a cat called Lily from being taken for the flower.
	Name      string
	Nicknames []string
	// Housemates are the names and nicknames of the household's other pets.
	Housemates []string
	// Allergies are the texts of the remembered allergy facts, such as "对鸡肉过敏".
	Allergies []string
	// Medicines are its current ones. Given as prescribed, they are no poison.
	Medicines []Medicine
	// Now is when this holds, in the owner's zone. It tells whether "in January" is long ago.
	Now time.Time
}

// Assess looks for an emergency in an owner's message. The text may be in either language; lang is
// that of the result. Of several emergencies it reports one: a firm one first, and a poison before a sign.
func Assess(text string, pet Pet, lang language.Lang) Assessment {
	return AssessAfter(nil, text, pet, lang)
}

// Unspecified returns the warning for an emergency that the rules did not recognise.
func Unspecified(lang language.Lang) Urgent {
	messages := rules().messages
	return *urgent(messages["unspecified-reason"].In(lang), messages["unspecified-advice"], lang)
}

// AssessAfter is like [Assess] for a message that follows others of the owner's, given oldest first.
// The last few count if text goes on with them ("still nothing", 又吐了两次), and not if it turns to
// something else or says that the trouble is over.
func AssessAfter(earlier []string, text string, pet Pet, lang language.Lang) Assessment {
	m := readMessage(text, pet)
	a := m.emergency(lang)
	if a.Urgent == nil && len(earlier) > 0 && m.goesOn() {
		if thread := readThread(earlier, text, pet); !thread.resumed() {
			a = thread.emergency(lang)
		}
	}
	for _, p := range rules().poisons {
		if m.mentions(p.name) && m.concerns(p.species) {
			a.Facts = append(a.Facts, p.fact.In(lang))
		}
	}
	return a
}

func (m *message) emergency(lang language.Lang) (a Assessment) {
	for _, h := range slices.Concat(rules().poisons, rules().signs) {
		for at := range m.shown(h) {
			if m.isFirm(h, at) {
				return Assessment{Urgent: h.warning(lang), Firm: true}
			}
			if a.Urgent == nil {
				a.Urgent = h.warning(lang)
			}
		}
	}
	return a
}

// isFirm reports whether a match is a reading, or names a poison that no vet would have prescribed.
func (m *message) isFirm(h hazard, at int) bool {
	forbidden := func(i int) bool { return !m.tokens[i].is("vet-drug", "prescribable") }
	return m.tokens[at].is("reading") || h.isPoison() && slices.ContainsFunc(m.index[h.name], forbidden)
}

func (h hazard) warning(lang language.Lang) *Urgent {
	if !h.isPoison() {
		return urgent(h.title.In(lang), h.advice, lang)
	}
	messages := rules().messages
	return urgent(messages["poison-reason"].In(lang, "{thing}", h.title.In(lang)), messages["poison-advice"], lang)
}

func urgent(reason string, advice language.Phrase, lang language.Lang) *Urgent {
	return &Urgent{Reason: reason, Advice: join(lang, rules().messages["call-vet"].In(lang), advice.In(lang))}
}

// shown yields each token at which the message says that h is happening to the owner's animal.
func (m *message) shown(h hazard) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, p := range h.patterns {
			for at := range m.matches(p) {
				if m.affects(at, h.species) && m.affects(at, p.species) && m.actual(at, h.isPoison()) && !yield(at) {
					return
				}
			}
		}
	}
}
