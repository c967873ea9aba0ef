package consumer

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.MainWithKafka(m)) }

type checkpoints = map[record.Partition]record.Checkpoint

// member is a running Consumer in a group that has its topic's name.
type member struct {
	*Consumer
	out       chan record.Batch
	done      chan error
	incidents *[]record.Incident
}

func start(t *testing.T, client *kafka.Client, from checkpoints) member {
	db, version := servers.Migrated(t)
	config := Config{Group: client.Topic(), Ledger: db.Ledger(version.ID)}
	for partition, checkpoint := range from {
		testenv.Check(t, config.Ledger.Advance(t.Context(), []record.Batch{
			{Partition: partition, Checkpoint: checkpoint},
		}))
	}
	m := member{
		New(config, []*kafka.Client{client}, zap.NewNop()), make(chan record.Batch), make(chan error, 1),
		new([]record.Incident),
	}
	go func() { m.done <- m.Run(t.Context(), m.out) }()
	return m
}

// store does what the sink would.
func (m member) store(t *testing.T, batch record.Batch) {
	t.Helper()
	testenv.Check(t, m.config.Ledger.Advance(t.Context(), []record.Batch{batch}))
	*m.incidents = append(*m.incidents, batch.Incidents...)
	m.Ack(batch)
}

// readToEnd acknowledges batches until every partition is at its end, and then drains.
func (m member) readToEnd(t *testing.T) (records []record.Record) {
	t.Helper()
	left, err := m.clients[0].Extents(t.Context())
	testenv.Check(t, err)
	for len(left) > 0 {
		batch, open := <-m.out
		if !open {
			t.Fatal(<-m.done)
		}
		records = append(records, batch.Records...)
		m.store(t, batch)
		if batch.Checkpoint.Next == left[batch.Partition].End {
			delete(left, batch.Partition)
		}
	}
	m.Drain()
	testenv.Check(t, <-m.done)
	return records
}

func values(records []record.Record) string {
	var all []string
	for _, r := range records {
		all = append(all, string(r.Value))
	}
	return strings.Join(all, " ")
}

func committed(t *testing.T, topic string) int64 {
	t.Helper()
	client := kafkago.Client{Addr: kafkago.TCP(servers.Brokers), Transport: &kafkago.Transport{}}
	response, err := client.OffsetFetch(t.Context(), &kafkago.OffsetFetchRequest{
		GroupID: topic, Topics: map[string][]int{topic: {0}},
	})
	testenv.Check(t, err)
	return response.Topics[topic][0].CommittedOffset
}

func TestEveryRecordOfManyPartitionsComesOnceAndInOrder(t *testing.T) {
	client := servers.Topic(t, 40)
	var sent []record.Record
	for i := range 4000 {
		sent = append(sent, record.Record{
			Key: fmt.Append(nil, i), Value: []byte(testenv.Name() + strings.Repeat("x", i)),
		})
	}
	testenv.Check(t, client.Produce(t.Context(), sent))
	next := map[record.Partition]int64{}
	got := start(t, client, nil).readToEnd(t)
	for _, r := range got {
		if r.Offset != next[r.Partition] {
			t.Fatalf("%s gave offset %d, want %d", r.Partition, r.Offset, next[r.Partition])
		}
		next[r.Partition]++
	}
	if len(got) != len(sent) {
		t.Errorf("got %d records of %d", len(got), len(sent))
	}
}

func TestReadingResumesAtTheCheckpointWithAWatermarkThatNeverFalls(t *testing.T) {
	client := servers.Topic(t, 1)
	now := time.Now().UnixMilli()
	writer := kafkago.Writer{
		Addr:         kafkago.TCP(servers.Brokers),
		Transport:    &kafkago.Transport{},
		Topic:        client.Topic(),
		RequiredAcks: kafkago.RequireAll,
		BatchSize:    4,
	}
	defer writer.Close()
	testenv.Check(t, writer.WriteMessages(t.Context(),
		kafkago.Message{Value: []byte("stored"), Time: time.UnixMilli(now)},
		kafkago.Message{Value: nil, Time: time.UnixMilli(now - 5)},
		kafkago.Message{Value: []byte{}, Time: time.UnixMilli(now + 5)},
		kafkago.Message{Value: []byte("late"), Time: time.UnixMilli(now - 9)},
	))
	var got []string
	for _, r := range start(t, client, checkpoints{{Topic: client.Topic()}: {Next: 1, Watermark: now}}).readToEnd(t) {
		got = append(got, fmt.Sprintf("%d %q tombstone=%t %+d", r.Offset, r.Value, r.Value == nil, r.Watermark-now))
	}
	if want := []string{
		`1 "" tombstone=true +0`, `2 "" tombstone=false +5`, `3 "late" tombstone=false +5`,
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOffsetsAreCommittedOnlyAfterAck(t *testing.T) {
	client := servers.Topic(t, 1)
	m := start(t, client, nil)
	m.store(t, <-m.out) // It opens the partition.
	var batches []record.Batch
	for _, value := range []string{"a", "b"} {
		testenv.Check(t, client.Produce(t.Context(), []record.Record{{Value: []byte(value)}}))
		batches = append(batches, <-m.out)
	}
	m.store(t, batches[0])
	testenv.Eventually(t, "an offset is committed", func() bool { return committed(t, client.Topic()) > 0 })
	m.Drain()
	if _, open := <-m.out; open || len(m.done) > 0 || committed(t, client.Topic()) != 1 {
		t.Fatalf("with a batch in flight, offset %d is committed", committed(t, client.Topic()))
	}
	m.store(t, batches[1])
	if err := <-m.done; err != nil || committed(t, client.Topic()) != 2 {
		t.Errorf("after draining, offset %d is committed: %v", committed(t, client.Topic()), err)
	}
}

func TestAbortedAndRemovedRecordsAreNotDelivered(t *testing.T) {
	client := servers.Topic(t, 1)
	testenv.ProduceFromJava(t, servers.Brokers, client.Topic(),
		strings.Fields("begin w x y commit begin a b commit begin no no abort begin c commit begin no abort trim=4")...)
	partition := record.Partition{Topic: client.Topic()}
	for next, want := range map[int64]string{-1: "a b c", 0: "a b c", 2: "a b c", 5: "b c", 8: "c", 9: "c", 12: ""} {
		from := checkpoints{partition: {Next: next}}
		if next < 0 { // A first start has lost nothing.
			from = nil
		}
		m := start(t, client, from)
		if got := values(m.readToEnd(t)); got != want {
			t.Errorf("from offset %d: got %q, want %q", next, got, want)
		}
		if loud := slices.Equal(*m.incidents,
			[]record.Incident{{Type: record.RemovedUnread, From: next, To: 4}}); loud != (next == 0 || next == 2) {
			t.Errorf("from offset %d: reported %v", next, *m.incidents)
		}
	}
}

func TestACheckpointPastTheEndStopsTheConsumer(t *testing.T) {
	client := servers.Topic(t, 1)
	m := start(t, client, checkpoints{{Topic: client.Topic()}: {Next: 50}})
	m.store(t, <-m.out)
	if err := <-m.done; err == nil || !strings.Contains(err.Error(), "created again") {
		t.Errorf("got %v", err)
	}
}
