package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/testenv"
)

func numbered(n int, format string) (values []string) {
	for i := range n {
		values = append(values, fmt.Sprintf(format, i))
	}
	return values
}

func TestARenamedFieldPausesThePartitionUntilTheMappingIsMended(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, numbered(300, `{"id": "r%d", "text": "The soup was cold."}`)...)
	s.produce(t, numbered(2000, `{"id": "r%d", "body": "The staff was rude."}`)...)
	for range 2 {
		s.start(t, "run", "--until-idle").exits(t, 1).says(t, "is paused", `has no "text"`, "--map")
	}
	s.expect(t, "SELECT count() < 200 FROM dead_letters FINAL", "1")
	s.run(t, "status", "--window", "1ms").says(t, "paused the partition", `has no "text"`, "no worker is scoring")

	s.run(t, "run", "--until-idle", "--map", "text=text,body")
	s.run(t, "dlq", "retry", "--map", "text=text,body")
	s.expect(t, "SELECT aspect, mentions FROM aspect_daily", "staff|2000")
	var status ops.Status
	testenv.Check(t, json.Unmarshal([]byte(s.run(t, "status", "--json", "--window", "1ms").stdout.String()), &status))
	if status.LagRecords != 0 || status.DeadLetters != 0 || len(status.Incidents) != 0 ||
		status.Partitions[0].Checkpoint != 2300 || status.RollupAgeSeconds == nil {
		t.Errorf("status is %+v", status)
	}

	s.produce(t, numbered(500, "junk %d")...)
	s.run(t, "run", "--until-idle", "--pause-after", "0", "--map", "text=text,body")
	if listed := s.run(t, "dlq", "list", "--json").stdout.String(); strings.Count(listed, "\n") != 500 {
		t.Errorf("%d dead letters are listed", strings.Count(listed, "\n"))
	}
}

func TestARetryUsesTodaysMappingAndNeverOverwritesALaterRecord(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t,
		`{"id": "mended", "body": "first"}`, `{"id": "mended", "body": "second"}`,
		`{"id": "edited", "body": "old"}`, `{"id": "edited", "text": "new"}`,
		`{"id": "deleted", "body": "old"}`, `{"id": "deleted", "deleted": true}`,
		`{"id": "dated", "body": "dated", "updated": "2020-01-01"}`,
		`{"id": "wrong", "review": "right", "body": "renamed"}`,
		`{"id": "order", "type": "order"}`,
	)
	testenv.Check(t, s.topic.Produce(t.Context(), []record.Record{
		{Key: []byte("k"), Value: []byte{0xff}, Headers: []record.Header{{Key: "h", Value: []byte("v")}}},
	}))
	s.run(t, "run", "--until-idle")
	s.run(t, "dlq", "list", "--json", "--reason", "json OBJECT").says(t, `"partition":0,"offset":9`,
		`"key":"k","value":null,"value_base64":"/w==","headers":[{"key":"h","value":"v"}]`)
	s.run(t, "dlq", "list", s.topic.Topic()+"-0@1").says(t, `"body": "second"`)
	s.run(t, "dlq", "retry", "--map", "id=body,text=nowhere").says(t, "Mended 0 of 8")
	s.run(t, "dlq", "retry", s.topic.Topic()+"-0@7", "--map", "id=review,text=body").says(t, "Mended 1 of 1")
	s.run(t, "dlq", "retry", "--map", "text=body,as_of=updated", "--skip-if", "type=order").
		says(t, "Mended 6 of 7", "Still failing: 1")
	// The old mapping then reads it all again, as after a crash.
	for range 2 {
		s.expect(t, "SELECT id, status, text FROM reviews", "mended|scored|second", "edited|scored|new",
			"dated|scored|dated", "right|scored|renamed")
		if listed := s.run(t, "dlq", "list", "--json").stdout.String(); strings.Count(listed, "\n") != 1 {
			t.Errorf("still listed:\n%s", listed)
		}
		testenv.Check(t, s.db.Exec(t.Context(), "TRUNCATE TABLE checkpoints"))
		s.run(t, "run", "--until-idle")
	}
	s.start(t, "dlq", "list", "17").exits(t, 2).says(t, "reviews-0@17")
}

