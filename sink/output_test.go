package sink

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

func backfilled(r record.Row) record.Row {
	r.Partition.Topic, r.BackfillOf = "old", r.Partition.Topic
	return r
}

func TestGoOrdersRowsAsClickHouseDoes(t *testing.T) {
	db, version := servers.Migrated(t)
	rng := rand.New(rand.NewPCG(1, 2))
	var batch record.Batch
	var reviews []record.ReviewKey
	for i := range 500 { // Their ids are more than a query's text may hold.
		r := row(fmt.Sprintf("%01000d", i), rng.Int32(), rng.Int64(), rng.Int64N(4e12))
		if rng.IntN(2) == 0 {
			r = backfilled(r)
		}
		if rng.IntN(2) == 0 {
			r.Result.AsOf = time.UnixMicro(rng.Int64N(5e15) - 1e15)
		}
		batch.Rows, reviews = append(batch.Rows, r), append(reviews, r.ReviewKey())
	}
	write(t, db, version.ID, batch)
	orders, err := db.Orders(t.Context(), version.ID, reviews)
	testenv.Check(t, err)
	for _, r := range batch.Rows {
		if got := orders[r.ReviewKey()]; got == nil || got.Cmp(r.Order()) != 0 {
			t.Fatalf("%+v as of %v has order %x in Go and %x in ClickHouse", r.Position, r.Result.AsOf, r.Order(), got)
		}
	}
}

func TestTheOutputTopicGetsLanguageKindAndCategoryAlsoFromStoredRows(t *testing.T) {
	db, version := servers.Migrated(t)
	output := servers.Topic(t, 1)
	request := func(id string, offset int64) record.Row {
		r := row(id, 0, offset, 100)
		r.Result.Language, r.Result.Text = "en", "Add a timer."
		r.Result.Sentences = []schemas.Sentence{schemas.NewSentence(0, 12, schemas.Finding{
			Phrase:    schemas.Span{Text: "Add a timer", End: 11},
			Kind:      schemas.Request,
			Sentiment: schemas.Neutral,
			Category:  "features",
		})}
		return r
	}
	stored := request("stored", 0)
	write(t, db, version.ID, rows(stored)) // As a replay does, without publishing.
	opening := record.Batch{Partition: stored.Partition, StartsPartition: true, Checkpoint: record.Checkpoint{Next: 1}}
	writer := New(Config{Version: version, OutputTopics: map[string]*kafka.Client{"reviews": output}}, db, zap.NewNop())
	testenv.Check(t, writer.write(t.Context(), []record.Batch{opening, rows(request("live", 1))}))

	batches, err := output.First(t.Context(), 100)
	testenv.Check(t, err)
	var ids []string
	for _, batch := range batches {
		for _, r := range batch.Records {
			ids = append(ids, string(r.Key))
			for _, want := range []string{`"language":"en"`, `"kind":"request","category":"features"`} {
				if !strings.Contains(string(r.Value), want) {
					t.Errorf("%s lacks %s", r.Value, want)
				}
			}
		}
	}
	if !slices.Equal(ids, []string{"stored", "live"}) {
		t.Errorf("published %q", ids)
	}
}

func TestTheOutputTopicEndsWithWhatClickHouseHolds(t *testing.T) {
	db, version := servers.Migrated(t)
	output := servers.Topic(t, 1)
	deleted, huge, other := row("gone", 0, 2, 100), row("huge", 0, 3, 100), row("other", 0, 0, 100)
	deleted.Result.Deleted, huge.Result.Text, other.Partition.Topic = true, strings.Repeat("\x01", 200_000),
		"unpublished"
	first := rows(row("edited", 0, 0, 100, "old"), row("edited", 0, 1, 100, "new"), deleted,
		backfilled(row("gone", 0, 0, 900, "old")))
	writer := New(Config{Version: version, OutputTopics: map[string]*kafka.Client{"reviews": output, "old": output}},
		db, zap.NewNop())
	for _, batch := range []record.Batch{
		first, rows(backfilled(row("edited", 0, 1, 900, "old")), backfilled(row("past", 0, 2, 900, "new")), huge,
			other), first,
	} {
		testenv.Check(t, writer.write(t.Context(), []record.Batch{batch}))
	}

	batches, err := output.First(t.Context(), 100)
	testenv.Check(t, err)
	var got []string
	for _, batch := range batches {
		for _, r := range batch.Records {
			result := schemas.Result{Reason: "tombstone"}
			if r.Value != nil {
				result.Reason = ""
				testenv.Check(t, json.Unmarshal(r.Value, &result))
			}
			got = append(got, fmt.Sprintf("%s/%s %d %.7s%.14s",
				r.Headers[0].Value, r.Key, len(r.Headers), result.Text, result.Reason))
		}
	}
	if want := []string{
		"reviews/edited 2 Bad old", "reviews/edited 2 Bad new", "reviews/gone 2 tombstone",
		"reviews/past 2 Bad new", "reviews/huge 3 the result has",
		"reviews/edited 2 Bad new", "reviews/gone 2 tombstone",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	expect(t, db, "SELECT topic, review_id, aspect FROM triplets", "reviews|edited|new", "reviews|past|new")
}
