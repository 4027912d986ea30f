package record_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

// Two people keep a cat on two medicines through the real routes, and after each thing
// that they do, all that the product shows and sends must agree with their sheets of paper.
// For a longer search:
//
//	go test ./shared/record -run Paper -rapid.seed 2 -rapid.checks 500 -rapid.steps 50
func TestTheCareRecordAgreesWithPaper(t *testing.T) {
	tryOut(t, func(tr *trial) {
		for _, s := range tr.sheets {
			tr.enter(s, tr.prescription(tr.today().AddDays(-pick(tr, "days ago", 0, 3))))
			tr.remind(s, tr.today())
		}
		tr.rt.Repeat(tr.steps())
		tr.checkPrompt()
	})
}

// The paper is sorted by date, so agreeing with it means that the order made no difference.
func TestEntriesInAnyOrderAgreeWithPaper(t *testing.T) {
	tryOut(t, func(tr *trial) {
		s, first := tr.sheets[0], tr.today().AddDays(-12)
		tr.enter(s, sheetEntry{date: first, times: []string{"08:00"}, amounts: []string{"99mg"}, everyDays: 1})
		tr.remind(s, first)
		days, stops := 18, pick(tr, "with stops", false, true)
		if stops {
			days = 12 // a stop drops what was planned before it was told, so there order counts
		}
		for _, n := range rapid.SliceOfNDistinct(rapid.IntRange(1, days), 2, 6, rapid.ID).Draw(tr.rt, "days") {
			if stops && pick(tr, "stop", false, true) {
				tr.enter(s, sheetEntry{date: first.AddDays(n), stop: true})
			} else {
				tr.enter(s, tr.prescription(first.AddDays(n)))
			}
		}
		for n := range 24 {
			tr.checkDay(first.AddDays(n))
		}
		tr.checkCalendar()
		tr.checkReport()
		tr.checkPrompt()
	})
}

// trial is one run: the product, the people, and the paper.
type trial struct {
	rt     *rapid.T
	world  *World
	people []*carer // the owner first
	actor  *carer
	zone   *time.Location
	sheets []*sheet

	names     []string // that no medicine has had
	amounts   int      // each is used once, so that it tells which entry a dose came from
	receipts  []paperReceipt
	oldScreen []screenRow // Today as it was before the last tap, left open on a phone
	writes    map[*sheet]int
	timers    map[*sheet]*paperTimer
}

type carer struct {
	Owner
	name string
	read map[string]bool // the ids of their notifications
}

// paperReceipt is what one receipt did to a sheet.
type paperReceipt struct {
	token         string
	holder        *carer
	issued        time.Time
	sheet         *sheet
	write         int // which of the sheet's it was
	before, after sheet
}

// inTrial has apptest report to rapid, and clean up after each run.
type inTrial struct {
	testing.TB
	rt *rapid.T
}

func (t inTrial) Cleanup(f func())                  { t.rt.Cleanup(f) }
func (t inTrial) Fatal(args ...any)                 { t.rt.Fatal(args...) }
func (t inTrial) Fatalf(format string, args ...any) { t.rt.Fatalf(format, args...) }

// tryOut checks a property in new trials, from a fixed seed unless flags give another.
func tryOut(t *testing.T, property func(*trial)) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.steps": "40", "rapid.nofailfile": "true"}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		tb := inTrial{t, rt}
		w := New(tb, tabletest.Bolt(tb))
		Extracts(w, Facts())
		tr := &trial{
			rt: rt, world: w, zone: civil.Beijing, writes: map[*sheet]int{}, timers: map[*sheet]*paperTimer{},
			names: []string{"贝那普利", "泼尼松龙", "替米沙坦", "加巴喷丁", "甲巯咪唑", "匹莫苯丹", "氨氯地平"},
		}
		w.Advance(pick(tr, "start", 0, 16*Day)) // London's clocks go forward two days after that
		owner := Consenting(w, "ann").WithPet("薯条", "cat")
		tr.people = []*carer{{Owner: owner, name: "ann"}, {Owner: Joins(owner, "bob", store.Carer), name: "bob"}}
		for _, p := range tr.people {
			p.read = map[string]bool{}
		}
		for range 2 {
			s := &sheet{name: tr.newName(), entries: map[string]sheetEntry{}, marks: map[int]sheetMark{}}
			tr.sheets, tr.timers[s] = append(tr.sheets, s), &paperTimer{}
		}
		tr.actor = tr.people[0]
		property(tr)
	})
}

// pick draws one of some choices, and skips the step if there are none.
func pick[T any](tr *trial, label string, choices ...T) T {
	tr.needs(len(choices) > 0)
	return choices[rapid.IntRange(0, len(choices)-1).Draw(tr.rt, label)]
}

// needs skips a step that makes no sense now.
func (tr *trial) needs(ok bool) {
	if !ok {
		tr.rt.SkipNow()
	}
}

func (tr *trial) now() time.Time    { return tr.world.Now().In(tr.zone) }
func (tr *trial) today() civil.Date { return civil.DateOf(tr.now()) }

func (tr *trial) newName() (name string) {
	tr.needs(len(tr.names) > 0)
	name, tr.names = tr.names[0], tr.names[1:]
	return name
}

func (tr *trial) newAmount() string {
	tr.amounts++
	return fmt.Sprint(tr.amounts, "mg")
}

// answer is what the steps need of any write's response.
type answer struct {
	ID, Status, Dose string
	Date             civil.Date
	Due              time.Time
	Extra            bool
	Receipt          store.Receipt

	Response `json:"-"`
}

func (a answer) ok() bool { return a.Code < http.StatusMultipleChoices }

// try sends a request as the actor.
func (tr *trial) try(route string, body any) (a answer) {
	if a.Response = tr.actor.Send(route, body); a.ok() {
		if err := json.Unmarshal(a.Body.Bytes(), &a); err != nil {
			tr.rt.Fatal(err)
		}
	}
	tr.rt.Logf("%s %s: %s %v: %d %s%s", tr.now().Format("Mon 01-02 15:04"), tr.actor.name, route, body, a.Code, a.Receipt.Text, a.Fault())
	return a
}

// must is try for a request that has to succeed.
func (tr *trial) must(route string, body any) answer {
	a := tr.try(route, body)
	if !a.ok() {
		tr.rt.Fatalf("refused: %s", a.Body)
	}
	return a
}

// write makes on paper the change that a was the answer to, and keeps its receipt.
func (tr *trial) write(s *sheet, a answer, change func()) {
	before := s.copy()
	change()
	if tr.writes[s]++; a.Receipt.Undo != "" {
		tr.receipts = append(tr.receipts, paperReceipt{a.Receipt.Undo, tr.actor, tr.now(), s, tr.writes[s], before, s.copy()})
	}
}
