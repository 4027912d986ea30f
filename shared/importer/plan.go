package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"petlore/shared/account"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// plan is all that the files hold, by owner.
type plan struct {
	*reporter
	now      time.Time
	owners   []*owner // in the order of the files
	byOpenID map[string]*owner
	pets     map[string]*subject // by former id
}

// owner is what the files hold about one person and their pets.
type owner struct {
	openID  string
	profile *store.Profile // only Petlore's export has one
	self    subject
	pets    []*subject
}

// subject is what the files hold about one pet, or about an owner.
type subject struct {
	at       place // of the first row about it
	owner    *owner
	formerID string
	pet      *account.PetChange // nil if its row is not among the files

	facts    []entry
	checkins []located[store.Checkin]
	moods    []located[store.Mood]

	reminders   []located[care.Reminders]
	occurrences []located[care.Mark]
}

// located is a value and the row that it came from.
type located[T any] struct {
	at    place
	value T
}

// record is a row of a named file.
type record struct {
	tableRow
	at place
}

// get returns the value in the first of these columns that has one.
func (r record) get(columns ...string) string { return given(r.Get(columns...)) }

// when reads the first of these columns that has a value. Without one it is zero.
func (r record) when(columns ...string) (civil.Date, time.Time, error) {
	for _, column := range columns {
		if text := r.get(column); text != "" {
			date, t, err := readTime(text)
			return date, t, in(column, err)
		}
	}
	return "", time.Time{}, nil
}

// in names the column that an error, if there is one, is about.
func in(column string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", column, err)
}

// sheet is the sound rows of a file, and the collection they are from.
type sheet struct {
	collection *collection
	records    []record
}

func newPlan(r *reporter, now time.Time, files []File, fallback string) *plan {
	p := &plan{reporter: r, now: now.In(civil.Beijing), byOpenID: map[string]*owner{}, pets: map[string]*subject{}}
	var (
		sheets []sheet
		pages  []record
	)
	for _, f := range files {
		records, err := p.read(f)
		if err == nil && slices.ContainsFunc(records, isExport) {
			p.report.Files = append(p.report.Files, FileSummary{f.Name, "Petlore export", len(records)})
			pages = append(pages, records...)
			continue
		}
		var c *collection
		if len(records) > 0 {
			c, err = p.recognise(f.Name, records, fallback)
		}
		if err != nil {
			p.problem(place{file: f.Name}, err)
		} else if c != nil {
			p.report.Files = append(p.report.Files, FileSummary{f.Name, c.name, len(records)})
			sheets = append(sheets, sheet{c, records})
		}
	}
	p.export(pages)
	for i := range collections { // pets first, for the others to refer to
		for _, s := range sheets {
			if s.collection == &collections[i] {
				p.each(s.records, s.collection.add)
			}
		}
	}
	return p
}

func (p *plan) each(records []record, add func(*plan, record) error) {
	for _, r := range records {
		if err := add(p, r); err != nil {
			p.problem(r.at, err)
		}
	}
}

// read returns the sound rows of a file, and reports the others.
func (p *plan) read(f File) (records []record, err error) {
	var columns []string
	for _, c := range collections {
		columns = append(columns, c.columns()...)
	}
	file, err := readTable(f.Name, f.Data, columns)
	if file.HeaderLine > 0 {
		p.note(place{f.Name, file.HeaderLine}, "taken for the header; the lines above it are ignored")
	}
	if err == nil && len(file.Rows) == 0 {
		p.note(place{file: f.Name}, "the file has no rows")
	}
	for _, row := range file.Rows {
		if at := (place{f.Name, row.Line}); row.Err != nil {
			p.problem(at, row.Err)
		} else {
			records = append(records, record{row, at})
		}
	}
	return records, err
}

// ownerOf returns the owner with this openid, adding one if need be.
func (p *plan) ownerOf(openID string, at place) *owner {
	o := p.byOpenID[openID]
	if o == nil {
		o = &owner{openID: openID, self: subject{at: at}}
		p.byOpenID[openID], p.owners = o, append(p.owners, o)
	}
	return o
}

// addPet adds a pet, or returns the same one from an earlier row.
func (p *plan) addPet(at place, openID, formerID string, pet *account.PetChange) (*subject, error) {
	s := p.pets[formerID]
	switch {
	case s == nil:
		s = &subject{at: at, owner: p.ownerOf(openID, at), formerID: formerID, pet: pet}
		p.pets[formerID], s.owner.pets = s, append(s.owner.pets, s)
	case s.owner.openID != openID:
		return nil, fmt.Errorf("pet %.40q has another _openid at %s", formerID, s.at)
	case pet != nil && *pet.Name != *s.pet.Name:
		return nil, fmt.Errorf("pet %.40q has another name at %s", formerID, s.at)
	}
	return s, nil
}

// petOf returns the pet that a row is about. No stored row leads from a former
// id to its owner, as erasure could not find such a row; so the owner must be
// named, by the pet's own row or by this one.
func (p *plan) petOf(r record) (*subject, error) {
	formerID, openID := r.get("petId"), r.get(openIDColumns...)
	switch s := p.pets[formerID]; {
	case formerID == "":
		return nil, errors.New("petId is empty")
	case s == nil && openID == "":
		return nil, fmt.Errorf("petId %.40q is not among this run's pets: give the pets file too, even if it was imported before", formerID)
	case s != nil:
		openID = cmp.Or(openID, s.owner.openID)
	}
	return p.addPet(r.at, openID, formerID, nil)
}
