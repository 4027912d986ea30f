package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"petlore/shared/memory"
	"petlore/shared/store"
)

func TestABackupOfServeRestoresIntoAFolder(t *testing.T) {
	dir, files := t.TempDir(), t.TempDir()
	file, cut := filepath.Join(files, "whole.gz"), filepath.Join(files, "cut.gz")
	p := startServe(t, dir)
	memories := "/pets/" + everyPage[store.Pet](t, p, "/pets?")[0].ID + "/memories?status=all"
	want := everyPage[memory.Fact](t, p, memories)

	wantSaid(t, filepath.Join(dir, "mistyped"), "backup "+file, false, "no Petlore data")
	wantSaid(t, dir, "backup "+file, true, "Backed up")
	wantSaid(t, dir, "backup "+file, false, "exists")
	wantSaid(t, dir, "backup --replace "+file, true)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup: %v, %v", info, err)
	}
	wantSaid(t, dir, "restore --verify "+file, true, "is whole")
	wantSaid(t, dir, "restore "+file, false, "not empty")

	whole, _ := os.ReadFile(file)
	_ = os.WriteFile(cut, whole[:len(whole)-1], 0o600)
	into := filepath.Join(t.TempDir(), "new")
	wantSaid(t, into, "restore "+cut, false, "truncated")
	if _, err := os.Stat(into); err == nil {
		t.Error("a truncated backup left a folder behind")
	}
	t.Setenv("IDENTITY_KEY", "another key altogether")
	wantSaid(t, into, "restore "+file, false, "another identity key")
	t.Setenv("IDENTITY_KEY", "")
	wantSaid(t, into, "restore "+file, true, "Restored")

	restored := startServe(t, into)
	if diff := cmp.Diff(want, everyPage[memory.Fact](t, restored, memories)); diff != "" || len(want) == 0 {
		t.Errorf("of %d facts: %s", len(want), diff)
	}
}

func TestSeparateKeysAndARestoreBesideServe(t *testing.T) {
	const identityKey, tokenSecret = "the key of the accounts", "the secret of the tokens"
	dir, into, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "backup.gz")
	startServe(t, dir, "IDENTITY_KEY="+identityKey, "TOKEN_SECRET="+tokenSecret)
	wantSaid(t, dir, "backup "+file, true)
	if got := wantSaid(t, dir, "restore --show-key "+file, true); got != identityKey+"\n" {
		t.Errorf("the key is %q", got)
	}

	empty := startBare(t, into)
	wantSaid(t, into, "restore "+file, false, "stop petlore serve")
	empty.stop(t)
	empty = startBare(t, into, "IDENTITY_KEY="+identityKey)
	wantSaid(t, into, "restore "+file, true)
	if empty.login(t, "demo"); len(everyPage[store.Pet](t, empty, "/pets?")) != 1 {
		t.Error("the running server does not see the restored pet")
	}
}
