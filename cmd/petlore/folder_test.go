package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"petlore/shared/store"
)

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t *testing.T, data []byte, path ...string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(path...), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// releasedFolder returns a folder as the last release left it with no secret set: one file had both keys.
func releasedFolder(t *testing.T) string {
	dir := t.TempDir()
	writeFile(t, readFile(t, "../../shared/app/testdata/format1-care/petlore.db"), dir, "petlore.db")
	writeFile(t, []byte("a secret for tests only"), dir, "token-secret")
	return dir
}

func TestABackupCannotSignForTheLiveServer(t *testing.T) {
	for name, tt := range map[string]struct {
		dir  string
		env  []string
		pets int
	}{
		"a new folder":       {t.TempDir(), nil, 0},
		"a released folder":  {releasedFolder(t), nil, 2},
		"TOKEN_SECRET alone": {t.TempDir(), []string{"TOKEN_SECRET=the one secret that is set"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			elsewhere, file := t.TempDir(), filepath.Join(t.TempDir(), "backup.gz")
			live := startBare(t, tt.dir, tt.env...)
			live.login(t, "an")
			session := live.token
			wantSaid(t, tt.dir, "backup "+file, true)
			t.Setenv("TOKEN_SECRET", strings.TrimSpace(wantSaid(t, tt.dir, "restore --show-key "+file, true)))
			wantSaid(t, elsewhere, "restore "+file, true)
			live.token, _, _ = strings.Cut(wantSaid(t, elsewhere, "token an", true), "\n")
			if err := live.call("GET /me", "", new(store.Profile)); err == nil || !strings.Contains(err.Error(), "unauthenticated") {
				t.Errorf("a token made from the backup: got %v", err)
			}

			live.stop(t)
			live = startBare(t, tt.dir, tt.env...)
			if live.token = session; len(everyPage[store.Pet](t, live, "/pets?")) != tt.pets {
				t.Error("after a restart, the session opens another account")
			}
		})
	}
}

func TestAnErasedAccountLeavesNoBytesInTheFile(t *testing.T) { wantErasable(t, releasedFolder(t)) }

func wantErasable(t *testing.T, dir string) {
	t.Helper()
	event := filepath.Join(t.TempDir(), "erase.json")
	writeFile(t, []byte(`{"userInfo": {"openId": "an"}, "method": "DELETE", "path": "/me?confirm=true"}`), event)
	wantSaid(t, dir, "invoke records -e "+event, true)
	for _, text := range []string{"13800138000", "是一名护士", "对鸡肉过敏", "胰岛素"} {
		if bytes.Contains(readFile(t, dir, "petlore.db"), []byte(text)) {
			t.Errorf("the file still holds %s", text)
		}
	}
}

// damage changes a byte of each stored row that holds text, in place, as a bad disk would.
func damage(t *testing.T, dir, text string) {
	t.Helper()
	data := readFile(t, dir, "petlore.db")
	file, err := os.OpenFile(filepath.Join(dir, "petlore.db"), os.O_WRONLY, 0)
	if err != nil || !bytes.Contains(data, []byte(text)) {
		t.Fatalf("no row holds %s: %v", text, err)
	}
	defer file.Close()
	for at := range data {
		if bytes.HasPrefix(data[at:], []byte(text)) {
			_, _ = file.WriteAt([]byte("?"), int64(at)) // the test fails without it
		}
	}
}

func TestADamagedCheckpointIsDropped(t *testing.T) {
	dir := releasedFolder(t)
	damage(t, dir, `"of":1,"bytes"`)
	p := startBare(t, dir)
	p.login(t, "an")
	if facts := everyPage[store.Record](t, p, "/pets/"+everyPage[store.Pet](t, p, "/pets?")[0].ID+"/memories?status=all"); len(facts) < 40 {
		t.Errorf("%d facts are left", len(facts))
	}
	wantSaid(t, dir, "backup "+filepath.Join(t.TempDir(), "backup.gz"), true)
}

func TestADamagedRowIsNamedAndTheRestIsSaved(t *testing.T) {
	const note, row = `"note":"精神不错"`, "day#2026-03-11"
	for _, beside := range []bool{false, true} {
		dir, into, file := releasedFolder(t), t.TempDir(), filepath.Join(t.TempDir(), "backup.gz")
		wantSaid(t, dir, "backup "+file, true)
		good := readFile(t, file)
		if beside {
			startBare(t, dir)
			damage(t, dir, note)
		} else {
			damage(t, dir, note)
			wantSaid(t, dir, "serve --addr 127.0.0.1:0", false, row, "petlore backup")
		}
		wantSaid(t, dir, "backup --replace "+file, false, row, file+".salvaged")
		if !bytes.Equal(readFile(t, file), good) {
			t.Error("a whole backup was replaced by one that lacks a row")
		}
		wantSaid(t, into, "restore "+file+".salvaged", true)
		p := startBare(t, into)
		p.login(t, "an")
		if days := everyPage[struct{}](t, p, "/pets/"+everyPage[store.Pet](t, p, "/pets?")[0].ID+"/checkins?"); len(days) != 4 {
			t.Errorf("%d of the 4 other check-ins were saved", len(days))
		}
	}
}

func TestAMistypedFolderIsNotTakenForAnEmptyOne(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mistyped")
	for _, command := range []string{"disable an", "disable an --undo", "health", "usage", "feedback", "quota an 5"} {
		wantSaid(t, dir, command, false, "no Petlore data")
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
	wantSaid(t, dir, "token an", true, "no Petlore data", "starts anew")
}

func TestRestoreFromAPipe(t *testing.T) {
	dir, file := releasedFolder(t), filepath.Join(t.TempDir(), "backup.gz")
	wantSaid(t, dir, "backup "+file, true)
	for _, name := range []string{"-", "/dev/stdin"} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "restore", name, "--data", t.TempDir())
		cmd.Env, cmd.Stdin = []string{"PETLORE_TEST_MAIN=1"}, bytes.NewReader(readFile(t, file))
		if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("Restored")) {
			t.Errorf("%s: %v: %s", name, err, out)
		}
	}
}

func TestASalvagedAccountCanBeOpenedAndErased(t *testing.T) {
	for _, row := range []string{"account#profile", "account#pet#", "account#consent", "identity#"} {
		t.Run(row, func(t *testing.T) {
			dir, into, file := releasedFolder(t), t.TempDir(), filepath.Join(t.TempDir(), "backup.gz")
			wantSaid(t, dir, "health", true) // which notes the identity key, as any start does
			damage(t, dir, row)
			wantSaid(t, dir, "backup "+file, false, file+".salvaged")
			wantSaid(t, into, "restore "+file+".salvaged", true)
			p := startBare(t, into)
			p.login(t, "an")
			var export string
			for _, r := range everyPage[store.Record](t, p, "/me/export?") {
				export += string(r.Data)
			}
			if !strings.Contains(export, "对鸡肉过敏") || !strings.Contains(export, `"openId":"an"`) {
				t.Error("the export lacks the allergy, or the openid to push to")
			}
			if err := p.call("POST /me/memories", `{"category":"state","content":"有点累"}`, new(struct{})); err != nil {
				t.Error(err)
			}
			p.stop(t)
			wantErasable(t, into)
		})
	}
}
