package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
)

// Folder is the path of a folder that holds the data.
type Folder string

// The files of a Folder. A secret's file stands in for its variable when that is unset.
const (
	dataFile        = "petlore.db"
	tokenSecretFile = "token-secret"
	identityKeyFile = "identity-key"
)

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// Exists reports whether the folder may hold data: it is not known to have none.
func (f Folder) Exists() bool {
	_, err := os.Stat(f.path(dataFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Tables opens the data file, and creates it and the folder if need be.
func (f Folder) Tables() (*bolt.DB, error) { return f.tables(false) }

func (f Folder) tables(salvage bool) (*bolt.DB, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, err
	}
	path := f.path(dataFile)
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return nil, fmt.Errorf("%s is empty (0 bytes), so whatever it held is lost; remove it, then restore a backup or start anew", path)
	}
	db, err := bolt.Options{Disposable: store.Derived, Salvage: salvage}.Open(path)
	if errors.Is(err, table.ErrDamagedRow) {
		return nil, fmt.Errorf("%w\n`petlore backup` saves every other row; restore that, or an earlier backup, into a new folder", err)
	}
	return db, err
}

// OpenLocal returns an app on the data in a folder, which it creates if need be.
// It refuses what [Open] refuses. The caller closes the database.
func OpenLocal(dir string, vars map[string]string, dev bool) (*App, *bolt.DB, error) {
	return Folder(dir).open(vars, dev, false)
}

// Salvage is [OpenLocal] for a backup. It opens a file with damaged rows too, for reading only.
func (f Folder) Salvage(vars map[string]string) (*App, *bolt.DB, error) {
	return f.open(vars, false, true)
}

func (f Folder) open(vars map[string]string, dev, salvage bool) (*App, *bolt.DB, error) {
	s, err := ParseSettings(vars)
	if err != nil {
		return nil, nil, err
	}
	db, err := f.tables(salvage)
	if err != nil {
		return nil, nil, err
	}
	a, err := f.start(s, db, dev)
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return a, db, nil
}

// start keeps the keys that it had to make only once the data has been found
// ready. The lock on db keeps two processes from both making them.
func (f Folder) start(s Settings, db *bolt.DB, dev bool) (*App, error) {
	k, err := f.keysFor(s)
	if err != nil {
		return nil, err
	}
	s.IdentityKey, s.TokenSecret = k.identity, k.token
	a, err := New(s, Options{Driver: db, Dev: dev})
	if err == nil {
		err = a.ready(context.Background(), db, k.source)
	}
	if err == nil && k.keepIdentity { // first, as it may be what the other replaces
		err = f.KeepIdentityKey(k.identity)
	}
	if err == nil && k.keepToken {
		err = f.keep(tokenSecretFile, k.token)
	}
	return a, err
}
