package eval_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/eval"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

const prescribed = "医生开了贝那普利，5mg一片的，每次2.5mg，有事打13812345678"

func benazepril(dose string) string {
	return Facts(Claim(prescribed, "贝那普利 "+dose, JSON{"slot": "medication", "value": JSON{"name": "贝那普利", "dose": dose}}))
}

// tells has o say something that the model reads as reply, and returns the fact that is stored.
func tells(o Owner, message, reply string) memory.View {
	Extracts(o.World, reply)
	return ExtractFrom(o, Said(message)).Changes[0].Memory
}

func changes(o Owner, route string, f memory.View, body JSON) {
	method, action, _ := strings.Cut(route, " ")
	body["version"] = Reread(o, f).Version
	Do[JSON](o, method+" /pets/{pet}/memories/"+f.ID+action+"?confirm=true", body)
}

func putsTheDoseRight(o Owner, f memory.View) {
	changes(o, "PUT", f, JSON{"value": JSON{"name": "贝那普利", "dose": "2.5mg"}})
}

// corrections returns the tallies of the last 30 days, a line each, and the file of cases.
func corrections(t *testing.T, w *World) (tallies, cases string) {
	t.Helper()
	found := eval.Corrections{Since: w.Now().Add(-30 * Day), WithCases: true}
	for account, err := range w.App.Store.Accounts(t.Context(), w.Driver.(table.Scanner)) {
		if err == nil {
			err = found.Add(t.Context(), w.App.Store, account)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, row := range found.Tallies() {
		tallies += fmt.Sprintln(row.Model, row.Prompt == reading.PromptHash(), row.Slot, row.Taken, row.Fixes)
	}
	var file strings.Builder
	if _, err := found.WriteCases(&file); err != nil {
		t.Fatal(err)
	}
	return tallies, file.String()
}

func sharer(w *World) Owner {
	o := w.Owner("ann")
	Do[JSON](o, "PUT /me", JSON{"shareCorrections": true})
	return o
}

func TestEachFactIsCountedOnceAgainstItsReader(t *testing.T) {
	inChat := func(o Owner, _ memory.View) {
		tells(o.On(o.World.Instance(Settings{"LLM_MODEL": "later"})), "不对，贝那普利是2.5mg", Facts(Claim("贝那普利是2.5mg", "贝那普利 2.5mg",
			JSON{"slot": "medication", "value": JSON{"name": "贝那普利", "dose": "2.5mg"}, "action": "correct", "target": "{id:贝那普利}"})))
	}
	deletes := func(o Owner, f memory.View) { changes(o, "DELETE", f, JSON{}) }
	undoes := func(o Owner, f memory.View) { changes(o, "POST /undo", f, JSON{}) }
	again := func(o Owner, f memory.View) {
		changes(o, "PUT", f, JSON{"value": JSON{"name": "贝那普利", "dose": "1.25mg"}})
	}
	stars := func(o Owner, f memory.View) { changes(o, "PUT", f, JSON{"importance": 2}) }
	waits := func(o Owner, _ memory.View) { o.World.Advance(31 * Day) }
	type steps = []func(Owner, memory.View)
	const row = "scripted true medication 1 "
	for name, tt := range map[string]struct {
		steps steps
		want  string
	}{
		"left alone":          {nil, row + "map[]\n"},
		"only its importance": {steps{stars}, row + "map[]\n"},
		"edited":              {steps{putsTheDoseRight}, row + "map[edited:1]\n"},
		"edited twice":        {steps{putsTheDoseRight, again}, row + "map[edited:1]\n"},
		"edited and deleted":  {steps{putsTheDoseRight, deletes}, row + "map[edited:1]\n"},
		"an edit undone":      {steps{putsTheDoseRight, undoes}, row + "map[]\n"},
		"deleted":             {steps{deletes}, row + "map[deleted:1]\n"},
		"a deletion undone":   {steps{deletes, undoes}, row + "map[]\n"},
		"undone":              {steps{undoes}, row + "map[undone:1]\n"},
		"corrected in chat":   {steps{inChat}, "later true medication 1 map[]\n" + row + "map[corrected:1]\n"},
		"too long ago":        {steps{putsTheDoseRight, waits}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := New(t, tabletest.Bolt(t))
			o := w.Owner("ann")
			deletes(o, o.Add("behavior", "怕打雷")) // typed, so no reader's fault
			f := tells(o, prescribed, benazepril("5mg"))
			for _, step := range tt.steps {
				step(o, f)
			}
			if got, cases := corrections(t, w); got != tt.want || cases != "" {
				t.Errorf("got\n%s%swant\n%s", got, cases, tt.want)
			}
		})
	}
}

func TestAnActionThatIsUndoneCountsOnce(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		byHand := Do[struct{ Receipt store.Receipt }](o, "POST /pets/{pet}/reminders", JSON{"text": "梳毛", "times": []string{"20:00"}})
		Do[JSON](o, "POST /me/undo", JSON{"token": byHand.Receipt.Undo})
		var undo JSON
		for _, what := range []string{"剪指甲", "买猫砂"} {
			Extracts(w, fmt.Sprintf(`{"reminders":[{"quote":"明天提醒我%s","text":%[1]q,"date":"2026-03-12","times":["09:00"],"confidence":95}]}`, what))
			undo = JSON{"token": ExtractFrom(o, Said("明天提醒我"+what)).Receipts[0].Undo}
		}
		Do[JSON](o, "POST /me/undo", undo)
		WantFault(t, "a second undo", o.Send("POST /me/undo", undo), fault.Conflict)
		if got, _ := corrections(t, w); got != "scripted true remind 2 map[undone:1]\n" {
			t.Errorf("got %s", got)
		}
	})
}

