package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestMigrationsCanRaceAndRepeat(t *testing.T) {
	db, _ := servers.Database(t)
	if err := db.CheckMigrated(t.Context()); err == nil || !strings.Contains(err.Error(), "opine migrate") {
		t.Errorf("before migrating: %v", err)
	}
	var racers errgroup.Group
	for range 4 {
		racers.Go(func() error {
			_, err := db.Migrate(t.Context())
			return err
		})
	}
	testenv.Check(t, racers.Wait())
	if applied, err := db.Migrate(t.Context()); err != nil || len(applied) != 0 {
		t.Errorf("again: applied %v, %v", applied, err)
	}
	// As after a crash between a migration and its entry.
	testenv.Check(t, db.Exec(t.Context(), "TRUNCATE TABLE migrations"))
	if applied, err := db.Migrate(t.Context()); err != nil || len(applied) == 0 {
		t.Errorf("over existing tables: applied %v, %v", applied, err)
	}

	testenv.Check(t, db.Exec(t.Context(), "INSERT INTO migrations (name) VALUES ('999_future.sql')"))
	if _, err := db.Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "newer opine") {
		t.Errorf("a newer database: %v", err)
	}
}

func TestViewsHaveThePromisedColumns(t *testing.T) {
	db, _ := servers.Migrated(t)
	opinion := "topic, review_id, sentence, product, source, stars, time, attributes, opinion_text, opinion_start, " +
		"opinion_end, sentiment, confidence"
	for view, columns := range map[string]string{
		"reviews": "topic, id, product, source, rating, stars, time, received_at, attributes, " +
			"text, status",
		"sentences":              "topic, review_id, sentence, text, triplet_count",
		"triplets":               opinion + ", aspect, aspect_text, aspect_start, aspect_end",
		"overall_opinions":       opinion,
		"aspect_daily":           "day, source, aspect, sentiment, mentions, reviews, refreshed_at",
		"product_aspect_monthly": "month, product, source, aspect, sentiment, mentions, reviews, refreshed_at",
		"coverage_daily": "day, source, reviews, reviews_without_triplet, sentences, " +
			"sentences_without_triplet, refreshed_at",
	} {
		if err := db.Exec(t.Context(), "SELECT version, "+columns+" FROM "+view); err != nil {
			t.Errorf("%s: %v", view, err)
		}
	}
}

func TestACheckpointMovesOnlyForwardAndOverNoGap(t *testing.T) {
	db, _ := servers.Migrated(t)
	p := record.Partition{Topic: "reviews", ID: 3}
	span := func(from, to int64) record.Batch {
		return record.Batch{
			Partition:  p,
			From:       record.Checkpoint{Next: from},
			Checkpoint: record.Checkpoint{Next: to, Watermark: to * 10},
		}
	}
	lostRow, lostLetter := span(9, 12), span(9, 12)
	lostRow.Rows = []record.Row{{Position: record.Position{Partition: p, Offset: 11}}}
	lostLetter.DeadLetters = []record.DeadLetter{{Record: record.Record{Position: lostRow.Rows[0].Position}}}
	testenv.Check(t, db.Ledger("other").Advance(t.Context(), []record.Batch{span(0, 20)}))
	for i, batch := range []record.Batch{span(0, 9), span(0, 4), span(10, 15), lostRow, lostLetter} {
		testenv.Check(t, db.Ledger("a").Advance(t.Context(), []record.Batch{batch}))
		got, err := db.Ledger("a").Checkpoints(t.Context())
		if err != nil || len(got) != 1 || got[p].Checkpoint != (record.Checkpoint{Next: 9, Watermark: 90}) {
			t.Errorf("after batch %d: got %v, %v", i, got, err)
		}
	}
}

func TestTheFirstVersionStaysActiveAndItsBundleComesBackWhole(t *testing.T) {
	db, _ := servers.Database(t)
	_, err := db.Migrate(t.Context())
	testenv.Check(t, err)
	if _, err := db.ActiveVersion(t.Context()); !errors.Is(err, store.ErrNoVersion) {
		t.Fatalf("on an empty database: %v", err)
	}
	weights := bytes.Repeat([]byte{0, 1, 2, 255, 254}, 500_000)
	first, err := db.RegisterFirst(t.Context(), store.Version{Bundle: "first"}, map[string][]byte{"weights": weights})
	testenv.Check(t, err)
	if late, err := db.RegisterFirst(t.Context(), store.Version{Bundle: "second"}, nil); err != nil || late != first ||
		first.Bundle != "first" {
		t.Errorf("the active version is %v, and was %v: %v", late, first, err)
	}
	if _, other := servers.Migrated(t); other.Group("opine")[:14] == first.Group("opine")[:14] {
		t.Errorf("two databases share the identity in %s", first.Group("opine"))
	}

	files, err := db.Bundle(t.Context(), "first")
	testenv.Check(t, err)
	if got, err := fs.ReadFile(files, "weights"); err != nil || !bytes.Equal(got, weights) {
		t.Errorf("got %d bytes of %d, %v", len(got), len(weights), err)
	}
	testenv.Check(t, db.Exec(t.Context(),
		"INSERT INTO bundle_chunks VALUES ('first', 'weights', 1, 'sum', 'other data')"))
	if _, err := db.Bundle(t.Context(), "first"); err == nil || !strings.Contains(err.Error(), "damaged at chunk 1") {
		t.Errorf("a damaged chunk: %v", err)
	}
	testenv.Check(t, db.SaveBundle(t.Context(), "first", map[string][]byte{"weights": weights}))
	if _, err := db.Bundle(t.Context(), "first"); err != nil {
		t.Errorf("after saving it again: %v", err)
	}
}

func TestAWrongPasswordIsRefusedAndLeavesTheLocalServerUp(t *testing.T) {
	address := servers.ClickHouse[strings.LastIndex(servers.ClickHouse, "@"):]
	for range 2 {
		db, err := store.Open(store.Config{DSN: "clickhouse://opine:hunter2" + address})
		testenv.Check(t, err)
		if err := errors.Join(db.Reach(t.Context()), db.Close()); !store.Refused(err) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := store.Open(store.Config{DSN: "clickhouse://opine:hunter2%zz@:x"}); err == nil ||
		strings.Contains(fmt.Sprint(err), "hunter2") {
		t.Errorf("a malformed DSN: %v", err)
	}
	db, _ := servers.Database(t)
	testenv.Check(t, db.Reach(t.Context()))
}
