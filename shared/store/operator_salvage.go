package store

import (
	"encoding/json"
	"strings"
	"time"

	"petlore/shared/ids"
	"petlore/shared/store/table"
)

// Salvage makes up for the lost rows that others hang from. Without them an account
// or a pet could not be opened, exported or erased. Damage may be in a row's key, so
// it goes by what is absent.
type Salvage struct {
	now    time.Time
	found  map[table.Key]bool
	needed map[table.Key]any // each with its stand-in
}

// Salvage starts one.
func (s *Store) Salvage() Salvage {
	return Salvage{s.Now().UTC(), map[table.Key]bool{}, map[table.Key]any{}}
}

// Note takes in a row that is whole.
func (s Salvage) Note(item table.Item) {
	ownerID := ownerOfRow(item)
	if item.Table == table.Accounts && (item.Sort == identityRow || strings.HasPrefix(item.Sort, accountRows)) {
		s.found[item.Key] = true
	}
	switch _, petID, _ := strings.Cut(item.Partition, "#"); {
	case ownerID == "":
	case item.Table == table.Jobs:
		if erased, err := decode[Job](item); err == nil && erased.Kind == Erase {
			s.found[petKey(Subject{ownerID, erased.PetID})] = true // it is meant to be gone
		}
	case item.Sort == identityRow:
		id, _ := decode[Identity](item) // ownerOfRow has read it
		hash := strings.TrimPrefix(item.Partition, identityKey("", "").Partition)
		s.needed[accountKey(ownerID, profileRow)] = Owner{
			ID: ownerID, Identity: hash, Profile: FirstProfile(), Disabled: id.Banned, CreatedAt: s.now,
			ChildUntil: s.now, // for all that is known
		}
	case item.Sort == profileRow:
		if o, err := decode[Owner](item); err == nil {
			if s.needed[identityKey(o.Identity, identityRow)] = (Identity{OwnerID: o.ID, Banned: o.Disabled}); o.Consents() {
				s.needed[accountKey(ownerID, consentRow)] = struct{}{}
			}
		}
	case item.Table != table.Accounts && petID != ownerID && ids.Valid(petID):
		s.needed[petKey(Subject{ownerID, petID})] = Pet{ID: petID, Name: "?", ReminderDays: map[string]int{}, Muted: []string{}, CreatedAt: s.now}
	}
}

// StandIns returns a row for each that the noted ones need and lack.
func (s Salvage) StandIns() (items []table.Item) {
	for key, row := range s.needed {
		if s.found[key] {
			continue
		}
		if o, ok := row.(Owner); ok {
			o.Consent = s.found[accountKey(o.ID, consentRow)]
			row = o
		}
		data, _ := json.Marshal(row) // it is one of the structs above
		items = append(items, table.Item{Key: key, Version: ids.New(), Data: data})
	}
	return items
}
