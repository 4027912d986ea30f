package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/dynamo"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// Each folder testdata/format* is data as a release stored it, and is never
// rewritten: petlore.db for bbolt, items.jsonl with a PutItem request a line for
// DynamoDB, and in answers.json what that release's API said of it. Only its
// changed.txt is edited: it lists the answers that have since changed on purpose.

// recorded is an answers.json. Answers are by path.
type recorded struct {
	At      time.Time
	PetID   string
	Answers map[string]any            // to the owner, "an"
	Members map[string]map[string]any // to others, by their openid
}

var storedForms = map[string]func(*testing.T, string) table.Driver{"bolt": storedFile, "dynamo": storedItems}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	dirs, _ := filepath.Glob("testdata/format*") // the pattern is sound
	if len(dirs) < table.Format {
		t.Fatalf("format %d has only the fixtures %q", table.Format, dirs)
	}
	for _, dir := range dirs {
		for name, open := range storedForms {
			t.Run(filepath.Base(dir)+"/"+name, func(t *testing.T) {
				var then recorded
				if err := json.Unmarshal(readFixture(t, dir, "answers.json"), &then); err != nil || len(then.Answers) == 0 {
					t.Fatalf("%d answers: %v", len(then.Answers), err)
				}
				w := New(t, open(t, dir), NoModel)
				w.Advance(then.At.Sub(Start))
				ask := func(who string, answers map[string]any) (differences []string) {
					o := w.Login(who)
					o.PetID = then.PetID
					for path, answer := range answers {
						differences = append(differences, missingFrom(who+" "+path+" ", answer, Do[any](o, "GET "+path, nil))...)
					}
					return differences
				}
				differences := ask("an", then.Answers)
				for who, answers := range then.Members {
					differences = append(differences, ask(who, answers)...)
				}
				wantOnPurpose(t, differences, string(readFixture(t, dir, "changed.txt")))

				// The work that was queued is done, and the log goes on.
				w.Wait(time.Hour)
				o := w.Login("an")
				o.PetID = then.PetID
				WantIn(t, fmt.Sprint(Contents(o.Memories())), "不爱喝水")
				WantIn(t, o.Ask("它能吃什么？").Reply, "对鸡肉过敏")
				wantLogAgrees(t, o)
			})
		}
	}
}

func TestReleasedMarksAreAllThere(t *testing.T) {
	const dir = "testdata/format1-care"
	var then struct {
		At      time.Time
		PetID   string
		Answers map[string]json.RawMessage
	}
	if err := json.Unmarshal(readFixture(t, dir, "answers.json"), &then); err != nil {
		t.Fatal(err)
	}
	marks := func(day []record.Occurrence) (lines []string) {
		for _, o := range day {
			if o.Status != care.Unmarked {
				lines = append(lines, fmt.Sprint(o.Text, o.Status, o.By, o.MarkedAt.UnixMicro()))
			}
		}
		return slices.Sorted(slices.Values(lines))
	}
	for name, open := range storedForms {
		t.Run(name, func(t *testing.T) {
			w := New(t, open(t, dir), NoModel)
			w.Advance(then.At.Sub(Start))
			o, compared := w.Login("an"), 0
			o.PetID = then.PetID
			for path, answer := range then.Answers {
				var was store.Page[record.Occurrence]
				if strings.HasPrefix(path, "/me/today") && json.Unmarshal(answer, &was) == nil {
					if got, want := marks(All[record.Occurrence](o, path)), marks(was.Items); !slices.Equal(got, want) {
						t.Errorf("%s:\n got %q\nwant %q", path, got, want)
					}
					compared += len(marks(was.Items))
				}
			}
			if compared < 25 {
				t.Errorf("only %d marks were compared", compared)
			}

			// The insulin had two reminders. This morning's was given, and the evening's is asked for once.
			told := len(InboxOf(o))
			w.Wait(10 * time.Hour)
			inbox := InboxOf(o)
			if news := fmt.Sprint(inbox[:len(inbox)-told]); strings.Count(news, "20:00：胰岛素 3单位") != 1 || strings.Contains(news, "打针") || strings.Contains(news, "08:00") {
				t.Errorf("by the evening the inbox has %s", news)
			}
		})
	}
}

// missingFrom says what of then, which is decoded JSON, is not in now. Fields may have been added.
func missingFrom(at string, then, now any) (differences []string) {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			differences = append(differences, missingFrom(at+"."+name, value, fields[name])...)
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(then) {
			return []string{fmt.Sprintf("%s has %d items, and had %d", at, len(items), len(then))}
		}
		for i, item := range then {
			differences = append(differences, missingFrom(fmt.Sprintf("%s[%d]", at, i), item, items[i])...)
		}
	default:
		if now != then {
			return []string{fmt.Sprintf("%s is %v, and was %v", at, now, then)}
		}
	}
	return differences
}

// wantOnPurpose checks that each difference begins as a line of changed does, and
// that each line is needed. In a line, * is any text without a space, and # begins a comment.
func wantOnPurpose(t *testing.T, differences []string, changed string) {
	t.Helper()
	unexplained := slices.Sorted(slices.Values(differences))
	for line := range strings.Lines(changed) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		explains := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(line), `\*`, `\S*`)).MatchString
		if !slices.ContainsFunc(differences, explains) {
			t.Error("in changed.txt, but unchanged:", line)
		}
		unexplained = slices.DeleteFunc(unexplained, explains)
	}
	for _, d := range unexplained {
		t.Error(d)
	}
}

func readFixture(t *testing.T, dir, name string) []byte {
	b, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func storedFile(t *testing.T, dir string) table.Driver {
	path := filepath.Join(t.TempDir(), "petlore.db")
	if err := os.WriteFile(path, readFixture(t, dir, "petlore.db"), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := bolt.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func storedItems(t *testing.T, dir string) table.Driver {
	server := tabletest.NewDynamoDB()
	client := tabletest.Client(t, server)
	if err := dynamo.CreateTables(t.Context(), client, "petlore-"); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(readFixture(t, dir, "items.jsonl")) {
		req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", bytes.NewReader(line))
		req.Header.Set("X-Amz-Target", "DynamoDB_20120810.PutItem")
		rec := httptest.NewRecorder()
		if server.ServeHTTP(rec, req); rec.Code != http.StatusOK {
			t.Fatalf("%s: %s", line, rec.Body)
		}
	}
	return dynamo.New(client, "petlore-")
}
