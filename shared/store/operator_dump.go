package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/ids"
	"petlore/shared/store/table"
)

const (
	dumpWorkers = 8
	maxUnrest   = 5 * time.Minute // for which a dump waits for one owner's rows to stand still
)

// DumpByOwner passes every row to emit, for tables in use whose scan is no
// snapshot. A plain scan could pair a memory's facts of one minute with its log of
// the next, and the facts between would be lost at the next change. So each
// owner's rows are read until two readings in a row agree, and are as they were at
// one moment. Different owners are of different moments.
//
// The remains of an erased account are left out.
func (s *Store) DumpByOwner(ctx context.Context, scanner table.Scanner, emit func(table.Item) error) error {
	var mu sync.Mutex
	emitAll := func(items ...table.Item) error {
		mu.Lock()
		defer mu.Unlock()
		for _, item := range items {
			if err := emit(item); err != nil {
				return err
			}
		}
		return nil
	}
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(1 + dumpWorkers)
	g.Go(func() error {
		for item, err := range scanner.Scan(ctx, table.Names()...) {
			switch ownerID := ownerOfRow(item); {
			case err != nil:
			case ownerID == "":
				err = emitAll(item)
			case item.Key == accountKey(ownerID, profileRow):
				g.Go(func() error {
					items, err := s.settledRows(ctx, ownerID)
					if err != nil {
						return err
					}
					if items, err = relinked(items); err != nil {
						return err
					}
					return emitAll(items...)
				})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return g.Wait()
}

// relinked returns an owner's rows with the links that lead to their families, in
// place of those that lead to other people's. A link lies with its member, who is
// read at another moment, so a copied one might not agree with its family.
func relinked(items []table.Item) ([]table.Item, error) {
	var out []table.Item
	for _, item := range items {
		if !strings.HasPrefix(item.Sort, linkRows) {
			out = append(out, item)
		}
		if !strings.HasPrefix(item.Sort, familyRows) {
			continue
		}
		f, err := decode[family](item)
		if err != nil {
			return nil, err
		}
		to, _ := json.Marshal(link{ownerOfRow(item), f.PetID}) // it is two strings
		for _, m := range f.Members {
			out = append(out, table.Item{Key: linkKey(m.PersonID, f.PetID), Version: item.Version, Data: to})
		}
	}
	return out, nil
}

// ownerOfRow returns the owner among whose rows ownersRows finds this one, or "".
func ownerOfRow(item table.Item) string {
	key := item.Partition
	switch {
	case item.Table == table.Jobs:
		key = item.Sort
	case item.Table == table.Accounts && item.Sort == identityRow:
		id, _ := decode[Identity](item) // a row that cannot be read is copied as it is
		key = id.OwnerID
	case item.Table == table.Accounts:
		_, key, _ = strings.Cut(key, accountKey("", "").Partition)
	}
	if id, _, _ := strings.Cut(key, "#"); ids.Valid(id) {
		return id
	}
	return ""
}

// settledRows returns an owner's rows as they were at one moment. Every commit
// has a version of its own, so rows that read the same twice did not change between.
func (s *Store) settledRows(ctx context.Context, ownerID string) ([]table.Item, error) {
	same := func(a, b table.Item) bool { return a.Key == b.Key && a.Version == b.Version }
	var last []table.Item
	for start, n := s.Now(), 0; n < 2 || s.Now().Sub(start) < maxUnrest; n++ {
		items, err := s.ownersRows(ctx, ownerID)
		if err != nil || slices.EqualFunc(items, last, same) {
			return items, err
		}
		last = items
	}
	return nil, fmt.Errorf("the data of the owner %s has not stopped changing for %v", ownerID, maxUnrest)
}

// ownersRows reads an owner's holdings and identity, or nothing if the account is erased.
func (s *Store) ownersRows(ctx context.Context, ownerID string) ([]table.Item, error) {
	owner, found, err := s.Owner(ctx, ownerID)
	if !found {
		return nil, err
	}
	pets, err := all[Pet](ctx, s, accountQuery(ownerID, petRows))
	if err != nil {
		return nil, err
	}
	var items []table.Item
	for _, h := range (Account{Owner: owner, Pets: pets}).holdings() {
		for item, err := range s.rows(ctx, h.query) {
			if err != nil {
				return nil, err
			}
			if ownerOfRow(item) == ownerID {
				items = append(items, item)
			}
		}
	}
	return items, nil
}
