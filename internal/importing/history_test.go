package importing

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/edits"
	"opine/internal/kafka"
	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/internal/versions"
	"opine/schemas"
	"opine/sink"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.MainWithKafka(m)) }

// shop is a topic and a database, with a worker that has no model and runs only when it is told to.
type shop struct {
	t             *testing.T
	db            *store.DB
	version       store.Version
	topic, output *kafka.Client
}

func newShop(t *testing.T) shop {
	db, version := servers.Migrated(t)
	return shop{t, db, version, servers.Topic(t, 1), servers.Topic(t, 1)}
}

func (s shop) publish(db *store.DB, name, content string, options export.Options) (id string) {
	s.t.Helper()
	file, err := export.Open(s.t.Context(), name, strings.NewReader(content), options)
	testenv.Check(s.t, err)
	files := NewFiles(s.t.Output(), "")
	defer files.Close()
	files.Add(File{Name: name, File: file})
	testenv.Check(s.t, files.Send(s.t.Context(), Destination{Topic: s.topic, DB: db}))
	return files.Imports()[0]
}

// records returns those of a topic from an offset on, and the offset after them.
func (s shop) records(topic *kafka.Client, from int64) (records []record.Record, end int64) {
	s.t.Helper()
	partition := record.Partition{Topic: topic.Topic()}
	extents, err := topic.Extents(s.t.Context())
	testenv.Check(s.t, err)
	for r, err := range topic.Between(s.t.Context(), partition, from, extents[partition].End) {
		testenv.Check(s.t, err)
		r.Watermark = r.Time.UnixMilli()
		records = append(records, r)
	}
	return records, extents[partition].End
}

func (s shop) outputs() map[string]*kafka.Client {
	return map[string]*kafka.Client{s.topic.Topic(): s.output}
}

// work stores what the topic holds past the checkpoint.
func (s shop) work() {
	s.t.Helper()
	ctx, batch := s.t.Context(), record.Batch{Partition: record.Partition{Topic: s.topic.Topic()}}
	checkpoints, err := s.db.Ledger(s.version.ID).Checkpoints(ctx)
	testenv.Check(s.t, err)
	batch.From = checkpoints[batch.Partition].Checkpoint
	batch.Records, batch.Checkpoint.Next = s.records(s.topic, batch.From.Next)
	mapping, err := source.NewMapping(source.Settings{}, nil)
	testenv.Check(s.t, err)
	for _, r := range batch.Records {
		m, err := mapping.Read(ctx, r)
		testenv.Check(s.t, err)
		batch.Rows = append(batch.Rows, record.Row{
			Position: r.Position, ReceivedAt: r.Time, Body: m.Text, Origin: m.Origin,
			Result: schemas.Result{Review: m.Review, Status: schemas.Scored},
		})
	}
	in := make(chan record.Batch, 1)
	in <- batch
	close(in)
	writer := sink.New(sink.Config{Version: s.version, OutputTopics: s.outputs()}, s.db, zap.NewNop())
	testenv.Check(s.t, writer.Run(ctx, in, func(record.Batch) {}))
}

func (s shop) applyUndos(outputs map[string]*kafka.Client) {
	s.t.Helper()
	undoer := versions.Undoer{DB: s.db, OutputTopics: outputs, Log: zap.NewNop()}
	defer undoer.Close()
	for more := true; more; {
		var err error
		more, err = undoer.Do(s.t.Context(), s.version)
		testenv.Check(s.t, err)
	}
}

func (s shop) undo(id string) {
	s.t.Helper()
	_, err := Undo(s.t.Context(), s.db, id, "kim")
	testenv.Check(s.t, err)
}

func (s shop) expect(query string, want ...string) {
	s.t.Helper()
	if got := testenv.Lines(s.t, s.db, query); !slices.Equal(got, want) {
		s.t.Errorf("%s:\ngot  %q\nwant %q", query, got, want)
	}
}

func (s shop) listed(id string) ListedImport {
	s.t.Helper()
	all, err := List(s.t.Context(), s.db)
	testenv.Check(s.t, err)
	if at := slices.IndexFunc(all, func(one ListedImport) bool { return one.ID == id }); at >= 0 {
		return all[at]
	}
	return ListedImport{}
}

func (s shop) expectState(id string, state State, reviews int) {
	s.t.Helper()
	if got := s.listed(id); got.State != state || got.Reviews != reviews {
		s.t.Errorf("got %+v, want %s with %d reviews", got, state, reviews)
	}
}

