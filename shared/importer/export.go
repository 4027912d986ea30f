package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"petlore/shared/account"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file maps Petlore's own export: pages of records, or the records alone.

func isExport(r record) bool {
	return isNested(r.Get("items")) && r.Get("petId") == "" && r.Get(idColumns...) == "" || r.Get("kind") != "" && r.Get("key") != "" && r.Get("data") != ""
}

// exported is one record of an export.
type exported struct {
	store.Record
	at place
}

// export maps the pages of one owner's export. Only the profile says whose they
// are, so the pages of two owners cannot be told apart.
func (p *plan) export(pages []record) {
	if len(pages) == 0 {
		return
	}
	records := p.exportedRecords(pages)
	o, err := p.exportedOwner(records)
	if err != nil {
		p.problem(place{file: pages[0].at.file}, err)
		return
	}
	slices.SortStableFunc(records, func(a, b exported) int {
		return cmp.Or(first(a.Kind == store.PetRecord, b.Kind == store.PetRecord), cmp.Compare(a.PetID, b.PetID), cmp.Compare(a.Key, b.Key))
	})
	records = slices.CompactFunc(records, func(a, b exported) bool { // a page may be given twice
		return a.PetID == b.PetID && a.Key == b.Key && bytes.Equal(a.Data, b.Data)
	})
	for _, r := range records {
		if err := p.exportedRecord(o, r); err != nil {
			p.problem(r.at, in(fmt.Sprintf("%.20s record %.60q", r.Kind, r.Key), err))
		}
	}
}

func (p *plan) exportedRecords(pages []record) (records []exported) {
	complete := false
	for _, page := range pages {
		complete = complete || page.Get("nextCursor") == ""
		if !isExport(page) {
			p.problem(page.at, errors.New("this is neither a page nor a record of an export"))
			continue
		}
		if page.Get("items") == "" {
			records = append(records, exportedRow(page))
			continue
		}
		items, err := listItems(page.Get("items"))
		for _, item := range items {
			row := objectRow(page.Line, item)
			records, err = append(records, exportedRow(record{row, page.at})), cmp.Or(err, row.Err)
		}
		if err != nil {
			p.problem(page.at, in("items", err))
		}
	}
	if !complete {
		p.problem(pages[len(pages)-1].at, errors.New("the export's last page is missing: follow nextCursor, and give all the pages"))
	}
	return records
}

func exportedRow(r record) exported {
	return exported{at: r.at, Record: store.Record{
		Kind: store.RecordKind(r.Get("kind")), PetID: r.Get("petId"), Key: r.Get("key"), Data: json.RawMessage(r.Get("data")),
	}}
}

func (p *plan) exportedOwner(records []exported) (*owner, error) {
	var found located[store.Owner]
	for _, r := range records {
		if r.Kind != store.ProfileRecord {
			continue
		}
		var o store.Owner
		if err := json.Unmarshal(r.Data, &o); err != nil {
			return nil, in("profile", err)
		}
		if found.value.OpenID != "" && found.value.OpenID != o.OpenID {
			return nil, errors.New("these pages are of more than one owner's export: import each in a run of its own")
		}
		found = located[store.Owner]{r.at, o}
	}
	if found.value.OpenID == "" {
		return nil, errors.New("no page has the profile, which names the owner: give all the pages of an export in one run")
	}
	o := p.ownerOf(found.value.OpenID, found.at)
	o.profile = &found.value.Profile
	return o, nil
}

func (p *plan) exportedRecord(o *owner, r exported) error {
	switch r.Kind {
	case store.ProfileRecord:
		return nil
	case store.PetRecord:
		return p.exportedPet(o, r)
	case store.MemoryRecord, store.CheckinRecord, store.MoodRecord, store.RemindersRecord, store.OccurrenceRecord:
	default:
		p.note(place{file: r.at.file}, "records of kind %.40q are not carried over", r.Kind)
		return nil
	}
	s := p.pets[r.PetID]
	if r.PetID == "" && r.Kind == store.MemoryRecord {
		s = &o.self
	}
	switch {
	case s == nil:
		return fmt.Errorf("pet %.40q is on none of these pages", r.PetID)
	case r.Kind == store.CheckinRecord:
		return decodeInto(&s.checkins, r)
	case r.Kind == store.MoodRecord:
		return decodeInto(&s.moods, r)
	case r.Kind == store.RemindersRecord:
		return decodeInto(&s.reminders, r)
	case r.Kind == store.OccurrenceRecord:
		return decodeInto(&s.occurrences, r)
	}
	return p.exportedFact(s, r)
}

func decodeInto[T any](list *[]located[T], r exported) error {
	v := located[T]{at: r.at}
	err := json.Unmarshal(r.Data, &v.value)
	if err == nil {
		*list = append(*list, v)
	}
	return err
}

func (p *plan) exportedPet(o *owner, r exported) error {
	var pet struct {
		ID string
		account.PetChange
	}
	if err := json.Unmarshal(r.Data, &pet); err != nil {
		return err
	}
	if pet.ID == "" || pet.Name == nil {
		return errors.New("a pet needs an id and a name")
	}
	_, err := p.addPet(r.at, o.openID, pet.ID, &pet.PetChange)
	return err
}

func (p *plan) exportedFact(s *subject, r exported) error {
	var f memory.Fact
	err := json.Unmarshal(r.Data, &f)
	if err == nil && f.Date != "" {
		f.Date, err = civil.Parse(string(f.Date))
	}
	if err == nil {
		f.Value, err = f.Slot.Fit(f.Value)
	}
	switch {
	case err != nil:
		return err
	case f.ID == "":
		return errors.New("a memory needs an id")
	}
	return p.addEntry(s, entry{at: r.at, formerID: f.ID, claim: memory.Claim{
		Category: f.Category, Content: f.Content, Quote: f.Quote, Cues: f.Cues, Date: f.Date, Undated: !f.Dated, Slot: f.Slot, Value: f.Value,
		Confidence: f.Confidence, Importance: f.Importance, Source: f.Source, Origin: f.Origin, Scene: f.Scene,
		OthersWish: f.MotivationUncertain, MentionCount: f.MentionCount, Another: true,
		Standing: memory.ImportState{
			Status: f.Status, Reason: cmp.Or(f.Proposes, f.OutdatedReason), Replaces: f.Replaces,
			CreatedAt: f.CreatedAt, RenewedAt: f.RenewedAt,
		},
	}})
}
