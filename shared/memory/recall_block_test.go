package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/language"
)

func TestGuessesShareTheLineOfTheirYear(t *testing.T) {
	cued := Fact{Cues: strings.Fields("a b c d e f g h i j k l")}
	pet := setOf(append(diary(300),
		aged(400, Health, "左后肢跛行", Fact{}), aged(800, Events, "甲\" 2026: \"乙", cued), aged(810, Events, "丙", cued))...)
	got := Recall(pet, nil, asking("走路一瘸一拐的")).Context
	lines := strings.Split(got, "\n")
	year := slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, `"丙"`) })
	if year < 0 || !strings.HasPrefix(lines[year], `2024: "`) || !strings.Contains(lines[year], `"甲' 2026: '乙"`) {
		t.Errorf("want the guesses on the line of 2024, each inside its quotes:\n%s", got)
	}
	if !slices.Contains(lines, `2025-04-10 "左后肢跛行"`) {
		t.Errorf("want the match with its date:\n%s", got)
	}
}

func TestWhatIsLikelyToMatterGoesInUnasked(t *testing.T) {
	var facts []*Fact
	for i := range 300 {
		facts = append(facts, aged(100, Events, fmt.Sprint("拍了一张照片", i), Fact{}))
	}
	wanted := []*Fact{
		aged(900, Health, "骨折过", Fact{Status: Archived}),
		aged(900, Events, "套上东西就僵住", Fact{Cues: []string{"斗篷", "背带"}}),
		aged(2, Events, "收到一个抱枕", Fact{}),
	}
	r := Recall(setOf(append(wanted, facts...)...), nil, asking("该注意什么"))
	for _, f := range wanted {
		if recalledAs(r, f.ID).Layer == "" {
			t.Errorf("%q is not in\n%s", f.ID, r.Context)
		}
	}
}

func TestTheStandingBlockHoldsAllDay(t *testing.T) {
	for _, n := range []int{20, 110, 1000} { // all fit; most do; few do
		facts := append(diary(n), aged(30, Events, "正好三十天前", Fact{}), aged(0, Diet, "今天说的", Fact{}),
			aged(400, Diet, "吃鱼", Fact{Status: Outdated, OutdatedReason: Conflict}))
		pet := setOf(facts...)
		first := Recall(pet, nil, asking("你好"))
		if all := len(first.Memories) == len(facts)-1; all != (n == 20) {
			t.Errorf("%d of %d facts stand", len(first.Memories), len(facts))
		}
		for i, text := range []string{"又吐了怎么办", "以前体检过吗", "半年前吃鱼吗", "想带它坐车"} {
			for _, f := range facts[i*n/4:][:n/4] {
				mentioned := *f
				mentioned.MentionCount = 10
				pet.put(&mentioned)
			}
			q := asking(text)
			q.Now = q.Now.Add(time.Duration(3*i) * time.Hour)
			if got := Recall(pet, nil, q).Standing; got != first.Standing {
				t.Fatalf("%q gives\n%s\nwant\n%s", text, got, first.Standing)
			}
		}
	}
}

func TestTheBestMatchGoesWithTheQuestion(t *testing.T) {
	limp := aged(400, Health, "左后肢跛行", Fact{Cues: strings.Fields("a b c")})
	r := Recall(setOf(append(diary(300), limp)...), nil, asking("走路一瘸一拐的"))
	if !strings.Contains(r.Standing, limp.Content) || !strings.Contains(r.Asked, `2025-04-10 "左后肢跛行"`) || !recalledAs(r, limp.ID).Match {
		t.Errorf("want it among the guesses, and again with its date:\n%s", r.Context)
	}
}

func TestAnEmbedderOnlyAdds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	random := func() Vector {
		values := make([]float32, 16)
		for i := range values {
			values[i] = float32(rng.NormFloat64())
		}
		return NewVector("random", values)
	}
	var aboutOwner []*Fact
	for i := range 30 {
		aboutOwner = append(aboutOwner, aged(i, Identity, fmt.Sprint("喜欢的第", i, "件东西"), Fact{}))
	}
	pet, owner := setOf(diary(300)...), setOf(aboutOwner...)
	for _, s := range []*Set{pet, owner} {
		for pos := range s.vectors {
			s.vectors[pos] = random()
		}
	}
	added := 0
	for _, text := range slices.Repeat([]string{"又吐了怎么办", "上次说的体检呢", "半年前怎么了", "该注意什么"}, 5) {
		q := asking(text)
		without := Recall(pet, owner, q)
		q.Vector = random()
		with := Recall(pet, owner, q)
		for _, m := range without.Memories {
			if recalledAs(with, m.Fact.ID).Layer == "" {
				t.Errorf("%q: the embedder displaced %q", text, m.Fact.ID)
			}
		}
		if with.Standing != without.Standing || with.Tokens > defaultTokens+pastTokens+meaningTokens+1 {
			t.Errorf("%q: the embedder changed the standing block, or took %d tokens", text, with.Tokens)
		}
		added += len(with.Memories) - len(without.Memories)
	}
	if added == 0 {
		t.Error("the embedder added nothing")
	}
}

func TestABlockFillsItsSizeAndNoMore(t *testing.T) {
	pet := setOf(diary(1000)...)
	for _, tokens := range []int{500, 1000, 3000} {
		q := asking("又吐了怎么办")
		q.Tokens = tokens
		if got := Recall(pet, nil, q).Tokens; got > tokens || got < tokens*9/10 {
			t.Errorf("a block of %d tokens takes %d", tokens, got)
		}
	}
}

func TestTroublesAreTopics(t *testing.T) {
	for _, topic := range troubleTopics() {
		if len(language.Associations(topic)) == 0 {
			t.Errorf("there is no topic %q", topic)
		}
	}
}

func TestCuesOfOldWordsAreDropped(t *testing.T) {
	asked := *aged(5, Behavior, "怕打雷", Fact{})
	edited := asked
	edited.Content = "怕吸尘器"
	d := setOf(&edited).Draft(Pet, Occasion{Now: askedAt}, nil)
	if d.Cue(asked, []string{"烟花"}); !d.Event().Empty() {
		t.Errorf("got %+v, want no change", d.Event())
	}
}
