package main

import (
	"context"
	"fmt"
	"math"
)

// AWS's list prices in US East, in dollars, with no free tier or volume discount.
const (
	million, gigabyte = 1e6, 1 << 30

	perWriteUnit  = 0.625 / million
	perReadUnit   = 0.125 / million
	perStoredByte = (0.25 + 0.20) / gigabyte // a month, with point-in-time recovery
	perInvocation = 0.20 / million
	perGBSecond   = 0.0000133334 // arm64
	perRequest    = 3.50 / million
	perLoggedByte = (0.50 + 0.03) / gigabyte // taken in, and kept for a month
	perTrace      = 5.00 / million
	perMetric     = 0.30
	perAlarm      = 0.10
)

// What the bill assumes beyond the operations.
const (
	lambdaGB                = 0.25
	secondsPerModel         = 6   // that a function waits for one model call
	secondsPerInvoke        = 0.3 // of every invocation, besides that
	platformLogBytes        = 400 // Lambda's own lines for an invocation
	sweepsMonthly           = 30 * 24 * 60
	secondsMonthly          = sweepsMonthly * 60
	metricCount, alarmCount = 19, 11
)

// month is a month's use.
type month struct {
	read, write, stored, requests, invocations, seconds, logBytes float64
	prompt, completion                                            float64
}

func (m *month) add(c cost, n float64) {
	invocations := float64(c.requests + c.jobs)
	m.read += n * c.read
	m.write += n * c.write
	m.stored += n * c.stored
	m.requests += n * float64(c.requests)
	m.invocations += n * invocations
	m.seconds += n * (invocations*secondsPerInvoke + float64(c.calls)*secondsPerModel)
	m.logBytes += n * (float64(c.logBytes) + invocations*platformLogBytes)
	m.prompt += n * float64(c.prompt)
	m.completion += n * float64(c.completion)
}

var charges = []struct {
	name    string
	dollars func(month) float64
}{
	{"DynamoDB writes", func(m month) float64 { return m.write * perWriteUnit }},
	{"DynamoDB reads", func(m month) float64 { return m.read * perReadUnit }},
	{"DynamoDB storage and backups", func(m month) float64 { return m.stored * perStoredByte }},
	{"Lambda", func(m month) float64 { return m.invocations*perInvocation + m.seconds*lambdaGB*perGBSecond }},
	{"API Gateway", func(m month) float64 { return m.requests * perRequest }},
	{"Logs", func(m month) float64 { return m.logBytes * perLoggedByte }},
	{"Traces", func(m month) float64 { // X-Ray keeps one a second, and 5% of the rest
		traced := m.requests + sweepsMonthly
		return (min(traced, secondsMonthly) + 0.05*max(traced-secondsMonthly, 0)) * perTrace
	}},
	{"Metrics and alarms", func(month) float64 { return metricCount*perMetric + alarmCount*perAlarm }},
}

// bill counts the request units of each operation, and prices a month of them.
func (b *bench) bill(ctx context.Context) error {
	const fewFacts, manyFacts = 200, 1000
	costs, sweep, err := b.costs(ctx, fewFacts)
	if err != nil {
		return err
	}
	large, _, err := b.costs(ctx, manyFacts)
	if err != nil {
		return err
	}
	heading("DynamoDB request units, no embedder", "Operation", "An owner a month", "Jobs", "Write", "Read, 200 memories", "Read, 1,000")
	months := make([]month, 2)
	for i, op := range operations {
		if op.name != "" {
			row(op.name, op.monthly, costs[i].jobs, costs[i].write, costs[i].read, large[i].read)
		}
	}
	row("An idle sweep, each minute for the whole stack", "", "", sweep.write, sweep.read, sweep.read)
	for j, owners := range []float64{1000, 10_000} {
		months[j].add(sweep, sweepsMonthly)
		for i, op := range operations {
			months[j].add(costs[i], op.monthly*owners)
		}
	}
	printBill(months)
	return nil
}

func printBill(months []month) {
	heading("A month", "Owners", "1,000", "10,000")
	line := func(name string, cell func(month) string) {
		cells := []any{name}
		for _, m := range months {
			cells = append(cells, cell(m))
		}
		row(cells...)
	}
	for _, c := range charges {
		line(c.name, func(m month) string { return dollars(c.dollars(m)) })
	}
	line("**Together**", func(m month) string {
		var sum float64
		for _, c := range charges {
			sum += c.dollars(m)
		}
		return "**" + dollars(sum) + "**"
	})
	line("Prompt tokens, millions", func(m month) string { return rounded(m.prompt / million) })
	line("Reply tokens, millions", func(m month) string { return rounded(m.completion / million) })
}

func rounded(n float64) string { return thousands(int(math.Round(n))) }

func dollars(n float64) string {
	if n < 100 {
		return fmt.Sprintf("$%.2f", n)
	}
	return "$" + rounded(n)
}
