package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"petlore/shared/store/table"
)

// Shards is how many partitions each kind of job is spread over. Changing it
// would strand the jobs already stored.
const Shards = 8

// JobKind names a kind of background work.
type JobKind string

// The kinds of job.
const (
	Extract   JobKind = "extract"   // read a conversation's new turns
	Summarize JobKind = "summarize" // fold a conversation's old turns
	Embed     JobKind = "embed"     // give a subject's facts their vectors
	Cue       JobKind = "cue"       // ask the model for the cues of a pet's facts that have none
	Weekly    JobKind = "weekly"    // look at the week of a shard's pets, or of one pet
	CheckedIn JobKind = "checkedin" // never due: how Weekly finds a pet
	Review    JobKind = "weigh"     // look at a pet's weights and emergencies for alerts
	Send      JobKind = "send"      // push an inbox entry through WeChat
	Remind    JobKind = "remind"    // tell of a pet's vaccine, deworming or birthday, and wait for the next
	Timer     JobKind = "timer"     // raise the reminders that were set for a pet, and wait for the next
	Morning   JobKind = "morning"   // ask how a pet is, after a chat advised a vet
	Erase     JobKind = "erase"     // remove the rows of an erased pet or account
	Visit     JobKind = "visit"     // tidy a subject's memory and take its census
	Health    JobKind = "health"    // publish the health figures
	Counted   JobKind = "census"    // never due: the Census that a visit leaves
	Spent     JobKind = "spending"  // never due: a Spending
	Rated     JobKind = "feedback"  // never due: a Feedback
)

// JobKinds lists every kind of row in the Jobs table. Export and erasure go by
// it, so a commit refuses a kind that is not here.
func JobKinds() []JobKind {
	return []JobKind{Extract, Summarize, Embed, Cue, Weekly, CheckedIn, Review, Send, Remind, Timer, Morning, Erase, Visit, Health, Counted, Spent, Rated}
}

func checkJobKind(key table.Key) error {
	if kind := kindOfJob(key); key.Table == table.Jobs && !slices.Contains(JobKinds(), kind) {
		return fmt.Errorf("job kind %q is not listed in store.JobKinds", kind)
	}
	return nil
}

func kindOfJob(key table.Key) JobKind {
	kind, _, _ := strings.Cut(key.Partition, "#")
	return JobKind(kind)
}

// Job is work to be done later. Kind, OwnerID, PetID and Ref identify it: enqueuing the
// same work again replaces the job instead of adding another.
type Job struct {
	Kind    JobKind `json:"kind"`
	OwnerID string  `json:"ownerId,omitempty"`
	PetID   string  `json:"petId,omitempty"`
	Ref     string  `json:"ref,omitempty"`   // what it is about, such as a conversation's id
	Shard   int     `json:"shard,omitempty"` // only of a job that has no owner

	Due      time.Time `json:"due,omitzero"`     // zero for now; while leased, the end of the lease
	Cursor   string    `json:"cursor,omitempty"` // where a long job resumes
	Leased   bool      `json:"leased,omitempty"`
	Attempts int       `json:"attempts,omitempty"`
	Parked   bool      `json:"parked,omitempty"`

	LeaseID string    `json:"leaseId,omitempty"`
	Again   time.Time `json:"again,omitzero"` // when it is due once more, if it was queued again while leased
}

func shardOf(ownerID string) int { return int(crc32.ChecksumIEEE([]byte(ownerID)) % Shards) }

func jobPartition(kind JobKind, shard int) string { return fmt.Sprintf("%s#%d", kind, shard) }

func jobsQuery(kind JobKind, ownerID string) table.Query {
	return prefixed(table.Jobs, jobPartition(kind, shardOf(ownerID)), ownerID+"#")
}

func (j Job) key() table.Key {
	if j.OwnerID != "" {
		j.Shard = shardOf(j.OwnerID)
	}
	return table.Key{Table: table.Jobs, Partition: jobPartition(j.Kind, j.Shard), Sort: j.OwnerID + "#" + j.PetID + "#" + j.Ref}
}

