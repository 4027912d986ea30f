package app_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/language"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

// TestAYearOfDailyUse runs on bolt alone, since a year of sweeps is too slow on
// the DynamoDB stand-in.
func TestAYearOfDailyUse(t *testing.T) {
	t.Parallel()
	const memoryBudget, promptBudget = 1140, 2700 // tokens
	w := apptest.New(t, tabletest.Bolt(t))
	o := w.Owner("an")
	dice := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[dice.IntN(len(list))]
	}
	allergens := map[int]string{0: "鸡肉", 100: "牛奶", 250: "花粉"}
	var allergies []string

	for today := range 365 {
		o.Token = w.Login("an").Token
		words := "它" + pick("早上 中午 晚上 半夜") + "在" + pick("阳台 厨房 沙发 门口 窗边 卧室") + pick("打滚 乱叫 磨爪子 追尾巴 发呆")
		found := apptest.Claim(words, strings.TrimPrefix(words, "它"), apptest.JSON{"category": pick("behavior events health"), "confidence": 60 + dice.IntN(41)})
		switch allergen, ok := allergens[today]; {
		case ok:
			words = "它对" + allergen + "过敏"
			found = apptest.Claim(words, "对"+allergen+"过敏")
		case today%50 == 7:
			words = "它今天吃了鸡肉也没事"
			found = apptest.Claim(words, "吃了鸡肉也没事", apptest.JSON{"action": "conflict", "target": "{id:对鸡肉过敏}"})
		case today%20 == 3:
			words = "我最近" + pick("很焦虑 很累 总是失眠")
			found = apptest.Claim(words, strings.TrimPrefix(words, "我"), apptest.JSON{"subject": "owner", "category": "state"})
		case today%30 == 11:
			if f := o.Add("diet", fmt.Sprintf("爱吃%d号罐头", today)); today%60 == 11 {
				apptest.Do[apptest.JSON](o, "DELETE /pets/{pet}/memories/"+f.ID, nil)
			}
		}
		apptest.Extracts(w, apptest.Facts(found))
		o.Ask(pick("它以前也这样吗？ 要去医院吗？ 能吃点什么？"), o.Ask(words))

		requests := w.Model.Requests()
		for _, r := range slices.DeleteFunc(requests[max(len(requests)-2, 0):], func(r llmtest.Request) bool { return r.JSON }) {
			var block string
			for _, part := range strings.Split(r.Briefing(), "<memory>\n")[1:] {
				lines, _, _ := strings.Cut(part, "</memory>")
				for line := range strings.Lines(lines) {
					if !strings.Contains(block, line) { // the two parts repeat their headings
						block += line
					}
				}
			}
			if inMemory, inAll := language.Tokens(block), language.Tokens(r.Briefing()); inMemory > memoryBudget || inAll > promptBudget {
				t.Fatalf("day %d: %d tokens of memory in a prompt of %d", today, inMemory, inAll)
			}
			if apptest.WantIn(t, block, allergies...); t.Failed() {
				t.Fatalf("day %d: an allergy is missing", today)
			}
		}
		if allergen, ok := allergens[today]; ok {
			allergies = append(allergies, "对"+allergen+"过敏")
		}
		w.Wait(24 * time.Hour)
	}

	if slots := apptest.Do[memory.PetSnapshot](o, "GET /pets/{pet}/snapshot", nil).Slots; len(slots[memory.Allergy]) != len(allergens) {
		t.Errorf("the allergies are %v", slots[memory.Allergy])
	}
	records := apptest.All[store.Record](o, "/me/export")
	for petID, least := range map[string]int{o.PetID: 30, "": 1} {
		stored, rebuilt := storedAndRebuilt(t, records, petID)
		archived := rebuilt.Select(func(f *memory.Fact) bool { return f.Status == memory.Archived })
		if len(stored) != rebuilt.Len() || len(archived) < least {
			t.Errorf("%d facts are stored; the log gives %d, %d of them archived", len(stored), rebuilt.Len(), len(archived))
		}
		for _, f := range stored {
			g, _ := rebuilt.Get(f.ID)
			if !reflect.DeepEqual(f, g) {
				t.Errorf("stored  %+v\nrebuilt %+v", f, g)
			}
		}
	}
}

// storedAndRebuilt returns a subject's exported facts, and those that its events give.
func storedAndRebuilt(t *testing.T, records []store.Record, petID string) (stored []memory.Fact, rebuilt *memory.Set) {
	rebuilt = memory.NewSet(0, nil, nil)
	for _, r := range records {
		var (
			f   memory.Fact
			e   memory.Event
			err error
		)
		switch {
		case r.PetID == petID && r.Kind == store.MemoryRecord:
			err = json.Unmarshal(r.Data, &f)
			stored = append(stored, f)
		case r.PetID == petID && r.Kind == store.EventRecord:
			err = json.Unmarshal(r.Data, &e)
			rebuilt.Apply(e)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return stored, rebuilt
}
