// Package bolt keeps the tables in one bbolt file.
//
// Each table is a bucket, and three more buckets serve them all:
//
//	<table>   partition, sort                 → row
//	due       partition, due, NUL, sort       → sort
//	expiry    time, table, NUL, partition, sort
//	meta      "format"                        → table.Format
//
// A partition is prefixed with its length, so that none is a prefix of another.
package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"petlore/shared/store/table"
)

// Why a data file cannot be used, besides table.ErrNewerFormat.
var (
	errLocked  = errors.New("the file is in use by another process")
	errDamaged = errors.New("the file is damaged, or is not a Petlore data file")
)

const (
	dueBucket    = "due"
	expiryBucket = "expiry"
	metaBucket   = "meta"
	formatKey    = "format"

	lockTimeout = 500 * time.Millisecond
	fileMode    = 0o600

	// A write that outgrows the file's mapping waits for every reader, and a Scan
	// may read for minutes. So the mapping starts large: it takes no memory.
	mappedBytes = min(64<<30, math.MaxInt/4)
	growBytes   = 256 << 10
)

// DB is a table.Driver on a file, which it holds locked until Close.
type DB struct {
	file     *bbolt.DB
	temp     bool
	pageSize int
	disk     *disk

	readers atomic.Int64 // reads under way
	erased  atomic.Bool  // DeleteAll has run since the last Scrub

	waiting chan *commit
	turn    chan struct{} // held by whoever is writing the waiting commits
}

// Options say what to do about rows that fail their checksums.
type Options struct {
	// Disposable picks those that can be done without. They are dropped.
	Disposable func(table.Key) bool
	// Salvage opens a file with others for reading only, instead of refusing it.
	Salvage bool
}

// Open opens the data file at path, or creates it. An existing file is read
// through first, and left untouched if it is damaged or from a newer version.
// Every write is on disk by the time it returns.
func Open(path string) (*DB, error) { return Options{}.Open(path) }

// Open is [Open] with these options.
func (o Options) Open(path string) (*DB, error) {
	db, err := o.open(path, false)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

// OpenTemp opens an empty store that never waits for the disk, and that Close
// removes.
func OpenTemp() (*DB, error) {
	f, err := os.CreateTemp("", "petlore-*.db")
	if err != nil {
		return nil, fmt.Errorf("open a temporary store: %w", err)
	}
	_ = f.Close() // nothing was written
	db, err := Options{}.open(f.Name(), true)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open a temporary store: %w", err), os.Remove(f.Name()))
	}
	return db, nil
}

// Close waits for running calls and releases the file. If rows have been erased
// since the last [DB.Scrub], it scrubs first.
func (db *DB) Close() (err error) {
	path := db.file.Path() // empty once closed
	if db.erased.Load() && !db.temp && path != "" {
		err = db.Scrub(context.Background())
	}
	err = errors.Join(err, db.file.Close())
	if db.temp && path != "" {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func (o Options) open(path string, temp bool) (*DB, error) {
	var found damage
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if found, err = verify(path, o); err != nil {
			return nil, err
		}
	}
	if found.lost != nil && !o.Salvage {
		return nil, fmt.Errorf("%w:\n%w", errDamaged, errors.Join(found.lost...))
	}
	opts := bbolt.Options{NoSync: temp, NoGrowSync: temp, ReadOnly: found.lost != nil}
	if !temp && runtime.GOOS != "windows" { // where the file would grow to that size
		opts.InitialMmapSize = mappedBytes
	}
	file, err := openFile(path, opts)
	if err != nil {
		return nil, err
	}
	file.AllocSize = growBytes
	if !opts.ReadOnly {
		if err := guard(func() error { return file.Update(found.prepare) }); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return &DB{
		file: file, temp: temp, pageSize: file.Info().PageSize, disk: &disk{path: path},
		waiting: make(chan *commit, maxGroup), turn: make(chan struct{}, 1),
	}, nil
}

func openFile(path string, opts bbolt.Options) (file *bbolt.DB, err error) {
	opts.Timeout = lockTimeout
	opts.FreelistType = bbolt.FreelistMapType
	err = guard(func() error {
		file, err = bbolt.Open(path, fileMode, &opts)
		return err
	})
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, errLocked
	case err != nil && opts.ReadOnly && !fromSystem: // all it did was read the header
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return file, err
}

func bucketNames() []string {
	names := []string{dueBucket, expiryBucket, metaBucket}
	for _, name := range table.Names() {
		names = append(names, string(name))
	}
	return names
}

// prepare makes the buckets that are missing, and drops the disposable rows.
func (d damage) prepare(tx *bbolt.Tx) error {
	for _, name := range bucketNames() {
		if _, err := tx.CreateBucketIfNotExists([]byte(name)); err != nil {
			return err
		}
	}
	for _, key := range d.disposable {
		slog.Warn("dropped a row that can be made again", "error", damagedRow(key))
		if err := remove(tx, row{table.Item{Key: key}}); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte(strconv.Itoa(table.Format)))
}

// guard runs f, and reports the panics and memory faults with which bbolt
// meets a bad page as errDamaged.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	return f()
}

func (db *DB) view(ctx context.Context, f func(*bbolt.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	db.readers.Add(1)
	defer db.readers.Add(-1)
	return guard(func() error { return db.file.View(f) })
}

func (db *DB) update(ctx context.Context, f func(*bbolt.Tx) error) error {
	return guard(func() error {
		var refusal error
		err := db.file.Update(func(tx *bbolt.Tx) error {
			if refusal = ctx.Err(); refusal == nil { // checked after the wait for the one write lock
				refusal = f(tx)
			}
			return refusal
		})
		if err != nil && refusal == nil {
			db.disk.failed(err)
		}
		return err
	})
}