func dueKey(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// dueBy returns the upper bound on the keys of the jobs that are due at t.
func dueBy(t time.Time) string { return dueKey(t) + "~" }

// Enqueue commits a job with its cause. If the job is running, it will run once
// more afterwards, not a second time beside itself.
func (tx *Tx) Enqueue(j Job) {
	if j.Due.IsZero() {
		j.Due = tx.store.Now()
	}
	tx.jobs = append(slices.DeleteFunc(tx.jobs, func(o Job) bool { return o.key() == j.key() }), j)
}

// writeJobs turns the enqueued jobs into rows, and leaves in tx.jobs those that
// are free to be started.
func (tx *Tx) writeJobs(ctx context.Context) {
	tx.jobs = slices.DeleteFunc(tx.jobs, func(j Job) bool {
		stored, _, err := tx.Job(ctx, j)
		tx.err = errors.Join(tx.err, err)
		running := stored.Leased && stored.Due.After(tx.store.Now())
		if running {
			stored.Again = j.Due
			j = stored
		}
		tx.putJob(j)
		return running
	})
}

func (tx *Tx) putJob(j Job) {
	due := dueKey(j.Due)
	if j.Kind == Timer {
		due += j.PetID // so that those of one moment can be read in pages
	}
	tx.put(table.Item{Key: j.key(), Due: due}, j)
}

// Job reads the stored state of the job that j identifies, once in a Tx.
func (tx *Tx) Job(ctx context.Context, j Job) (Job, bool, error) {
	stored, seen := tx.stored[j.key()]
	if !seen {
		var err error
		if stored, _, err = load[Job](ctx, tx, j.key()); err != nil {
			return Job{}, false, err
		}
		tx.stored[j.key()] = stored
	}
	return stored, stored.Kind != "", nil
}

// Lease commits j as taken until a moment, and returns it as Settle needs it.
func (tx *Tx) Lease(j Job, until time.Time) Job {
	j.Leased, j.LeaseID, j.Due, j.Again = true, tx.id, until, time.Time{}
	tx.putJob(j)
	return j
}

// Settle ends a lease: the job is removed, or replaced by next if that is not
// nil. One that has been erased or leased anew meanwhile is left as it is. The
// next run is the sweep's to start, so a job never chains itself.
func (s *Store) Settle(ctx context.Context, leased Job, next *Job) error {
	return s.Update(ctx, Scope{}, func(tx *Tx) error {
		stored, _, err := tx.Job(ctx, leased)
		if err != nil || stored.LeaseID != leased.LeaseID {
			return err
		}
		j := Job{Kind: leased.Kind, OwnerID: leased.OwnerID, PetID: leased.PetID, Ref: leased.Ref, Shard: leased.Shard, Due: stored.Again}
		if next != nil {
			j.Cursor, j.Attempts, j.Parked = next.Cursor, next.Attempts, next.Parked
			if due := cmp.Or(next.Due, s.Now()); j.Due.IsZero() || due.Before(j.Due) {
				j.Due = due
			}
		}
		if j.Due.IsZero() {
			tx.Cancel(j)
		} else {
			tx.putJob(j)
		}
		return nil
	})
}

// DueJobs returns up to limit jobs of one kind and shard whose time has come,
// the longest overdue first. The list may lag a moment behind commits.
func (s *Store) DueJobs(ctx context.Context, kind JobKind, shard, limit int) ([]Job, error) {
	return all[Job](ctx, s, table.Query{
		Table: table.Jobs, Partition: jobPartition(kind, shard), ByDue: true, To: dueBy(s.Now()), Limit: limit,
	})
}

// JobsOf returns an owner's jobs of one kind.
func (s *Store) JobsOf(ctx context.Context, kind JobKind, ownerID string) ([]Job, error) {
	return all[Job](ctx, s, jobsQuery(kind, ownerID))
}

// Cancel removes a job that is no longer needed.
func (tx *Tx) Cancel(j Job) { tx.delete(j.key()) }
