package memory

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const packGolden = "testdata/pack.golden"

var update = flag.Bool("update", false, "record the packed form in "+packGolden+", once packVersion is raised")

// A checkpoint outlives the code that wrote it, so code that packs differently needs a new version.
func TestPackVersion(t *testing.T) {
	const howTo = "go test ./shared/memory -run PackVersion -update"
	version := fmt.Sprintln("version", packVersion)
	now := version + layoutOf("Fact", reflect.TypeFor[Fact]()) + fmt.Sprintf("sample %x\n", sha256.Sum256(packSample(t).Pack()[crc32.Size:]))
	golden, err := os.ReadFile(packGolden)
	switch {
	case err != nil:
		t.Fatal(err)
	case string(golden) == now:
	case strings.HasPrefix(string(golden), version):
		t.Errorf("the packed form has changed. Raise packVersion, then run\n\t%s\n%s", howTo, cmp.Diff(string(golden), now))
	case !*update:
		t.Errorf("packVersion has changed. Run\n\t%s", howTo)
	default:
		if err := os.WriteFile(packGolden, []byte(now), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// layoutOf lists the fields in the order that numbers them.
func layoutOf(name string, typ reflect.Type) (lines string) {
	if typ.Kind() != reflect.Struct || typ == reflect.TypeFor[time.Time]() {
		return fmt.Sprintln(name, typ.Kind())
	}
	for field := range typ.Fields() {
		lines += layoutOf(name+"."+field.Name, field.Type)
	}
	return lines
}

// packSample has every field, every slot, cues, a vector, and every word that the index knows.
func packSample(t *testing.T) *Set {
	facts := []*Fact{full(1), full(2)}
	add := func(f Fact) {
		f.ID = fmt.Sprintf("%05d", len(facts))
		facts = append(facts, &f)
	}
	for _, slot := range Slots() {
		add(Fact{Slot: slot, Content: "对鸡肉过敏"})
	}
	add(Fact{Content: "Sneezing 3 times; the lilies were 2.5 m away. Ｈｅ's 怕打雷，體重４公斤", Cues: []string{"烟花", "moving house"}})

	var lists []string
	for _, name := range []string{"irregular", "simplified", "stop", "topics/*"} {
		found, _ := filepath.Glob("../language/words/" + name + ".txt") // the patterns are sound
		if len(found) == 0 {
			t.Fatalf("there is no word list %s", name)
		}
		lists = append(lists, found...)
	}
	for _, list := range lists {
		words, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(words)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				add(Fact{Content: line})
			}
		}
	}
	return NewSet(7, facts, []Embedding{{facts[0].ID, Vector{"m", []byte{1, 254, 3}, 0.5}}})
}
