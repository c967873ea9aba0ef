package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

// brokerFaults are those that come from what Kafka holds, or from its rules for a login.
func brokerFaults() []fault {
	return []fault{
		{"a batch expands a thousandfold, and a worker is killed", (*storm).sendExpandingBatch},
		{"records name schemas that the registry lacks", (*storm).sendUnknownSchemas},
		{"the brokers end every session", (*storm).endSessions},
	}
}

// bareRegistry returns the variable that gives workers a registry which has no schema, and says so with a plain 404.
func bareRegistry(t testing.TB) string {
	registry := testenv.NewRegistry(t)
	registry.MissWith.Store(http.StatusNotFound)
	return "OPINE_SCHEMA_REGISTRY=" + registry.URL
}

func (s *storm) sendExpandingBatch() {
	w, padding := s.load, fmt.Appendf(nil, `{"padding": %q, `, strings.Repeat("x", 900_000))
	var records []kafkago.Record
	for range 30 {
		w.serial++
		review, value := w.review(fmt.Sprint("padded-", w.serial))
		w.current[review.ID] = review
		records = append(records,
			kafkago.Record{Value: kafkago.NewBytes(slices.Concat(padding, value[1:])), Time: time.Now()})
	}
	produceTo(s.t, w.client, w.streams[0].name, s.rng.IntN(w.streams[0].partitions), kafkago.Zstd, records...)
	// The next owner may have to resume in the middle of the batch.
	s.meanwhile(time.Duration(s.rng.IntN(1000)) * time.Millisecond)
	s.stopWorker(syscall.SIGKILL)
	s.startWorker()
}

func (s *storm) sendUnknownSchemas() {
	w := s.load
	for partition := range w.streams[0].partitions {
		w.serial++
		value := fmt.Sprint("\x00\x00\x00\x01\x01", "unknown ", w.serial)
		w.bad[value] = true
		produceTo(s.t, w.client, w.streams[0].name, partition, 0,
			kafkago.Record{Value: kafkago.NewBytes([]byte(value)), Time: time.Now()})
	}
}

// endSessions does what a broker does when logins have run out: it hangs up on each connection's next request.
func (s *storm) endSessions() {
	for range 2 {
		for _, proxy := range s.kafka.proxies {
			proxy.conns.Range(func(conn, _ any) bool {
				proxy.conns.CompareAndSwap(conn, nil, expired)
				return true
			})
		}
		s.meanwhile(time.Second)
	}
}
