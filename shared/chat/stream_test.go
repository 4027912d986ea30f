package chat

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"petlore/shared/llm"
	"petlore/shared/store"
	"petlore/shared/triage"
)

type drippingModel struct{ deltas int }

func (m drippingModel) Generate(_ context.Context, req llm.Request) (llm.Reply, error) {
	for range m.deltas {
		req.OnText("多喝水 ")
	}
	return llm.Reply{}, nil
}

type deafListener struct{}

func (deafListener) Receipt(store.Receipt) {}
func (deafListener) Urgent(triage.Urgent)  {}
func (deafListener) Text(string)           {}

func benchmarkRelay(b *testing.B, deltas int) {
	for b.Loop() {
		relay(deltas)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*deltas), "ns/delta")
}

func relay(deltas int) {
	t := &turn{Advisor: &Advisor{Model: drippingModel{deltas}}, listener: deafListener{}}
	_, _ = t.call(context.Background(), llm.Request{}, new(strings.Builder))
}

func BenchmarkRelay(b *testing.B) {
	for _, deltas := range []int{13_000, 130_000} {
		b.Run(fmt.Sprint(deltas), func(b *testing.B) { benchmarkRelay(b, deltas) })
	}
}

// Copying the reply for each delta would allocate by the square of their number.
func TestADeltaDoesNotCopyTheReply(t *testing.T) {
	const deltas = 10_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	relay(deltas)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / deltas; each > 1000 {
		t.Errorf("%d bytes were allocated for each delta", each)
	}
}
