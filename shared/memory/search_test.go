package memory

import (
	"cmp"
	"slices"
	"testing"

	"petlore/shared/language"
)

// ranking returns the positions that have a word, the best first.
func ranking(x *searchIndex, word string) (positions []int32) {
	hits := x.Term(nil, language.Terms(word)[0], "")
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, h := range hits {
		positions = append(positions, h.Pos)
	}
	return positions
}

func TestRanking(t *testing.T) {
	docs := []document{
		{Content: "hid from thunder", Cues: []string{"fireworks"}},
		{Content: "barked at fireworks beside the river all through one long evening"},
		{Content: "hates fireworks"},
		{Content: "sleeps late"},
	}
	var w packer
	packIndex(&w, docs)
	for name, x := range map[string]*searchIndex{"new": newSearchIndex(docs), "unpacked": unpackIndex(&unpacker{Buf: w.Buf})} {
		if got, want := ranking(x, "fireworks"), []int32{2, 1, 0}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want the short text, the long one, then the cue: %v", name, got, want)
		}
		x.Put(2, document{Content: "hates baths"})
		x.Put(4, document{Content: "fireworks"})
		if got, want := ranking(x, "fireworks"), []int32{4, 1, 0}; !slices.Equal(got, want) {
			t.Errorf("%s, after changes: got %v, want %v", name, got, want)
		}
	}
}

func TestATopicIsNotItsWord(t *testing.T) {
	x := newSearchIndex([]document{{Content: "plum", Topic: "pear"}, {Content: "pear"}})
	if got, want := x.Topic(nil, "pear"), []hit{{0, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShortlistKeepsTheBestAndOfEqualsTheLater(t *testing.T) {
	l := shortlist{Limit: 3, Floor: 1}
	for pos, rank := range []float32{2, 9, 0.5, 2, 1, 1, 5, 2, 1} {
		l.Add(pos, rank)
	}
	if got, want := l.Positions(), []int{1, 6, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
