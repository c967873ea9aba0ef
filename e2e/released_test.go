package e2e

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/internal/versions"
)

// released has a folder for each release, which is never edited. `make reference` adds the current one's.
const released = "e2e/testdata/released"

// releasedBundle is a tiny one of format 1. It was trained on the toy language of train/tests/conftest.py.
func releasedBundle(testing.TB) string { return filepath.Join(testenv.Root(), released, "bundle-1") }

// holdings are the rows that queries give.
type holdings map[string][]string

// holdings asks the queries of like. Without any, it reads the promised columns of every view, and the dead letters.
func (s setup) holdings(t testing.TB, like holdings) holdings {
	if like == nil {
		columns := map[string][]string{}
		for _, match := range regexp.MustCompile(`(?m)^column (\w+)\.(\w+) `).
			FindAllStringSubmatch(repositoryFile(t, surfaceList), -1) {
			if match[2] != "refreshed_at" {
				columns[match[1]] = append(columns[match[1]], match[2])
			}
		}
		like = holdings{
			"SELECT topic, kafka_partition, kafka_offset, reason, key, " +
				"value FROM dead_letters FINAL WHERE NOT resolved": nil,
		}
		for view, names := range columns {
			like["SELECT "+strings.Join(names, ", ")+" FROM "+view] = nil
		}
	}
	held := holdings{}
	for query := range like {
		held[query] = testenv.Lines(t, s.db, query)
	}
	return held
}

func (s setup) expectHoldings(t testing.TB, want holdings) {
	t.Helper()
	if diff := cmp.Diff(want, s.holdings(t, want)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// onFolder runs opine local on a data folder, until stop is called.
func onFolder(t *testing.T, dir, broker string) (_ setup, stop func()) {
	p := startProgram(t, binary, []string{"XDG_DATA_HOME=" + t.TempDir()}, "local", "--dir", dir, "--free-ports",
		"--json", "--local-kafka", broker)
	var addresses local.Addresses
	testenv.Eventually(t, "the servers run", func() bool {
		return json.Unmarshal([]byte(p.stdout.String()), &addresses) == nil
	})
	db, err := store.Open(store.Config{DSN: addresses.ClickHouse})
	testenv.Check(t, err)
	s := setup{
		topic:   kafka.New(kafka.Cluster{Brokers: []string{addresses.Brokers}}, "reviews"),
		db:      db,
		dsn:     addresses.ClickHouse,
		brokers: addresses.Brokers,
	}
	return s, func() {
		s.topic.Close()
		db.Close()
		p.signal(t, syscall.SIGINT).exits(t, 0)
	}
}

// writeReleased stores some of everything, on the embedded broker: Apache Kafka keeps its own promises.
func writeReleased(t *testing.T, folder string) {
	if id := builtinBundle(t).ID(); !slices.Contains(versions.ReleasedBuiltins(), id) {
		t.Fatalf(
			"later releases could not tell that their model is newer than this one's\nTry: add %q to ReleasedBuiltins",
			id)
	}
	dir := t.TempDir()
	s, stop := onFolder(t, dir, "embedded")
	s.produce(t,
		`{"id": "full", "title": "Great screen", "text": "The <b>soup</b> was awful. `+
			`It won't charge.", "product": "é1", "source": "shop", "rating": 8, "rating_max": 10, "time": `+
			`"2026-03-04T10:00:00Z", "attributes": {"country": "CA"}}`,
		`{"id": "edited", "text": "The staff was poor."}`,
		`{"id": "edited", "text": "The staff was lovely.", "time": "2026-03"}`,
		`{"id": "deleted", "text": "The room was poor."}`, `{"id": "deleted", "deleted": true}`,
		`{"id": "erased", "text": "The price was poor."}`, `{"id": "empty", "text": "", "time": null}`,
		`{"id": "letter", "body": "The price was great."}`,
	)
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t))
	s.run(t, "erase", "erased")
	s.run(t, "themes", "add", "electronics")
	s.makeReleasedEdits(t)
	s.run(t, "replay", "--promote")
	held, err := json.MarshalIndent(s.holdings(t, nil), "", " ")
	testenv.Check(t, err)
	stop()
	testenv.Check(t, errors.Join(os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "holdings.json"), append(held, '\n'), 0o644)))
	packFolder(t, dir, filepath.Join(folder, "local.tar.gz"))
}

