package app_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat/wechattest"
)

var stride = flag.Int("stride", 9, "inject a fault at every so many store calls; 1 for each")

// A mishap stands between a store call and its caller.
type mishap func(call func() error) error

var mishaps = map[string]mishap{
	"throttling":           func(func() error) error { return errors.New("ThrottlingException") },
	"transaction conflict": func(func() error) error { return &table.ConflictError{} },
	"time-out after success": func(call func() error) error {
		return errors.Join(call(), context.DeadlineExceeded)
	},
}

// faultyDriver counts calls and lets a mishap befall the chosen ones.
type faultyDriver struct {
	table.Driver
	mu     sync.Mutex
	calls  int
	hits   func(call int) bool
	mishap mishap
}

func (d *faultyDriver) arm(m mishap, hits func(call int) bool) (callsSinceLast int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	callsSinceLast, d.calls, d.mishap, d.hits = d.calls, 0, m, hits
	return callsSinceLast
}

func (d *faultyDriver) do(call func() error) error {
	d.mu.Lock()
	d.calls++
	m, hit := d.mishap, d.hits != nil && d.hits(d.calls)
	d.mu.Unlock()
	if hit {
		return m(call)
	}
	return call()
}

func (d *faultyDriver) Get(ctx context.Context, key table.Key) (item table.Item, err error) {
	err = d.do(func() error { item, err = d.Driver.Get(ctx, key); return err })
	if errors.Is(err, context.DeadlineExceeded) {
		return table.Item{}, context.DeadlineExceeded // an answer that is lost says nothing
	}
	return item, err
}

func (d *faultyDriver) Query(ctx context.Context, q table.Query) (page table.Page, err error) {
	if err = d.do(func() error { page, err = d.Driver.Query(ctx, q); return err }); err != nil {
		return table.Page{}, err
	}
	return page, nil
}

func (d *faultyDriver) Commit(ctx context.Context, writes []table.Write) error {
	return d.do(func() error { return d.Driver.Commit(ctx, writes) })
}

func (d *faultyDriver) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (n int64, err error) {
	err = d.do(func() error { n, err = d.Driver.Add(ctx, key, delta, expires); return err })
	return n, err
}

func (d *faultyDriver) DeleteAll(ctx context.Context, keys []table.Key) error {
	return d.do(func() error { return d.Driver.DeleteAll(ctx, keys) })
}

// queueJob leaves jobs of one kind dispatched or due, but not run.
var queueJob = map[store.JobKind]func(Owner){
	store.Extract: func(o Owner) {
		o.Add("health", "没有过敏")
		o.World.Drain()
		o.World.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
		o.Ask("它对鸡肉过敏。我是护士，叫它圆圆")
		Extracts(o.World, Facts(Claim("对鸡肉过敏", "对鸡肉过敏"), Claim("我是护士", "是护士", AboutOwner("identity")), JSON{"do": "nickname", "quote": "叫它圆圆", "name": "圆圆"}))
	},
	store.Summarize: func(o Owner) {
		o.World.Model.Reply(llmtest.Response{Text: strings.Repeat("多观察。", 150)})
		first := o.Ask("嗯")
		for range 3 {
			o.Ask("嗯", first)
		}
	},
	store.Embed: func(o Owner) { o.Add("behavior", "很怕吸尘器") },
	store.Cue: func(o Owner) {
		o.Add("behavior", "很怕吸尘器")
		o.World.Model.Reply(llmtest.Response{Status: http.StatusUnauthorized}) // so that the night's visit leaves it queued
		o.World.Wait(Day)
		o.World.Model.Script(Giving("吹风机"))
		o.World.Advance(time.Hour)
	},
	store.Weekly: func(o Owner) {
		for back := range 3 {
			Do[JSON](o, fmt.Sprint("PUT /pets/{pet}/checkins/", civil.DateOf(Start).AddDays(-back)), JSON{"score": 40})
		}
		o.World.Drain()
		o.World.Advance(5 * Day)
	},
	store.Review: func(o Owner) {
		o.Add("health", "体重5公斤", JSON{"date": "2026-03-01"})
		o.Add("health", "体重4公斤")
		o.Add("health", "血糖2.1")
	},
	store.Send: func(o Owner) {
		Do[JSON](o, "PUT /pets/{pet}/checkins/2026-03-11", JSON{"score": 70, "appetite": "none"})
	},
	store.Remind: func(o Owner) { o.Add("health", "打了狂犬", JSON{"date": "2025-03-12"}) },
	store.Timer: func(o Owner) {
		medicine := o.Add("health", "在吃泼尼松龙", JSON{"slot": "medication", "value": JSON{"name": "泼尼松龙", "dose": "5mg"}})
		Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"memoryId": medicine.ID, "times": []string{"11:00", "12:00"}, "everyDays": 1})
		o.World.Drain()
		o.World.Advance(2 * time.Hour)
	},
	store.Visit: func(o Owner) {
		o.World.Model.Script(Giving("烟花"))
		o.Add("behavior", "怕打雷，会躲到床底下")
		o.Add("behavior", "怕打雷", JSON{"confidence": 30})
		o.World.Advance(Day)
	},
	store.Morning: func(o Owner) {
		o.Ask("薯条吃了百合")
		o.World.Wait(time.Hour)
		o.World.Advance(Day)
	},
	store.Health: func(o Owner) { o.World.Advance(Day) },
	store.Erase: func(o Owner) {
		o.Add("health", "对鸡肉过敏")
		o.Ask("你好")
		o.World.Wait(time.Hour)
		Do[JSON](o, "DELETE /me?confirm=true", nil)
	},
}

