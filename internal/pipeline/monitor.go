package pipeline

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// Monitor holds a worker's metrics and its readiness. It can serve before the worker has started.
type Monitor struct {
	Registry *prometheus.Registry

	records, sentences, retries *prometheus.CounterVec
	stages                      *prometheus.CounterVec
	delay, confidence           prometheus.Histogram
	queue                       prometheus.Gauge
	scorer                      atomic.Pointer[infer.Scorer]
	snapshot                    atomic.Pointer[snapshot]
}

// The outcomes of a record, beside the statuses of a review.
const (
	deleted    = "deleted"
	skipped    = "skipped"
	deadLetter = "dead_letter"
)

// NewMonitor returns the Monitor of a worker that is starting.
func NewMonitor() *Monitor {
	m := &Monitor{Registry: prometheus.NewRegistry()}
	m.snapshot.Store(&snapshot{unready: errors.New("starting")})
	m.Registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), latestSnapshot{m})
	factory := promauto.With(m.Registry)
	counters := func(name, help, label string, values ...string) *prometheus.CounterVec {
		vector := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range values { // A rate over a series that appears later would miss its first count.
			vector.WithLabelValues(value)
		}
		return vector
	}
	m.records = counters("opine_records_total",
		"Records handled. One that Kafka delivers twice counts twice.", "outcome",
		string(schemas.Scored), string(schemas.Empty), string(schemas.UnsupportedLanguage), deleted, skipped,
		deadLetter)
	m.sentences = counters("opine_sentences_total",
		"Sentences of scored reviews, with or without a finding that names an aspect.", "triplet", "with", "without")
	m.retries = counters("opine_retries_total",
		"Failures that the worker retries, such as an outage of a server.", "failure")
	m.stages = counters("opine_stage_seconds_total", "Time spent in decoding and in storing.", "stage", "decode",
		"store")
	m.queue = factory.NewGauge(prometheus.GaugeOpts{
		Name: "opine_queue_bytes", Help: "Size of the records that are decoded and not yet stored.",
	})
	m.delay = factory.NewHistogram(prometheus.HistogramOpts{
		Name: "opine_delay_seconds", Help: "Time from a record's timestamp until it is stored.",
		Buckets: []float64{0.25, 0.5, 1, 1.5, 2, 3, 5, 10, 30, 60, 300, 3600},
	})
	m.confidence = factory.NewHistogram(prometheus.HistogramOpts{
		Name:    "opine_triplet_confidence",
		Help:    "Confidence of the stored findings that name an aspect.",
		Buckets: []float64{0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
	})

	stat := func(read func(infer.Stats) float64) func() float64 {
		return func() float64 {
			if scorer := m.scorer.Load(); scorer != nil {
				return read(scorer.Stats())
			}
			return 0
		}
	}
	for _, c := range []struct {
		name, help string
		read       func(infer.Stats) float64
	}{
		{"batches", "Batches that the model has run.", func(s infer.Stats) float64 { return float64(s.Batches) }},
		{"sentences",
			"Sentences that the model has scored.", func(s infer.Stats) float64 { return float64(s.Sentences) }},
		{"capacity_sentences", "Sentences that the model's batches had room for.", func(s infer.Stats) float64 {
			return float64(s.Capacity)
		}},
		{"tokens", "Tokens that the model has scored.", func(s infer.Stats) float64 { return float64(s.Tokens) }},
		{"padding_tokens", "Tokens of padding in the model's batches.", func(s infer.Stats) float64 {
			return float64(s.Padding)
		}},
		{"prepare_seconds", "Time spent in cleaning, splitting and tokenising.", func(s infer.Stats) float64 {
			return s.Preparing.Seconds()
		}},
		{"model_seconds", "Time spent in the model, over all its workers.", func(s infer.Stats) float64 {
			return s.Running.Seconds()
		}},
	} {
		factory.NewCounterFunc(prometheus.CounterOpts{Name: "opine_infer_" + c.name + "_total", Help: c.help},
			stat(c.read))
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "opine_infer_budget_tokens", Help: "The most tokens in a batch. It falls when memory runs out.",
	},
		stat(func(s infer.Stats) float64 { return float64(s.Budget) }))
	return m
}

// Ready returns why the worker cannot do its work now, or nil.
func (m *Monitor) Ready() error { return m.snapshot.Load().unready }

// Unready says why the worker cannot do its work, until a pipeline runs.
func (m *Monitor) Unready(why error) { m.snapshot.Store(&snapshot{unready: why}) }

// CountRetries returns a context under which outages are counted.
func (m *Monitor) CountRetries(ctx context.Context) context.Context {
	return flow.Observe(ctx, func(failure string) { m.retries.WithLabelValues(failure).Inc() })
}

func (m *Monitor) timer(stage string) func(time.Duration) {
	return func(took time.Duration) { m.stages.WithLabelValues(stage).Add(took.Seconds()) }
}

func (m *Monitor) stored(batch record.Batch) {
	m.queue.Sub(float64(batch.Size()))
	now := time.Now()
	for _, r := range batch.Records {
		m.delay.Observe(max(0, now.Sub(r.Time).Seconds()))
	}
	outcomes := map[string]int{skipped: batch.Skipped, deadLetter: len(batch.DeadLetters)}
	var with, without float64
	for _, row := range batch.Rows {
		if row.Result.Deleted {
			outcomes[deleted]++
		} else if row.Result.Status != schemas.Failed {
			outcomes[string(row.Result.Status)]++
		}
		if row.Result.Status != schemas.Scored {
			continue
		}
		for _, sentence := range row.Result.Sentences {
			if len(sentence.Triplets) > 0 {
				with++
			} else {
				without++
			}
			for _, triplet := range sentence.Triplets {
				m.confidence.Observe(triplet.Confidence)
			}
		}
	}
	m.sentences.WithLabelValues("with").Add(with)
	m.sentences.WithLabelValues("without").Add(without)
	for outcome, n := range outcomes {
		m.records.WithLabelValues(outcome).Add(float64(n))
	}
}
