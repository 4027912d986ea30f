package observe

import (
	"context"
	"log/slog"
	"time"
)

// MetricLevel is the log level of metric lines. It is below Info, so they are seen
// only where a handler asks for them, as a Lambda's does.
const MetricLevel = slog.LevelInfo - 1

// A Metric is one named figure.
type Metric struct {
	Name  string  `json:"Name"`
	Unit  string  `json:"Unit"`
	Value float64 `json:"-"`
}

// Count is a number of things.
func Count(name string, n int) Metric { return Metric{name, "Count", float64(n)} }

// Flag is 1 if something happened and 0 if not, so that its average is a rate.
func Flag(name string, happened bool) Metric {
	if happened {
		return Count(name, 1)
	}
	return Count(name, 0)
}

// Duration is a length of time.
func Duration(name string, d time.Duration) Metric {
	return Metric{name, "Milliseconds", float64(d.Microseconds()) / 1000}
}

// Percent is a share of a whole, given from 0 to 1.
func Percent(name string, share float64) Metric { return Metric{name, "Percent", 100 * share} }

// Gauge is a figure without a unit.
func Gauge(name string, v float64) Metric { return Metric{name, "None", v} }

type metadata struct {
	Timestamp         int64       `json:"Timestamp"`
	CloudWatchMetrics []directive `json:"CloudWatchMetrics"`
}

type directive struct {
	Namespace  string     `json:"Namespace"`
	Dimensions [][]string `json:"Dimensions"`
	Metrics    []Metric   `json:"Metrics"`
}

// Emit publishes metrics in the namespace Petlore, under the dimension Stack,
// which the default logger must carry as an attribute.
func Emit(ctx context.Context, metrics ...Metric) {
	for _, l := range listeners(ctx) {
		for _, m := range metrics {
			l.Metric(m)
		}
	}
	if !slog.Default().Enabled(ctx, MetricLevel) {
		return
	}
	attrs := []slog.Attr{slog.Any("_aws", metadata{
		Timestamp:         time.Now().UnixMilli(),
		CloudWatchMetrics: []directive{{"Petlore", [][]string{{"Stack"}}, metrics}},
	})}
	for _, m := range metrics {
		attrs = append(attrs, slog.Float64(m.Name, m.Value))
	}
	slog.LogAttrs(ctx, MetricLevel, "metrics", attrs...)
}
