package backup

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"petlore/shared/store/table"
)

var items = []table.Item{
	{Key: table.Key{Table: table.Jobs, Partition: "p", Sort: "a"}, Version: "v", Due: "soon", Data: []byte(`{"text":"<猫>\n","n":12345678901234567890}`)},
	{Key: table.Key{Table: table.Accounts, Partition: "p", Sort: "b"}, Expires: time.Unix(2e9, 0).UTC(), Counter: true, Data: []byte(`{"count":3}`)},
}

func written(t *testing.T) []byte {
	var file bytes.Buffer
	w, err := NewWriter(&file, Header{ID: "id", IdentityKey: "key"})
	if err != nil || w.Add(items[0]) != nil || w.Add(items[1]) != nil || w.Finish() != nil {
		t.Fatal("not written")
	}
	return file.Bytes()
}

func read(file []byte) (got []table.Item, err error) {
	f, err := Open(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	for item, err := range f.Rows {
		if err != nil {
			return nil, err
		}
		got = append(got, item)
	}
	return got, nil
}

func TestEveryCutIsRefusedAndEveryFlipRefusedOrHarmless(t *testing.T) {
	whole := written(t)
	if got, err := read(whole); err != nil || !cmp.Equal(got, items) {
		t.Fatalf("got %v, %v", got, err)
	}
	for i := range whole {
		if _, err := read(whole[:i]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut at byte %d of %d: got %v", i, len(whole), err)
		}
		flipped := bytes.Clone(whole)
		flipped[i] ^= 4
		if got, err := read(flipped); err == nil && !cmp.Equal(got, items) {
			t.Errorf("a flip in byte %d gave %v", i, got)
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	zip, _ := gzip.NewReader(bytes.NewReader(written(t)))
	text, _ := io.ReadAll(zip)
	lines := strings.SplitAfter(string(text), "\n")
	zipped := func(parts ...string) []byte {
		var file bytes.Buffer
		w := gzip.NewWriter(&file)
		_, _ = io.WriteString(w, strings.Join(parts, ""))
		_ = w.Close()
		return file.Bytes()
	}
	for want, file := range map[string][]byte{
		"not a file that petlore":     []byte(`{"items": [], "nextCursor": ""}`),
		"not a file that petlore bac": zipped(`{"items": []}`),
		"newer version":               zipped(`{"petloreBackup": 99}`),
		`a table "Toys"`:              zipped(lines[0], `{"table":"Toys"}`),
		"truncated":                   zipped(lines[:3]...),
		"1 rows, and should have 2":   zipped(lines[0], lines[1], lines[3]),
		"goes on after":               append(written(t), written(t)...),
	} {
		if _, err := read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAKeyThatSignsTokensIsLeftOut(t *testing.T) {
	const key = "the one secret of a stack"
	var h Header
	if h.SetKey(key, key); h.IdentityKey != "" || !h.MadeUnder(key) || h.MadeUnder("another") || h.MadeUnder("") {
		t.Errorf("got %+v", h)
	}
}
