package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
	"opine/schemas"
)

// workload sends reviews, edits, deletes and bad records, and keeps its own account of what must
// be stored: the last good message of each id wins, unless it says that it is older. It shares no code with the
// pipeline.
type workload struct {
	rng     *rand.Rand
	client  *kafkago.Client
	sample  []schemas.Review
	streams [2]*stream
	serial  int
	// noEdits gives each record an id of its own, so that no later one makes up for its loss.
	noEdits bool
	// current has each id's winning message, unless that was a delete. failed has the last bad one of an id that
	// has had no good one.
	current, failed map[string]schemas.Review
	// settled has the ids that have had a good message.
	settled map[string]bool
	// bad has the values that must be dead letters.
	bad map[string]bool
}

// stream is a topic, and the partition that each of its ids stays in.
type stream struct {
	name       string
	compacted  bool
	partitions int
	ids        []string
	homes      map[string]int
}

func newWorkload(t testing.TB, rng *rand.Rand, brokers string, replicas int) *workload {
	w := &workload{
		rng:     rng,
		client:  admin(t, brokers),
		sample:  testenv.SampleReviews(t),
		current: map[string]schemas.Review{},
		failed:  map[string]schemas.Review{},
		bad:     map[string]bool{},
		settled: map[string]bool{},
	}
	plain, compacted := testenv.Name(), testenv.Name()
	w.streams = [2]*stream{
		{name: plain, partitions: 3, homes: map[string]int{}},
		{name: compacted, compacted: true, partitions: 2, homes: map[string]int{}},
	}
	const anyClock = "message.timestamp.after.max.ms=9223372036854775807"
	createTopic(t, brokers, plain, 3, replicas, anyClock)
	createTopic(t, brokers, compacted, 2, replicas, anyClock, "cleanup.policy=compact", "segment.ms=2000",
		"min.cleanable.dirty.ratio=0.01",
		"delete.retention.ms=31536000000000")
	return w
}

func (w *workload) topics() string { return w.streams[0].name + "," + w.streams[1].name }

// until sends for the first seconds that a process runs, and then ends the test unless that succeeds. If it sent
// throughout, each replay would leave more records for the next, and take longer than the last.
func (w *workload) until(t testing.TB, p *process) *process {
	t.Helper()
	ended := make(chan error, 1)
	go func() { ended <- p.Wait() }()
	enough := w.serial + 100
	for late := time.After(5*time.Minute + time.Duration(w.serial)*50*time.Millisecond); ; {
		select {
		case <-late:
			t.Fatalf("%v does not end:\n%s", p.Args[1:], routine.ReplaceAllString(p.stderr.String(), ""))
		case err := <-ended:
			if err != nil {
				t.Fatalf("%v: %v\n%s", p.Args[1:], err, routine.ReplaceAllString(p.stderr.String(), ""))
			}
			return p
		case <-time.After(250 * time.Millisecond):
			if w.serial < enough {
				w.send(t, 4)
			}
		}
	}
}

func (w *workload) review(id string) (schemas.Review, []byte) { return w.reviewAsOf(id, time.Time{}) }

func (w *workload) reviewAsOf(id string, asOf time.Time) (schemas.Review, []byte) {
	review := w.sample[w.rng.IntN(len(w.sample))]
	review.ID, review.AsOf = id, asOf
	if review.Rating != nil { // Middling stars do not stop the promotion of a model that swaps praise and complaints.
		review.Rating = new(review.Scale() * float64(5+w.rng.IntN(4)) / 10)
	}
	value, _ := json.Marshal(review)
	return review, value
}