func TestASharedCorrectionIsACaseThatOnlyARightReadingPasses(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := DaysLater(sharer(w), 200)
		o.WithPet("大福", "dog")
		o.Add("health", "对鸡肉过敏")
		o.Add("behavior", "怕打雷")
		changes(o, "DELETE", o.Add("health", "对三文鱼过敏"), JSON{})
		Joins(o, "bo", store.Carer).Add("health", "对牛肉过敏")
		putsTheDoseRight(o, tells(o, prescribed, benazepril("5mg")))
		o.Add("health", "对羊肉过敏")

		_, cases := corrections(t, w)
		WantIn(t, cases, "5mg一片的", "[phone]", "鸡肉", "大福", `"at":"2026-09-27T10:00`)
		WantNotIn(t, cases, "1381234", "打雷", "三文鱼", "牛肉", "羊肉", o.Access().ID, o.PetID)
		for dose, want := range map[string]float64{"5mg": 0, "2.5 MG": 1} {
			w.Model.Reply(llmtest.Response{Text: strings.ReplaceAll(benazepril(dose), "13812345678", "[phone]")})
			r := mustScore(t, eval.Extract, cases, eval.Options{Vars: map[string]string{"LLM_BASE_URL": w.Model.URL, "LLM_MODEL": "m"}})
			wantFigures(t, r, map[string]float64{"stored": want, "clean": want})
		}
	})
}

func TestWhatIsNeverExported(t *testing.T) {
	sets := func(profile ...JSON) func(Owner) {
		return func(o Owner) {
			for _, change := range profile {
				Do[JSON](o, "PUT /me", change)
			}
		}
	}
	corrects := func(o Owner) { putsTheDoseRight(o, tells(o, prescribed, benazepril("5mg"))) }
	carer := func(o Owner) Owner {
		bo := Joins(o, "bo", store.Carer)
		sets(JSON{"shareCorrections": true})(bo)
		return bo
	}
	child := JSON{"role": "child", "guardianConsent": true, "shareCorrections": true}
	for name, steps := range map[string][]func(Owner){
		"":                     {corrects},
		"switched off":         {corrects, sets(JSON{"shareCorrections": false})},
		"consent withdrawn":    {corrects, sets(JSON{"consent": false})},
		"and given again":      {corrects, sets(JSON{"consent": false}, JSON{"consent": true})},
		"an erased pet":        {corrects, func(o Owner) { Do[JSON](o, "DELETE /pets/{pet}?confirm=true", nil) }},
		"an erased account":    {corrects, func(o Owner) { Do[JSON](o, "DELETE /me?confirm=true", nil) }},
		"a child":              {sets(child), corrects},
		"what was said as one": {sets(child), corrects, sets(JSON{"role": "adult", "shareCorrections": true})},
		"a carer's own":        {func(o Owner) { corrects(carer(o)) }},
		"a carer's words":      {func(o Owner) { putsTheDoseRight(o, tells(carer(o), prescribed, benazepril("5mg"))) }},
		"a carer's correction": {func(o Owner) { putsTheDoseRight(carer(o), tells(o, prescribed, benazepril("5mg"))) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := New(t, tabletest.Bolt(t))
			o := sharer(w)
			for _, step := range steps {
				w.Advance(time.Minute)
				step(o)
			}
			if _, cases := corrections(t, w); (cases != "") != (name == "") {
				t.Errorf("exported %q", cases)
			}
		})
	}
}

