package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/insight"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

// backlog returns the sample several times over, under fresh ids.
func backlog(t *testing.T, times int) (reviews []schemas.Review) {
	for i := range times {
		for _, review := range testenv.SampleReviews(t) {
			review.ID += fmt.Sprint("-", i)
			reviews = append(reviews, review)
		}
	}
	return reviews
}

func TestScoreViewsAndRollupsAgreeThroughEditsAndDeletes(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	undated := schemas.Time{Precision: schemas.Undated}
	reviews := append(testenv.SampleReviews(t),
		schemas.Review{
			ID:      `it's a "quote" \ ?`,
			Product: `O'Neil\`,
			Text:    "İİ 😍 superb camera.<br>Hello\x00 there. Highly recommended!",
			Time:    undated,
		},
		schemas.Review{
			ID: "long", Text: strings.Repeat("we sat there and ", 60) + "the waiter was rude", Time: undated,
		})
	file := writeLines(t, reviews)
	s.run(t, "publish", file).says(t, "Sent 222 reviews")
	s.run(t, "run", "--until-idle")
	s.expectScored(t, reviews)

	// All of it again, then an edit that also moves the date, and both kinds of delete.
	reviews[2].Text, reviews[2].Time = "The fan is loud.", reviews[200].Time
	s.run(t, "publish", file, writeLines(t, []schemas.Review{reviews[2], {ID: reviews[0].ID, Deleted: true}}))
	testenv.Check(t, s.topic.Produce(t.Context(), []record.Record{{Key: []byte(reviews[1].ID)}}))
	s.run(t, "run", "--until-idle", "--no-migrate").says(t, `"records":225`)
	s.expectScored(t, reviews[2:])

	var report insight.Summary
	testenv.Check(t, json.Unmarshal([]byte(s.run(t, "report", "--json", "--top", "0").stdout.String()), &report))
	var aspects []string
	for _, a := range report.Aspects {
		aspects = append(aspects, join(a.Aspect, a.Mentions, a.Positive, a.Negative))
	}
	s.expect(t, "SELECT aspect, count(), countIf(sentiment = 'positive'), "+
		"countIf(sentiment = 'negative') FROM triplets GROUP BY aspect", aspects...)
	s.expect(t, "SELECT count(), countIf(triplet_count = 0) FROM sentences",
		join(report.Coverage.Sentences, report.Coverage.SentencesWithoutTriplet))
	if sheet := s.run(t, "report", "--csv", "--product", `O'Neil\`).stdout.String(); strings.Count(sheet, "\n") != 2 ||
		!strings.Contains(sheet, "\ncamera,1,1,0,0,") {
		t.Errorf("one product's report is:\n%s", sheet)
	}
}

func TestRealReviewsAgreeToo(t *testing.T) {
	t.Parallel()
	s, reviews := newSetup(t), testenv.RealReviews(t, 200)
	for i := range reviews {
		reviews[i].Time.Precision = schemas.Undated
	}
	s.run(t, "publish", writeLines(t, reviews))
	s.run(t, "run", "--until-idle")
	s.expectScored(t, reviews)
}

func TestBadRecordsBecomeDeadLettersAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t,
		`{"id": "spoilt", "text": "The soup was cold."}`,
		`not json`,
		``,
		`{"id": "spoilt", "text": ["The soup was hot."]}`,
		`{"id": "huge", "text": "`+strings.Repeat("word ", 60_000)+`"}`,
		`{"id": "vague", "text": "The bread was fresh.", "time": "yesterday", "rating": "great"}`,
		`{"text": "The staff were rude."}`,
	)
	copies := servers.Client(t, testenv.Name())
	worker := s.run(t, "run", "--until-idle", "--dead-letter-topic", copies.Topic())
	worker.says(t, `"dead_letters":4`, "could not be read")
	if log := worker.stderr.String(); strings.Contains(log, "soup") || strings.Contains(log, "word word") {
		t.Errorf("review text was logged:\n%.2000s", log)
	}

	s.expect(t, "SELECT kafka_offset, review_id, splitByChar(':', reason)[1], length(value) FROM dead_letters FINAL",
		"1||the message is not a JSON object|8", "2||the message is empty|0", `3|spoilt|"text" must be a string|47`,
		"4|huge|title and text have 300000 bytes, and the limit is 262144|300026")
	s.expect(t, "SELECT id, status, time = received_at, rating FROM reviews",
		"spoilt|scored|1|NULL", "huge|failed|1|NULL", "vague|scored|NULL|NULL", s.topic.Topic()+"-0@6|scored|1|NULL")
	s.expect(t, "SELECT aspect, sentiment FROM aspect_daily", "bread|positive", "soup|negative", "staff|negative")
	extents, err := copies.Extents(t.Context())
	if copied := extents[record.Partition{Topic: copies.Topic()}].End; err != nil || copied != 4 {
		t.Errorf("%d dead letters were copied, %v", copied, err)
	}
}

func (s setup) committed(t *testing.T) (n uint64) {
	t.Helper()
	version, err := s.db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	client := admin(t, s.brokers)
	offsets, err := client.OffsetFetch(t.Context(), &kafkago.OffsetFetchRequest{GroupID: version.Group("opine")})
	testenv.Check(t, err)
	for _, partition := range offsets.Topics[s.topic.Topic()] {
		n += uint64(partition.CommittedOffset)
	}
	return n
}