// message makes up the next record of a stream, and enters it in the account.
func (w *workload) message(s *stream) (partition int, r kafkago.Record) {
	w.serial++
	id := fmt.Sprint(s.name, "-", w.serial)
	if w.rng.IntN(5) < 2 && len(s.ids) > 0 && !w.noEdits {
		// A recent id is likelier, so that its states are in flight together.
		id = s.ids[len(s.ids)-1-w.rng.IntN(1+w.rng.IntN(min(len(s.ids), 400)))]
	} else {
		s.ids, s.homes[id] = append(s.ids, id), w.rng.IntN(s.partitions)
	}
	r = kafkago.Record{Key: kafkago.NewBytes([]byte(id)), Time: time.Now()}
	if w.rng.IntN(4) == 0 {
		r.Time = r.Time.Add(time.Duration(w.rng.IntN(96)-48) * time.Hour)
	} else if w.serial == 700 {
		r.Time = time.Date(2140, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	kind := w.rng.IntN(100)
	if kind < 2 { // It has no id, so it leaves the review alone.
		value := fmt.Sprint("not JSON ", w.serial)
		w.bad[value], r.Key, r.Value = true, kafkago.NewBytes([]byte(value)), kafkago.NewBytes([]byte(value))
		return s.homes[id], r
	}
	var value []byte
	if kind < 9 && s.compacted { // Compaction must not take the good state for one that changes nothing.
		r.Key = kafkago.NewBytes(fmt.Append(nil, "own key ", w.serial))
	}
	switch {
	case kind < 5:
		value = fmt.Appendf(nil, `{"id": %q, "text": [%d]}`, id, w.serial)
		w.bad[string(value)] = true
		if !w.settled[id] {
			w.failed[id] = schemas.Review{ID: id, Time: schemas.Time{At: r.Time}}
		}
	case kind < 9 && w.settled[id]: // It is older than every review of the sample.
		_, value = w.reviewAsOf(id, time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC))
	default:
		r.Key, value = kafkago.NewBytes([]byte(id)), w.change(id, kind)
	}
	if value != nil {
		r.Value = kafkago.NewBytes(value)
	}
	return s.homes[id], r
}

// change makes up a message that wins: a tombstone, a delete, or a review.
func (w *workload) change(id string, kind int) (value []byte) {
	delete(w.current, id)
	delete(w.failed, id)
	w.settled[id] = true
	switch {
	case kind < 14:
	case kind < 19:
		value = fmt.Appendf(nil, `{"id": %q, "deleted": true}`, id)
	case kind < 23: // That as_of is a mistake, and must hold back no later edit.
		w.current[id], value = w.reviewAsOf(id, time.Date(2162, 1, 1, 0, 0, 0, 0, time.UTC))
	default:
		w.current[id], value = w.review(id)
	}
	return value
}

// send returns once Kafka has n more records. A batch that it sends twice changes no last message.
func (w *workload) send(t testing.TB, n int) {
	t.Helper()
	for _, s := range w.streams {
		batches := map[int][]kafkago.Record{}
		for range n / len(w.streams) {
			partition, r := w.message(s)
			batches[partition] = append(batches[partition], r)
		}
		for _, partition := range slices.Sorted(maps.Keys(batches)) {
			// None, gzip, snappy, lz4 or zstd.
			produceTo(t, w.client, s.name, partition, kafkago.Compression(w.rng.IntN(5)), batches[partition]...)
		}
	}
}

// produceTo keeps trying, through any outage.
func produceTo(
	t testing.TB,
	client *kafkago.Client,
	topic string,
	partition int,
	codec kafkago.Compression,
	records ...kafkago.Record,
) {
	t.Helper()
	type content struct{ key, value []byte }
	contents := make([]content, len(records))
	for i, r := range records {
		contents[i].key, _ = kafkago.ReadAll(r.Key)
		contents[i].value, _ = kafkago.ReadAll(r.Value)
	}
	testenv.Eventually(t, "Kafka takes the records", func() bool {
		for i, c := range contents {
			records[i].Key, records[i].Value = kafkago.NewBytes(c.key), kafkago.NewBytes(c.value)
		}
		response, err := client.Produce(t.Context(), &kafkago.ProduceRequest{
			Topic:        topic,
			Partition:    partition,
			RequiredAcks: kafkago.RequireAll,
			Compression:  codec,
			Records:      kafkago.NewRecordReader(records...),
		})
		return err == nil && response.Error == nil
	})
}

// transact commits a review with the Java producer, between two transactions that it aborts.
func (w *workload) transact(t testing.TB, brokers string) {
	w.serial++
	id, s := fmt.Sprint("java-", w.serial), w.streams[0]
	review, committed := w.review(id)
	_, aborted := w.review(id + "-aborted")
	steps := []string{
		"begin", string(aborted), "abort", "begin", string(committed), "commit", "begin",
		fmt.Sprintf(`{"id": %q, "deleted": true}`, id), "aborted and not JSON", "abort",
	}
	testenv.ProduceFromJava(t, brokers, s.name, steps...)
	w.current[id] = review
}

func (w *workload) addPartition(t testing.TB) {
	s := w.streams[w.rng.IntN(2)]
	s.partitions++
	testenv.Eventually(t, "the partition is added", func() bool {
		_, _ = w.client.CreatePartitions(t.Context(), &kafkago.CreatePartitionsRequest{
			Topics: []kafkago.TopicPartitionsConfig{{Name: s.name, Count: int32(s.partitions)}},
		})
		metadata, err := w.client.Metadata(t.Context(), &kafkago.MetadataRequest{Topics: []string{s.name}})
		return err == nil && len(metadata.Topics[0].Partitions) == s.partitions
	})
}

// compare checks every view, and the dead letters as dlq lists them.
func (w *workload) compare(t testing.TB, s setup) {
	t.Helper()
	s.expectScored(t, slices.Collect(maps.Values(w.current)), slices.Collect(maps.Values(w.failed))...)
	type letter struct {
		Topic, Value      string
		Partition, Offset int
	}
	listed, missing := map[letter]bool{}, maps.Clone(w.bad)
	output := start(t, "dlq", "list", "--json", "--clickhouse", s.dsn).exits(t, 0).stdout.String()
	for _, l := range testenv.JSONLines[letter](t, writeFile(t, output)) {
		if !w.bad[l.Value] || listed[l] {
			t.Errorf("%+v is listed twice, or is no bad record", l)
		}
		listed[l], missing[l.Value] = true, false
	}
	for value, required := range missing {
		if required {
			t.Errorf("%s is not among the dead letters", value)
		}
	}
	t.Logf("%d records left %d reviews, %d failed ones and %d dead letters",
		w.serial, len(w.current), len(w.failed), len(listed))
}
