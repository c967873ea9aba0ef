package pipeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/testenv"
)

// produceReviews sends a review with each of these fields.
func produceReviews(t *testing.T, topic *kafka.Client, fields ...string) {
	var records []record.Record
	for i, f := range fields {
		records = append(records, record.Record{
			Key: fmt.Append(nil, "r", i), Value: fmt.Appendf(nil, `{"id": "r%d", "text": "", %s}`, i, f),
		})
	}
	testenv.Check(t, topic.Produce(t.Context(), records))
}

func TestWhereAPartitionPausesDependsOnNoBatchOrRestart(t *testing.T) {
	client := servers.Topic(t, 1)
	fields := slices.Repeat([]string{`"rating": 4, "time": "2026-03-04"`}, 600)
	for _, odd := range []int{0, 99, 100, 250} {
		fields[odd] = `"rating": 9, "time": "03/04/2026"`
	}
	const change = 450
	for i := change; i < len(fields); i += 2 {
		fields[i] = `"rating": 8`
	}
	produceReviews(t, client, fields...)
	partition := record.Partition{Topic: client.Topic()}
	var records []record.Record
	for r, err := range client.Between(t.Context(), partition, 0, int64(len(fields))) {
		testenv.Check(t, err)
		records = append(records, r)
	}

	rng, topics := rand.New(rand.NewPCG(1, 2)), []Topic{{Client: client, Mapping: &source.Mapping{}}}
	for _, largest := range []int{3, 20, 150, 2000} {
		h, next, reason := newHabits(topics, zap.NewNop()), 0, ""
		for reason == "" && next < len(records) {
			if rng.IntN(10) == 0 {
				h = newHabits(topics, zap.NewNop())
			}
			end := min(next+1+rng.IntN(largest), len(records))
			batch := record.Batch{Partition: partition, Records: records[next:end]}
			batch.Checkpoint.Next = int64(end)
			var err error
			_, reason, err = h.cutBeforeMisread(t.Context(), &batch)
			testenv.Check(t, err)
			if next += len(batch.Records); int64(next) != batch.Checkpoint.Next {
				t.Fatalf("the records end at %d, and the checkpoint at %d", next, batch.Checkpoint.Next)
			}
		}
		if next != change || !strings.Contains(reason, "--map rating_max=10") {
			t.Errorf("batches of up to %d paused at %d: %s", largest, next, reason)
		}
	}
}

func TestAMisreadTopicStoresNothingWrongAndGoesOnOnceItIsMapped(t *testing.T) {
	db, version := servers.Migrated(t)
	ratings, dates := servers.Topic(t, 3), servers.Topic(t, 1)
	produceReviews(t, ratings, `"rating": 5, "time": null`, `"rating": 9, "time": null`, `"rating": 10, "time": null`)
	produceReviews(t, dates, `"time": "03/21/2026"`, `"time": "03/04/2026"`)
	bundle, err := infer.Builtin()
	testenv.Check(t, err)
	scorer, err := infer.New(infer.Config{Device: "cpu"}, bundle)
	testenv.Check(t, err)
	defer scorer.Close()
	run := func(settings source.Settings, want ...string) error {
		mapping, err := source.NewMapping(settings, nil)
		testenv.Check(t, err)
		err = New(Config{
			Version: version, GroupPrefix: "opine", QueueBytes: 8 << 10, PauseAfter: 100, UntilIdle: true,
			FlushInterval: 20 * time.Millisecond, DrainTimeout: time.Minute,
			Topics: []Topic{{Client: ratings, Mapping: mapping}, {Client: dates, Mapping: mapping}},
		}, db, scorer, zap.NewNop()).Run(t.Context())
		if got := testenv.Lines(t, db, "SELECT stars, day FROM reviews"); !slices.Equal(got, want) {
			t.Errorf("stored %q, want %q", got, want)
		}
		return err
	}
	err = run(source.Settings{}, "NULL|2026-03-21")
	if said := fmt.Sprint(
		err,
	); !strings.Contains(said, "--map rating_max=10") ||
		!strings.Contains(said, "--date-order") {
		t.Errorf("got %v", err)
	}
	testenv.Check(t, run(source.Settings{Map: map[string][]string{"rating_max": {"10"}}, DateOrder: "mdy"},
		"2.5|NULL", "4.5|NULL", "5|NULL", "NULL|2026-03-04", "NULL|2026-03-21"))
}
