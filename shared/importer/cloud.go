package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"petlore/shared/account"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

// This file maps a row of each cloud collection. An error leaves the row out. A
// fault in one part of a row is reported on the spot, and the rest goes in.

const (
	defaultConfidence = 80
	percent           = 100
)

func (p *plan) pet(r record) error {
	formerID, openID, name := r.get(idColumns...), r.get(openIDColumns...), r.Get("name")
	switch {
	case formerID == "":
		return errors.New("_id is empty")
	case openID == "":
		return errors.New("_openid is empty, so the pet has no owner")
	case name == "":
		return errors.New("name is empty")
	}
	for _, column := range []string{"_id", "_openid", "name", "type", "breed", "sex"} {
		if isNested(r.Get(column)) {
			return in(column, errNested)
		}
	}
	pet := &account.PetChange{Name: &name, Type: new(cmp.Or(r.get("type"), "other")), Breed: new(r.get("breed")), Sex: new(r.get("sex"))}
	s, err := p.addPet(r.at, openID, formerID, pet)
	if err != nil {
		return err
	}
	birthday, _, err := r.when("birthday")
	pet.Birthday = new(string(birthday))
	p.part(r, "", err)
	p.part(r, "", p.petMemory(s, r))
	return nil
}

// part reports what is wrong with one part of a row, if anything is.
func (p *plan) part(r record, column string, err error) {
	if column != "" {
		err = in(column, err)
	}
	if err != nil {
		p.problem(r.at, fmt.Errorf("%w (the rest of the row is read)", err))
	}
}

// petMemory maps the lists in a pet's own row, be they nested or, as in a CSV
// export, in columns such as memory.health.
func (p *plan) petMemory(s *subject, r record) error {
	nested := record{objectRow(r.Line, cmp.Or(r.get("memory"), "{}")), r.at}
	if nested.Err != nil {
		return in("memory", nested.Err)
	}
	p.noteUnknown(nested, "memory.", keysOf(categoryColumns))
	_, said, _ := r.when("updatedAt", "createdAt") // only a stand-in for items without a date
	for _, category := range categoryColumns {
		column := "memory." + category
		p.list(s, r, column, cmp.Or(nested.get(category), r.get(column)), memory.Category(category), said)
	}
	return nil
}

// list maps a cell that holds facts of one category: a text of joined clauses,
// or a list of texts and objects.
func (p *plan) list(s *subject, r record, column, cell string, category memory.Category, said time.Time) {
	items, err := listItems(cell)
	if !isNested(cell) {
		items = split(cell, category)
	}
	p.part(r, column, err)
	for i, text := range items {
		item := record{tableRow{Cells: []tableCell{{Key: "content", Text: text}}}, r.at}
		if isNested(text) {
			item.tableRow = objectRow(r.Line, text)
			p.noteUnknown(item, column+".", keysOf(append(factColumns, systemColumns...)))
		} else if language.Key(given(text)) == "" || answerOf(text) != language.NoAnswer {
			continue // 无 says that there is nothing to tell
		}
		err := item.Err
		if err == nil {
			err = p.fact(s, item, memory.Claim{Category: category, SaidAt: said})
		}
		p.part(r, fmt.Sprintf("%s, item %d", column, i+1), err)
	}
}

func (p *plan) snapshot(r record) error {
	_, said, err := r.when("updatedAt", "createdAt")
	if err != nil {
		return err
	}
	s, err := p.petOf(r)
	if err != nil {
		return err
	}
	for _, column := range categoryColumns {
		p.list(s, r, column, r.get(column), memory.Category(column), said)
	}
	for _, column := range slotColumns {
		claims, err := slotClaims(memory.Slot(column), r.get(column), said, p.now)
		if findingOf(memory.Slot(column), r.get(column)) == language.DontKnow && len(claims) == 0 {
			p.note(r.at, "%s %.40q is taken as unknown", column, r.get(column))
		}
		for _, c := range claims {
			if slot, _ := rules.ReadSlot(c.Slot, c.Content, cmp.Or(c.SaidAt, p.now)); slot == "" {
				p.note(r.at, "%s of pet %.40q fills no slot, and is kept as a plain memory", column, s.formerID)
			}
			err = cmp.Or(err, p.addEntry(s, entry{at: r.at, claim: c, bare: given(r.get(column))}))
		}
		p.part(r, column, err)
	}
	return nil
}

