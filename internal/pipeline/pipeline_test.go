package pipeline

import (
	"context"
	"fmt"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/testenv"
)

// Under the race detector, this takes every stage through a rebalance, a pause, a rewind and a stop.
func TestWorkersLeaveNoGoroutineBehind(t *testing.T) {
	db, version := servers.Migrated(t)
	producer := servers.Topic(t, 4)
	send := func(from, to int, format string, key []byte) {
		var records []record.Record
		for i := from; i < to; i++ {
			records = append(records, record.Record{Key: key, Value: fmt.Appendf(nil, format, i)})
		}
		testenv.Check(t, producer.Produce(t.Context(), records))
	}
	const review = `{"id": "r%d", "text": "The soup was cold."}`
	send(0, 200, review, nil)
	bundle, err := infer.Builtin()
	testenv.Check(t, err)
	scorer, err := infer.New(infer.Config{Device: "cpu"}, bundle)
	testenv.Check(t, err)
	defer scorer.Close()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())

	start := func() (stop func()) {
		client, monitor := kafka.New(kafka.Cluster{Brokers: []string{servers.Brokers}}, producer.Topic()), NewMonitor()
		p := New(Config{
			Version:       version,
			GroupPrefix:   "opine",
			Topics:        []Topic{{Client: client, Mapping: &source.Mapping{}}},
			QueueBytes:    8 << 10,
			PauseAfter:    20,
			FlushInterval: 20 * time.Millisecond,
			DrainTimeout:  time.Minute,
			Monitor:       monitor,
		}, db, scorer, zap.NewNop())
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() { done <- p.Run(ctx) }()
		testenv.Eventually(t, "the worker is ready", func() bool {
			_, err := monitor.Registry.Gather()
			testenv.Check(t, err)
			return monitor.Ready() == nil
		})
		return func() {
			cancel()
			testenv.Check(t, <-done)
			client.Close()
		}
	}
	await := func(query, want string) {
		t.Helper()
		testenv.Eventually(t, query+" gives "+want, func() bool {
			return fmt.Sprint(testenv.Lines(t, db, query)) == want
		})
	}
	stopFirst, stopSecond := start(), start()
	defer stopSecond()
	defer stopFirst()
	send(200, 400, review, nil)
	await("SELECT sum(next_offset) FROM checkpoints FINAL", "[400]")
	testenv.Check(t, db.Exec(t.Context(), "TRUNCATE TABLE review_rows"))
	testenv.Check(t, db.Exec(t.Context(), "TRUNCATE TABLE checkpoints"))
	await("SELECT count() FROM triplets", "[400]")
	send(0, 50, "junk %d", []byte("one partition"))
	await("SELECT DISTINCT kind FROM incidents", "[paused rewound]")
}
