// Package importer moves data in from a WeChat cloud database, or from Petlore's
// own export.
//
// It works in three steps. [readTable] reads each file. A [plan] maps the rows
// to owners, pets and facts, and touches no store. A [writer] then adds what the
// store has never held, so an import can be repeated or interrupted.
package importer

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"petlore/shared/account"
)

const parallelOwners = 8

// File is a file to import.
type File struct {
	Name string
	Data []byte
}

// Importer writes files into a store.
type Importer struct {
	Sessions account.Sessions
	Records  account.Records

	// Consent says that the owners agreed, in the old app, to their words being
	// stored. It never overrides an owner who has withdrawn.
	Consent bool

	// Erased lets in the pets and accounts that were erased after an earlier import.
	Erased bool

	// Collection is what to take a file for when neither its name nor its
	// columns say. It may be empty.
	Collection string

	// Encoding, such as "gbk", is that of the files which have no byte-order mark.
	// If it is empty they must be UTF-8.
	Encoding string

	// Progress, if set, is called after each owner, one call at a time.
	Progress func(done, owners int)
}

// Run imports files, given in any order. What is wrong with them is in the
// report. An error means that the store failed; what went in until then stays.
func (im Importer) Run(ctx context.Context, files ...File) (Report, error) {
	if im.Collection != "" && collectionNamed(im.Collection) == nil {
		return Report{}, fmt.Errorf("there is no collection %q: %s", im.Collection, collectionNames)
	}
	files, err := decode(files, im.Encoding)
	if err != nil {
		return Report{}, err
	}
	r := &reporter{noted: map[Remark]bool{}}
	owners := newPlan(r, im.Records.Store.Now(), files, im.Collection).owners

	var (
		mu   sync.Mutex
		done int
	)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelOwners)
	for _, o := range owners {
		g.Go(func() error {
			if err := (writer{im, r}).owner(ctx, o); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if done++; im.Progress != nil {
				im.Progress(done, len(owners))
			}
			return nil
		})
	}
	err = g.Wait()
	return r.finish(), err
}