// packFolder keeps a data folder, without its password.
func packFolder(t *testing.T, dir, archive string) {
	tool(t, dir, nil, "tar", "--owner=0", "--group=0", "--numeric-owner", "--exclude=password", "--exclude=users.xml",
		"--exclude=server.log", "--exclude=preprocessed_configs", "-czf", archive, ".")
}

// releases returns the folder of each release that has a stored sample.
func releases(t *testing.T) (folders []string) {
	archives, err := filepath.Glob(filepath.Join(testenv.Root(), released, "*", "local.tar.gz"))
	testenv.Check(t, err)
	for _, archive := range archives {
		folders = append(folders, filepath.Dir(archive))
	}
	return folders
}

// onReleasedFolder runs opine local on a copy of a release's sample, until stop is called.
func onReleasedFolder(t *testing.T, folder string) (_ setup, stop func()) {
	return onFolder(t, unpackReleased(t, folder), "auto")
}

// unpackReleased returns a data folder with a copy of a release's sample.
func unpackReleased(t *testing.T, folder string) string {
	dir := t.TempDir()
	tool(t, dir, nil, "tar", "-xzf", filepath.Join(folder, "local.tar.gz"))
	return dir
}

// expectReleasedSample starts a worker on a release's sample, and checks that all of it is there and still works.
func (s setup) expectReleasedSample(t *testing.T, folder string) {
	var want holdings
	testenv.Check(t, json.Unmarshal([]byte(readText(t, folder, "holdings.json")), &want))
	s.run(t, "run", "--until-idle").says(t, `"records":0,`)
	s.expectHoldings(t, want)
	if filepath.Base(folder) == "0.1.0" {
		s.expect(t, "SELECT aspect, phrase, kind, category, language FROM findings", "soup|awful|opinion||",
			"staff|lovely|opinion||")
	} else {
		s.expectReleasedEdits(t)
	}
	// The hash of the mapping that its replay stored is still that of the same settings.
	s.run(t, "replay", "--model", releasedBundle(t)).says(t, "is active already")

	// Its checkpoints, bundle, dead letter, erasure, older version and topic all still work.
	s.produce(t, `{"id": "new", "text": "The room was great."}`, `{"id": "erased", "text": "The price was awful."}`)
	s.run(t, "versions", "rollback")
	s.run(t, "dlq", "retry", "--map", "text=body").says(t, "Mended 1 of 1")
	s.expect(t, "SELECT review_id, aspect, sentiment FROM triplets WHERE review_id != 'full'", "edited|staff|positive",
		"letter|price|positive", "new|room|positive")
}

func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	current := filepath.Join(testenv.Root(), released, release(t))
	if _, err := os.Stat(filepath.Join(current, "local.tar.gz")); errors.Is(err, fs.ErrNotExist) && *rewrite {
		writeReleased(t, current)
	}
	if !slices.Contains(releases(t), current) {
		t.Fatalf("%s is missing\nTry: make reference", current)
	}
	start(t, "score", "--model", releasedBundle(t), "--text", "The soup was awful.").exits(t, 0).
		says(t, "soup", "negative")
	for _, folder := range releases(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			s, stop := onReleasedFolder(t, folder)
			defer stop()
			if filepath.Base(folder) == "0.1.0" {
				dashboard := s.start(t, "dashboard", "--listen", ":0")
				if _, answer := dashboardEndpoints(t, dashboard).
					get(t, "/api/reviews"); !strings.Contains(answer, "Run opine migrate") {
					t.Errorf("before migrating, the dashboard answers %s", answer)
				}
				dashboard.signal(t, syscall.SIGINT).exits(t, 0)
			}
			s.expectReleasedSample(t, folder)
			s.run(t, "replay", "--from", "topic")
		})
	}
}
