// Package testenv gives tests real servers, and the shared data where there is any.
package testenv

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/store"
)

// Servers are a Kafka and a ClickHouse that one package's tests share.
type Servers struct {
	local.Addresses
	// dsnQuery ends every DSN.
	dsnQuery string
}

// Main is a TestMain that runs the tests with the servers up. If TEST_OLDEST_CLICKHOUSE is set,
// ClickHouse is the oldest release that opine supports.
func (s *Servers) Main(m *testing.M) int {
	local.ServeIfChild()
	dir, err := os.MkdirTemp("", "opine-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	servers, err := local.Start(context.Background(), local.Config{Dir: dir, FreePorts: true})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer servers.Close()
	s.Addresses = servers.Addresses
	if os.Getenv("TEST_OLDEST_CLICKHOUSE") != "" {
		stop, err := s.useOldestClickHouse(filepath.Join(dir, "oldest"))
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer stop()
	}
	return m.Run()
}

// Name returns a name that no other topic or database has.
func Name() string { return "t" + strings.ToLower(rand.Text()[:12]) }

// Client returns one for a topic that need not exist.
func (s *Servers) Client(t testing.TB, topic string) *kafka.Client {
	client := kafka.New(kafka.Cluster{Brokers: []string{s.Brokers}}, topic)
	t.Cleanup(client.Close)
	return client
}

// Topic creates a fresh topic.
func (s *Servers) Topic(t testing.TB, partitions int) *kafka.Client {
	t.Helper()
	client := s.Client(t, Name())
	Check(t, client.EnsureTopic(t.Context(), partitions))
	return client
}

// Database opens a fresh database, which does not exist yet, and returns its DSN too.
func (s *Servers) Database(t testing.TB) (*store.DB, string) {
	t.Helper()
	dsn := s.ClickHouse + "/" + Name() + s.dsnQuery
	db, err := store.Open(store.Config{DSN: dsn})
	Check(t, err)
	t.Cleanup(func() {
		// It may never have been made.
		_ = db.Exec(context.Background(), "DROP DATABASE IF EXISTS "+db.Name()+" SYNC")
		db.Close()
	})
	return db, dsn
}

// Migrated returns a fresh database with an active version, whose bundle is a stand-in.
func (s *Servers) Migrated(t testing.TB) (*store.DB, store.Version) {
	t.Helper()
	db, _ := s.Database(t)
	_, err := db.Migrate(t.Context())
	Check(t, err)
	version, err := db.RegisterFirst(t.Context(), store.Version{Bundle: "stand-in"}, nil)
	Check(t, err)
	return db, version
}

// Lines returns a query's rows in sorted order, each as its values joined by "|".
func Lines(t testing.TB, db *store.DB, query string) []string {
	t.Helper()
	var lines []string
	Check(t, db.QueryRow(t.Context(), `SELECT arraySort(groupArray(concatWithSeparator('|', `+
		`COLUMNS('.*') APPLY (x -> ifNull(toString(x), 'NULL'))))) FROM (`+query+`)`).Scan(&lines))
	return lines
}

// Check ends the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits for a condition. The limit is far above any honest wait.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
