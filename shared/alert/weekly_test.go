package alert

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/jobs"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

const sunday = civil.Date("2026-03-08")

var monday = sunday.AddDays(1).Start(civil.Beijing).Add(morningHour * time.Hour)

func TestLatestRun(t *testing.T) {
	for now, want := range map[string]string{
		"2026-03-09T00:59:59Z": "2026-03-02T01:00:00Z",
		"2026-03-09T01:00:00Z": "2026-03-09T01:00:00Z",
		"2026-03-15T17:00:00Z": "2026-03-09T01:00:00Z", // already Monday in Beijing
		"2027-01-01T12:00:00Z": "2026-12-28T01:00:00Z",
	} {
		at, _ := time.Parse(time.RFC3339, now)
		if got := latestRun(at).UTC().Format(time.RFC3339); got != want {
			t.Errorf("at %s: got %s, want %s", now, got, want)
		}
	}
}

// town is many owners with a pet each, who checked in on every day of the week.
type town struct {
	testing.TB
	driver   table.Driver
	pets     int
	lowEvery int // one pet in this many has had a low week
}

func resident(i int) store.Subject {
	return store.Subject{OwnerID: fmt.Sprintf("a%023d", i), PetID: fmt.Sprintf("b%023d", i)}
}

func serviceAt(d table.Driver, now time.Time) Service {
	return Service{Store: store.New(d, store.Options{Now: func() time.Time { return now }})}
}

func (w town) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// populate fills the town, so many pets to a commit.
func (w town) populate(batch int) town {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	var puts []table.Write
	st := serviceAt(spy{Driver: w.driver, commit: func(_ context.Context, writes []table.Write) error {
		for _, write := range writes {
			if write.Op == table.Put {
				puts = append(puts, write)
			}
		}
		return nil
	}}, monday).Store
	for i := range w.pets {
		pet, score := resident(i), 80
		if i%w.lowEvery == 0 {
			score = 40
		}
		w.must(st.Update(w.Context(), store.Scope{OwnerID: pet.OwnerID, PetID: pet.PetID}, func(tx *store.Tx) error {
			tx.PutOwner(store.Owner{ID: pet.OwnerID, Profile: store.Profile{Consent: true}})
			tx.PutPet(store.Pet{ID: pet.PetID, Name: "薯条", Type: "cat"})
			tx.NoteCheckedIn(pet)
			for ago := range 7 {
				tx.PutCheckin(pet, store.Checkin{Date: sunday.AddDays(-ago), Score: score})
			}
			return nil
		}))
		if (i+1)%batch == 0 || i+1 == w.pets {
			w.must(w.driver.Commit(w.Context(), puts))
			puts = nil
		}
	}
	return w
}

// work runs the weekly jobs that are due, until none is or ctx ends.
func (w town) work(ctx context.Context, s Service) {
	for shard := range store.Shards {
		for ctx.Err() == nil {
			due, err := s.Store.DueJobs(ctx, store.Weekly, shard, 1)
			if w.must(err); len(due) == 0 {
				break
			}
			if err := jobs.Run(ctx, s.Store, due[0], s.WeeklyJob); ctx.Err() == nil {
				w.must(err)
			}
		}
	}
}

// alerted counts the pets with the one inbox entry that they should have, and
// fails on any entry too many.
func (w town) alerted() (n int) {
	st := serviceAt(w.driver, monday).Store
	for i := range w.pets {
		pet := resident(i)
		account := store.Account{Owner: store.Owner{ID: pet.OwnerID}, Pets: []store.Pet{{ID: pet.PetID}}}
		inbox, err := st.Inbox(w.Context(), account, store.Paging{})
		if w.must(err); len(inbox.Items) > 1 || len(inbox.Items) == 1 && i%w.lowEvery != 0 {
			w.Fatalf("pet %d has %d inbox entries", i, len(inbox.Items))
		}
		n += len(inbox.Items)
	}
	return n
}

// spy lets a test see and fail a driver's calls.
type spy struct {
	table.Driver
	commit func(context.Context, []table.Write) error // in place of the driver's
	query  func(table.Query) error                    // before the driver's
}

func (s spy) Commit(ctx context.Context, writes []table.Write) error {
	if s.commit != nil {
		return s.commit(ctx, writes)
	}
	return s.Driver.Commit(ctx, writes)
}

func (s spy) Query(ctx context.Context, q table.Query) (table.Page, error) {
	if s.query != nil {
		if err := s.query(q); err != nil {
			return table.Page{}, err
		}
	}
	return s.Driver.Query(ctx, q)
}

func TestWeeklyKilledHalfway(t *testing.T) {
	tabletest.Each(t, func(t *testing.T, d table.Driver) {
		w := town{t, d, 40, 2}.populate(5)
		w.must(serviceAt(d, monday).StartWeekly(t.Context(), monday))

		// The process dies just after a commit: it learns nothing more, and writes nothing more.
		ctx, kill := context.WithCancel(t.Context())
		defer kill()
		var mu sync.Mutex
		raised := 0
		w.work(ctx, serviceAt(spy{Driver: d, commit: func(_ context.Context, writes []table.Write) error {
			mu.Lock()
			defer mu.Unlock()
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err := d.Commit(ctx, writes)
			if writes[0].Item.Table != table.Jobs {
				if raised++; raised == 10 {
					kill()
					return ctx.Err()
				}
			}
			return err
		}}, monday))
		if got := w.alerted(); got != 10 {
			t.Fatalf("before the restart %d pets are alerted, want 10", got)
		}

		w.work(t.Context(), serviceAt(d, monday.Add(5*time.Minute))) // the lease has run out
		if got := w.alerted(); got != 20 {
			t.Errorf("after the restart %d pets are alerted, want 20", got)
		}
	})
}

