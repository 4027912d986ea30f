//go:build unix

package upkeep_test

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"petlore/shared/app"
	. "petlore/shared/app/apptest"
	"petlore/shared/ids"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat/wechattest"
)

var dueAtEight = flag.Int("due", 100_000, "how many owners have a reminder at 08:00 in BenchmarkEightOClock")

// meter counts what is asked of a driver.
type meter struct {
	table.Driver
	rows, commits atomic.Int64
}

func (m *meter) Get(ctx context.Context, key table.Key) (table.Item, error) {
	m.rows.Add(1)
	return m.Driver.Get(ctx, key)
}

func (m *meter) Query(ctx context.Context, q table.Query) (table.Page, error) {
	page, err := m.Driver.Query(ctx, q)
	m.rows.Add(int64(len(page.Items)))
	return page, err
}

func (m *meter) Commit(ctx context.Context, writes []table.Write) error {
	m.commits.Add(1)
	return m.Driver.Commit(ctx, writes)
}

func cpuTime(b *testing.B) time.Duration {
	var use syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &use); err != nil {
		b.Fatal(err)
	}
	return time.Duration(use.Utime.Nano() + use.Stime.Nano())
}

// BenchmarkToday lists a day of a medicine given twice daily, whose every earlier
// dose is in the log.
func BenchmarkToday(b *testing.B) {
	for _, days := range []int{3, 3500} {
		b.Run(fmt.Sprint("day ", days), func(b *testing.B) {
			m := &meter{Driver: tabletest.Bolt(b)}
			h := homeIn(b, New(b, m))
			h.set(JSON{"memoryId": h.prescribe(JSON{"name": "贝那普利", "dose": "2.5mg"}).ID, "times": []string{"08:00", "20:00"}, "everyDays": 1})
			h.World.Wait(time.Duration(days) * 24 * time.Hour)
			h.Token = h.World.Login("ann").Token
			h.wantDay("", "08:00 贝那普利 2.5mg open!", "20:00 贝那普利 2.5mg open")
			rows, cpu := m.rows.Load(), cpuTime(b)
			for b.Loop() {
				h.Send("GET /me/today", nil)
			}
			b.ReportMetric(float64(m.rows.Load()-rows)/float64(b.N), "rows/op")
			b.ReportMetric(float64((cpuTime(b)-cpu).Microseconds())/float64(b.N), "cpu-µs/op")
		})
	}
}

// BenchmarkEightOClock runs the workers of serve on a file that waits for the disk,
// from 08:00 until a stand-in for WeChat, in this process, has every message. Each
// owner's reminder follows a medicine. A fifth as many owners again are not due.
func BenchmarkEightOClock(b *testing.B) {
	db, err := bolt.Open(filepath.Join(b.TempDir(), "petlore.db"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	copyOwner(b, db, "08:00", *dueAtEight)
	copyOwner(b, db, "09:00", *dueAtEight/5)
	wx := wechattest.New(b)
	for range *dueAtEight {
		wx.Subscribe("ann", wechattest.TemplateID)
	}
	vars := wechatSettings(wx)
	vars["TOKEN_SECRET"] = "a secret for tests only"
	settings, err := app.ParseSettings(vars)
	if err != nil {
		b.Fatal(err)
	}
	m, eight, began := &meter{Driver: db}, Start.Add(22*time.Hour), time.Now()
	a, err := app.New(settings, app.Options{Driver: m, Now: func() time.Time { return eight.Add(time.Since(began)) }})
	if err != nil {
		b.Fatal(err)
	}

	ctx, stop := context.WithTimeout(b.Context(), 20*time.Minute)
	var work sync.WaitGroup
	cpu := cpuTime(b)
	b.ResetTimer()
	work.Go(func() { a.Work(ctx) })
	for wx.Calls(wechattest.Send) < *dueAtEight && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
	}
	b.StopTimer()
	b.ReportMetric((cpuTime(b) - cpu).Seconds(), "cpu-s")
	b.ReportMetric(float64(m.rows.Load())/float64(*dueAtEight), "rows/reminder")
	b.ReportMetric(float64(m.commits.Load())/float64(*dueAtEight), "commits/reminder")
	stop()
	work.Wait()

	rows := m.rows.Load()
	if err := a.Tick(b.Context()); err != nil || len(wx.Sent()) != *dueAtEight {
		b.Fatal(err, len(wx.Sent()))
	}
	b.ReportMetric(float64(m.rows.Load()-rows), "rows/idle-sweep")
}

// copyOwner makes one owner through the API, and puts n copies of their rows in db.
func copyOwner(b *testing.B, db table.Driver, clock string, n int) {
	h := homeIn(b, New(b, tabletest.Bolt(b)))
	h.World.Advance(12 * time.Hour)
	h.set(JSON{"memoryId": h.prescribe(JSON{"name": "贝那普利", "dose": "2.5mg"}).ID, "times": []string{clock}, "everyDays": 1})
	h.World.Drain()
	model := h.Access()
	rows := slices.DeleteFunc(tabletest.Dump(b, h.World.Driver), func(row table.Item) bool {
		return !strings.Contains(row.Partition, model.ID) && !strings.HasPrefix(row.Partition, "timer#")
	})
	owners := make([]string, n)
	for i := range owners {
		owners[i] = ids.New()
	}
	slices.Sort(owners) // which is the quickest order to write them in
	for some := range slices.Chunk(owners, 1000) {
		var writes []table.Write
		for _, owner := range some {
			swap := strings.NewReplacer(model.ID, owner, model.Pet.ID, ids.New()).Replace
			for _, row := range rows {
				row.Partition, row.Sort, row.Due, row.Data = swap(row.Partition), swap(row.Sort), swap(row.Due), []byte(swap(string(row.Data)))
				if row.Table == table.Jobs {
					row.Partition = fmt.Sprint("timer#", crc32.ChecksumIEEE([]byte(owner))%store.Shards)
				}
				writes = append(writes, table.Write{Item: row})
			}
		}
		if err := db.Commit(b.Context(), writes); err != nil {
			b.Fatal(err)
		}
	}
}
