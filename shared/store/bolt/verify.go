package bolt

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"go.etcd.io/bbolt"

	"petlore/shared/store/table"
)

// damage is the rows of a file that fail their checksums.
type damage struct {
	disposable []table.Key
	lost       []error
}

// maxNamed is how many damaged rows an error names.
const maxNamed = 20

// verify reads the whole file without the right to change it. A file with lost
// rows is never written again, so its pages need not be consistent.
func verify(path string, opts Options) (d damage, err error) {
	file, err := openFile(path, bbolt.Options{ReadOnly: true})
	if err != nil {
		return d, err
	}
	note := func(key table.Key) {
		if opts.Disposable != nil && opts.Disposable(key) {
			d.disposable = append(d.disposable, key)
		} else if len(d.lost) < maxNamed {
			d.lost = append(d.lost, damagedRow(key))
		}
	}
	err = guard(func() error {
		return file.View(func(tx *bbolt.Tx) error {
			// In this order: each step makes the next one safe to run.
			if err := verifySize(tx); err != nil {
				return err
			}
			if err := verifyContent(tx, note); err != nil || d.lost != nil {
				return err
			}
			return verifyPages(tx)
		})
	})
	return d, errors.Join(err, file.Close())
}

func verifySize(tx *bbolt.Tx) error {
	info, err := os.Stat(tx.DB().Path())
	if err == nil && info.Size() < tx.Size() {
		return fmt.Errorf("%w: it ends at byte %d of %d", errDamaged, info.Size(), tx.Size())
	}
	return err
}

func verifyContent(tx *bbolt.Tx, damaged func(table.Key)) error {
	if first, _ := tx.Cursor().First(); first == nil {
		return nil // its creator was stopped before the first commit
	}
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return errDamaged
	}
	switch format, err := strconv.Atoi(string(meta.Get([]byte(formatKey)))); {
	case err != nil:
		return errDamaged
	case format > table.Format:
		return fmt.Errorf("%w (format %d; this version reads %d)", table.ErrNewerFormat, format, table.Format)
	}
	for _, name := range bucketNames() {
		if err := verifyBucket(tx, name, damaged); err != nil {
			return err
		}
	}
	return nil
}

func verifyBucket(tx *bbolt.Tx, name string, damaged func(table.Key)) error {
	bucket := tx.Bucket([]byte(name))
	if bucket == nil {
		return fmt.Errorf("%w: %s is missing", errDamaged, name)
	}
	holdsRows := name != dueBucket && name != expiryBucket && name != metaBucket
	return bucket.ForEach(func(key, value []byte) error {
		if holdsRows && !intact(key, value) {
			damaged(decodeKey(table.Name(name), key))
		}
		return nil
	})
}

func verifyPages(tx *bbolt.Tx) error {
	var err error
	for range tx.Check() { // its messages quote stored bytes, so none is passed on
		err = fmt.Errorf("%w: its pages are inconsistent", errDamaged)
	}
	return err
}
