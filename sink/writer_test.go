package sink

import (
	"bytes"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"opine/aggregate"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.MainWithKafka(m)) }

// row returns a review with a sentence "Bad X." for each aspect X, and then one without a triplet.
func row(id string, partition int32, offset, watermark int64, aspects ...string) record.Row {
	r := schemas.Result{
		Review: schemas.Review{ID: id, Time: schemas.Time{Precision: schemas.Undated}}, Status: schemas.Scored,
	}
	for _, aspect := range aspects {
		at := len([]rune(r.Text))
		end := at + 4 + len([]rune(aspect))
		r.Text += "Bad " + aspect + ". "
		r.Sentences = append(r.Sentences, schemas.Sentence{Start: at, End: end + 1, Triplets: []schemas.Triplet{{
			Aspect:  schemas.Aspect{Span: schemas.Span{Start: at + 4, End: end}, Name: aspect},
			Opinion: schemas.Span{Start: at, End: at + 3}, Sentiment: schemas.Negative, Confidence: 0.9,
		}}})
	}
	at := len([]rune(r.Text))
	r.Text += "Broke."
	r.Sentences = append(r.Sentences, schemas.Sentence{Start: at, End: at + 6, Overall: []schemas.OverallOpinion{{
		Opinion: schemas.Span{Start: at, End: at + 5}, Sentiment: schemas.Negative, Confidence: 0.7,
	}}})
	position := record.Position{
		Partition: record.Partition{Topic: "reviews", ID: partition}, Offset: offset, Watermark: watermark,
	}
	return record.Row{
		Position: position, ReceivedAt: time.Unix(1, 0), Body: r.Text, Result: r,
	}
}

// write stores each batch in an insert of its own.
func write(t *testing.T, db *store.DB, version string, batches ...record.Batch) {
	t.Helper()
	for _, batch := range batches {
		testenv.Check(t, New(Config{Version: store.Version{ID: version}}, db, zap.NewNop()).
			write(t.Context(), []record.Batch{batch}))
	}
	testenv.Check(t, aggregate.New(db).Refresh(t.Context()))
}

func rows(rows ...record.Row) record.Batch { return record.Batch{Rows: rows} }

