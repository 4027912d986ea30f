package app

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// keys are the two secrets that a folder is served with.
type keys struct {
	identity, token         string
	source                  string // of the identity key
	keepIdentity, keepToken bool   // it is yet to be written to its file
}

// keysFor chooses the keys. Every backup holds the identity key, so that one never
// signs tokens: where one secret has done both, it stays the identity key alone.
func (f Folder) keysFor(s Settings) (k keys, err error) {
	keptIdentity, identityErr := f.secret(identityKeyFile)
	keptToken, tokenErr := f.secret(tokenSecretFile)
	switch {
	case s.IdentityKey != "":
		k.identity, k.source = s.IdentityKey, "IDENTITY_KEY"
	case keptIdentity != "" || identityErr != nil:
		k.identity, k.source, err = keptIdentity, f.path(identityKeyFile), identityErr
	case s.TokenSecret != "":
		k.identity, k.source = s.TokenSecret, "TOKEN_SECRET, as IDENTITY_KEY is not set"
	case keptToken != "":
		k.identity, k.source = keptToken, f.path(tokenSecretFile)+", as IDENTITY_KEY is not set and "+f.path(identityKeyFile)+" is missing"
	default:
		k.identity, k.keepIdentity = newSecret(), true
		k.source = "chance, as IDENTITY_KEY is not set and " + f.path(identityKeyFile) + " is missing"
	}
	if k.token = s.TokenSecret; k.token != "" && k.token != k.identity {
		return k, err
	}
	if k.token = keptToken; k.token == "" || k.token == k.identity {
		k.token, k.keepToken, k.keepIdentity = newSecret(), true, k.keepIdentity || keptToken != ""
	}
	return k, cmp.Or(err, tokenErr)
}

func newSecret() string { return rand.Text() + rand.Text() }

// secret reads a secret's file, and returns "" if there is none.
func (f Folder) secret(name string) (string, error) {
	text, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	secret := strings.TrimSpace(string(text))
	if err == nil && len(secret) < minSecret {
		return "", fmt.Errorf("%s is damaged: a secret has at least %d characters", f.path(name), minSecret)
	}
	return secret, err
}

// KeepIdentityKey makes key the one that the folder is opened with when IDENTITY_KEY is unset.
func (f Folder) KeepIdentityKey(key string) error { return f.keep(identityKeyFile, key) }

// keep writes a secret through to the disk, as the accounts made under it will be.
func (f Folder) keep(name, secret string) error {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(secret)
	return errors.Join(err, file.Close())
}
