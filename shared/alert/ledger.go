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

// Open reads the ledger of a's pet within an update. Without the person's consent
// alerts still reach the inbox, but become no facts.
func Open(ctx context.Context, tx *store.Tx, a store.Access, now time.Time) (*Ledger, error) {
	episodes, err := tx.Episodes(ctx, a.Subject())
	return &Ledger{tx, a, now.In(a.Zone()), episodes}, err
}

// update runs fn on a pet's ledger, in an update of its own.
func (s Service) update(ctx context.Context, a store.Access, fn func(*Ledger) ([]Notice, error)) error {
	err := s.Store.Update(ctx, a.Scope(), func(tx *store.Tx) error {
		l, err := Open(ctx, tx, a, s.Store.Now())
		if err == nil {
			_, err = fn(l)
		}
		return err
	})
	if errors.Is(err, fault.ConsentRequired) && a.Consent { // withdrawn since a was read
		a.Consent = false
		return s.update(ctx, a, fn)
	}
	return err
}

// raise raises alerts in an update of their own.
func (s Service) raise(ctx context.Context, a store.Access, alerts ...Alert) error {
	if len(alerts) == 0 {
		return nil
	}
	return s.update(ctx, a, func(l *Ledger) ([]Notice, error) {
		return l.settle(ctx, func(told Alert) (Alert, bool) { return told, true }, alerts)
	})
}

// judge says what the record now makes of an alert that was told, and whether
// that holds. One that the caller has no evidence on comes back as it is.
type judge func(told Alert) (now Alert, holds bool)

// settle brings what was told into line with what holds, and returns what it has
// raised. An earlier alert that holds gets its new figures, in the inbox and in
// memory, and is not sent again. One that does not is withdrawn from both. Then
// each of current is raised, if it is wanted and nothing still standing covers it.
func (l *Ledger) settle(ctx context.Context, recheck judge, current []Alert) ([]Notice, error) {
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
	l.hold()
	return err
}

func toldIn(e store.Episode) Alert {
	return Alert{Kind: e.Kind, Care: e.Care, Name: e.Name, From: e.From, To: e.To, Count: e.Count, Was: e.Was, Now: e.Now, Reading: e.Reading}
}

func (al Alert) episode(factID, entryID string) store.Episode {
	return store.Episode{
		Kind: al.Kind, Care: al.Care, Name: al.Name, From: al.From, To: al.To, Count: al.Count, Was: al.Was, Now: al.Now,
		Reading: al.Reading, MemoryID: factID, NotificationID: entryID,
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

// hold writes the ledger, changed or not, so that of two updates which hold it
// the second sees all that the first wrote.
func (l *Ledger) hold() { l.tx.PutEpisodes(l.access.Subject(), l.episodes) }

// remember adds an alert to the pet's memory, and returns the id of the new fact.
// There is none without consent, when memory is full, or when it repeats a known
// fact; none of these holds up the alert.
func (l *Ledger) remember(ctx context.Context, al Alert) (id string, err error) {
	content := al.fact(l.access)
	if content == "" || !l.access.Consents() {
		return "", nil
	}
	d, err := l.draft(ctx)
	if err != nil {
		return "", err
	}
	l.tx.StoresText()
	out, err := d.Add(memory.Claim{
		Category: memory.Health, Content: content, Date: al.To, Source: memory.Inferred, Origin: memory.FromCheckin, Confidence: confidence,
	})
	if errors.Is(err, fault.TooLarge) || out.Action == memory.Renew {
		return "", nil
	}
	return out.Fact.ID, err
}

// draft opens the pet's memory, which nothing loads until it is needed.
func (l *Ledger) draft(ctx context.Context) (*memory.Draft, error) {
	return l.tx.DraftFor(ctx, l.access.Pet.ID, memory.Occasion{Now: l.now, Origin: memory.FromCheckin})
}
