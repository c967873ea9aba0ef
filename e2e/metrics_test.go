package e2e

import (
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"opine/internal/testenv"
)

// endpoints is the address of a worker's --listen.
type endpoints string

func (s setup) serve(t testing.TB, args ...string) (*process, endpoints) {
	t.Helper()
	worker := s.start(t, append([]string{"run", "--listen", ":0"}, args...)...)
	worker.awaitSaying(t, "serving metrics")
	address := regexp.MustCompile(`"address":"(127\.0\.0\.1:\d+)"`).FindStringSubmatch(worker.stderr.String())
	if address == nil {
		t.Fatalf("it does not listen on loopback:\n%s", &worker.stderr)
	}
	return worker, endpoints(address[1])
}

func (e endpoints) get(t testing.TB, path string) (int, string) {
	t.Helper()
	response, err := http.Get("http://" + string(e) + path)
	testenv.Check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testenv.Check(t, err)
	return response.StatusCode, string(body)
}

func (e endpoints) status(t testing.TB, path string) int {
	t.Helper()
	status, _ := e.get(t, path)
	return status
}

func (e endpoints) metrics(t testing.TB) map[string]float64 {
	t.Helper()
	_, body := e.get(t, "/metrics")
	metrics := map[string]float64{}
	for _, line := range regexp.MustCompile(`(?m)^(opine_.*) (\S+)$`).FindAllStringSubmatch(body, -1) {
		metrics[line[1]], _ = strconv.ParseFloat(line[2], 64)
	}
	return metrics
}

// resident is 0 where there is no /proc to say.
func (p *process) resident(t testing.TB, field string) int {
	if runtime.GOOS != "linux" {
		return 0
	}
	return testenv.Resident(t, p.Process.Pid, field)
}

func TestMetricsCountWhatIsStoredAndHaveAllThatTheAlertsUse(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	worker, endpoints := s.serve(t)
	worker.awaitSaying(t, "waiting for the topic")
	if status, why := endpoints.get(t, "/readyz"); status != 503 || why != "starting\n" ||
		endpoints.status(t, "/healthz") != 200 {
		t.Errorf("before the start, /readyz says %d %s", status, why)
	}
	s.produce(t, `{"text": "The soup was cold. We came by bus."}`, `{"text": ""}`, `not JSON`,
		`{"id": "r", "deleted": true}`)
	testenv.Eventually(t, "all is stored", func() bool { return s.stored(t) == 4 })
	s.run(t, "report", "--refresh")
	lag := `opine_lag_records{partition="0",topic="` + s.topic.Topic() + `"}`
	var metrics map[string]float64
	testenv.Eventually(t, "the gauges have caught up", func() bool {
		metrics = endpoints.metrics(t)
		records, known := metrics[lag]
		age, counted := metrics["opine_rollup_age_seconds"]
		return known && records == 0 && counted && age < 60
	})
	for name, want := range map[string]float64{
		`opine_records_total{outcome="scored"}`:      1,
		`opine_records_total{outcome="empty"}`:       1,
		`opine_records_total{outcome="deleted"}`:     1,
		`opine_records_total{outcome="dead_letter"}`: 1,
		`opine_sentences_total{triplet="with"}`:      1,
		`opine_sentences_total{triplet="without"}`:   1,
		"opine_triplet_confidence_count":             1,
		"opine_delay_seconds_count":                  4,
		"opine_queue_bytes":                          0,
		"opine_ready":                                1,
		"opine_infer_sentences_total":                2,
		"opine_infer_tokens_total":                   14,
		"opine_infer_padding_tokens_total":           0,
	} {
		if got, ok := metrics[name]; !ok || got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	rules, manual := repositoryFile(t, "deploy/prometheus/alerts.yml"), repositoryFile(t, "docs/how-to/operate.md")
	_, page := endpoints.get(t, "/metrics")
	for _, name := range regexp.MustCompile(`opine_\w+`).
		FindAllString(rules+manual+repositoryFile(t, "deploy/grafana/dashboards/pipeline.json"), -1) {
		if !strings.Contains(page, "\n"+name) {
			t.Errorf("there is no metric %s", name)
		}
	}
	for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(rules, -1) {
		if !strings.Contains(manual, alert[1]) {
			t.Errorf("the manual does not say what to do about %s", alert[1])
		}
	}
	if endpoints.status(t, "/readyz") != 200 || endpoints.status(t, "/debug/pprof/") != 404 {
		t.Error("it is not ready, or serves profiles unasked")
	}
	worker.signal(t, syscall.SIGTERM).exits(t, 0)

	worker, endpoints = s.serve(t, "--pprof")
	if endpoints.status(t, "/debug/pprof/heap") != 200 || endpoints.status(t, "/debug/pprof/cmdline") != 404 {
		t.Error("--pprof serves no profile, or the command line")
	}
	worker.signal(t, syscall.SIGTERM).exits(t, 0)
}
