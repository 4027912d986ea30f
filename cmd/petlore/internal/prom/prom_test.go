package prom

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"petlore/shared/observe"
)

func TestNamesAndUnits(t *testing.T) {
	for want, m := range map[string]observe.Metric{
		"petlore_facts_found_total 6":          observe.Count("FactsFound", 3),
		"petlore_prompt_tokens_total 0":        observe.Count("PromptTokens", -1),
		"petlore_active_owners 3":              observe.Count("ActiveOwners", 3),
		"petlore_turn_latency_seconds_sum 3":   observe.Duration("TurnLatency", 1500*time.Millisecond),
		"petlore_jobs_overdue_seconds 60":      observe.Duration("JobsOverdue", time.Minute),
		"petlore_memory_coverage_ratio 0.5":    observe.Percent("MemoryCoverage", .5),
		"petlore_memory_invocation_rate 1.125": observe.Gauge("MemoryInvocationRate", 1.125),
	} {
		f, scraped := New(), httptest.NewRecorder()
		f.Metric(m)
		f.Metric(m)
		f.Handler().ServeHTTP(scraped, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
		if !strings.Contains(scraped.Body.String(), "\n"+want+"\n") {
			t.Errorf("%s heard twice does not give %q", m.Name, want)
		}
	}
}
