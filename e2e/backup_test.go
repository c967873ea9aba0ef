package e2e

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"opine/internal/testenv"
)

func TestTheManualsBackupRestoresEverything(t *testing.T) {
	t.Parallel()
	s, reviews := newSetup(t), testenv.SampleReviews(t)[:40]
	d := newDatabase(t, map[string]string{
		"config.d/backups.xml": "<clickhouse><backups><allowed_path>" + t.TempDir() +
			"</allowed_path></backups></clickhouse>",
	})
	s.db, s.dsn = d.db, d.DSN
	server, err := s.db.Server()
	testenv.Check(t, err)
	defer server.Close()
	blocks := regexp.MustCompile("(?s)```sql\n(.*?)```").
		FindAllStringSubmatch(repositoryFile(t, "docs/how-to/back-up.md"), -1)
	follow := func(block int) {
		for statement := range strings.Lines(blocks[block][1]) {
			testenv.Check(t, server.Exec(t.Context(), statement))
		}
	}

	s.run(t, "publish", writeLines(t, reviews[:20]))
	s.produce(t, "not JSON")
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t))
	s.run(t, "themes", "add", "electronics")
	follow(0)
	s.run(t, "publish", writeLines(t, reviews[20:]))
	s.run(t, "run", "--until-idle")
	want := s.holdings(t, nil)

	follow(1)
	s.expect(t, "SELECT count() FROM reviews", "20")
	s.run(t, "run", "--until-idle").says(t, `"records":20,`)
	s.expectHoldings(t, want)
}

func TestAnOlderWorkerOutlastsAMigrationAndDoesNotStartAgain(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"text": "The soup was awful."}`)
	worker := s.start(t, "run", "--model", releasedBundle(t))
	testenv.Eventually(t, "one review is stored", func() bool { return s.stored(t) == 1 })
	testenv.Check(t, s.db.Exec(t.Context(), "ALTER TABLE review_rows ADD COLUMN later String"))
	testenv.Check(t, s.db.Exec(t.Context(), "INSERT INTO migrations (name) VALUES ('999_later.sql')"))
	s.produce(t, `{"text": "The room was lovely."}`)
	testenv.Eventually(t, "both are stored", func() bool { return s.stored(t) == 2 })
	worker.signal(t, syscall.SIGTERM).exits(t, 0)
	s.expect(t, "SELECT aspect FROM triplets", "room", "soup")
	s.start(t, "run").exits(t, 1).says(t, "999_later.sql", "upgrade opine")
}
