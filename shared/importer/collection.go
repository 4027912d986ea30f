package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// collection describes one collection of the cloud database.
type collection struct {
	name     string
	required [][]string // a file has one column of each group
	telling  []string   // and with one of these it needs no name to be recognised
	optional []string
	add      func(*plan, record) error
}

const collectionNames = "pets, pet_memory_snapshot, pet_memory_events or checkins"

var (
	idColumns     = []string{"_id", "id"}
	openIDColumns = []string{"_openid", "openid"}

	// systemColumns may stand in any collection.
	systemColumns = slices.Concat(idColumns, openIDColumns, []string{"createdAt", "updatedAt"})

	categoryColumns = []string{"health", "diet", "behavior", "events", "personality"}
	slotColumns     = []string{"allergy", "chronic_disease", "spayed", "vaccine_date", "diet_brand"}
	factColumns     = []string{"content", "date", "confidence", "source", "mentionCount", "status"}
)

var collections = []collection{
	{
		name:     "pets",
		required: [][]string{idColumns, openIDColumns, {"name"}},
		telling:  []string{"type", "breed", "memory"},
		optional: []string{"sex", "birthday", "memory.health", "memory.diet", "memory.behavior", "memory.events", "memory.personality"},
		add:      (*plan).pet,
	}, {
		name:     "pet_memory_snapshot",
		required: [][]string{{"petId"}, slices.Concat(categoryColumns, slotColumns)},
		telling:  slices.Concat(categoryColumns, slotColumns),
		add:      (*plan).snapshot,
	}, {
		name:     "pet_memory_events",
		required: [][]string{{"petId"}, {"content"}},
		telling:  []string{"category"},
		optional: factColumns,
		add:      (*plan).event,
	}, {
		name:     "checkins",
		required: [][]string{{"petId"}, {"date"}, {"score"}},
		telling:  []string{"score"},
		optional: []string{"note"},
		add:      (*plan).checkin,
	},
}

func collectionNamed(name string) *collection {
	if i := slices.IndexFunc(collections, func(c collection) bool { return c.name == name }); i >= 0 {
		return &collections[i]
	}
	return nil
}

func (c collection) columns() []string {
	return slices.Concat(slices.Concat(c.required...), c.telling, c.optional, systemColumns)
}

// header holds the keys of the columns that any row of a file has.
type header map[string]bool

func (h header) hasAny(columns []string) bool {
	return slices.ContainsFunc(columns, func(c string) bool { return h[columnKey(c)] })
}

// missing says which column h lacks to be a file of c, if any.
func (c collection) missing(h header) error {
	for _, group := range c.required {
		if !h.hasAny(group) {
			return fmt.Errorf("a file of %s needs the column %s", c.name, strings.Join(group, " or "))
		}
	}
	return nil
}

// recognise returns the collection that a file holds, and notes the columns that
// will be ignored.
func (p *plan) recognise(name string, records []record, fallback string) (*collection, error) {
	h := header{}
	for _, r := range records {
		for _, cell := range r.Cells {
			h[cell.Key] = true
		}
	}
	c := choose(name, h, fallback)
	if c == nil {
		return nil, fmt.Errorf("neither the file's name nor its columns say what it holds: check its header, or give --collection %s", collectionNames)
	}
	if err := c.missing(h); err != nil {
		return nil, err
	}
	known := keysOf(c.columns())
	for _, r := range records {
		p.noteUnknown(r, "", known)
	}
	return c, nil
}

// choose goes by a file's name if its columns allow, then by the columns alone.
func choose(name string, h header, fallback string) *collection {
	var named *collection
	var fitting []*collection
	for i := range collections {
		c := &collections[i]
		if strings.Contains(columnKey(filepath.Base(name)), columnKey(c.name)) {
			named = c
		}
		if c.missing(h) == nil && h.hasAny(c.telling) {
			fitting = append(fitting, c)
		}
	}
	switch {
	case named != nil && named.missing(h) == nil:
		return named
	case len(fitting) == 1:
		return fitting[0]
	case fallback != "":
		return collectionNamed(fallback)
	}
	return named
}

func keysOf(columns []string) header {
	h := header{}
	for _, c := range columns {
		h[columnKey(c)] = true
	}
	return h
}

// noteUnknown notes the columns of r that hold something and are not read.
func (p *plan) noteUnknown(r record, prefix string, known header) {
	for _, cell := range r.Cells {
		if !known[cell.Key] && cell.Text != "" {
			p.note(r.at, "unknown column %.60q is ignored", prefix+cell.Column)
		}
	}
}
