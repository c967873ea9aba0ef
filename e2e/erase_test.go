package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/testenv"
)

// recordsIn spells every record of a topic as KEY=VALUE, with null for a tombstone's value.
func (s setup) recordsIn(t *testing.T, topic string) (spelt []string) {
	t.Helper()
	client := kafka.New(kafka.Cluster{Brokers: []string{s.brokers}}, topic)
	defer client.Close()
	batches, err := client.First(t.Context(), math.MaxInt)
	testenv.Check(t, err)
	for _, batch := range batches {
		for _, r := range batch.Records {
			if r.Value == nil {
				r.Value = []byte("null")
			}
			spelt = append(spelt, fmt.Sprintf("%s=%s", r.Key, r.Value))
		}
	}
	return spelt
}

func (s setup) expectRecordsWith(t *testing.T, part string, want int, topics ...string) {
	t.Helper()
	var with []string
	for _, topic := range topics {
		with = append(with, slices.DeleteFunc(s.recordsIn(t, topic),
			func(r string) bool { return !strings.Contains(r, part) })...)
	}
	if len(with) != want {
		t.Errorf("%d records of %q have %q, want %d: %.500q", len(with), topics, part, want, with)
	}
}

func TestEraseTakesTheTextFromOpinesOwnKafkaAndLeavesTheOtherReviews(t *testing.T) {
	t.Parallel()
	const secret = "Zebediah"
	for _, broker := range []string{"apache", "embedded"} {
		t.Run(broker, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "my data")
			s, stop := onFolder(t, dir, broker)
			reading := []string{"--map", "id=review.id,text=review.body", "--skip-if", "state=pending"}
			with := func(args ...string) []string { return append(args, reading...) }
			drain := func() {
				s.run(t, with("run", "--until-idle", "--model", releasedBundle(t), "--output-topic", "results",
					"--dead-letter-topic", "letters")...)
			}
			// The top-level id is the event's, and no record has a key.
			event := func(id, review, more string) string {
				return fmt.Sprintf(`{"id": %q, "review": {"id": %q, %s}}`, id, review, more)
			}
			mine := event("e2", "41", `"body": "`+secret+` says the soup was awful."`)
			s.produce(t, event("41", "40", `"body": "The staff was lovely."`),
				event("e1", "41", `"body": "`+secret+` waits."}, "state": "pending", "x": {`), mine,
				event("e3", "41", `"unmapped": "`+secret+`"`), event("e4", "42", `"body": "The room was poor."`))
			s.produce(t, event("e5", "41", `"body": "`+secret+` says the soup was great."`), secret+" is not JSON")
			if broker == "apache" {
				testenv.ProduceFromJava(t, s.brokers, "reviews", "begin", mine, "abort", "begin", mine, "commit")
			}
			drain()
			testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
			s.produce(t, event("e6", "unread", `"body": "`+secret+` again."`))

			s.start(t, with("erase", "41", "14")...).exits(t, 1).says(t, "nothing was erased", `"14"`, "--force")
			s.expect(t, "SELECT (SELECT count() FROM reviews) AS kept, count() FROM erasures", "3|0")

			s.run(t, with("erase", "41", "reviews-0@6", "unread")...).says(t, "Erased 3 reviews", "None is left")
			s.expectRecordsWith(t, secret, 0, "reviews", "results", "letters")
			results := slices.DeleteFunc(s.recordsIn(t, "results"),
				func(r string) bool { return !strings.HasPrefix(r, "41=") })
			if len(results) < 2 || len(slices.Compact(results)) != 1 || results[0] != "41=null" {
				t.Errorf("the results of the review are %q", results)
			}
			s.expectRecordsWith(t, "lovely", 2, "reviews", "results")

			// It is published again.
			s.produce(t, mine)
			s.start(t, with("doctor")...).exits(t, 1).says(t, "still have their text", "opine erase --again")
			drain()
			s.expectRecordsWith(t, secret, 0, "reviews", "results", "letters")
			s.run(t, with("doctor")...).says(t, "opine's own Kafka has nothing of erased reviews")

			stop()
			if n := filesWith(t, filepath.Join(dir, "kafka"), secret); n > 0 {
				t.Errorf("%d of the broker's files hold the text", n)
			}
			s, stop = onFolder(t, dir, broker)
			defer stop()
			s.run(t, with("replay", "--from", "topic", "--promote")...)
			s.expect(t, "SELECT id, text FROM reviews", "40|The staff was lovely.", "42|The room was poor.")
			s.expect(t, "SELECT count() FROM dead_letters", "0")
		})
	}
}

