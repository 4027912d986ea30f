package memory

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func unpacked(t *testing.T, s *Set) *Set {
	t.Helper()
	got, ok := Unpack(s.Pack())
	if !ok {
		t.Fatal("what was packed does not unpack")
	}
	return got
}

// full returns a fact in which every field is set.
func full(n int) *Fact {
	var f Fact
	for i, field := range packedFields(&f) {
		switch v := field.Addr().Interface().(type) {
		case *time.Time:
			*v = tidyNow.Add(time.Duration(i * n))
		case *[]string:
			*v = []string{"猫", "", fmt.Sprint(i * n)}
		case *bool:
			*v = true
		case *int, *int64:
			field.SetInt(int64(i - n))
		case *float64:
			*v = float64(i) / float64(n)
		default:
			field.SetString(fmt.Sprint(n, "文", i))
		}
	}
	return &f
}

// A new field of Fact is packed by itself, unless it is of a new kind.
func TestPackKeepsEveryField(t *testing.T) {
	facts := []*Fact{{ID: "0"}, full(1), full(2), {ID: "3"}, full(40)}
	set := NewSet(7, facts, []Embedding{{facts[2].ID, NewVector("m", []float32{1, -2, 3})}})
	got := unpacked(t, set)
	if diff := cmp.Diff([]any{set.seq, set.facts, set.vectors, set.byID}, []any{got.seq, got.facts, got.vectors, got.byID}); diff != "" {
		t.Error(diff)
	}
	if empty := unpacked(t, NewSet(0, nil, nil)); empty.Len() != 0 {
		t.Errorf("an empty set has %d facts", empty.Len())
	}
}

func TestAnUnpackedSetWeighsAlikeAsItChanges(t *testing.T) {
	var facts []*Fact
	for i := range 300 {
		content := []string{"拉稀，拉了两次", "怕打雷", "threw up after chicken"}[i%3]
		facts = append(facts, leftAlone(i, Health, fmt.Sprint(content, " ", i), func(f *Fact) {
			f.ID, f.Cues = fmt.Sprintf("%03d", i), []string{"烟花", "拉稀"}[:i%5%3]
		}))
	}
	set := NewSet(1, facts, nil)
	got := unpacked(t, set)
	reworded := *facts[4]
	reworded.Content = "拉稀以后怕烟花"
	for _, e := range []Event{{}, {Seq: 2, Changes: []Change{{After: reworded}, {After: *leftAlone(0, Diet, "chicken 拉稀 7")}}}} {
		for _, text := range []string{"又腹泻了，拉稀", "过年放烟花会怕吗", "vomiting chicken 7"} {
			weigh := func(s *Set) []evidence {
				s.Apply(e)
				s.rlockIndexed()
				defer s.mu.RUnlock()
				return s.weigh(analyze(Question{Text: text, Now: tidyNow}))
			}
			want := weigh(set)
			if !slices.ContainsFunc(want, func(e evidence) bool { return e.words > 0 }) {
				t.Errorf("%s finds nothing", text)
			}
			if !slices.Equal(weigh(got), want) {
				t.Errorf("after event %d, %s is weighed differently", e.Seq, text)
			}
		}
	}
}

func TestUnpackRefuses(t *testing.T) {
	set := NewSet(1, []*Fact{leftAlone(1, Health, "对鸡肉过敏")}, nil)
	data := set.Pack()
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for name, damaged := range map[string][]byte{"cut": data[:i], "changed": flipped} {
			if _, ok := Unpack(damaged); ok {
				t.Errorf("%s at byte %d, it unpacks", name, i)
			}
		}
	}
	binary.LittleEndian.PutUint32(data, checksum(packVersion+1, data[crc32.Size:]))
	if _, ok := Unpack(data); ok {
		t.Error("another version's bytes unpack")
	}
}