func TestACaseExpectsWhatTookTheWrongFactsPlace(t *testing.T) {
	named := func(slot, words, content, name string, more ...JSON) string {
		return Facts(Claim(words, content, append(more, JSON{"slot": slot, "value": JSON{"name": name}})...))
	}
	inChat := func(slot, words, content, name, wrong string) func(Owner) {
		return func(o Owner) {
			Extracts(o.World, named(slot, words, content, name, JSON{"action": "correct", "target": "{id:" + wrong + "}"}))
			for _, r := range ExtractFrom(o, Said(words)).Receipts {
				if r.MemoryID != "" {
					Do[JSON](o, "POST /pets/{pet}/memories/"+r.MemoryID+"/confirm", nil)
				}
			}
		}
	}
	const medicine, allergy, condition, weight = "以前吃泼尼松，现在吃环孢素", "鸡肉没事，它是吃鸭肉过敏", "查了糖尿病，最后确诊肾病", "今天称了四公斤半"
	misweighed := Facts(Claim(weight, "体重4公斤", JSON{"slot": "weight", "value": JSON{"kg": 4}}))
	for name, tt := range map[string]struct {
		words, misread string
		fix            func(Owner)
		tally, labels  string
	}{
		"an allergy": {
			allergy, named("allergy", allergy, "对鸡肉过敏", "鸡肉"), inChat("allergy", "记错了，不是鸡肉过敏，是对鸭肉过敏", "对鸭肉过敏", "鸭肉", "鸡肉"),
			"allergy 2 map[corrected:1]", `"expect".*"鸭肉"}}\],"wrong".*"鸡肉"}}\]`,
		},
		"a condition": {
			condition, named("chronic_disease", condition, "有糖尿病", "糖尿病"), inChat("chronic_disease", "记错了，不是糖尿病，是肾病", "有肾病", "肾病", "糖尿病"),
			"chronic_disease 2 map[corrected:1]", `"expect".*"肾病"}}\],"wrong".*"糖尿病"}}\]`,
		},
		"a medicine": {
			medicine, named("medication", medicine, "吃泼尼松", "泼尼松"), inChat("medication", "记错了，不是泼尼松，它吃的是环孢素", "吃环孢素", "环孢素", "泼尼松"),
			"medication 1 map[corrected:1]", `"expect".*"环孢素"}}\],"wrong".*"泼尼松"}}\]`,
		},
		"a weight put right in the check-in": {
			weight, misweighed, func(o Owner) { CheckIn(o, 0, JSON{"weightKg": 4.5}) },
			"weight 1 map[edited:1]", `"expect".*"value":{"kg":4.5}.*"wrong".*"kg":4}`,
		},
		"a weight removed there": {
			weight, misweighed, func(o Owner) { CheckIn(o, 0, JSON{"weight": ""}) },
			"weight 1 map[edited:1]", `"expect":\[\],"wrong".*"kg":4}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := New(t, tabletest.Bolt(t))
			o := sharer(w)
			tells(o, tt.words, tt.misread)
			w.Advance(time.Minute)
			tt.fix(o)
			if tally, cases := corrections(t, w); tally != "scripted true "+tt.tally+"\n" || !regexp.MustCompile(tt.labels).MatchString(cases) {
				t.Errorf("got\n%s%s", tally, cases)
			}
		})
	}
}

func TestAFactsReceiptThatIsUndoneCountsOnce(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("ann")
	Extracts(w, benazepril("5mg"))
	Do[JSON](o, "POST /me/undo", JSON{"token": ExtractFrom(o, Said(prescribed)).Receipts[0].Undo})
	if got, _ := corrections(t, w); got != "scripted true medication 1 map[undone:1]\n" {
		t.Errorf("got %s", got)
	}
}
