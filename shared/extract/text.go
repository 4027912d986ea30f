package extract

import (
	_ "embed"

	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/store"
)

//go:embed text.json
var textJSON []byte

// texts are those of the receipts that no operation of the record gives.
var texts = embedded.JSON[*struct{ Waiting, Declined, ViewOnly, Unrecorded, Offer language.Phrase }](textJSON)

func (w *writer) say(p language.Phrase, fill ...string) string { return p.In(w.access.Lang(), fill...) }

// Waiting is the receipt of words that are stored but have not been read yet.
func Waiting(access store.Access) store.Receipt {
	return store.Receipt{PetID: access.Pet.ID, Kind: "record", Status: store.Waiting, Text: texts().Waiting.In(access.Lang())}
}
