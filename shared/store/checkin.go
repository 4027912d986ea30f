package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/ids"
	"petlore/shared/memory"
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

// Mood is what a client's audio analysis made of a pet's sounds.
type Mood struct {
	ID         string    `json:"id"` // sorts by Time
	Emotion    string    `json:"emotion"`
	Confidence int       `json:"confidence"` // 0 to 100
	Time       time.Time `json:"time"`
	Remembered bool      `json:"remembered,omitempty"` // it is part of a run that has become a fact
}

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

// Review has a pet's weights, dangerous readings and doubled doses looked at for alerts.
func (tx *Tx) Review(pet Subject) {
	tx.Enqueue(Job{Kind: Review, OwnerID: pet.OwnerID, PetID: pet.PetID})
}

// needsReview reports whether e changes a weight or a dangerous reading. A check-in looks at
// its weight in its own commit, and an import raises nothing.
func needsReview(e memory.Event) bool {
	checkin := e.Origin == memory.FromCheckin && e.ConversationID == ""
	bears := func(f *memory.Fact) bool {
		return f != nil && (f.Slot == memory.Weight && !checkin || f.Slot == memory.Measurement && care.Dangerous(f.Value, ""))
	}
	return e.Origin != memory.FromImport && slices.ContainsFunc(e.Changes, func(c memory.Change) bool { return bears(&c.After) || bears(c.Before) })
}

// Moods lists a pet's mood readings, newest first.
func (s *Store) Moods(ctx context.Context, pet Subject, p Paging) (Page[Mood], error) {
	q := prefixed(table.Checkins, pet.partition(), moodRows)
	q.Descending = true
	return list[Mood](ctx, s, q, p, nil)
}

// MoodsNear returns the latest n readings within a span of t that keep accepts,
// newest first.
func (s *Store) MoodsNear(ctx context.Context, pet Subject, t time.Time, span time.Duration, n int, keep func(Mood) bool) ([]Mood, error) {
	page, err := list(ctx, s, table.Query{
		Table: table.Checkins, Partition: pet.partition(), Descending: true,
		From: moodRows + ids.At(t.Add(-span)), To: moodRows + ids.At(t.Add(span)),
	}, Paging{Limit: n}, keep)
	return page.Items, err
}

// PutMood writes a reading of the scope's pet.
func (tx *Tx) PutMood(m Mood) {
	tx.put(table.Item{Key: checkinKey(tx.scope.subject(), moodRows+m.ID)}, m)
}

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
