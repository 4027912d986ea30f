//go:build unix

package app_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
)

// diabeticCat has been on insulin for so many days, each with a check-in and ten
// readings in four series.
func diabeticCat(b *testing.B, days int) Owner {
	db, err := bolt.OpenTemp()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { db.Close() })
	w := New(b, db)
	o := w.Owner("ann")
	insulin := Do[memory.View](o, "POST /pets/{pet}/memories", JSON{"slot": "medication", "date": BeijingDay(w, days), "value": JSON{"name": "甘精胰岛素", "dose": "2单位", "perDay": 2}})
	Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"memoryId": insulin.ID, "times": []string{"08:00", "20:00"}})
	var (
		readings []record.NewMemory
		checkins []store.Checkin
	)
	for ago := days; ago > 0; ago-- {
		day := BeijingDay(w, ago)
		read := func(name, unit string, hour int, amount float64) {
			value := memory.Value{Name: name, Unit: unit, Amount: amount, Time: fmt.Sprintf("%02d:00", hour)}
			readings = append(readings, record.NewMemory{Slot: memory.Measurement, Date: string(day), Value: &value})
		}
		for hour := 8; hour < 20; hour += 2 {
			read("血糖", "mmol/L", hour, float64(6+(ago+hour)%13))
		}
		read("呼吸频率", "次/分", 7, 24)
		read("呼吸频率", "次/分", 22, 22)
		read("饮水量", "ml", 21, float64(180+ago%40))
		checkins = append(checkins, store.Checkin{Date: day, Score: 80, Appetite: store.NormalAppetite, WeightKg: 4.5 + float64(ago%5)/100})
	}
	if _, err := record.EnterAll(b.Context(), w.App.Store, o.Access(), readings...); err != nil {
		b.Fatal(err)
	}
	if _, err := record.Service(w.App.Records).ImportCheckins(b.Context(), o.Access(), checkins); err != nil {
		b.Fatal(err)
	}
	w.Drain()
	return o
}

func usedCPU(b *testing.B) time.Duration {
	var use syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &use); err != nil {
		b.Fatal(err)
	}
	return time.Duration(use.Utime.Nano() + use.Stime.Nano())
}

// BenchmarkReadings fails if a warm request takes over twice the processor time at
// 14,000 readings that it does at 1,400. Use -benchtime=40x, within a day's quota of turns.
func BenchmarkReadings(b *testing.B) {
	requests := []struct {
		name string
		send func(o Owner, i int)
	}{
		{"turn", func(o Owner, _ int) { o.Ask("它最近的血糖怎么样？") }},
		{"checkin", func(o Owner, i int) { CheckIn(o, 0, JSON{"score": 70 + i%2}) }},
		{"checkin-with-figures", func(o Owner, i int) {
			CheckIn(o, 0, JSON{"weightKg": 4.5 + float64(i%2)/100, "measurements": []JSON{{"name": "血糖", "unit": "mmol/L", "amount": 9 + i%2}}})
		}},
		{"today", func(o Owner, _ int) { Do[JSON](o, "GET /me/today", nil) }},
		{"report", func(o Owner, _ int) { Do[JSON](o, "GET /pets/{pet}/report", nil) }},
	}
	atFirst := map[string]time.Duration{}
	for _, readings := range []int{1_400, 14_000} {
		o := diabeticCat(b, readings/10)
		for _, r := range requests {
			b.Run(fmt.Sprint(r.name, "/", readings), func(b *testing.B) {
				b.ReportAllocs()
				r.send(o, 1)
				runtime.GC()
				start := usedCPU(b)
				for i := 0; b.Loop(); i++ {
					o.World.Advance(time.Minute)
					r.send(o, i)
				}
				each := (usedCPU(b) - start) / time.Duration(b.N)
				b.ReportMetric(float64(each.Microseconds()), "cpu-µs/op")
				if first, ok := atFirst[r.name]; !ok {
					atFirst[r.name] = each
				} else if each > 2*first {
					b.Errorf("it takes %v, and took %v with a tenth of the readings", each, first)
				}
			})
		}
	}
}
