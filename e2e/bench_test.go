package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

// benchLeftovers lists the scratch topics and databases, and fails if the user's own were made.
func (s setup) benchLeftovers(t *testing.T) (names []string) {
	t.Helper()
	metadata, err := admin(t, s.brokers).Metadata(t.Context(), &kafkago.MetadataRequest{})
	testenv.Check(t, err)
	server, err := s.db.Server()
	testenv.Check(t, err)
	defer server.Close()
	testenv.Check(t, server.QueryRow(t.Context(), "SELECT groupArray(name) FROM system.databases").Scan(&names))
	for _, topic := range metadata.Topics {
		names = append(names, topic.Name)
	}
	if slices.Contains(names, s.db.Name()) || slices.Contains(names, s.topic.Topic()) {
		t.Error("the benchmark touched the user's topic or database")
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "opine_bench_") })
}

// It measures for half a second, so it runs alone.
func TestBenchReportsEveryFigureAndLeavesNothingBehind(t *testing.T) {
	s, file := newSetup(t), writeLines(t, testenv.SampleReviews(t))
	var report map[string]any
	testenv.Check(t, json.Unmarshal([]byte(s.run(t, "bench", file, "--seconds", "0.5", "--json").stdout.String()),
		&report))
	for _, key := range []string{
		"model", "pipeline", "feed", "unbucketed", "feed_per_cpu_second", "cpu_hours_per_million_reviews",
		"delay_median_seconds", "delay_p99_seconds", "peak_memory_bytes",
	} {
		if figure, _ := report[key].(float64); figure <= 0 {
			t.Errorf("%s is %v", key, report[key])
		}
	}
	if padding, ok := report["padding"].(float64); !ok || padding > 0.03 {
		t.Errorf("padding is %v", report["padding"])
	}
	testenv.Eventually(t, "the scratch is gone", func() bool { return len(s.benchLeftovers(t)) == 0 })

	interrupted := s.start(t, "bench", file, "--seconds", "600", "--stages", "model,feed")
	interrupted.awaitSaying(t, `"stage":"model"`)
	if left := s.benchLeftovers(t); len(left) != 2 {
		t.Errorf("it works in %v", left)
	}
	interrupted.signal(t, syscall.SIGINT).exits(t, 1).says(t, "interrupted")
	testenv.Eventually(t, "the scratch is gone", func() bool { return len(s.benchLeftovers(t)) == 0 })
}

func TestBenchOfTheModelNeedsNoServersAndRefusesWhatItCannotMeasure(t *testing.T) {
	t.Parallel()
	file, nowhere := writeFile(t, `{"text": "Great screen."}`), []string{"XDG_DATA_HOME=" + t.TempDir()}
	bench := func(args ...string) *process {
		return startProgram(t, binary, nowhere, append([]string{"bench", "--seconds", "0.1"}, args...)...)
	}
	bench(file, "--stages", "Model,unbucketed").exits(t, 0).says(t, "Repeated 1 sentence of 1 review", "times model")
	three := writeFile(t, strings.Repeat(`{"text": "Great screen."}`+"\n", 3))
	bench(three, "--stages", "model", "--sample", "2").exits(t, 0).says(t, "Repeated 2 sentences of 2 reviews")
	bench(file, "--backlog", "-1").exits(t, 2).says(t, "--backlog")
	bench(file).exits(t, 1).says(t, "opine local")
	bench(file, "--stages", "gpu").exits(t, 2).says(t, "unbucketed")
	bench(file, "--seconds", "NaN").exits(t, 2).says(t, "--seconds")
	bench(writeFile(t, `{"text": " "}`), "--stages", "model").exits(t, 1).says(t, "no sentence")
}

func TestCheckDeviceSaysWhenItRanTheGPUsGraphOnTheCPU(t *testing.T) {
	t.Parallel()
	file := writeFile(t,
		`{"text": "The screen is beautiful. We arrived on a Tuesday."}`+"\n"+`{"text": "The service was slow."}`)
	labels := writeFile(t, start(t, "score", file, "--json").exits(t, 0).stdout.String())
	start(t, "check-device", file, "--labels", labels).exits(t, 0).
		says(t, "No GPU was used", "100.0% of 3 sentences",
			"100.00, and 100.00 in int8", "CPUExecutionProvider", " Attention 6")
	start(t, "check-device", file, "--device", "cuda:999").exits(t, 1).says(t, "cuda:999")
}