// filesWith counts a server's files that hold a text as it is.
func filesWith(t *testing.T, dir, text string) (n int) {
	testenv.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // Folders, and files that a merge has just removed, hold nothing.
		n += count(bytes.Contains(content, []byte(text)))
		return nil
	}))
	return n
}

func TestEraseLeavesNothingOnDiskAndTheReviewNeverReturns(t *testing.T) {
	t.Parallel()
	s, d := newSetup(t), newDatabase(t, nil)
	s.db, s.dsn = d.db, d.DSN
	s.run(t, "migrate")
	for _, column := range []string{
		"review_rows MODIFY COLUMN text", "review_rows MODIFY COLUMN title", "dead_letters MODIFY COLUMN value",
	} {
		d.exec(t, "ALTER TABLE "+column+" CODEC(NONE)") // So that the files can be searched.
	}
	const id, secret = `it's \ "mine"`, "Zebediah Quux"
	messages := []string{
		fmt.Sprintf(`{"id": %q, "title": %[2]q, "text": "%[2]s says the soup was cold."}`, id, secret),
		fmt.Sprintf(`{"id": %q, "body": %q}`, id, secret),
		fmt.Sprintf(`{"id": %q, "text": "%s says the soup was salty."}`, id, secret),
		secret + " is not JSON",
		`{"id": "kept", "text": "The bread was fresh."}`,
	}
	for _, message := range messages {
		s.produce(t, message)
		s.run(t, "run", "--until-idle")
	}
	d.exec(t, "INSERT INTO version_log (sequence, action, version, bundle) VALUES (2, 'register', 'other', '')")
	d.exec(t, "INSERT INTO review_rows SELECT * REPLACE ('other' AS version) FROM review_rows")
	if filesWith(t, d.Dir, secret) < 2 {
		t.Fatal("the search does not find the text while it is there")
	}

	s.run(t, append([]string{"erase", "--force", id, s.topic.Topic() + "-0@3"}, numbered(30_000, "absent-%d")...)...).
		says(t, "Erased 2 reviews", "under 30000 ids")
	for i := range 2 {
		if n := filesWith(t, d.Dir, secret); n > 0 {
			t.Errorf("round %d: %d files hold the text", i, n)
		}
		s.expect(t, "SELECT DISTINCT id FROM current_rows", "kept")
		s.expect(t, "SELECT aspect, (SELECT count() FROM dead_letters) AS letters FROM aspect_daily", "bread|0")
		// It is delivered again, and then published again.
		d.exec(t, "TRUNCATE TABLE checkpoints")
		s.produce(t, messages[:3]...)
		s.run(t, "run", "--until-idle")
	}

	// As after a worker that was suspended with the row in hand.
	d.exec(t, "SYSTEM STOP MERGES review_rows")
	d.exec(t, "INSERT INTO review_rows SELECT * REPLACE (false AS erased, false AS deleted, '"+secret+
		"' AS text) FROM (SELECT * FROM review_rows WHERE erased)")
	s.expect(t, "SELECT id FROM reviews", "kept")
	s.start(t, "doctor").exits(t, 1).says(t, "opine erase --again")
	d.exec(t, "SYSTEM START MERGES review_rows")
	s.run(t, "erase", "--again")
	s.run(t, "doctor")
	if n := filesWith(t, d.Dir, secret); n > 0 {
		t.Errorf("after erasing again, %d files hold the text", n)
	}
}

