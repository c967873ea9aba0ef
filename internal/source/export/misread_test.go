package export

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/testenv"
	"opine/schemas"
)

// database settles messages as a worker does, and keeps each review's winning row.
type database struct {
	known   *record.Known
	winners map[string]record.Row
	offset  int64
}

func newDatabase() *database {
	return &database{known: record.NewKnown(), winners: map[string]record.Row{}}
}

func (d *database) row(review schemas.Review) record.Row {
	d.offset++
	sent := time.Date(2026, 6, 1, 0, 0, int(d.offset), 0, time.UTC)
	row := record.Row{
		ReceivedAt: sent,
		Body:       review.Text,
		Result:     schemas.Result{Review: review, Status: schemas.Scored},
	}
	row.Offset, row.Watermark = d.offset, sent.UnixMilli()
	return row
}

func (d *database) keep(rows ...record.Row) {
	for _, row := range rows {
		if current, known := d.winners[row.Result.ID]; !known || row.Order().Cmp(current.Order()) >= 0 {
			d.winners[row.Result.ID] = row
		}
	}
}

// storeAsReleased adds a row as release 0.1.0 stored it, with no history.
func (d *database) storeAsReleased(review schemas.Review) {
	row := d.row(review)
	d.known.Add(row)
	d.keep(row)
}

func (d *database) publish(t *testing.T, rows []Row) {
	for _, r := range rows {
		if r.Err != nil {
			continue
		}
		sent, err := r.Record()
		testenv.Check(t, err)
		row := d.row(r.Review)
		testenv.Check(t, json.Unmarshal(sent.Headers[0].Value, &row.Origin))
		settled, implied := d.known.Settle(row)
		d.keep(append(implied, settled)...)
	}
}

// reviews returns those that count, without their ids.
func (d *database) reviews() (all []string) {
	for _, row := range d.winners {
		if review := row.Original(); !review.Deleted {
			review.ID, review.AsOf = "", time.Time{}
			spelt, _ := json.Marshal(review)
			all = append(all, string(spelt))
		}
	}
	slices.Sort(all)
	return all
}

// released reads lines of a file's name, a tab and a message.
func released(t *testing.T, path string) map[string][]schemas.Review {
	content, err := os.ReadFile(path)
	testenv.Check(t, err)
	byName := map[string][]schemas.Review{}
	for line := range strings.Lines(string(content)) {
		name, value, _ := strings.Cut(line, "\t")
		message, err := source.Parse([]byte(value))
		testenv.Check(t, err)
		byName[name] = append(byName[name], message.Review)
	}
	return byName
}

// expectCorrected checks that rows leave a database with the release's reviews as they leave an empty one.
func expectCorrected(t *testing.T, before []schemas.Review, rows []Row) {
	t.Helper()
	empty, upgraded := newDatabase(), newDatabase()
	empty.publish(t, rows)
	ids := map[string]bool{}
	for _, row := range rows {
		if row.Err == nil {
			ids[row.ID] = true
		}
	}
	if len(empty.reviews()) != len(ids) {
		t.Errorf("%d reviews were stored as %d", len(ids), len(empty.reviews()))
	}
	for _, review := range before {
		upgraded.storeAsReleased(review)
	}
	for range 2 {
		upgraded.publish(t, rows)
		if diff := cmp.Diff(empty.reviews(), upgraded.reviews()); diff != "" {
			t.Fatalf("(-without the release's +with them):\n%s", diff)
		}
	}
}

func TestACorrectedReadingReplacesWhatTheReleaseLoaded(t *testing.T) {
	for _, set := range []string{"testdata/by-content", "testdata/more-layouts"} {
		before := released(t, set+"-0.1.0.tsv")
		if len(before) < 20 {
			t.Fatalf("the release loaded only %d files", len(before))
		}
		for _, l := range layoutsIn(t, set+".txt") {
			rows := read(t, l.name, l.content, Options{})
			// A total that the release took for a review is rejected now, and so replaces nothing.
			if !slices.ContainsFunc(rows, func(row Row) bool { return row.Err != nil }) {
				t.Run(l.name, func(t *testing.T) { expectCorrected(t, before[l.name], rows) })
			}
		}
	}
}

func TestAnAnswerToADoubtReplacesWhatTheReleaseLoaded(t *testing.T) {
	var before []schemas.Review
	for _, row := range read(t, "a.csv", "body,stars\nQuiet room,4\nQuiet room,4", Options{}) {
		before = append(before, row.Review)
	}
	// The second row still reads as the first did, and must not take its place.
	const file = "body,tip,stars,reply,votes\nQuiet room,Ask for the top floor.,4,Thank you,3\nQuiet room,,4,,0"
	expectCorrected(t, before, read(t, "a.csv", file, Options{Columns: map[Role][]string{Text: {"body", "tip"}}}))
	expectCorrected(t, before, read(t, "a.csv", file, Options{Columns: map[Role][]string{Text: {"body"}}}))
}

func TestACorrectedReadingUndoesNoEditAndRevivesNoDelete(t *testing.T) {
	before := released(t, "testdata/by-content-0.1.0.tsv")
	for _, l := range layoutsIn(t, "testdata/by-content.txt") {
		if l.name != "product-as-title.csv" && l.name != "furniture.csv" && l.name != "average.csv" {
			continue
		}
		d := newDatabase()
		for _, review := range before[l.name] {
			d.storeAsReleased(review)
		}
		edit := before[l.name][0]
		edit.Text = "Edited"
		for _, review := range []schemas.Review{edit, {ID: before[l.name][1].ID, Deleted: true}} {
			settled, _ := d.known.Settle(d.row(review))
			d.keep(settled)
		}
		d.publish(t, read(t, l.name, l.content, Options{}))
		if got := d.reviews(); len(got) != 2 || !strings.Contains(strings.Join(got, ""), "Edited") {
			t.Errorf("%s gave %q", l.name, got)
		}
	}
}
