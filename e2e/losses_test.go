package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

func keyed(id, text string, at time.Time) kafkago.Record {
	r := kafkago.Record{Key: kafkago.NewBytes([]byte(id)), Time: at}
	if text != "" {
		r.Value = kafkago.NewBytes(fmt.Appendf(nil, `{"id": %q, "text": %q}`, id, text))
	}
	return r
}

func TestAnIDThatMovesToAnotherPartitionFollowsTheClock(t *testing.T) {
	t.Parallel()
	s, client, now := newSetup(t), admin(t, servers.Brokers), time.Now()
	createTopic(t, s.brokers, s.topic.Topic(), 2, 1)
	// The later states are read first, and stand at lower offsets.
	produceTo(t, client, s.topic.Topic(), 1, 0, keyed("edited", "new", now), keyed("deleted", "", now))
	s.run(t, "run", "--until-idle")
	earlier := now.Add(-time.Second)
	produceTo(t, client, s.topic.Topic(), 0, 0, keyed("a", "", earlier), keyed("b", "", earlier),
		keyed("edited", "old", earlier), keyed("deleted", "old", earlier))
	s.run(t, "run", "--until-idle")
	s.expect(t, "SELECT id, text FROM reviews", "edited|new")
}

func TestRecordsThatRetentionRemovedUnreadAreReported(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "read", "text": "Good."}`)
	s.run(t, "run", "--until-idle")
	testenv.ProduceFromJava(t, s.brokers, s.topic.Topic(), "begin", "gone", "gone", "commit", "trim=3")
	s.produce(t, `{"id": "later", "text": "Good."}`)
	s.run(t, "doctor").says(t, "2 unread records of", "troubleshoot.md#kafka-has-lost-records")
	s.run(t, "run", "--until-idle").
		says(t, `"level":"error"`, "removed records before they were read", `"from":1,"to":3`)
	s.run(t, "status", "--window", "1ms").
		says(t, "offsets 1 to 2", "removed records before they were read", "troubleshoot.md#kafka-has-lost-records")
	s.expect(t, "SELECT id FROM reviews", "read", "later")
}

func TestAnOutageLongerThanTombstonesAreKeptIsReported(t *testing.T) {
	t.Parallel()
	s, client := newSetup(t), admin(t, servers.Brokers)
	createTopic(t, s.brokers, s.topic.Topic(), 1, 1, "cleanup.policy=compact", "segment.ms=1", "delete.retention.ms=1",
		"min.cleanable.dirty.ratio=0")
	send := func(id, text string) { produceTo(t, client, s.topic.Topic(), 0, 0, keyed(id, text, time.Now())) }
	send("deleted", "The soup was cold.")
	s.run(t, "run", "--until-idle")
	send("deleted", "")
	testenv.Eventually(t, "the tombstone is gone", func() bool {
		send("filler", "Good.")
		batches, err := s.topic.First(t.Context(), 1)
		for _, batch := range batches {
			for _, r := range batch.Records {
				return err == nil && r.Offset > 1
			}
		}
		return false
	})
	s.run(t, "run", "--until-idle").says(t, `"level":"error"`, "deletes may have been missed")
	s.run(t, "status", "--window", "1ms", "--json").says(t, `"kind":"deletes_missed"`)
}

func TestATopicThatIsCreatedAgainStopsTheWorkers(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "old", "text": "Good."}`)
	worker := s.start(t, "run", "--session-timeout", "6s")
	testenv.Eventually(t, "it is stored", func() bool { return s.stored(t) == 1 })
	// The worker sleeps through it, and the new topic ends where the checkpoint stands.
	worker.signal(t, syscall.SIGSTOP)
	_, err := admin(t, s.brokers).
		DeleteTopics(t.Context(), &kafkago.DeleteTopicsRequest{Topics: []string{s.topic.Topic()}})
	testenv.Check(t, err)
	createTopic(t, s.brokers, s.topic.Topic(), 1, 1)
	produceTo(t, admin(t, s.brokers), s.topic.Topic(), 0, 0, keyed("copied", "Good.", time.Now()))
	worker.signal(t, syscall.SIGCONT).exits(t, 1).says(t, "deleted and created again")
	s.start(t, "run", "--until-idle").exits(t, 1).says(t, "deleted and created again")
	doctor := s.start(t, "doctor").exits(t, 1)
	doctor.says(t, "deleted and created again")

	s.produce(t, `{"id": "new", "text": "Good."}`)
	s.run(t, "run", "--until-idle", regexp.MustCompile(`--accept-topic-id=\S+`).FindString(doctor.stdout.String()))
	s.run(t, "run", "--until-idle")
	s.expect(t, "SELECT id FROM reviews", "old", "new")
}

func TestAnOutageOfClickHouseUnderLoadStaysWithinTheQueue(t *testing.T) {
	t.Parallel()
	s, d := newSetup(t), newDatabase(t, nil)
	s.db, s.dsn = d.db, d.DSN
	const queueMiB, perSecond = 8, 20
	sent, padding := 0, strings.Repeat("x", 100_000)
	send := func(n int) {
		values := make([]string, n)
		for i := range values {
			values[i] = fmt.Sprintf(`{"id": "%d", "text": "The soup was cold.", "attributes": {"notes": %q}}`, sent+i,
				padding)
		}
		s.produce(t, values...)
		sent += n
	}
	send(500)
	worker, endpoints := s.serve(t, "--queue-mib", fmt.Sprint(queueMiB))
	testenv.Eventually(t, "the first are stored", func() bool { return s.stored(t) == uint64(sent) })
	before := worker.resident(t, "VmHWM")

	d.Kill()
	send(1500) // 150 MB, which is over twice what the worker may grow by.
	for range soakSetting("SOAK_OUTAGE", 5) {
		send(perSecond)
		time.Sleep(time.Second)
	}
	testenv.Eventually(t, "it is unready", func() bool { return endpoints.status(t, "/readyz") == 503 })
	metrics, peak := endpoints.metrics(t), worker.resident(t, "VmHWM")
	t.Logf("%d MB wait. The queue holds %.0f MB, and peak memory went from %d to %d MB",
		(sent-500)/10, metrics["opine_queue_bytes"]/1e6, before/1e6, peak/1e6)
	// Beside the queue there is one insert of 4 MiB, and the batch that filled it.
	if metrics["opine_queue_bytes"] > (queueMiB+5)<<20 || peak > before+64e6 ||
		endpoints.status(t, "/healthz") != 200 ||
		metrics[`opine_retries_total{failure="cannot store results"}`]+
			metrics[`opine_retries_total{failure="cannot read the checkpoints"}`] == 0 {
		t.Errorf("metrics: %v", metrics)
	}

	testenv.Check(t, d.Start(t.Context()))
	for stored := uint64(0); stored < uint64(sent); stored = s.stored(t) {
		testenv.Eventually(t, "it goes on catching up", func() bool { return s.stored(t) > stored })
	}
	testenv.Eventually(t, "it is ready", func() bool { return endpoints.status(t, "/readyz") == 200 })
	worker.signal(t, syscall.SIGTERM).exits(t, 0)
	s.expect(t, "SELECT count(), uniqExact(review_id) FROM triplets", join(sent, sent))
}