// Each signal must come before the backlog is gone, so it runs alone.
func TestSignalsDrainAndCommitAndAKillLosesNothing(t *testing.T) {
	s, reviews := newSetup(t), backlog(t, 40)
	s.run(t, "publish", writeLines(t, reviews))
	interrupt := func(signal os.Signal, code int) (*process, uint64) {
		before, worker := s.stored(t), s.start(t, "run", "--flush-interval", "50ms", "--workers", "1")
		testenv.Eventually(t, "more is stored", func() bool { return s.stored(t) > before })
		return worker.signal(t, signal).exits(t, code), s.stored(t) - before
	}
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		worker, stored := interrupt(signal, 0)
		worker.says(t, fmt.Sprintf(`"records":%d,`, stored))
		s.expect(t, "SELECT count() FROM reviews", join(s.stored(t)))
		if s.committed(t) != s.stored(t) {
			t.Errorf("after %v, %d records are stored and %d committed", signal, s.stored(t), s.committed(t))
		}
	}
	interrupt(syscall.SIGKILL, -1)
	if s.stored(t) == uint64(len(reviews)) {
		t.Fatal("the backlog was too small to interrupt")
	}
	s.run(t, "run", "--until-idle")
	s.expectScored(t, reviews)
}

func TestWorkersThatStartTogetherShareOneVersionAndTheTopic(t *testing.T) {
	t.Parallel()
	s, reviews := newSetup(t), backlog(t, 3)
	workers := []*process{s.start(t, "run"), s.start(t, "run")}
	testenv.Eventually(t, "a worker waits for the topic", func() bool {
		return strings.Contains(workers[0].stderr.String(), "waiting for the topic")
	})
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 12))
	testenv.Eventually(t, "each has half of the partitions", func() bool {
		return !slices.ContainsFunc(workers, func(w *process) bool {
			return !strings.Contains(w.stderr.String(), `"partitions":6`)
		})
	})
	s.run(t, "publish", writeLines(t, reviews))
	testenv.Eventually(t, "all is stored", func() bool { return s.stored(t) == uint64(len(reviews)) })
	for _, worker := range workers {
		if log := worker.signal(t, syscall.SIGTERM).exits(t, 0).stderr.String(); strings.Contains(log, `"records":0,`) {
			t.Errorf("a worker did nothing:\n%s", log)
		}
	}
	s.run(t, "report", "--refresh").says(t, "660 reviews")
	s.expectScored(t, reviews)
}

func TestTheDatabaseKeepsItsModel(t *testing.T) {
	t.Parallel()
	// The same weights under another name make another bundle.
	other, builtin := t.TempDir(), filepath.Join(testenv.Root(), "infer", "builtin")
	testenv.Check(t, os.CopyFS(other, os.DirFS(builtin)))
	manifest, err := os.ReadFile(filepath.Join(other, "manifest.json"))
	testenv.Check(t, err)
	changed := strings.Replace(string(manifest), `"name": "`, `"name": "other-`, 1)
	testenv.Check(t, os.WriteFile(filepath.Join(other, "manifest.json"), []byte(changed), 0o600))

	s, reviews := newSetup(t), testenv.SampleReviews(t)[:20]
	s.run(t, "publish", writeLines(t, reviews[:10]))
	s.run(t, "run", "--until-idle", "--model", other)
	testenv.Check(t, os.RemoveAll(other))
	s.run(t, "publish", writeLines(t, reviews[10:]))
	s.start(t, "run", "--until-idle", "--model", builtin).exits(t, 1).says(t, "replay")
	s.run(t, "run", "--until-idle")
	expectNewerModelAdvice(t, s.run(t, "status", "--window", "1ms"), "") // A user's own bundle is no older one.
	s.expectScored(t, reviews)
	s.expect(t, "SELECT uniqExact(version), (SELECT uniqExact(bundle) FROM bundle_chunks) AS bundles FROM review_rows",
		"1|1")
}

func TestMemoryDoesNotGrowWithTheBacklog(t *testing.T) {
	t.Parallel()
	// Nearly every byte of these reviews is an attribute, so that the model has little to do.
	s, padding, sent := newSetup(t), strings.Repeat("x", 50_000), 0
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 24))
	peakFor := func(megabytes int64) int64 {
		for range megabytes / 25 {
			records := make([]record.Record, 500)
			for i := range records {
				records[i].Value = fmt.Appendf(nil, `{"id": "%d", "text": "Good.", "attributes": {"notes": %q}}`,
					sent, padding)
				sent++
			}
			testenv.Check(t, s.topic.Produce(t.Context(), records))
		}
		worker := s.start(t, "run", "--until-idle")
		peak := int64(watchMemory(worker.Process.Pid) * (1 << 20))
		if worker.exits(t, 0); runtime.GOOS != "linux" {
			peak = worker.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		}
		s.expect(t, "SELECT count() FROM reviews", join(sent))
		t.Logf("a backlog of %d MB took %d MB at the peak", megabytes, peak/1e6)
		return peak / 1e6
	}
	// The smaller one already fills every queue.
	if small, large := peakFor(125), peakFor(400); small == 0 || max(small, large) > 600 || large-small > 140 {
		t.Error("that was not measured, is over 600 MB, or grew by half as much as the backlog did")
	}
}
