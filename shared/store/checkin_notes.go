package store

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Note is what one person wrote in a day's check-in.
type Note struct {
	Text      string `json:"text"`
	Signature string `json:"signature,omitempty" hidden:"true"` // for [Access.NameOf]; only in the stored row
	By        string `json:"by,omitempty" doc:"Absent if they have left, or the note was imported"`
	Yours     bool   `json:"yours,omitempty" doc:"The caller's next note takes its place"`
}

// notes returns the parts of c's note. An imported one is unsigned, as are those
// from before notes were signed.
func (c Checkin) notes() []Note {
	if len(c.Notes) == 0 && c.Note != "" {
		return []Note{{Text: c.Note}}
	}
	return slices.Clone(c.Notes)
}

func (a Access) noteSignature() string { return cmp.Or(a.MemberID(), a.ID) }

// answersFor reports whether a note is the person's to change. An unsigned one is the owner's.
func (a Access) answersFor(n Note) bool {
	return cmp.Or(n.Signature, a.Subject().OwnerID) == a.noteSignature()
}

// WithNote returns c with text, or for "" nothing, as the person's own note, and
// reports whether that is a change. Everyone else's stays. Several people's notes,
// sent back as they were read, are no change.
func (a Access) WithNote(c Checkin, text string) (_ Checkin, changed bool) {
	notes := c.notes()
	i := slices.IndexFunc(notes, a.answersFor)
	if i < 0 {
		i, notes = len(notes), append(notes, Note{})
	}
	if text = strings.TrimSpace(text); len(c.Notes) > 1 && text == c.Note || text == notes[i].Text {
		return c, false
	}
	notes[i] = Note{Text: text, Signature: a.noteSignature()}
	c.Notes = slices.DeleteFunc(notes, func(n Note) bool { return n.Text == "" })
	var texts []string
	for _, n := range c.Notes {
		texts = append(texts, n.Text)
	}
	c.Note = strings.Join(texts, "\n")
	return c, true
}

// OwnPart returns c with no note but the person's own.
func (a Access) OwnPart(c Checkin) Checkin {
	notes := c.notes()
	c.Note, c.Notes, c.WrittenAt = "", nil, time.Time{}
	if i := slices.IndexFunc(notes, a.answersFor); i >= 0 {
		c.Note = notes[i].Text
	}
	return c
}

// ViewCheckin returns a check-in as the person sees it: with who wrote each note,
// unless they wrote them all.
func (a Access) ViewCheckin(c Checkin) Checkin {
	stored, others := c.notes(), false
	c.Notes, c.WrittenAt, c.Reporters = nil, time.Time{}, Reporters{}
	for _, n := range stored {
		view := Note{Text: n.Text, Yours: a.answersFor(n)}
		if n.Signature != "" {
			view.By = a.NameOf(n.Signature)
		}
		c.Notes, others = append(c.Notes, view), others || !view.Yours
	}
	if !others {
		c.Notes = nil
	}
	return c
}
