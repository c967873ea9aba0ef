package pipeline

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/testenv"
	"opine/schemas"
	"opine/sink"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.MainWithKafka(m)) }

// table makes change events as a database that logs no unchanged text would, and knows what its rows hold.
type table struct {
	events []record.Record
	shown  map[string]string // The text and rating of each approved review.
	lost   []string          // The offsets of events whose text no earlier one gave.
}

func newTable(rng *rand.Rand, events, ids int) table {
	t := table{shown: map[string]string{}}
	texts := map[string]string{}
	for offset := range events {
		id, status, text := fmt.Sprint(rng.IntN(ids)), "approved", source.DefaultPlaceholder
		if rng.IntN(5) == 0 {
			status = "pending"
		}
		if rng.IntN(3) == 0 {
			text = fmt.Sprint("text ", offset)
			texts[id] = text
		}
		value := fmt.Sprintf(`{"op": "u", "after": {"text": %q, "rating": %d, "status": %q}}`, text, offset%5+1, status)
		switch {
		case rng.IntN(10) == 0:
			value = `{"op": "d", "before": null}`
			delete(texts, id)
			delete(t.shown, id)
		case status == "pending":
			delete(t.shown, id)
		case texts[id] == "":
			t.lost = append(t.lost, fmt.Sprint(offset))
		default:
			t.shown[id] = fmt.Sprintf("%s|%s|%d", id, texts[id], offset%5+1)
		}
		position := record.Position{Partition: record.Partition{Topic: "table"}, Offset: int64(offset), Watermark: 1}
		t.events = append(t.events, record.Record{
			Position: position, Time: time.Unix(1, 0), Key: []byte(id), Value: []byte(value),
		})
	}
	return t
}

// process is a decoder with the batches that it has yet to store.
type process struct {
	*Pipeline
	queue []record.Batch
}

func TestUnchangedTextIsExactWhateverIsDeliveredAgain(t *testing.T) {
	db, version := servers.Migrated(t)
	mapping, err := source.NewMapping(source.Settings{
		Format: source.FormatDebezium, OnlyIf: map[string][]string{"status": {"approved"}},
	}, nil)
	testenv.Check(t, err)
	fresh := func() *Pipeline {
		return New(Config{
			Version: version, Topics: []Topic{{Client: kafka.New(kafka.Cluster{}, "table"), Mapping: mapping}},
		}, db, nil, zap.NewNop())
	}
	rng := rand.New(rand.NewPCG(3, 4))
	table := newTable(rng, 500, 60)

	workers := [2]process{{Pipeline: fresh()}, {Pipeline: fresh()}}
	store := func(w *process, n int) (next int64) {
		in := make(chan record.Batch, n)
		for _, batch := range w.queue[:n] {
			in <- batch
			next = batch.Checkpoint.Next
		}
		close(in)
		w.queue = w.queue[n:]
		testenv.Check(t, sink.New(sink.Config{Version: version, FlushInterval: time.Hour}, db, zap.NewNop()).
			Run(t.Context(), in, w.decoder.forget))
		return next
	}
	var owner, skipped int
	for fetched, checkpoint, end := int64(0), int64(0), int64(len(table.events)); checkpoint < end; {
		w, step := &workers[owner], rng.IntN(20)
		switch {
		case step < 12 && fetched < end:
			batch := record.Batch{
				Partition: table.events[0].Partition, Records: table.events[fetched:min(fetched+1+rng.Int64N(20), end)],
			}
			fetched += int64(len(batch.Records))
			batch.Checkpoint.Next = fetched
			testenv.Check(t, w.decoder.decode(t.Context(), &batch))
			var results []schemas.Result
			for _, review := range unscoredReviews(batch) {
				results = append(results, schemas.Result{Review: review, Status: schemas.Scored})
			}
			attachResults(&batch, results)
			w.queue, skipped = append(w.queue, batch), skipped+batch.Skipped
		case step < 16:
			checkpoint = max(checkpoint, store(w, rng.IntN(len(w.queue)+1)))
		case step < 17: // A worker that lost the partition stores what it still has.
			checkpoint = max(checkpoint, store(&workers[1-owner], len(workers[1-owner].queue)))
		case step < 19: // A rebalance, which does not wait.
			owner, fetched = 1-owner, checkpoint
		default: // A crash between the rows and their checkpoint.
			store(w, rng.IntN(len(w.queue)+1))
			*w, fetched = process{Pipeline: fresh()}, checkpoint
		}
	}
	for i := range workers {
		store(&workers[i], len(workers[i].queue))
		if len(workers[i].decoder.prior.unstored) > 0 {
			t.Errorf("%d rows are still remembered", len(workers[i].decoder.prior.unstored))
		}
	}
	if skipped == 0 || len(table.lost) == 0 {
		t.Error("the seed gives no event that is overtaken, or none without a text")
	}
	if diff := cmp.Diff(slices.Sorted(maps.Values(table.shown)),
		testenv.Lines(t, db, "SELECT id, text, rating FROM reviews")); diff != "" {
		t.Errorf("reviews (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(table.lost)),
		testenv.Lines(t, db, "SELECT kafka_offset FROM dead_letters FINAL")); diff != "" {
		t.Errorf("dead letters (-want +got):\n%s", diff)
	}
}

func TestTheLatestRowDecidesWhereverItIs(t *testing.T) {
	db, version := servers.Migrated(t)
	mapping, err := source.NewMapping(source.Settings{Format: source.FormatDebezium}, nil)
	testenv.Check(t, err)
	fresh := func() *Pipeline {
		return New(Config{
			Version: version, Topics: []Topic{{Client: kafka.New(kafka.Cluster{}, "table"), Mapping: mapping}},
		}, db, nil, zap.NewNop())
	}
	decode := func(p *Pipeline, offset int64, op, text string) record.Batch {
		r := record.Record{
			Time:  time.Unix(1, 0),
			Key:   []byte("r"),
			Value: fmt.Appendf(nil, `{"op": %q, "after": {"text": %q}}`, op, text),
		}
		r.Partition.Topic, r.Offset = "table", offset
		batch := record.Batch{Partition: r.Partition, Records: []record.Record{r}}
		testenv.Check(t, p.decoder.decode(t.Context(), &batch))
		return batch
	}
	stalled, other := fresh(), fresh()
	store := func(batch record.Batch) {
		in := make(chan record.Batch, 1)
		in <- batch
		close(in)
		testenv.Check(t, sink.New(sink.Config{Version: version}, db, zap.NewNop()).
			Run(t.Context(), in, other.decoder.forget))
	}
	decode(stalled, 0, "c", "first")
	store(decode(other, 1, "u", "second"))
	if got := decode(stalled, 2, "u", source.DefaultPlaceholder).Rows[0].Body; got != "second" {
		t.Errorf("past a stale row on its way, the text is %q", got)
	}
	store(decode(other, 3, "d", ""))
	again := decode(other, 2, "u", source.DefaultPlaceholder)
	if len(again.Rows) > 0 || again.DeadLetters != nil {
		t.Errorf("delivered again after the delete, the update gave %+v", again)
	}
}