func TestEraseClearsTheKafkaOfEachReleasesFolder(t *testing.T) {
	t.Parallel()
	for _, folder := range releases(t) {
		s, stop := onReleasedFolder(t, folder)
		s.run(t, "migrate")
		if filepath.Base(folder) == "0.1.0" { // Later releases pin the mapping, and erase goes by that.
			s.start(t, "erase", "--again", "--map", "id=text").exits(t, 1).says(t, "do not find the stored reviews")
		}
		s.run(t, "erase", "--again")
		s.expectRecordsWith(t, "The price was poor.", 0, "reviews")
		s.run(t, "erase", "edited")
		s.expectRecordsWith(t, "The staff was", 0, "reviews")
		s.run(t, "replay", "--from", "topic", "--promote")
		s.expect(t, "SELECT id FROM reviews", "empty", "full", "letter")
		stop()
	}
}

func TestInAnotherKafkaEraseSaysWhatRemainsAndOutlastsARestore(t *testing.T) {
	t.Parallel()
	ports := freePorts(t, 2)
	broker := local.Kafka{Dir: t.TempDir(), Port: ports[0], ControllerPort: ports[1]}
	t.Cleanup(func() { broker.Kill() })
	testenv.Check(t, broker.Start(t.Context()))
	s, theirs := newSetup(t), testenv.Servers{Addresses: local.Addresses{Brokers: broker.Address()}}
	s.brokers, s.topic = theirs.Brokers, theirs.Client(t, "reviews")
	createTopic(t, s.brokers, "reviews", 1, 1, "retention.ms=604800000")
	createTopic(t, s.brokers, "results", 1, 1, "cleanup.policy=compact")
	s.produce(t, `{"id": "a", "text": "The soup was awful."}`, `{"id": "b", "text": "The room was poor."}`)
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t), "--output-topic", "results")
	exec := func(query string) { testenv.Check(t, s.db.Exec(t.Context(), query)) }
	exec("CREATE TABLE saved ENGINE = Memory AS SELECT * FROM review_rows")

	s.run(t, "erase", "b").says(t, "not opine's own", "In topic reviews: reviews-0@1,", "over 7 days old",
		"In topic results: their earlier results. Compaction")
	if results := s.recordsIn(t, "results"); results[len(results)-1] != "b=null" {
		t.Errorf("the results end in %q", results[len(results)-1])
	}
	s.expectRecordsWith(t, "The room was poor.", 1, "reviews")
	s.run(t, "doctor").says(t, "may still have erased reviews")

	exec("TRUNCATE TABLE erasures")
	exec("TRUNCATE TABLE review_rows")
	exec("INSERT INTO review_rows SELECT * FROM saved")
	s.expect(t, "SELECT id FROM reviews", "a", "b")
	s.start(t, "doctor").exits(t, 1).says(t, "has forgotten", "opine erase --again")
	withoutKafka := func(args ...string) *process {
		return startProgram(t, binary, []string{"XDG_DATA_HOME=" + t.TempDir()}, append(args, "--clickhouse", s.dsn)...)
	}
	withoutKafka("erase", "--again").exits(t, 1).says(t, "cannot know", "--brokers")
	s.run(t, "erase", "--again").says(t, "Erased 1 review")
	s.expect(t, "SELECT id FROM reviews", "a")
	withoutKafka("erase", "a").exits(t, 0).says(t, "The text remains in topic reviews, topic results")
}

func TestEraseGivesUpOnFilesThatClickHouseKeeps(t *testing.T) {
	t.Parallel()
	db, version := servers.Migrated(t)
	testenv.Check(t, db.Exec(t.Context(), "ALTER TABLE review_rows MODIFY SETTING old_parts_lifetime = 3600"))
	row := record.Row{Position: record.Position{Partition: record.Partition{Topic: "reviews"}}}.Erasure()
	row.Erased, row.Result.Deleted, row.Result.ID = false, false, "a"
	testenv.Check(t, db.InsertRows(t.Context(), version.ID, []record.Row{row}))

	eraser := ops.Eraser{DB: db, Active: version, Patience: time.Millisecond}
	_, err := eraser.Erase(t.Context(), "reviews", []string{"a"}, false)
	if err == nil || !strings.Contains(err.Error(), "still has their files") {
		t.Errorf("erasing gives %v", err)
	}
	if shown := testenv.Lines(t, db, "SELECT id FROM reviews"); len(shown) > 0 {
		t.Errorf("%q is still shown", shown)
	}
}