func TestWeeklySetsABadPetAside(t *testing.T) {
	tabletest.Each(t, func(t *testing.T, d table.Driver) {
		w := town{t, d, 20, 1}.populate(5)
		s := serviceAt(spy{Driver: d, query: func(q table.Query) error {
			if strings.HasSuffix(q.Partition, resident(3).PetID) {
				return errors.New("unreadable")
			}
			return nil
		}}, monday)
		w.must(s.StartWeekly(t.Context(), monday))
		if w.work(t.Context(), s); w.alerted() != 19 {
			t.Fatalf("%d pets are alerted, want all 19 others", w.alerted())
		}
		if w.work(t.Context(), serviceAt(d, monday.Add(48*time.Hour))); w.alerted() != 20 {
			t.Error("the pet that failed was not alerted once it could be")
		}
	})
}

func TestWeeklyReadsOnlyWhatItNeeds(t *testing.T) {
	tabletest.Each(t, func(t *testing.T, d table.Driver) {
		w := town{t, d, 20, 10}.populate(5)
		for _, tt := range []struct {
			name          string
			at            time.Time
			pets, recalls int64
		}{
			{"memory only of pets with an alert", monday, 20, 2},
			{"nor of those when it is a repeat", monday, 20, 0},
			{"no pet that has stopped checking in", monday.AddDate(0, 0, 21), 0, 0},
		} {
			reads := map[table.Name]*atomic.Int64{table.Checkins: {}, table.Memories: {}}
			s := serviceAt(spy{Driver: d, query: func(q table.Query) error {
				if n := reads[q.Table]; n != nil && q.From != "#checkpoint#" { // a load asks for that first
					n.Add(1)
				}
				return nil
			}}, tt.at)
			w.must(s.StartWeekly(t.Context(), tt.at))
			w.work(t.Context(), s)
			if pets, recalls := reads[table.Checkins].Load(), reads[table.Memories].Load(); pets != tt.pets || recalls != tt.recalls {
				t.Errorf("%s: read %d pets and %d memories, want %d and %d", tt.name, pets, recalls, tt.pets, tt.recalls)
			}
		}
	})
}

func TestWeeklyResumesFromItsCursor(t *testing.T) {
	db, err := bolt.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	w := town{t, db, 3 * pageSize * store.Shards / 2, 8}.populate(500)
	s := serviceAt(db, monday)
	for shard := range store.Shards {
		job := store.Job{Kind: store.Weekly, Shard: shard, Ref: monday.Format(time.RFC3339)}
		ctx, cancel := context.WithTimeout(t.Context(), pageTime) // time for one page only
		resume, ok := errors.AsType[jobs.Resume](s.WeeklyJob(ctx, job))
		if cancel(); !ok || resume.Cursor == "" {
			t.Fatalf("shard %d did not stop after a page", shard)
		}
		job.Cursor = resume.Cursor
		w.must(s.WeeklyJob(t.Context(), job))
	}
	if got, want := w.alerted(), w.pets/w.lowEvery; got != want {
		t.Errorf("%d pets are alerted, want %d", got, want)
	}
}

// BenchmarkWeekly runs every shard in turn on the embedded store, without fsync.
// One pet in ten gets an alert. Use -benchtime=1x.
func BenchmarkWeekly(b *testing.B) {
	const maxHeap = 128 << 20
	for _, pets := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(pets), func(b *testing.B) {
			var peak uint64
			for range b.N {
				peak = max(peak, timeWeekly(b, pets))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pets), "µs/pet")
			b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MB")
			if peak > maxHeap {
				b.Errorf("the heap reached %d MB, over the limit of %d", peak>>20, maxHeap>>20)
			}
		})
	}
}

func timeWeekly(b *testing.B, pets int) (peak uint64) {
	b.StopTimer()
	db, err := bolt.OpenTemp()
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	w := town{b, db, pets, 10}.populate(200)
	s := serviceAt(db, monday)
	runtime.GC()

	b.StartTimer()
	peak = peakHeap(func() {
		w.must(s.StartWeekly(b.Context(), monday))
		w.work(b.Context(), s)
	})
	b.StopTimer()
	if got := w.alerted(); got != pets/10 {
		b.Fatalf("%d pets are alerted, want %d", got, pets/10)
	}
	return peak
}

// peakHeap samples the heap, garbage included, while fn runs.
func peakHeap(fn func()) (peak uint64) {
	done := make(chan struct{})
	var sampler sync.WaitGroup
	defer sampler.Wait()
	defer close(done)
	var highest atomic.Uint64
	sampler.Go(func() {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for tick := time.Tick(5 * time.Millisecond); ; {
			metrics.Read(sample)
			highest.Store(max(highest.Load(), sample[0].Value.Uint64()))
			select {
			case <-tick:
			case <-done:
				return
			}
		}
	})
	fn()
	return highest.Load()
}
