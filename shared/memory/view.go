package memory

import (
	"math"
	"time"
)

// View is a fact as the API shows it, with what is computed when it is read.
type View struct {
	Fact
	Score     float64 `json:"score"`
	Sensitive bool    `json:"sensitive"`
	Note      string  `json:"note,omitempty" doc:"What its words say beyond its value, for a form to show"`
	Ended     bool    `json:"ended,omitempty" doc:"It is a course of medicine whose last day has passed"`
	By        string  `json:"by,omitempty" doc:"Whose words they are, while the pet is shared and they have not left"`

	// Set where a list may hold the facts of several pets.
	PetID   string `json:"petId,omitempty"`
	PetName string `json:"petName,omitempty"`
}

// View returns f as it stands at a moment, which is in the owner's zone.
func (f *Fact) View(now time.Time) View {
	return View{Fact: *f.Standing(now), Ended: !f.Value.Stopped && f.ended(now), Score: math.Round(f.Score(now)*10) / 10, Sensitive: f.Sensitive()}
}
