package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/store/table"
)

const (
	dayRows  = "day#"
	moodRows = "mood#"
)

// Checkin is how a pet was on one day in its owner's zone.
//
// A weight is a fact, and stays in the stored row only if it could not become
// one, as without consent. Package record reads the two together.
type Checkin struct {
	Date     civil.Date `json:"date"`
	Score    int        `json:"score" required:"false" doc:"From 0 to 100; absent if unscored"`
	Unscored bool       `json:"unscored,omitempty"`
	Appetite Appetite   `json:"appetite,omitempty"`
	WeightKg float64    `json:"weightKg,omitempty"`
	Note     string     `json:"note,omitempty" doc:"What everyone wrote, each from a new line"`
	Notes    []Note     `json:"notes,omitempty" doc:"Who wrote which part of note; absent if the caller wrote it all"`
	MemoryID string     `json:"memoryId,omitempty"` // the fact that holds the weight

	// These are only in the stored row.
	WrittenAt time.Time `json:"writtenAt,omitzero" hidden:"true"`
	Reporters Reporters `json:"reporters,omitzero" hidden:"true"`
}

// Reporters says who has given each shared part of a check-in the value that it has.
type Reporters struct {
	Score    string `json:"score,omitempty"`
	Appetite string `json:"appetite,omitempty"`
	Weight   string `json:"weight,omitempty"`
}

// Reports adds the person to the reporters of a part. If they have changed it, they are the only one.
func (a Access) Reports(reporters *string, changed bool) {
	if me := cmp.Or(a.MemberID(), string(PetOwner)) + ";"; changed {
		*reporters = me
	} else if !strings.Contains(*reporters, me) {
		*reporters += me
	}
}

// OwnWeight returns the weight that the stored row holds in place of a fact, or 0.
func (c Checkin) OwnWeight() float64 {
	if c.MemoryID != "" {
		return 0
	}
	return c.WeightKg
}

// DaysOf returns check-ins as the rules on trends read them.
func DaysOf(checkins []Checkin) care.Days {
	days := make(care.Days, len(checkins))
	for i, c := range checkins {
		fasted := c.Appetite == NoAppetite
		days[i] = care.Day{Date: c.Date, Score: c.Score, Unscored: c.Unscored, Ate: c.Appetite != "" && !fasted, Fasted: fasted}
	}
	return days
}

// WeightsOf returns the weights that check-ins hold in place of facts.
func WeightsOf(checkins []Checkin) (points []care.Point) {
	for _, c := range checkins {
		if kg := c.OwnWeight(); kg > 0 {
			points = append(points, care.Point{Date: c.Date, Amount: kg})
		}
	}
	return points
}

// Empty reports whether nothing is said in c.
func (c Checkin) Empty() bool {
	return c.Unscored && c.Appetite == "" && c.WeightKg == 0 && c.Note == ""
}

// Appetite is how well a pet ate. It is empty when the owner did not say.
type Appetite string

// The appetites.
const (
	NormalAppetite Appetite = "normal"
	LowAppetite    Appetite = "low"
	NoAppetite     Appetite = "none"
)

func checkinKey(s Subject, sort string) table.Key {
	return table.Key{Table: table.Checkins, Partition: s.partition(), Sort: sort}
}

// Checkins lists a pet's check-ins from one date to another, oldest first. Both
// bounds are included, and an empty one is open.
func (s *Store) Checkins(ctx context.Context, pet Subject, from, to civil.Date, p Paging) (Page[Checkin], error) {
	q := table.Query{Table: table.Checkins, Partition: pet.partition(), From: dayRows + string(from), To: dayRows + string(to) + "~"}
	return list[Checkin](ctx, s, q, p, nil)
}

// Checkins is [Store.Checkins] as the Tx has left them. To keep other writers off a
// pet's days, read its episodes first and write them too.
func (tx *Tx) Checkins(ctx context.Context, pet Subject, from, to civil.Date) ([]Checkin, error) {
	page, err := tx.store.Checkins(ctx, pet, from, to, Paging{})
	days := page.Items
	for _, w := range tx.writes {
		day := civil.Date(strings.TrimPrefix(w.Item.Sort, dayRows))
		if w.Item.Key != dayKey(pet, day) || !day.Within(from, to) {
			continue
		}
		days = slices.DeleteFunc(days, func(c Checkin) bool { return c.Date == day })
		if w.Op == table.Put {
			c, badRow := decode[Checkin](w.Item)
			days, err = append(days, c), cmp.Or(err, badRow)
		}
	}
	slices.SortFunc(days, func(p, q Checkin) int { return cmp.Compare(p.Date, q.Date) })
	return days, err
}

// Checkin reads one day of a pet, which is blank if it has no check-in.
func (tx *Tx) Checkin(ctx context.Context, pet Subject, day civil.Date) (_ Checkin, found bool, _ error) {
	c, found, err := reload[Checkin](ctx, tx, dayKey(pet, day))
	if !found {
		c = Checkin{Date: day, Unscored: true}
	}
	return c, found, err
}

// PutCheckin writes a check-in of a pet that the Tx has reached.
func (tx *Tx) PutCheckin(pet Subject, c Checkin) { tx.put(table.Item{Key: dayKey(pet, c.Date)}, c) }

// DeleteCheckin leaves a day of a pet with no check-in.
func (tx *Tx) DeleteCheckin(pet Subject, day civil.Date) { tx.delete(dayKey(pet, day)) }

func dayKey(pet Subject, day civil.Date) table.Key { return checkinKey(pet, dayRows+string(day)) }