func TestDoctorSaysHowToMendEachFailure(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	findings := func(code int, variables []string, args ...string) (lines []string) {
		output := startProgram(t, binary, variables, append(s.flags("doctor", "--json"), args...)...).exits(t, code).
			stdout.String()
		for _, f := range testenv.JSONLines[ops.CheckResult](t, writeFile(t, output)) {
			if passed := f.Outcome == ops.Passed; passed != (f.Fix == "") || passed != (f.See == "") || f.Detail == "" {
				t.Errorf("%+v", f)
			} else if f.Outcome != ops.Passed {
				lines = append(lines, f.Outcome+" "+strings.Fields(f.Check)[0])
			}
		}
		return lines
	}
	expect := func(got []string, want ...string) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(findings(1, nil), "warning migrations", "failed topic")
	nobody := fmt.Sprint("127.0.0.1:", freePorts(t, 1)[0])
	expect(findings(1, []string{"OPINE_NATIVE=" + t.TempDir()}, "--brokers", nobody, "--clickhouse",
		"clickhouse://"+nobody, "--model", t.TempDir()),
		"failed --model", "failed ClickHouse", "failed brokers", "failed native")
	createTopic(t, s.brokers, s.topic.Topic(), 1, 1, "retention.ms=604800000")
	s.produce(t, `{"text": "The soup was cold."}`)
	s.run(t, "run", "--until-idle")
	expect(findings(1, nil, "--device", "cuda:99", "--output-topic", testenv.Name()), "warning retention",
		"warning topic", "failed device")
	s.run(t, "doctor").says(t, "records go after 7 days", "canaries pass on cpu")
	testenv.Check(
		t,
		s.db.Exec(
			t.Context(),
			"INSERT INTO review_changes (version, at) SELECT version, now() - 3600 FROM active_version",
		),
	)
	expect(findings(1, nil), "failed figures", "warning retention")
}

func TestConfigPrintsTheSettingsInForceAndNoSecret(t *testing.T) {
	t.Parallel()
	file := writeFile(t, "clickhouse: clickhouse://u:hunter2@db:9000/x?password=hunter2\ntopics:\n  events:\n"+
		"    map: {text: [pros, cons]}\n    output-topic: out\nreason: for dlq")
	shown := startProgram(t, binary, []string{
		"OPINE_KAFKA_PASSWORD=hunter2", "OPINE_PORT=set by Kubernetes",
	},
		"config", "--config", file, "--kafka-sasl", "plain", "--kafka-user", "me", "--schema-registry",
		"https://u:hunter2/ @x@registry").exits(t, 0)
	shown.says(t, "kafka-password: '***' # OPINE_KAFKA_PASSWORD", "kafka-user: me # --kafka-user", "u:***@db:9000",
		"max-wait: 200ms\n", "text: [pros, cons]")
	startProgram(t, binary, []string{"OPINE_BROKER=typo"}, "config").exits(t, 2).says(t, "variable OPINE_BROKER\n")
	if strings.Contains(shown.stdout.String(), "hunter2") {
		t.Errorf("a secret is shown:\n%s", &shown.stdout)
	}
	start(t, "config", "--config", writeFile(t, shown.stdout.String())).exits(t, 0).
		says(t, "text: [pros, cons]", "output-topic: out")
	for want, args := range map[string][]string{
		"--queue-mib":      {"--queue-mib", "0"},
		"--kafka-sasl":     {"--kafka-sasl", "magic"},
		"u:***@db":         {"clickhouse://u:hunter2@db"},
		"takes no login":   {"--brokers", "u:hunter2@kafka:9092"},
		"--kafka-ca":       {"--kafka-ca", file},
		"asks for no TLS":  {"--clickhouse", "clickhouse://db:9000", "--clickhouse-ca", newAuthority(t).file},
		"DSN must be like": {"--clickhouse", "clickhouse://u:1/hunter2@db"},
	} {
		refused := start(t, append([]string{"config"}, args...)...).exits(t, 2)
		refused.says(t, want)
		if strings.Contains(refused.stderr.String(), "hunter2") {
			t.Errorf("a secret is shown: %s", &refused.stderr)
		}
	}
}