func (p *plan) event(r record) error {
	s, err := p.petOf(r)
	if err != nil {
		return err
	}
	var c memory.Claim
	name := r.get("category")
	if c.Category, _ = words().Categories.find(name); c.Category == "" {
		// A slot's name will do, and so will words that fill a slot.
		c.Slot, _ = rules.ReadSlot(memory.Slot(strings.ToLower(name)), r.get("content"), p.now)
		if c.Category = c.Slot.Category(); c.Category == "" {
			return fmt.Errorf("category %.40q is not health, behavior, diet, events or personality", name)
		}
	}
	return p.fact(s, r, c)
}

// fact completes c from a row or a list's item, and adds it.
func (p *plan) fact(s *subject, r record, c memory.Claim) error {
	date, dateTime, errDate := r.when("date", "createdAt")
	_, created, errCreated := r.when("createdAt")
	confidence, errConfidence := readConfidence(r.get("confidence"))
	mentions, errMentions := readWhole(cmp.Or(r.get("mentionCount"), "0"))
	if err := cmp.Or(errDate, errCreated, in("confidence", errConfidence), in("mentionCount", errMentions)); err != nil {
		return err
	}
	if c.Content = r.get("content"); isNested(c.Content) {
		return in("content", errNested)
	}
	if status := r.get("status"); status != "" {
		if c.Standing.Status, _ = words().Statuses.find(status); c.Standing.Status == "" {
			return fmt.Errorf("status %.40q is not active, pending, outdated, archived or deleted", status)
		}
	}
	c.Date, c.Confidence, c.MentionCount = date, confidence, mentions
	c.SaidAt = cmp.Or(created, dateTime, c.SaidAt)
	c.Source, c.Origin = p.source(r)
	return p.addEntry(s, entry{at: r.at, claim: c, detail: len(r.Cells)})
}

// source reads the column in which the old app kept either a source or an origin.
func (p *plan) source(r record) (memory.Source, memory.Origin) {
	text := r.get("source")
	if source, ok := words().Sources.find(text); ok {
		return source, memory.FromImport
	}
	for origin, source := range words().Origins {
		if language.Key(text) == language.Key(string(origin)) {
			return source, origin
		}
	}
	p.note(r.at, "source %.40q is taken as user_stated", text)
	return memory.UserStated, memory.FromImport
}

func (p *plan) checkin(r record) error {
	date, _, errDate := r.when("date")
	score, errScore := readWhole(r.get("score"))
	switch err := cmp.Or(errDate, in("score", errScore)); {
	case err != nil:
		return err
	case date == "":
		return errors.New("date is empty")
	case isNested(r.get("note")):
		return in("note", errNested)
	}
	s, err := p.petOf(r)
	if err == nil {
		s.checkins = append(s.checkins, located[store.Checkin]{r.at, store.Checkin{Date: date, Score: score, Note: r.get("note")}})
	}
	return err
}

var errNested = errors.New("a list or an object stands where text should")

// readConfidence reads a share from 0 to 1 or a percentage. 1 is certainty.
func readConfidence(text string) (int, error) {
	if text == "" {
		return defaultConfidence, nil
	}
	number, isPercent := strings.CutSuffix(language.Fold(text), "%")
	n, err := readNumber(number)
	if !isPercent && n <= 1 {
		n *= percent
	}
	if err == nil && (n < 0 || n > percent) {
		err = fmt.Errorf("%.40q is not from 0 to 1 or from 0 to 100", text)
	}
	return int(math.Round(n)), err
}

func readWhole(text string) (int, error) {
	if text == "" {
		return 0, errors.New("there is no value")
	}
	n, err := readNumber(text)
	if err == nil && (n < 0 || n > math.MaxInt32 || n != math.Trunc(n)) {
		err = fmt.Errorf("%.40q is not a whole number from 0 up", text)
	}
	return int(n), err
}
