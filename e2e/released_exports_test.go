package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"opine/internal/testenv"
)

// exportsSample is, in a release's folder, the data folder in which that release loaded e2e/testdata/exports.
const exportsSample = "exports.tar.gz"

func (s setup) publishExports(t *testing.T) {
	in := func(name string) string { return filepath.Join(testenv.Root(), "e2e/testdata/exports", name) }
	s.run(t, "publish", in("ids.csv"), in("updated.csv"), in("authors.csv"), in("links.csv"), in("messages.jsonl"))
	s.run(t, "publish", in("plain.txt"), "--source", "survey", "--product", "Kettle")
}

// writeExportsSample also sends messages that releases have told apart in different ways.
func writeExportsSample(t *testing.T, folder string) {
	dir := t.TempDir()
	s, stop := onFolder(t, dir, "embedded")
	s.publishExports(t)
	produceKeyed(t, s.topic, "7002", "a3", `a2 => {"id": "a2", "text": "The soup was poor, on second thoughts."}`,
		`k1 => {"text": "Keyed."}`, `k1 => {"text": "Keyed, and edited."}`, "k1",
		`k2 => {"author": "Ann", "time": "2026-03-04", "text": "By Ann."}`,
		`p1 => {"id": "p1", "text": "Good."}`, `p1 => {"id": "p1", "rating": 4}`)
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t))
	stop()
	packFolder(t, dir, filepath.Join(folder, exportsSample))
}

func TestADatabaseOfEveryReleaseTakesItsExportsAgainAndNoCountChanges(t *testing.T) {
	t.Parallel()
	current := filepath.Join(testenv.Root(), released, release(t))
	if _, err := os.Stat(filepath.Join(current, exportsSample)); errors.Is(err, fs.ErrNotExist) && *rewrite {
		writeExportsSample(t, current)
	}
	for _, folder := range releases(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			dir := t.TempDir()
			tool(t, dir, nil, "tar", "-xzf", filepath.Join(folder, exportsSample))
			s, stop := onFolder(t, dir, "auto")
			defer stop()
			const reviews = "SELECT id, source, product, rating, status, text FROM reviews"
			const counts = "SELECT sum(reviews), sum(reviews_rated), sum(sentences) FROM coverage_daily"
			want := s.holdings(t, holdings{reviews: nil, counts: nil})
			if len(want[reviews]) < 19 {
				t.Fatalf("the sample has only %q", want[reviews])
			}
			s.publishExports(t)
			s.run(t, "run", "--until-idle").says(t, `"records":19,`)
			s.expectHoldings(t, want)

			// A replay reads the release's records by today's rule, and that stops no promotion.
			const ofFiles = " WHERE NOT startsWith(text, 'Keyed') AND text != 'By Ann.' AND id != 'p1'"
			kept := testenv.Lines(t, s.db, reviews+ofFiles)
			s.run(t, "publish", writeFile(t, "Review ID,Product,Date,Last updated,Rating,Review\n"+
				"7001,Kettle,2026-01-05,2026-02-10,4,Edited."))
			kept[slices.Index(kept, "7001||Kettle|4|scored|The staff was lovely.")] = "7001||Kettle|4|scored|Edited."
			s.run(t, "replay", "--from", "topic", "--promote")
			s.expect(t, reviews+ofFiles, kept...)
			s.expect(
				t,
				"SELECT text FROM reviews WHERE id NOT IN (SELECT id FROM reviews"+ofFiles+")",
				"By Ann.",
				"Good.",
			)
		})
	}
}
