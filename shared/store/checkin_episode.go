package store

import (
	"context"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const episodesRow = "episodes"

// Episode records that an alert has been raised, so that it is not raised again.
type Episode struct {
	Kind           AlertKind    `json:"kind"`
	Care           memory.Kind  `json:"care,omitempty"` // which vaccine or deworming
	Name           string       `json:"name,omitempty"` // of a vaccine of the kind "other", a series or a medicine
	From           civil.Date   `json:"from"`           // the days it is about
	To             civil.Date   `json:"to"`
	Count          int          `json:"count,omitempty"` // the figures that it quotes
	Was            float64      `json:"was,omitempty"`
	Now            float64      `json:"now,omitempty"`
	Reading        memory.Value `json:"reading,omitzero"`
	MemoryID       string       `json:"memoryId,omitempty"`       // the fact it became
	NotificationID string       `json:"notificationId,omitempty"` // its entry in the inbox
	Withdrawn      bool         `json:"withdrawn,omitempty"`      // a correction has disproved it
}

type episodes struct {
	Episodes []Episode `json:"episodes,omitempty"`
}

// Episodes reads the recent episodes of a pet, in the order raised.
func (tx *Tx) Episodes(ctx context.Context, pet Subject) ([]Episode, error) {
	row, _, err := reload[episodes](ctx, tx, checkinKey(pet, episodesRow))
	return row.Episodes, err
}

// PutEpisodes writes the episodes of a pet.
func (tx *Tx) PutEpisodes(pet Subject, all []Episode) {
	tx.put(table.Item{Key: checkinKey(pet, episodesRow)}, episodes{all})
}

// Review has a pet's weights, dangerous readings and doubled doses looked at for alerts.
func (tx *Tx) Review(pet Subject) {
	tx.Enqueue(Job{Kind: Review, OwnerID: pet.OwnerID, PetID: pet.PetID})
}