// neverDue are the rows of the Jobs table that nothing runs.
var neverDue = []store.JobKind{store.CheckedIn, store.Counted, store.Spent, store.Rated}

func TestEveryJobSurvivesAFaultAtEveryStoreCall(t *testing.T) {
	for _, kind := range store.JobKinds() {
		if slices.Contains(neverDue, kind) {
			continue
		}
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			clean, calls := runQueued(t, kind, nil, 0)
			t.Logf("%d store calls", calls)
			for name, m := range mishaps {
				for call := 1; call <= calls; call += *stride {
					t.Run(fmt.Sprint(name, " at ", call), func(t *testing.T) {
						if got, _ := runQueued(t, kind, m, call); !slices.Equal(got, clean) {
							t.Errorf("unlike a clean run, it ends with\n%s\nand without\n%s", except(got, clean), except(clean, got))
						}
					})
				}
			}
		})
	}
}

// runQueued runs a kind of job with a mishap at one store call, then lets the
// retries run. It returns all that is stored or sent, and the first run's calls.
func runQueued(t *testing.T, kind store.JobKind, m mishap, at int) (state []string, calls int) {
	wx, db := wechattest.New(t), tabletest.Bolt(t)
	wx.Subscribe("a", wechattest.TemplateID)
	wx.Subscribe("a", wechattest.TemplateID) // so that a second send would show
	faulty := &faultyDriver{Driver: db}
	w := New(t, faulty, WithWeChat(wx))
	if kind == store.Embed {
		w = w.Instance(Settings{"EMBED_BASE_URL": w.Model.URL, "EMBED_MODEL": "e"})
	}
	o := w.Owner("a")
	w.Wait(0)
	queueJob[kind](o)
	if err := w.App.Tick(t.Context()); err != nil {
		t.Fatal(err)
	}
	queued := func(row table.Item) bool { return strings.HasPrefix(row.Partition, string(kind)+"#") }
	if !slices.ContainsFunc(tabletest.Dump(t, db), queued) {
		t.Fatalf("no %s job is queued", kind)
	}

	faulty.arm(m, func(call int) bool { return call == at })
	w.Drain()
	calls = faulty.arm(nil, nil)
	for range 3 {
		w.Wait(20 * time.Minute)
	}
	for _, row := range tabletest.Dump(t, db) {
		if !row.Counter && !strings.HasPrefix(row.Partition, string(store.Spent)) { // a retry may call a model again, and is charged for it
			state = append(state, incidental.ReplaceAllString(fmt.Sprintf("%s %s %s %s", row.Table, row.Partition, row.Sort, row.Data), "_"))
		}
	}
	slices.Sort(state)
	return append(state, fmt.Sprint(len(wx.Sent()), " sent")), calls
}

func except(rows, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(others, row) }), "\n")
}

// incidental matches what differs between any two runs: ids, shards and times.
var incidental = regexp.MustCompile(`[0-9a-z]{24,}|#\d |T[0-9:.]+(Z|\+08:00)|\d{13}`)
