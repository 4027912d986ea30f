package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"petlore/shared/app"
	"petlore/shared/app/apptest"
	"petlore/shared/importer"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// onePet is a pets file with the cat p of the owner o.
var onePet = file("pets.json", `{"_id":"p","_openid":"o","name":"薯条","type":"cat"}`)

func file(name string, lines ...string) importer.File {
	return importer.File{Name: name, Data: []byte(strings.Join(lines, "\n"))}
}

func samples(t testing.TB) (files []importer.File) {
	t.Helper()
	for _, name := range []string{"pets.json", "pet_memory_snapshot.csv", "pet_memory_events.json", "checkins.csv"} {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, importer.File{Name: name, Data: data})
	}
	return files
}

func newWorld(t testing.TB) *apptest.World { return apptest.New(t, tabletest.Bolt(t), apptest.NoModel) }

func runWith(t testing.TB, a *app.App, im importer.Importer, files ...importer.File) importer.Report {
	t.Helper()
	im.Sessions, im.Records = a.Sessions, a.Records
	report, err := im.Run(t.Context(), files...)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// run imports with consent.
func run(t testing.TB, w *apptest.World, files ...importer.File) importer.Report {
	t.Helper()
	return runWith(t, w.App, importer.Importer{Consent: true}, files...)
}

func runClean(t testing.TB, w *apptest.World, files ...importer.File) {
	t.Helper()
	if r := run(t, w, files...); len(r.Problems) > 0 {
		t.Fatalf("problems: %v", r.Problems)
	}
}

// runIdle imports, and checks that not one row has changed. Only marks of the import may be new.
func runIdle(t testing.TB, w *apptest.World, files ...importer.File) {
	t.Helper()
	before := tabletest.Dump(t, w.Driver)
	newMark := func(item table.Item) bool {
		return strings.HasPrefix(item.Sort, "imported#") && !slices.ContainsFunc(before, func(old table.Item) bool { return old.Key == item.Key })
	}
	if r := run(t, w, files...); !reflect.DeepEqual(before, slices.DeleteFunc(tabletest.Dump(t, w.Driver), newMark)) {
		t.Errorf("the import changed the store: %+v", r)
	}
}

// login returns an owner attending to the pet of this name.
func login(t testing.TB, w *apptest.World, openID, name string) apptest.Owner {
	t.Helper()
	o := w.Login(openID)
	for _, p := range apptest.All[store.Pet](o, "/pets") {
		if p.Name == name {
			o.PetID = p.ID
			return o
		}
	}
	t.Fatalf("%s has no pet %s", openID, name)
	return o
}

// everything returns the facts under path, whatever their status.
func everything(o apptest.Owner, path string) (all []memory.View) {
	for _, status := range []string{"active", "pending", "outdated", "archived", "deleted"} {
		all = append(all, apptest.All[memory.View](o, path+"/memories?status="+status)...)
	}
	return all
}

// facts describes a pet's facts as "content date [slot] [none] [status]", sorted.
func facts(o apptest.Owner) (lines []string) {
	for _, f := range everything(o, "/pets/{pet}") {
		line := fmt.Sprint(f.Content, " ", f.Date, " ", f.Slot)
		if f.Value.None {
			line += " none"
		}
		if f.Status != memory.Active {
			line += " " + string(f.Status)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	slices.Sort(lines)
	return lines
}

func wantFacts(t testing.TB, o apptest.Owner, want ...string) {
	t.Helper()
	if got := facts(o); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("facts:\n got %q\nwant %q", got, slices.Sorted(slices.Values(want)))
	}
}

func factSaying(t testing.TB, o apptest.Owner, content string) memory.View {
	t.Helper()
	all := o.Memories()
	i := slices.IndexFunc(all, func(f memory.View) bool { return f.Content == content })
	if i < 0 {
		t.Fatalf("no fact %q among %q", content, apptest.Contents(all))
	}
	return all[i]
}

// wantRemarks checks each remark against "file:line: part of its text".
func wantRemarks(t testing.TB, got []importer.Remark, want ...string) {
	t.Helper()
	matches := func(r importer.Remark, want string) bool {
		at, text, _ := strings.Cut(want, " ")
		return strings.HasPrefix(r.String(), at+" ") && strings.Contains(r.Text, text)
	}
	if !slices.EqualFunc(got, want, matches) {
		t.Errorf("remarks:\n got %v\nwant %q", got, want)
	}
}
