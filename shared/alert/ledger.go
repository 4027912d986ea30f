package alert

import (
	"context"
	"errors"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/notify"
	"petlore/shared/store"
)

const (
	keptEpisodes = 8  // of each kind: as many as one commit can reword for a whole family
	confidence   = 90 // of an inferred fact; enough for it to be volunteered for some weeks
)

// Ledger is a pet's episodes within one update.
type Ledger struct {
	tx       *store.Tx
	access   store.Access
	now      time.Time
	episodes []store.Episode
}

// Update is [store.Store.Update] with a pet's ledger open. It may store text if
// the owner consents; if not, alerts still reach the inbox but become no facts.
func Update(ctx context.Context, st *store.Store, a store.Access, fn func(*store.Tx, *Ledger) error) error {
	scope := a.Scope()
	scope.Text = a.Consents()
	return st.Update(ctx, scope, func(tx *store.Tx) error {
		episodes, err := tx.Episodes(ctx)
		if err != nil {
			return err
		}
		return fn(tx, &Ledger{tx, a, st.Now().In(a.Zone()), episodes})
	})
}

// Raise raises alerts in an update of their own.
func Raise(ctx context.Context, st *store.Store, a store.Access, alerts []Alert) error {
	if len(alerts) == 0 {
		return nil
	}
	return Settle(ctx, st, a, func(told Alert) (Alert, bool) { return told, true }, alerts)
}

// Settle is [Ledger.Settle] in an update of its own.
func Settle(ctx context.Context, st *store.Store, a store.Access, recheck Recheck, current []Alert) error {
	err := Update(ctx, st, a, func(_ *store.Tx, l *Ledger) error {
		_, err := l.Settle(ctx, recheck, current)
		return err
	})
	if errors.Is(err, fault.ConsentRequired) && a.Consent { // withdrawn since a was read
		a.Consent = false
		return Settle(ctx, st, a, recheck, current)
	}
	return err
}

// Recheck says what the record now makes of an alert that was told, and whether
// that holds. One that the caller has no evidence on comes back as it is.
type Recheck func(told Alert) (now Alert, holds bool)

// Settle brings what was told into line with what holds, and returns what it has
// raised. An earlier alert that holds gets its new figures, in the inbox and in
// memory, and is not sent again. One that does not is withdrawn from both. Then
// each of current is raised, if it is wanted and nothing still standing covers it.
func (l *Ledger) Settle(ctx context.Context, recheck Recheck, current []Alert) ([]Notice, error) {
	for i := range l.episodes {
		if err := l.revise(ctx, &l.episodes[i], recheck); err != nil {
			return nil, err
		}
	}
	raised := []Notice{}
	for _, al := range current {
		covered := func(e store.Episode) bool { return !e.Withdrawn && toldIn(e).covers(al) }
		if !Wanted(l.access.Pet, al.Kind) || slices.ContainsFunc(l.episodes, covered) {
			continue
		}
		if err := l.raise(ctx, al); err != nil {
			return nil, err
		}
		if !l.access.Pet.Mutes(al.Kind) {
			raised = append(raised, al.Notice(l.access))
		}
	}
	return raised, nil
}

func (l *Ledger) raise(ctx context.Context, al Alert) error {
	factID, err := l.remember(ctx, al)
	if err != nil {
		return err
	}
	entryID, err := l.post(ctx, al)
	var alike []int
	for i, e := range l.episodes {
		if al.sameMatter(toldIn(e)) {
			alike = append(alike, i)
		}
	}
	if len(alike) >= keptEpisodes {
		l.episodes = slices.Delete(l.episodes, alike[0], alike[0]+1)
	}
	l.episodes = append(l.episodes, al.episode(factID, entryID))
	l.Hold()
	return err
}

func toldIn(e store.Episode) Alert {
	return Alert{Kind: e.Kind, Care: e.Care, Name: e.Name, From: e.From, To: e.To, Count: e.Count, Was: e.Was, Now: e.Now}
}

func (al Alert) episode(factID, entryID string) store.Episode {
	return store.Episode{
		Kind: al.Kind, Care: al.Care, Name: al.Name, From: al.From, To: al.To, Count: al.Count, Was: al.Was, Now: al.Now,
		MemoryID: factID, NotificationID: entryID,
	}
}

// post puts al in the inbox of everyone who wants it, and returns the id that
// their entries share.
func (l *Ledger) post(ctx context.Context, al Alert) (string, error) {
	id := ids.At(l.now)
	everyone, err := l.everyone(ctx)
	for _, to := range everyone {
		words := al.words(to)
		n := store.Notification{ID: id, PetID: to.Pet.ID, Kind: al.Kind, Title: words.Title, Message: words.Message, CreatedAt: l.now.UTC()}
		if al.Care != "" {
			n.Care, n.CareName = al.Care, al.Name
		}
		switch {
		case to.Pet.Mutes(al.Kind), al.Kind == store.FollowUpDue && to.ID != l.access.ID:
		case al.Kind == store.Birthday: // not worth one of their subscriptions
			n.Status = store.InboxOnly
			l.tx.PutNotificationFor(to.ID, n)
		default:
			notify.Post(l.tx, to.ID, n)
		}
	}
	return id, err
}

// everyone returns the pet's family. The person acting is as this update has them,
// which may be with a unit of weight that is not stored yet.
func (l *Ledger) everyone(ctx context.Context) ([]store.Access, error) {
	all, err := l.tx.Everyone(ctx, l.access)
	for i := range all {
		if all[i].ID == l.access.ID {
			all[i].Profile = l.access.Profile
		}
	}
	return all, err
}

// Hold writes the ledger, changed or not, so that of two updates which hold it
// the second sees all that the first wrote.
func (l *Ledger) Hold() { l.tx.PutEpisodes(l.episodes) }

func (l *Ledger) remember(ctx context.Context, al Alert) (id string, err error) {
	return l.Remember(ctx, memory.Claim{
		Category: memory.Health, Content: al.words(l.access).Fact, Date: al.To, Source: memory.Inferred, Confidence: confidence,
	})
}

// Remember adds what check-ins show to the pet's memory, and returns the id of
// the new fact. There is none without consent, when memory is full, or when the
// claim repeats a known fact; none of these holds up a check-in or an alert.
func (l *Ledger) Remember(ctx context.Context, c memory.Claim) (id string, err error) {
	if c.Content == "" || !l.access.Consents() {
		return "", nil
	}
	d, err := l.Draft(ctx)
	if err != nil {
		return "", err
	}
	out, err := d.Add(c)
	if errors.Is(err, fault.TooLarge) || out.Action == memory.Renew {
		return "", nil
	}
	return out.Fact.ID, err
}

// Draft opens the pet's memory, which nothing loads until it is needed.
func (l *Ledger) Draft(ctx context.Context) (*memory.Draft, error) {
	return l.tx.Draft(ctx, memory.Pet, memory.Occasion{Now: l.now, Origin: memory.FromCheckin})
}
