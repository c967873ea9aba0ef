package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

// produceKeyed sends records written as "key => value". Without a value it is a tombstone.
func produceKeyed(t *testing.T, topic *kafka.Client, lines ...string) {
	t.Helper()
	var records []record.Record
	for _, line := range lines {
		key, value, hasValue := strings.Cut(line, " => ")
		r := record.Record{Key: []byte(key)}
		if hasValue {
			r.Value = []byte(value)
		}
		records = append(records, r)
	}
	testenv.Check(t, topic.Produce(t.Context(), records))
}

// compacted returns "id|text" for what a consumer of an output topic is left with.
func compacted(t *testing.T, topic *kafka.Client) (lines []string) {
	t.Helper()
	batches, err := topic.First(t.Context(), 1000)
	testenv.Check(t, err)
	last := map[string][]byte{}
	for _, batch := range batches {
		for _, r := range batch.Records {
			last[string(r.Key)] = r.Value
		}
	}
	for key, value := range last {
		if value != nil {
			var result schemas.Result
			testenv.Check(t, json.Unmarshal(value, &result))
			lines = append(lines, join(key, result.Text))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestEachTopicIsReadByItsOwnMapping(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	table, backfill, events, notes := servers.Topic(t, 2), servers.Topic(t, 1), servers.Topic(t, 1), servers.Topic(t, 1)
	config := writeFile(t, fmt.Sprintf(`
brokers: %s
clickhouse: %s
until-idle: true
topics:
  %s:
    value-format: debezium
    map: {text: body, rating: stars, time: written_on}
    only-if: {status: approved}
    output-topic: %s
  %s:
    backfill-of: %[3]s
  %[6]s:
    map: {id: key:review_id, text: data.comment, product: "data.items[0].sku"}
    only-if: {type: review}
    delete-if: {data.state: rejected}
  %s:
    value-format: text
    map: {product: key:.}
`, servers.Brokers, s.dsn, table.Topic(), s.topic.Topic(), backfill.Topic(), events.Topic(), notes.Topic()))
	row := func(id int, body, status string, stars int) string {
		return fmt.Sprintf(`{"id": %d} => {"op": "u", "before": null, "after": {"id": %[1]d, "body": %q, "status": `+
			`%q, "stars": %d, "written_on": 20516}}`, id, body, status, stars)
	}
	const unchanged = "__debezium_unavailable_value"
	produceKeyed(t, table, row(1, "The bread was fresh.", "approved", 4), row(1, unchanged, "approved", 5),
		row(2, "The staff were rude.", "pending", 1),
		row(3, "Deleted.", "approved", 3), `{"id": 3} => {"op": "d", "before": {"id": 3}, "after": null}`, `{"id": 3}`)
	produceKeyed(t, backfill, `1 => {"id": "1", "text": "Stale."}`, `3 => {"id": "3", "text": "Stale."}`,
		`4 => {"id": "4", "text": "From before."}`)
	produceKeyed(t, events,
		`{"review_id": 1} => {"type": "review", "data": {"comment": "Same id.", "items": [{"sku": "x1"}]}}`,
		`{"review_id": 1} => {"type": "order", "data": {"state": "rejected"}}`,
		`{"review_id": 2} => {"type": "review", "data": {"comment": "Spam."}}`,
		`{"review_id": 2} => {"type": "review", "data": {"state": "rejected"}}`)
	produceKeyed(t, notes, "x2 => Just text.")
	start(t, "run", "--config", config).exits(t, 0).says(t, `"records":14,"skipped":1,`, `"dead_letters":0`)

	// Another process has only ClickHouse to give it these texts. Then all is delivered again.
	produceKeyed(t, table, row(2, unchanged, "approved", 2), row(4, unchanged, "approved", 3),
		row(5, unchanged, "approved", 3))
	for range 2 {
		start(t, "run", "--config", config).exits(t, 0)
		s.expect(t,
			"SELECT topic, id, text, product, rating, if(time_precision = 'day', toString(day), '') FROM reviews",
			join(table.Topic(), "1|The bread was fresh.||5|2026-03-04"),
			join(table.Topic(), "2|The staff were rude.||2|2026-03-04"),
			join(table.Topic(), "4|From before.||3|2026-03-04"), join(events.Topic(), "1|Same id.|x1|NULL|"),
			join(notes.Topic(), notes.Topic()+"-0@0|Just text.|x2|NULL|"))
		s.expect(t, "SELECT review_id, aspect, sentiment FROM triplets WHERE aspect IN ('bread', 'staff')",
			"1|bread|positive", "2|staff|negative")
		s.expect(t, "SELECT review_id, reason FROM dead_letters FINAL",
			"5|the change event leaves out the text, and no earlier text is known")
		if got := compacted(t, s.topic); !slices.Equal(got, []string{
			"1|The bread was fresh.", "2|The staff were rude.", "4|From before.",
		}) {
			t.Errorf("the output topic holds %q", got)
		}
		testenv.Check(t, s.db.Exec(t.Context(), "TRUNCATE TABLE checkpoints"))
	}
}

func TestTopicsCannotShareAnOutputTopicThatWouldLoseResults(t *testing.T) {
	t.Parallel()
	s, other, output := newSetup(t), servers.Topic(t, 1), testenv.Name()
	createTopic(t, servers.Brokers, output, 1, 1, "cleanup.policy=compact")
	start(t, append(s.flags("run", "--output-topic", output), "--topic", s.topic.Topic()+","+other.Topic())...).
		exits(t, 1).says(t, "share the compacted output topic", "Try: give each")
}

func TestARegistryOutageHoldsRecordsBackAndBlamesNone(t *testing.T) {
	t.Parallel()
	s, registry := newSetup(t), testenv.NewRegistry(t)
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 1))
	s.start(t, "run", "--schema-registry", strings.Replace(registry.URL, "reader", "other", 1)).exits(t, 1).
		says(t, "refuses the user and password")

	worker := s.start(t, "run", "--schema-registry", registry.URL, "--flush-interval", "50ms")
	testenv.Eventually(t, "the worker has joined", func() bool {
		return strings.Contains(worker.stderr.String(), "joined")
	})
	registry.FailWith.Store(http.StatusServiceUnavailable)
	avsc, proto := testenv.Contract(t, "review.avsc"), testenv.Contract(t, "review.proto")
	produceKeyed(t, s.topic,
		fmt.Sprintf("a => %s%s",
			registry.Register("a", "AVRO", avsc), testenv.Avro(t, `{"id": "a", "text": "In Avro."}`, avsc)),
		fmt.Sprintf("p => %s\x00%s", registry.Register("p", "PROTOBUF", proto), testenv.Protobuf(t,
			`{"id": "p", "text": "In Protobuf."}`, "opine.v1.Review", map[string]string{"main.proto": proto})),
		fmt.Sprintf(`j => %s{"id": "j", "text": "In JSON."}`,
			registry.Register("j", "JSON", testenv.Contract(t, "review.schema.json"))),
		`d => {"id": "d", "text": "Deleted by an Avro key."}`,
		fmt.Sprintf("%s\x02d", registry.Register("k", "AVRO", `"string"`)),
		"u => \x00\x00\x00\x00\x63unknown")
	testenv.Eventually(t, "it has tried twice", func() bool {
		return strings.Count(worker.stderr.String(), "answers 503") >= 2
	})
	s.expect(t, "SELECT count() + (SELECT max(next_offset) FROM checkpoints) FROM dead_letters", "0")

	registry.FailWith.Store(0)
	testenv.Eventually(t, "all is stored", func() bool { return s.stored(t) == 6 })
	if log := worker.signal(t, syscall.SIGTERM).exits(t, 0).stderr.String(); strings.Contains(log, "s3/c") {
		t.Errorf("the password was logged:\n%s", log)
	}
	s.expect(t, "SELECT id, text FROM reviews", "a|In Avro.", "j|In JSON.", "p|In Protobuf.")
	s.expect(t, "SELECT kafka_offset, reason LIKE '%lacks schema 99%' FROM dead_letters FINAL", "5|1")
}

func TestAMisreadTopicPausesUntilItsScaleIsGiven(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "a", "text": ""}`, `{"id": "b", "text": "", "rating": 5, "created_at": "2021-05-01"}`,
		`{"id": "c", "text": "", "rating": 9}`, `{"id": "d", "text": "", "rating": 10}`)
	s.start(t, "run", "--dry-run").exits(t, 1).says(t, "a run would pause", "--map rating_max=10")
	s.start(t, "run", "--until-idle").exits(t, 1).says(t, "is paused at offset 1", "--map rating_max=10")
	s.run(t, "run", "--until-idle", "--map", "rating_max=10")
	s.expect(t, "SELECT id, stars, day = '2021-05-01' FROM reviews", "a|NULL|0", "b|2.5|1", "c|4.5|0", "d|5|0")
}

func TestADryRunShowsTheMappingAndLeavesNoTrace(t *testing.T) {
	topic, output := servers.Topic(t, 1), newSetup(t).topic
	produceKeyed(t, topic,
		`k => {"kind": "review", "review": {"n": 7, "body": "Nice\u001b[2J case.", "score": "8/10", "on": "someday"}}`,
		`k => {"kind": "order"}`, `7`, `k => {"kind": "review", "review": {"n": 8}}`, `k => never shown`)
	dryRun := func(code int, args ...string) *process {
		// No ClickHouse is named, and none can be found.
		t.Setenv("XDG_DATA_HOME", t.TempDir())
		return start(t, append([]string{"run", "--dry-run", "--brokers", servers.Brokers, "--topic", topic.Topic(),
			"--records", "4",
			"--group-prefix", topic.Topic(), "--output-topic", output.Topic()}, args...)...).exits(t, code)
	}
	dryRun(1).says(t, `the message has no "text"`,
		"Paths in record 0@0: kind, review.body, review.n, review.on, review.score, key:.", "--map text=PATH")

	mapping := []string{
		"--map", "id=review.n,text=review.body,rating=review.score,time=review.on", "--only-if", "kind=review",
	}
	dryRun(0, mapping...).says(t, "first 4 records: 1 to score, 1 to delete, 1 to skip, 1 dead letter", "8/10",
		"Nice [2J case.", `left unknown: "review.on"`)
	want := strings.ReplaceAll(
		`{@0,"action":"score","warnings":["\"review.on\": the date cannot be read"],"id":"7","text":"Nice\u001b[2J case.","rating":8,"rating_max":10,"time":null}
{@1,"action":"skip"}
{@2,"action":"delete","id":"7","text":"","deleted":true}
{@3,"action":"dead_letter","reason":"the message has no \"review.body\"","id":"8","text":""}
`,
		"@",
		`"topic":"`+topic.Topic()+`","partition":0,"offset":`,
	)
	if got := dryRun(0, append(mapping, "--json")...).stdout.String(); got != want {
		t.Errorf("got:\n%s", got)
	}

	client := kafkago.Client{Addr: kafkago.TCP(servers.Brokers), Transport: &kafkago.Transport{}}
	groups, err := client.ListGroups(t.Context(), &kafkago.ListGroupsRequest{})
	testenv.Check(t, err)
	if _, err := output.Leaders(t.Context()); !errors.Is(err, kafka.ErrNoTopic) ||
		strings.Contains(fmt.Sprint(groups.Groups), topic.Topic()) {
		t.Errorf("the groups are %v, and the output topic gives %v", groups.Groups, err)
	}
}
