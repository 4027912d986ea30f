// Package store keeps Petlore's records on any [table.Driver].
//
// Reads are methods of [Store]. Every write happens inside [Store.Update], which
// commits it atomically, together with the jobs it gives rise to, and only
// while the person who makes it exists and has the right to its pet.
//
// A pet's record lies with its owner, whoever adds to it. Conversations and the
// inbox lie with each person.
//
// The files are grouped by the start of their names:
//
//	tx, access, rows                  the commit, the right to make it, and reading rows
//	account, family, memory,          one group for each kind of record
//	conversation, checkin, reminder
//	job                               work that is owed
//	holdings                          all of one owner's rows, for export and erasure
//	operator                          start-up checks, backups and counts, across owners
//
// They are one package so that a [Tx] need not export a raw write, which would
// let a caller pass by the check of access.
//
// Keys hold nothing but our own ids, hashes and dates:
//
//	Table          Partition          Sort
//	Accounts       owner#<owner>      account#profile, account#consent, account#habits,
//	                                  account#pet#<pet>, account#asked#<pet>, replay#<hash>,
//	                                  inbox#<notification>, imported#<hash>,
//	                                  account#family#<own pet>, account#shared#<another's pet>
//	               invite#<hash>      pet
//	               identity#<hash>    owner, usage#<day>, usage#jobs#<day>, limit
//	               store              identity-key, restore
//	Memories       <owner>#<subject>  #checkpoint#<part>, #head, fact#<fact>, vector#<fact>
//	MemoryEvents   <owner>#<subject>  <seq>
//	Conversations  <owner>            head#<conversation>, turn#<conversation>#<n>, read#<subject>
//	Checkins       <owner>#<pet>      day#<date>, mood#<reading>, episodes,
//	                                  reminders, occurrence#<date>T<time>#<reminder>
//	Jobs           <kind>#<shard>     <owner>#<pet>#<ref>
//
// A subject is a pet's id, or the owner's own for facts about the owner. A row
// about a pet that lies outside the pet's partitions names it in its key or in a
// field petId, by which erasure finds it.
//
// The parts of a job's key that do not apply are empty. Jobs also holds rows that
// are never due: the kinds [CheckedIn], [Counted], [Spent] and [Rated], and under
// weekly#0 ##latest the time of the last weekly run.
package store

import (
	"cmp"
	"context"
	"time"

	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// Store reads and writes records. It is safe for concurrent use, and any number
// of stores may share the same tables.
type Store struct {
	driver  table.Driver
	opts    Options
	sets    *setCache
	writers [writerLocks]chan struct{}
}

// Options configure a Store. All are optional.
type Options struct {
	Now func() time.Time

	// EmbedModel names the embedding model in use. Without one, vectors are
	// neither loaded nor asked for.
	EmbedModel string

	// OnDue is told of each job that is due as soon as it is committed. It is
	// only a hint: a job that OnDue drops is found by the sweep.
	OnDue func(context.Context, Job)
}

// New returns a store on driver.
func New(driver table.Driver, opts Options) *Store {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.OnDue == nil {
		opts.OnDue = func(context.Context, Job) {}
	}
	s := &Store{driver: table.Limited(driver), opts: opts, sets: newSetCache()}
	for i := range s.writers {
		s.writers[i] = make(chan struct{}, 1)
	}
	return s
}

// Now returns the time by the store's clock, which is the product's only one.
func (s *Store) Now() time.Time { return s.opts.Now() }

// Subject names one memory: a pet's, or without PetID the owner's own.
type Subject struct {
	OwnerID string
	PetID   string
}

// Kind says which of the two it is.
func (s Subject) Kind() memory.SubjectKind {
	if s.PetID == "" {
		return memory.Owner
	}
	return memory.Pet
}

func (s Subject) id() string        { return cmp.Or(s.PetID, s.OwnerID) }
func (s Subject) partition() string { return s.OwnerID + "#" + s.id() }
