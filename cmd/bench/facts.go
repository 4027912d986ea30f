package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/rules"
	"petlore/shared/record"
)

// today is the day that the recall sets were written for.
var today = time.Date(2026, time.March, 11, 10, 0, 0, 0, civil.Beijing)

// nearLimit stands for the limit of 10,000 memories, since a few entries are stored as two.
const nearLimit = 9950

// copyMark comes before the number that tells the copies of a fact apart.
const copyMark = " #"

type recallSet struct {
	name string
	Pets []pet
}

type pet struct {
	Name, Species string
	Lang          language.Lang
	Facts         []fact // oldest first
	Questions     []question
}

type fact struct {
	record.NewMemory
	ID      string
	DaysAgo int
}

type question struct {
	Text  string
	Needs []string // the ids of facts
}

const setFolder = "shared/eval/testdata"

func readSets() (sets []recallSet, err error) {
	for _, name := range []string{"recall.json", "recall-second.json", "recall-oblique.json"} {
		set, err := readSet(filepath.Join(setFolder, name))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func readSet(path string) (recallSet, error) {
	set := recallSet{name: filepath.Base(path)}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &set)
	}
	for _, p := range set.Pets {
		date(p.Facts)
	}
	return set, err
}

// date sorts facts as they would have been told, and gives each its day.
func date(facts []fact) {
	slices.SortStableFunc(facts, func(a, b fact) int { return b.DaysAgo - a.DaysAgo })
	for i, f := range facts {
		if f.Date == "" {
			facts[i].Date = string(civil.DateOf(today).AddDays(-f.DaysAgo))
		}
	}
}

// petOf returns a cat with n facts and every question of the sets. It has the
// profile of the first pet; the rest are numbered copies of everyone's other facts.
func (b *bench) petOf(n int) pet {
	first := b.sets[0].Pets[0]
	cat := pet{Name: first.Name, Species: first.Species, Lang: first.Lang}
	var plain []fact
	for _, set := range b.sets {
		for _, p := range set.Pets {
			cat.Questions = append(cat.Questions, p.Questions...)
			plain = append(plain, p.Facts...)
		}
	}
	plain = slices.DeleteFunc(plain, func(f fact) bool {
		slot, _ := rules.ReadSlot(f.Slot, f.Content, today)
		return f.Slot != "" || slot != "" || f.Category.Subject() != memory.Pet
	})
	shuffle := rand.New(rand.NewPCG(1, 1)).Shuffle
	shuffle(len(plain), func(i, j int) { plain[i], plain[j] = plain[j], plain[i] })
	shuffle(len(cat.Questions), func(i, j int) { cat.Questions[i], cat.Questions[j] = cat.Questions[j], cat.Questions[i] })

	cat.Facts = slices.DeleteFunc(slices.Clone(first.Facts), func(f fact) bool { return f.Slot == "" })
	for i := 0; len(cat.Facts) < min(n, nearLimit); i++ {
		f := plain[i%len(plain)]
		f.Content += fmt.Sprint(copyMark, i)
		cat.Facts = append(cat.Facts, f)
	}
	date(cat.Facts)
	return cat
}

func (p pet) question(i int) string { return p.Questions[i%len(p.Questions)].Text }

func (p pet) contents() (texts []string) {
	for _, f := range p.Facts {
		texts = append(texts, f.Content)
	}
	return texts
}

func (p pet) questions() (texts []string) {
	for _, q := range p.Questions {
		texts = append(texts, q.Text)
	}
	return texts
}

//go:embed testdata/script.json
var scriptFile []byte

// script is what owners and the model say.
var script = func() (s struct {
	Chinese, English, Filler []reading.TranscriptMessage
	Reply                    string          // to any question
	Extraction               json.RawMessage // from the Chinese conversation, in a form that both products read
}) {
	if err := json.Unmarshal(scriptFile, &s); err != nil {
		panic(err) // the file is embedded
	}
	return s
}()
