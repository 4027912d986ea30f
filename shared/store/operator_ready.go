package store

import (
	"context"
	"errors"
	"iter"
	"strings"

	"petlore/shared/store/table"
)

// Rows about the store itself.
var (
	proofKey   = table.Key{Table: table.Accounts, Partition: "store", Sort: "identity-key"}
	restoreKey = table.Key{Table: table.Accounts, Partition: "store", Sort: "restore"}
)

// Why the data must not be served.
var (
	ErrWrongKey  = errors.New("the accounts were made under another identity key, and none would be found under this one")
	ErrRestoring = errors.New("a restore into this store has not finished; run the same petlore restore again")
)

// maxWitnesses is how many owners are tried before a key is called wrong. One
// would do, unless Petlore once ran under a wrong key and made accounts.
const maxWitnesses = 20

// keyProof is the hash of the empty openid, which no owner can have.
type keyProof struct {
	Hash string `json:"hash"`
}

// Ready reports whether the data may be served by a process that hashes openids
// with hash. A key is right if it gives a stored owner's identity. That is noted,
// so that later starts take one read; until there is an owner, any key will do.
//
// Owners are looked for with scanner, or if that is nil among the jobs.
func (s *Store) Ready(ctx context.Context, hash func(openID string) string, scanner table.Scanner) error {
	var proof keyProof
	for item, err := range s.rows(ctx, prefixed(proofKey.Table, proofKey.Partition, "")) {
		switch item.Key {
		case proofKey:
			proof, err = decode[keyProof](item)
		case restoreKey:
			err = ErrRestoring
		}
		if err != nil {
			return err
		}
	}
	if proof.Hash == hash("") {
		return nil
	}
	if proof.Hash != "" {
		return ErrWrongKey
	}
	return s.proveKey(ctx, hash, scanner)
}

// UseKey refuses an account that is about to be made under another identity key
// than the others. The first account settles the key.
func (tx *Tx) UseKey(ctx context.Context, hash func(openID string) string) error {
	proof, noted, err := load[keyProof](ctx, tx, proofKey)
	switch {
	case !noted:
		tx.put(table.Item{Key: proofKey}, keyProof{hash("")})
	case proof.Hash != hash(""):
		return ErrWrongKey
	}
	return err
}

func (s *Store) proveKey(ctx context.Context, hash func(string) string, scanner table.Scanner) error {
	profiles := s.profilesWithJobs(ctx)
	if scanner != nil {
		profiles = scanner.Scan(ctx, table.Accounts)
	}
	var tried int
	var proved bool
	for item, err := range profiles {
		if err != nil {
			return err
		}
		if item.Sort != profileRow {
			continue
		}
		owner, err := decode[Owner](item)
		if err != nil {
			return err
		}
		tried++
		if proved = hash(owner.OpenID) == owner.Identity; proved || tried == maxWitnesses {
			break
		}
	}
	switch {
	case tried == 0:
		return nil
	case !proved:
		return ErrWrongKey
	}
	return s.Update(ctx, Scope{}, func(tx *Tx) error {
		tx.put(table.Item{Key: proofKey}, keyProof{hash("")})
		return nil
	})
}

// profilesWithJobs yields the profile rows of a few owners, without a scan. Whoever
// has chatted or changed a memory in the last 90 days has a visit queued or a census.
func (s *Store) profilesWithJobs(ctx context.Context) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		for _, kind := range []JobKind{Visit, Counted} {
			for shard := range Shards {
				page, err := s.driver.Query(ctx, table.Query{Table: table.Jobs, Partition: jobPartition(kind, shard), Limit: maxWitnesses})
				if err != nil {
					yield(table.Item{}, err)
					return
				}
				for _, job := range page.Items {
					ownerID, _, _ := strings.Cut(job.Sort, "#")
					profile, err := s.driver.Get(ctx, accountKey(ownerID, profileRow))
					if !errors.Is(err, table.ErrNotFound) && !yield(profile, err) {
						return
					}
				}
			}
		}
	}
}

// Probe reports whether a table can be read by its keys, and Jobs also by due
// time. It looks in a partition that holds nothing.
func (s *Store) Probe(ctx context.Context, name table.Name) error {
	q := table.Query{Table: name, Partition: "probe", From: "probe", Limit: 1}
	_, err := s.driver.Query(ctx, q)
	if err == nil && name == table.Jobs {
		q.ByDue = true
		_, err = s.driver.Query(ctx, q)
	}
	return err
}
