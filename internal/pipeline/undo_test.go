package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"opine/internal/edits"
	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
	"opine/sink"
)

// asImport makes the files' records among some into one import, and reports whether there were any.
func asImport(t *testing.T, id string, records []record.Record) (found bool) {
	t.Helper()
	for _, r := range records {
		for i, header := range r.Headers {
			var origin record.Origin
			testenv.Check(t, json.Unmarshal(header.Value, &origin))
			origin.Import, found = &record.Import{ID: id, File: "reviews.csv", At: r.Time}, true
			r.Headers[i].Value, _ = json.Marshal(origin)
		}
	}
	return found
}

func undo(t *testing.T, db *store.DB, ids ...string) {
	t.Helper()
	for _, id := range ids {
		edit := edits.Edit{Area: store.ImportsArea, Action: store.WithdrawImport, Target: id, Lasting: true}
		_, err := edits.Append(t.Context(), db, edit, nil)
		testenv.Check(t, err)
	}
}

// applyUndos does so with a new Undoer, as after a restart. With pieces, it is killed after so many.
func applyUndos(t *testing.T, db *store.DB, version store.Version, pieces ...int) {
	t.Helper()
	undoer := sink.NewUndoer(sink.Config{Version: version}, db, func(_ context.Context, rows []record.Row) error {
		for i, row := range rows {
			if awaitsScoring(row) {
				rows[i].Result.Status = schemas.Scored
			}
		}
		return nil
	}, zap.NewNop())
	for done, more := 0, true; more && !slices.Contains(pieces, done); done++ {
		var err error
		more, err = undoer.Do(t.Context())
		testenv.Check(t, err)
	}
}

// winningRows has all of a version that decides what is shown, and what a later message does: markers and deletes
// too, each with its position and its history.
func winningRows(t *testing.T, db *store.DB, version string) []string {
	t.Helper()
	return testenv.Lines(t, db, `SELECT topic, id, kafka_topic, kafka_offset, deleted, status, source, product, text,
		rating, time, time_precision, as_of, key_hash, replaceRegexpOne(history, ',?"journalled":true', '')
		FROM review_rows FINAL WHERE version = '`+version+`' AND NOT JSONHas(history, 'void')`)
}

// expectRecount compares a version with a new one that is never sent the records of the undone imports.
func expectRecount(t *testing.T, db *store.DB, version store.Version, logs []*topicLog, when string) {
	t.Helper()
	undos, err := db.Undos(t.Context())
	testenv.Check(t, err)
	var left []record.Record
	for _, l := range logs {
		for _, r := range l.records {
			var origin record.Origin
			if len(r.Headers) == 0 || json.Unmarshal(r.Headers[0].Value, &origin) != nil ||
				!undos.Has(origin.ImportID()) {
				left = append(left, r)
			}
		}
	}
	recount := store.Version{ID: testenv.Name()}
	deliver(t, db, recount, logs, left)
	if diff := cmp.Diff(winningRows(t, db, recount.ID), winningRows(t, db, version.ID)); diff != "" {
		t.Fatalf("%s (-recount +got):\n%s", when, diff)
	}
}

// Each story of two steps or more is told once for each of its files, and that file is then undone.
func TestUndoingAnyFileOfAStoryLeavesWhatTheOthersMake(t *testing.T) {
	var logs []*topicLog
	var all []record.Record
	rounds := make([][]record.Record, 7)
	for _, s := range append(storiesOfWhichReview(), storiesOfWhichState()...) {
		for undone := range s.steps {
			if s.steps[undone].file == "" {
				continue
			}
			l := &topicLog{
				name: fmt.Sprint(s.name, " ", undone), settings: s.settings, compacted: s.compacted,
				now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC),
			}
			for i, step := range s.steps {
				before := len(l.records)
				l.send(step.records...)
				if step.file != "" {
					for _, r := range exported(t, step.file, step.options) {
						l.add(r)
					}
				}
				asImport(t, map[bool]string{true: "wrong", false: "right"}[i == undone], l.records[before:])
				rounds[i] = append(rounds[i], l.records[before:]...)
			}
			logs, all = append(logs, l), append(all, l.records...)
		}
	}
	db, version := servers.Migrated(t)
	for _, round := range rounds {
		deliver(t, db, version, logs, round)
	}
	testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
	// A version that was filled from the stored text has only the journal to go by, and scores what comes back.
	copied := store.Version{ID: "copied"}
	testenv.Check(t, db.Exec(t.Context(),
		"INSERT INTO review_rows SELECT * REPLACE ('copied' AS version) FROM review_rows FINAL"))
	testenv.Check(t, db.Ledger(copied.ID).InheritJournal(t.Context(), version.ID, nil))

	for _, id := range []string{"wrong", "right"} {
		undo(t, db, id)
		for _, v := range []store.Version{version, copied} {
			applyUndos(t, db, v)
			expectRecount(t, db, v, logs, "after the undo of "+id+" in "+v.ID)
		}
		deliver(t, db, version, logs, all)
		applyUndos(t, db, version)
		expectRecount(t, db, version, logs, "with all delivered again after the undo of "+id)
	}
	if left := testenv.Lines(t, db, "SELECT id FROM import_journal FINAL WHERE import != '' AND content != '' "+
		"AND version IN ('copied', '"+version.ID+"')"); len(left) > 0 {
		t.Errorf("the journal keeps the text of %d undone reviews", len(left))
	}
}

