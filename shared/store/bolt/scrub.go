package bolt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"go.etcd.io/bbolt"
)

const (
	scrubBatch = 2048                  // pages, for which other writers wait
	readersEnd = 50 * time.Millisecond // how long a batch keeps them waiting for reads to end
	scrubPause = time.Second           // after a batch has given way to a long read
)

var errBeingRead = errors.New("a read may still need the freed pages")

// Scrub overwrites the file's unused pages with zeros. bbolt only stops pointing
// at what is deleted or replaced, so until then its bytes are still there. Reads
// and writes go on meanwhile.
func (db *DB) Scrub(ctx context.Context) (err error) {
	db.erased.Store(false)
	file, err := os.OpenFile(db.disk.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() {
		if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
			db.erased.Store(true)
			err = fmt.Errorf("scrub freed pages: %w", err)
		}
	}()
	for first := 0; ctx.Err() == nil; {
		switch err := guard(func() error { return db.scrubFrom(file, first) }); {
		case err == nil:
			first += scrubBatch
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errBeingRead):
			time.Sleep(scrubPause)
		default:
			return err
		}
	}
	return ctx.Err()
}

// scrubFrom scrubs one batch of pages, or as many as there are before io.EOF. It
// holds the right to write, so that no page is put to use under it.
func (db *DB) scrubFrom(file *os.File, first int) error {
	tx, err := db.file.Begin(true)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it wrote nothing
	if !db.awaitReaders() {
		return errBeingRead
	}
	page, zeros := make([]byte, db.pageSize), make([]byte, db.pageSize)
	for id := first; id < first+scrubBatch; id++ {
		if !unused(tx, id) {
			continue
		}
		at := int64(id) * int64(db.pageSize)
		if _, err = file.ReadAt(page, at); err == nil && !bytes.Equal(page, zeros) {
			_, err = file.WriteAt(zeros, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unused includes the pages past the last, where a commit that failed may have written.
func unused(tx *bbolt.Tx, id int) bool {
	info, err := tx.Page(id)
	return err == nil && (info == nil || info.Type == "free")
}

// awaitReaders reports whether a moment came with no read under way. Reads that
// begin after it see only the pages that are in use now.
func (db *DB) awaitReaders() bool {
	for start := time.Now(); db.readers.Load() > 0; time.Sleep(time.Millisecond) {
		if time.Since(start) > readersEnd {
			return false
		}
	}
	return true
}
