package store

import (
	"context"

	"petlore/shared/ids"
	"petlore/shared/store/table"
)

const importedRows = "imported#"

// Imported leads from the id that a pet had in another system to the pet. Once
// the pet is erased it says only that, so that the same files do not bring it back.
type Imported struct {
	PetID   string   `json:"petId"`
	Erased  bool     `json:"erased,omitempty"`
	Undated []string `json:"undated,omitempty"` // ids of the facts that came without a date of their own

	Reminders []string `json:"reminders,omitempty"` // ids of those that were imported
}

func (tx *Tx) importedKey(formerID string) table.Key {
	return accountKey(tx.scope.OwnerID, importedRows+ids.Of(tx.scope.OwnerID, formerID))
}

// Imported reads what became of a former id among the scope's owner's pets. It
// is zero if that was never imported.
func (tx *Tx) Imported(ctx context.Context, formerID string) (Imported, error) {
	i, _, err := load[Imported](ctx, tx, tx.importedKey(formerID))
	return i, err
}

// PutImported writes what became of a former id.
func (tx *Tx) PutImported(formerID string, i Imported) {
	tx.put(table.Item{Key: tx.importedKey(formerID)}, i)
}

// NoteImported is PutImported for what was here before the import, unless that is noted already.
func (tx *Tx) NoteImported(ctx context.Context, formerID, petID string) error {
	_, noted, err := load[Imported](ctx, tx, tx.importedKey(formerID))
	if !noted {
		tx.PutImported(formerID, Imported{PetID: petID})
	}
	return err
}

// eraseImported marks the former ids of the scope's pet as erased, and reports
// whether anything of the scope's owner was imported.
func (tx *Tx) eraseImported(ctx context.Context) (imported bool, err error) {
	for item, err := range tx.store.rows(ctx, accountQuery(tx.scope.OwnerID, importedRows)) {
		var i Imported
		if err == nil {
			i, err = decode[Imported](item)
		}
		if err != nil {
			return false, err
		}
		if imported = true; i.PetID != "" && i.PetID == tx.scope.PetID {
			tx.put(table.Item{Key: item.Key}, Imported{Erased: true})
		}
	}
	return imported, nil
}
