package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// heading starts a Markdown table.
func heading(title string, columns ...any) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func row(cells ...any) {
	for _, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			cell = milliseconds(d)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func milliseconds(d time.Duration) string {
	ms := d.Seconds() * 1000
	switch {
	case ms < 10:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

func times[T ~int | ~int64](a, b T) string { return fmt.Sprintf("%.1f×", float64(a)/float64(b)) }

// percentile returns the sample of that rank.
func percentile[T ~int | ~int64](samples []T, p int) T {
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}

func median[T ~int | ~int64](samples []T) T { return percentile(samples, 50) }

// sample takes n measurements.
func sample(n int, measure func(i int) (time.Duration, error)) (samples []time.Duration, err error) {
	samples = make([]time.Duration, n)
	for i := range samples {
		if samples[i], err = measure(i); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

func timed(do func() error) (time.Duration, error) {
	start := time.Now()
	err := do()
	return time.Since(start), err
}

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