func TestUndoneImportsLeaveWhatARecountWithoutThemGives(t *testing.T) {
	const worlds, rounds, stepsPerRound = 16, 8, 6
	db, version := servers.Migrated(t)
	rng := rand.New(rand.NewPCG(20, 1))
	var all []*world
	var logs []*topicLog
	for i := range worlds {
		w := newWorld(t, rng, i) // Its first file is of no import, as if release 0.1.0 had loaded it.
		all, logs = append(all, w), append(logs, &w.topicLog)
	}
	var standing []string
	stored := make([]int, worlds)
	undoOne := func() {
		at := rng.IntN(len(standing))
		undo(t, db, standing[at])
		standing = slices.Delete(standing, at, at+1)
	}
	for round := range rounds {
		for step := range stepsPerRound {
			id := fmt.Sprint(round, "-", step) // The worlds share it, so that one undo tries many cases.
			for _, w := range all {
				before := len(w.records)
				w.step()
				asImport(t, id, w.records[before:])
			}
			standing = append(standing, id)
		}
		undoOne() // Perhaps while it is still in Kafka.
		var records []record.Record
		for i, w := range all {
			if rng.IntN(3) == 0 { // A worker crashed before its checkpoint.
				stored[i] = rng.IntN(stored[i] + 1)
			}
			records, stored[i] = append(records, w.records[stored[i]:]...), len(w.records)
		}
		deliver(t, db, version, logs, records) // It is settled against rows that an undo has yet to reach.
		testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
		undoOne()
		applyUndos(t, db, version, 1)
		undoOne()
		applyUndos(t, db, version)
		expectRecount(t, db, version, logs, fmt.Sprint("after round ", round))
	}
}

func TestAnUndoRevivesNoErasedReviewAndTakesNoOtherForOne(t *testing.T) {
	db, version := servers.Migrated(t)
	l := &topicLog{name: "reviews", now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)}
	publish := func(id, content, source string) {
		before := len(l.records)
		for _, r := range exported(t, content, export.Options{Source: source}) {
			l.add(r)
		}
		asImport(t, id, l.records[before:])
		deliver(t, db, version, []*topicLog{l}, l.records[before:])
	}
	publish("shop", "id,date,text\n1001,2026-01-01,Erased\n1002,2026-01-02,Kept", "shop")
	publish("edits", "id,date,text\n1001,2026-01-01,Erased 2\n1002,2026-01-02,Kept 2\n1003,2026-01-09,New", "shop")
	publish("app", "id,date,text\n1001,2026-02-01,Namesake", "app")
	publish("labelled", nameless, "forum")
	testenv.Check(t, db.Exec(t.Context(), "INSERT INTO erasures (topic, id) SELECT 'reviews', id FROM current_rows "+
		"WHERE text IN ('Erased 2', 'Broke')"))
	testenv.Check(t, db.Exec(t.Context(), "INSERT INTO review_rows (version, topic, id, kafka_topic, deleted, erased) "+
		"SELECT ?, topic, id, topic, true, true FROM erasures", version.ID))

	undo(t, db, "edits", "labelled")
	applyUndos(t, db, version)
	publish("unlabelled", nameless, "")
	got := strings.Join(testenv.Lines(t, db, "SELECT text FROM current_rows"), " ")
	if want := "Great! Great! Kept Namesake"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUndoBringsBackABackfillsRowAndLaterChangeEventsStillCount(t *testing.T) {
	db, version := servers.Migrated(t)
	write := func(topic string, offset int64, text string, from *record.Import) record.Row {
		row := record.Row{
			Position: record.Position{
				Partition: record.Partition{Topic: topic},
				Offset:    offset,
				Watermark: 1000 + offset,
			},
			ReceivedAt: time.Unix(1, 0),
			Body:       text,
			Origin:     record.Origin{Import: from},
			Result:     schemas.Result{Review: schemas.Review{ID: "r", Text: text}, Status: schemas.Scored},
		}
		if row.Result.Time.Precision = schemas.Undated; topic != "live" {
			row.BackfillOf = "live"
		}
		writer := sink.New(sink.Config{Version: version}, db, zap.NewNop())
		testenv.Check(t, writer.Mend(t.Context(), record.Batch{Rows: []record.Row{row}}))
		return row
	}
	expect := func(text string, as record.Row) {
		t.Helper()
		key := as.ReviewKey()
		earlier, err := db.Earlier(t.Context(), version.ID, []record.ReviewKey{key})
		if err != nil || earlier[key].Body != text || earlier[key].Order.Cmp(as.Order()) != 0 {
			t.Errorf("got %+v, %v, want %q with the order of its record", earlier[key], err, text)
		}
	}
	first := write("old", 1, "Backfilled", nil)
	write("live", 2, "Imported", &record.Import{ID: "wrong", At: time.Now()})
	undo(t, db, "wrong")
	applyUndos(t, db, version)
	expect("Backfilled", first)
	expect("Backfilled again", write("old", 3, "Backfilled again", nil))
	live := write("live", 4, "Live", nil)
	write("old", 5, "Too late", nil)
	expect("Live", live)
}
