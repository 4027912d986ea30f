package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"petlore/shared/store/bolt"
)

// OpenLocal returns an app on the data in a folder, which it creates if need be.
// The caller closes the database.
func OpenLocal(dir string, vars map[string]string, dev bool) (*App, *bolt.DB, error) {
	s, err := ParseSettings(vars)
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	db, err := bolt.Open(filepath.Join(dir, "petlore.db"))
	if err != nil {
		return nil, nil, err
	}
	if s.TokenSecret == "" {
		s.TokenSecret, err = keptSecret(filepath.Join(dir, "token-secret"))
	}
	var a *App
	if err == nil {
		a, err = New(s, Options{Driver: db, Dev: dev})
	}
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return a, db, nil
}

// keptSecret reads the secret in a file, making one the first time. The lock on
// the database keeps two processes from both making it.
func keptSecret(path string) (string, error) {
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		secret = []byte(rand.Text() + rand.Text())
		err = os.WriteFile(path, secret, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("token secret: %w", err)
	}
	return strings.TrimSpace(string(secret)), nil
}
