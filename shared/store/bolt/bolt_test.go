package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"

	"petlore/shared/store/table"
)

const sampleRows = 40

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func job(i int) table.Item {
	return table.Item{
		Key: table.Key{Table: table.Jobs, Partition: "p", Sort: fmt.Sprint(i)}, Version: "v", Due: fmt.Sprint(i),
		Data: fmt.Appendf(nil, `{"text":%q}`, strings.Repeat("猫", i%sampleRows*50)),
	}
}

// sampleFile returns the path of a closed file of rows, some larger than a page.
func sampleFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "data.db")
	db, err := Open(path)
	must(t, err)
	var writes []table.Write
	for i := range sampleRows {
		writes = append(writes, table.Write{Item: job(i)})
	}
	must(t, db.Commit(t.Context(), writes))
	must(t, db.Close())
	return path
}

func wantSample(t *testing.T, db *DB) {
	t.Helper()
	for i := range sampleRows {
		if got, err := db.Get(t.Context(), job(i).Key); err != nil || !cmp.Equal(got, job(i)) {
			t.Fatalf("row %d is wrong: %v", i, err)
		}
	}
}

func TestReopenAndLock(t *testing.T) {
	path := sampleFile(t)
	db, err := Open(path)
	must(t, err)
	wantSample(t, db)
	if _, err := Open(path); !errors.Is(err, errLocked) || !strings.Contains(err.Error(), path) {
		t.Errorf("second open: got %v", err)
	}
	must(t, db.Close())
}

func TestABadPathIsNotCalledDamage(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "data.db")} {
		if _, err := Open(path); err == nil || errors.Is(err, errDamaged) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestDamageIsReportedOrHarmless(t *testing.T) {
	path := sampleFile(t)
	good, err := os.ReadFile(path)
	must(t, err)
	pageSize, random := os.Getpagesize(), rand.NewChaCha8([32]byte{})
	files := map[string][]byte{"text": []byte("hello"), "long text": bytes.Repeat([]byte("hello"), 10_000)}
	// The first two pages are left whole: bbolt takes damage there for a torn
	// commit, and goes back to the one before.
	for start := 2 * pageSize; start < len(bytes.TrimRight(good, "\x00")); start += pageSize {
		files[fmt.Sprint("cut at ", start)] = good[:start]
		for _, skip := range []int{0, 16} { // with and without the page's header
			bad := bytes.Clone(good)
			_, _ = random.Read(bad[start+skip : start+pageSize])
			files[fmt.Sprint("garbage at ", start+skip)] = bad
		}
	}
	refused := 0
	for name, content := range files {
		must(t, os.WriteFile(path, content, fileMode))
		db, err := Open(path)
		if err == nil { // the page was not in use
			wantSample(t, db)
			must(t, db.Close())
			continue
		}
		refused++
		if after, _ := os.ReadFile(path); !errors.Is(err, errDamaged) || !bytes.Equal(after, content) {
			t.Errorf("%s: got %v; file untouched: %v", name, err, bytes.Equal(after, content))
		}
	}
	if refused < len(files)/2 {
		t.Errorf("only %d of %d files were refused", refused, len(files))
	}
}

func TestAFileCutWhileOpenIsAnError(t *testing.T) {
	path := sampleFile(t)
	db, err := Open(path)
	must(t, err)
	must(t, os.Truncate(path, int64(2*os.Getpagesize())))
	if _, err := db.Get(t.Context(), job(1).Key); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
	must(t, db.Close())
}

func TestOtherFormats(t *testing.T) {
	for want, change := range map[error]func(*bbolt.Tx) error{
		table.ErrNewerFormat: func(tx *bbolt.Tx) error {
			return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), fmt.Append(nil, table.Format+1))
		},
		errDamaged: func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte(metaBucket)) },
	} {
		path := sampleFile(t)
		db, err := Open(path)
		must(t, err)
		must(t, errors.Join(db.file.Update(change), db.Close()))
		if _, err := Open(path); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	key := rowKey("p", "1")
	value := row{Item: job(1)}.encode(key)
	value[checksumSize]++
	binary.BigEndian.PutUint32(value, checksum(key, value))
	if _, err := decodeRow(table.Jobs, key, value); !errors.Is(err, table.ErrNewerFormat) {
		t.Errorf("a newer row: got %v", err)
	}
}

func TestExpire(t *testing.T) {
	db, err := OpenTemp()
	must(t, err)
	now := time.Unix(1_800_000_000, 0)
	expiring := func(i int, at time.Time) table.Write {
		it := job(i)
		it.Expires = at
		return table.Write{Item: it}
	}
	var writes []table.Write
	for i := range deleteBatch + 10 {
		writes = append(writes, expiring(i, now.Add(-time.Second)))
	}
	must(t, db.Commit(t.Context(), writes))
	must(t, db.Commit(t.Context(), []table.Write{
		expiring(1, time.Time{}), expiring(2, now), expiring(3, now.Add(time.Hour)), {Op: table.Delete, Item: job(4)},
	}))
	if n, err := db.Expire(now); n != len(writes)-4 || err != nil {
		t.Errorf("removed %d, %v; want %d", n, err, len(writes)-4)
	}
	for _, byDue := range []bool{false, true} {
		if page, err := db.Query(t.Context(), table.Query{Table: table.Jobs, Partition: "p", ByDue: byDue}); len(page.Items) != 3 {
			t.Errorf("by due %v: %d rows left, %v", byDue, len(page.Items), err)
		}
	}
	path := db.file.Path()
	must(t, errors.Join(db.Close(), db.Close()))
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the temporary file is still there: %v", err)
	}
}

func FuzzRow(f *testing.F) {
	f.Add("p", "猫", "v", []byte(`{}`), uint32(0), uint(7))
	f.Fuzz(func(t *testing.T, partition, sort, text string, data []byte, expires uint32, flip uint) {
		want := table.Item{
			Key:     table.Key{Table: table.Jobs, Partition: partition, Sort: sort},
			Version: text, Due: text, Expires: time.Unix(int64(expires), 0), Data: append([]byte{}, data...),
		}
		key := rowKey(partition, sort)
		value := row{Item: want}.encode(key)
		if got, err := decodeRow(table.Jobs, key, value); err != nil || !cmp.Equal(got.Item, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
		value[flip%uint(len(value))] ^= 1
		if _, err := decodeRow(table.Jobs, key, value); !errors.Is(err, table.ErrDamagedRow) {
			t.Errorf("with a bit flipped: got %v", err)
		}
	})
}
