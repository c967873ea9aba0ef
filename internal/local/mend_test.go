package local

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"opine/aggregate"
	"opine/internal/store"
)

func value(t *testing.T, db *store.DB, query string) (text string) {
	t.Helper()
	check(t, db.QueryRow(t.Context(), "SELECT toString(assumeNotNull(("+query+")))").Scan(&text))
	return text
}

func TestAFolderThatAFullDiskDamagedUnderTheFirstReleaseStartsWithItsData(t *testing.T) {
	const tables = "metadata/opine/"
	for name, emptied := range map[string][]string{
		"refreshes": {"metadata_dropped/*", tables + innerPrefix + "*"},
		"schedules": {tables + "*_rollup.sql"},
		"all":       {"metadata/opine.sql", tables + "*", "store/*/*/format_version.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check(t, exec.Command("tar", "-xzf", "../../e2e/testdata/released/0.1.0/local.tar.gz", "-C", dir).Run())
			c := newClickHouse(t, filepath.Join(dir, "clickhouse"))
			data := dataFolder(filepath.Join(c.Dir, "data"))
			paths := []string{
				data.path(tables, temporaryPrefix+"0.sql"), data.path(tables, "a_users_own.sql"),
				data.path("data/opine/review_rows/mutation_9.txt"),
			}
			for _, pattern := range emptied {
				paths = append(paths, data.glob(pattern)...)
			}
			check(t, os.Truncate(data.path(tables, "themed_rows.sql"), 4096))
			for _, path := range paths {
				check(t, writeFile(path, ""))
			}

			check(t, c.Start(t.Context()))
			db := open(t, c.DSN)
			_, err := db.Migrate(t.Context())
			check(t, err)
			check(t, aggregate.New(db).Refresh(t.Context()))
			const inner = "SELECT count() FROM system.tables WHERE database = 'opine' AND name LIKE '.inner%'"
			var got []string
			for _, query := range []string{
				"SELECT count() FROM reviews", "SELECT sum(reviews) FROM coverage_daily",
				"SELECT count() > 0 AND count() = (SELECT sum(mentions) FROM aspect_daily) FROM triplets",
				"SELECT count() > 0 FROM checkpoints", inner,
			} {
				got = append(got, value(t, db, query))
			}
			if want := []string{"4", "4", "1", "1", "0"}; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			if left := slices.DeleteFunc(data.glob("metadata*/*.sql"), func(path string) bool {
				return !isCut(path)
			}); len(left) > 0 {
				t.Errorf("still cut: %s", strings.Join(left, " "))
			}
		})
	}
}