func TestTheHistoryFollowsAnImportUntilItIsUndoneAndTheOutputTopicIsTold(t *testing.T) {
	s := newShop(t)
	first := s.publish(
		s.db,
		"exports/may.csv",
		"id,updated_at,text\na,2026-05-01,Old\nb,2026-05-01,Same",
		export.Options{},
	)
	s.expectState(first, Scoring, 2)
	wrong := s.publish(nil, "june.csv", "id,updated_at,text\na,2026-06-01,Wrong\nc,2026-06-01,Added", export.Options{})
	s.expectState(wrong, "", 0) // It was sent with Kafka alone.
	s.work()
	s.expectState(first, Done, 2)
	s.expectState(wrong, Done, 2)

	s.undo(wrong)
	s.undo(wrong)
	s.expectState(wrong, Undoing, 2)
	s.applyUndos(nil) // A dashboard does, which knows of no output topic.
	s.expectState(wrong, Undone, 2)
	s.expect("SELECT id, text FROM reviews", "a|Old", "b|Same")
	s.applyUndos(s.outputs())
	results, told := s.records(s.output, 4)
	if len(results) != 2 || !strings.Contains(string(results[0].Value), `"text":"Old"`) ||
		string(results[1].Key) != "c" || results[1].Value != nil {
		t.Errorf("the output topic got %+v", results)
	}
	s.applyUndos(s.outputs())
	if again, _ := s.records(s.output, told); len(again) > 0 {
		t.Errorf("with nothing to do, it got %d more", len(again))
	}

	s.publish(s.db, "june.csv", "id,updated_at,text\na,2026-05-15,Right\nc,2026-05-15,Added", export.Options{})
	s.work()
	s.applyUndos(s.outputs())
	s.expect("SELECT id, text FROM reviews", "a|Right", "b|Same", "c|Added")
	s.expect("SELECT file FROM imports FINAL", "june.csv", "june.csv", "may.csv")

	killed := store.Import{
		Import: record.Import{ID: "killed", At: time.Now()}, Report: &store.Report{Rows: 9, Sent: 4},
		ReportedAt: time.Now().Add(-time.Minute),
	}
	testenv.Check(t, s.db.SaveImports(t.Context(), killed))
	s.expectState("killed", Interrupted, 4)
}

func TestErasingClearsTheJournalAlsoOfIDsThatAnUndoOrAFileHasMoved(t *testing.T) {
	s := newShop(t)
	const nameless = "author,date,text\nAnn,2026-03-04,Secret by name"
	s.publish(s.db, "forum.csv", nameless, export.Options{})
	s.publish(s.db, "forum.csv", nameless, export.Options{Source: "forum", Product: "kettle"})
	wrong := s.publish(s.db, "shop.csv", "id,date,text\n1001,2026-01-01,Of the shop", export.Options{Source: "shop"})
	s.publish(
		s.db,
		"app.csv",
		"id,date,text\n1001,2026-02-01,Secret\n1002,2026-02-01,Kept",
		export.Options{Source: "app"},
	)
	s.publish(s.db, "kiosk.csv", "text\nSecret of the kiosk", export.Options{})
	mislabelled := s.publish(s.db, "kiosk.csv", "text\nSecret of the kiosk", export.Options{Source: "shop"})
	s.work()
	for _, id := range testenv.Lines(t, s.db, "SELECT id FROM review_rows FINAL WHERE deleted OR text LIKE 'Secret%'") {
		note := edits.Edit{Area: "notes", Reviews: []edits.Review{{Topic: s.topic.Topic(), ID: id}}}
		_, err := edits.Append(t.Context(), s.db, note.With("Secret"), nil)
		testenv.Check(t, err)
	}
	active := s.version
	s.version.ID = "earlier" // It has the same, and does not follow the undo.
	s.work()
	s.version = active
	s.undo(wrong)
	s.undo(mislabelled)
	s.applyUndos(nil)
	testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
	testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE import_journal FINAL"))

	ids := testenv.Lines(t, s.db, "SELECT id FROM reviews WHERE text LIKE 'Secret%'")
	if len(ids) != 3 || !slices.Contains(ids, "1001") {
		t.Fatalf("the reviews to erase are %q", ids)
	}
	eraser := ops.Eraser{DB: s.db, Active: active, Patience: 2 * time.Minute}
	_, err := eraser.Erase(t.Context(), s.topic.Topic(), ids, false)
	testenv.Check(t, err)
	s.expect("SELECT id FROM import_journal WHERE content LIKE '%Secret%'")
	s.expect("SELECT id FROM review_rows WHERE text LIKE '%Secret%'")
	s.expect("SELECT review_id FROM edit_log WHERE detail LIKE '%Secret%'")
	s.expect("SELECT text FROM reviews", "Kept")
}
