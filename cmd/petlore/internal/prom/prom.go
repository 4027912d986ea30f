// Package prom keeps for Prometheus the metrics that a Lambda would publish to
// CloudWatch. Each is made when it is first heard, under a name derived from its
// own: PromptTokens is petlore_prompt_tokens_total.
package prom

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"petlore/shared/observe"
)

var (
	// levels are the counts and durations that say how things stand, and do not add up.
	levels = map[string]bool{"ActiveOwners": true, "JobsOverdue": true}
	// rare are counted from zero, or an alert would miss their first rise.
	rare = []string{"RequestsFailed", "JobsParked", "MessagesFailed", "ModerationFailed", "ExtractionsFailed", "DegradedReplies", "FallbackCalls", "Corrections"}

	seconds   = []float64{.005, .025, .1, .25, 1, 2.5, 5, 10, 25, 100}
	wordStart = regexp.MustCompile(`[A-Z]`)
)

// Figures is an observe.Listener.
type Figures struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec

	mu      sync.Mutex
	records map[string]func(value float64) // by the metric's own name
}

// New returns figures that already hold those of the process.
func New() *Figures {
	f := &Figures{registry: prometheus.NewRegistry(), records: map[string]func(float64){}}
	f.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	f.requests = promauto.With(f.registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "petlore_request_duration_seconds", Help: "Requests, by route and status.", Buckets: seconds,
	}, []string{"route", "status"})
	for _, name := range rare {
		f.Metric(observe.Count(name, 0))
	}
	return f
}

// Handler serves /metrics.
func (f *Figures) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(f.registry, promhttp.HandlerOpts{}))
	return mux
}

// Served implements observe.Listener.
func (f *Figures) Served(route string, status int, took time.Duration) {
	f.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// Metric implements observe.Listener.
func (f *Figures) Metric(m observe.Metric) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.records[m.Name] == nil {
		f.records[m.Name] = f.register(m)
	}
	f.records[m.Name](m.Value)
}

// register returns the function that records m's values, in Prometheus's own units.
func (f *Figures) register(m observe.Metric) func(float64) {
	name, help := "petlore"+strings.ToLower(wordStart.ReplaceAllString(m.Name, "_$0")), "Petlore's metric "+m.Name+"."
	create := promauto.With(f.registry)
	gauge := func(unit string) func(float64) {
		return create.NewGauge(prometheus.GaugeOpts{Name: name + unit, Help: help}).Set
	}
	divided := func(by float64, record func(float64)) func(float64) { return func(v float64) { record(v / by) } }
	switch {
	case m.Unit == "Milliseconds" && levels[m.Name]:
		return divided(1000, gauge("_seconds"))
	case m.Unit == "Milliseconds":
		return divided(1000, create.NewHistogram(prometheus.HistogramOpts{Name: name + "_seconds", Help: help, Buckets: seconds}).Observe)
	case m.Unit == "Percent":
		return divided(100, gauge("_ratio"))
	case m.Unit == "Count" && !levels[m.Name]:
		counter := create.NewCounter(prometheus.CounterOpts{Name: name + "_total", Help: help})
		return func(v float64) { counter.Add(max(v, 0)) } // a count may be a provider's word, and Add panics below zero
	}
	return gauge("")
}