func expect(t testing.TB, db *store.DB, query string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(testenv.Lines(t, db, query), "\n")); diff != "" {
		t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func TestViewsShowAReviewWhole(t *testing.T) {
	db, version := servers.Migrated(t)
	r := row("r", 0, 0, 1, "café😍", "fan", "fan")
	r.Result.Rating, r.Result.RatingMax, r.Result.Attributes = new(7.0), 10, map[string]string{"country": "CA"}
	write(t, db, version.ID, rows(r))
	write(t, db, "inactive", rows(row("other", 0, 0, 1, "lid")))

	expect(t, db, "SELECT version, id, rating, stars, time, attributes['country'], status FROM reviews",
		version.ID+"|r|7|3.5|NULL|CA|scored")
	expect(t, db, "SELECT sentence, text, triplet_count FROM sentences", "0|Bad café😍.|1", "1|Bad fan.|1",
		"2|Bad fan.|1", "3|Broke.|0")
	expect(t, db, "SELECT sentence, aspect_text, opinion_text, aspect_start, confidence FROM triplets",
		"0|café😍|Bad|4|0.9", "1|fan|Bad|15|0.9", "2|fan|Bad|24|0.9")
	expect(t, db, "SELECT sentence, opinion_text, sentiment FROM overall_opinions", "3|Broke|negative")
	expect(t, db, "SELECT day, aspect, mentions, reviews FROM aspect_daily", "NULL|café😍|1|1", "NULL|fan|2|1")
	expect(t, db, "SELECT reviews, reviews_without_triplet, sentences, sentences_without_triplet FROM coverage_daily",
		"1|0|4|1")
}

func TestTheLatestRecordWinsInAnyOrderOfArrival(t *testing.T) {
	deleted, failed, laterFailed := row("deleted", 0, 5, 100), row("retried", 0, 6, 100), row("spoilt", 0, 8, 100)
	deleted.Result.Deleted, failed.Result.Status, laterFailed.Result.Status = true, schemas.Failed, schemas.Failed
	winners := rows(row("edited", 0, 3, 100, "new"), deleted, row("moved", 1, 0, 101, "new"),
		row("retried", 0, 6, 100, "new"), laterFailed)
	losers := rows(row("edited", 0, 2, 100, "old", "old"), row("deleted", 0, 4, 100, "old"),
		row("moved", 0, 1<<40, 100, "old"), failed, row("spoilt", 0, 7, 100, "new"))

	for _, arrival := range [][]record.Batch{{winners, losers, winners, losers}, {losers, winners}} {
		db, version := servers.Migrated(t)
		write(t, db, version.ID, arrival...)
		for range 2 {
			expect(t, db, "SELECT id, status FROM reviews", "edited|scored", "moved|scored", "retried|scored",
				"spoilt|scored")
			expect(t, db, "SELECT count() FROM triplets WHERE aspect = 'old'", "0")
			expect(t, db, "SELECT aspect, mentions, reviews FROM aspect_daily", "new|4|4")
			// A redelivery after a merge must not revive anything either.
			testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
			write(t, db, version.ID, losers)
		}
	}
}

func TestDaysFollowTheReportingTimeZoneAndDatesStayAsWritten(t *testing.T) {
	db, version := servers.Migrated(t)
	var batch record.Batch
	for aspect, spelt := range map[string]string{
		"instant": `"2026-03-01T02:00:00Z"`, "day": `"2026-03-01"`, "month": `"2026-03"`, "old": `"1965-07-09"`,
	} {
		r := row(aspect, 0, 0, 1, aspect)
		testenv.Check(t, r.Result.Time.UnmarshalJSON([]byte(spelt)))
		batch.Rows = append(batch.Rows, r)
	}
	write(t, db, version.ID, batch)
	expect(t, db, "SELECT aspect, day FROM aspect_daily", "day|2026-03-01", "instant|2026-03-01", "month|2026-03-01",
		"old|1965-07-09")

	testenv.Check(t, db.SetTimeZone(t.Context(), "America/Toronto"))
	if err := db.SetTimeZone(t.Context(), "Mars/Olympus'"); err == nil {
		t.Error("an unknown zone was accepted")
	}
	write(t, db, version.ID)
	expect(t, db, "SELECT aspect, day FROM aspect_daily", "day|2026-03-01", "instant|2026-02-28", "month|2026-03-01",
		"old|1965-07-09")
	expect(t, db, "SELECT aspect, month FROM product_aspect_monthly", "day|2026-03-01", "instant|2026-02-01",
		"month|2026-03-01", "old|1965-07-01")
}

func TestADeadLetterIsKeptOnceAndShortenedIfHuge(t *testing.T) {
	db, version := servers.Migrated(t)
	small := record.DeadLetter{
		Reason: "bad",
		Record: record.Record{Value: []byte{0xff, 0}, Headers: []record.Header{{Key: "h", Value: []byte("v")}}},
	}
	huge := record.DeadLetter{
		Reason: "long", Record: record.Record{Key: []byte("k"), Value: bytes.Repeat([]byte("x"), 3<<20)},
	}
	small.Time, huge.Time, huge.Offset = time.Unix(0, 0), time.Unix(0, 0), 1
	batch := record.Batch{DeadLetters: []record.DeadLetter{small, huge}}
	write(t, db, version.ID, batch, batch)
	expect(t, db, "SELECT reason, key, hex(substring(value, 1, 2)), length(value), headers.key, "+
		"shortened FROM dead_letters FINAL",
		"bad|NULL|FF00|2|['h']|false", "long|k|7878|921600|[]|true")
}

func TestNothingIsAcknowledgedUntilClickHouseHasTheRows(t *testing.T) {
	db, version := servers.Migrated(t)
	testenv.Check(t, db.Exec(t.Context(), "ALTER TABLE review_rows ADD CONSTRAINT outage CHECK id = ''"))
	core, warnings := observer.New(zap.WarnLevel)
	in, done := make(chan record.Batch, 1), make(chan error)
	in <- record.Batch{
		Partition:  record.Partition{Topic: "reviews"},
		Rows:       []record.Row{row("r", 0, 0, 1, "fan")},
		Checkpoint: record.Checkpoint{Next: 1},
	}
	close(in)
	var acknowledged atomic.Int32
	go func() {
		done <- New(Config{Version: version}, db, zap.New(core)).Run(t.Context(), in, func(record.Batch) {
			acknowledged.Add(1)
		})
	}()

	testenv.Eventually(t, "the insert was retried", func() bool { return warnings.Len() >= 2 })
	expect(t, db, "SELECT count() FROM checkpoints", "0")
	if acknowledged.Load() != 0 {
		t.Error("a batch was acknowledged during the outage")
	}
	testenv.Check(t, db.Exec(t.Context(), "ALTER TABLE review_rows DROP CONSTRAINT outage"))
	if err := <-done; err != nil || acknowledged.Load() != 1 {
		t.Errorf("%d batches were acknowledged, %v", acknowledged.Load(), err)
	}
	expect(t, db, "SELECT id, (SELECT max(next_offset) FROM checkpoints) AS next, "+
		"(SELECT count() FROM dead_letters) AS dead FROM reviews", "r|1|0")
}
