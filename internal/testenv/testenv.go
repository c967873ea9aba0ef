// Package testenv gives tests real servers, and the shared data where there is any.
package testenv

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/store"
)

// Servers are a ClickHouse, and perhaps a Kafka, that one package's tests share.
type Servers struct {
	local.Addresses
	// dsnQuery ends every DSN.
	dsnQuery string
	schema   schema
}

// Main is a TestMain that runs the tests with ClickHouse up. If TEST_OLDEST_CLICKHOUSE is set, that is the oldest
// release that opine supports.
func (s *Servers) Main(m *testing.M) int { return s.main(m, s.startClickHouse) }

// MainWithKafka is Main with Apache Kafka up too, whose start takes ten times as long.
func (s *Servers) MainWithKafka(m *testing.M) int { return s.main(m, s.startClickHouse, s.startKafka) }

func (s *Servers) main(m *testing.M, starts ...func(dir string) (stop func(), _ error)) int {
	local.ServeIfChild()
	dir, err := os.MkdirTemp("", "opine-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	for i, start := range starts {
		stop, err := start(filepath.Join(dir, fmt.Sprint(i)))
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer stop()
	}
	return m.Run()
}

func (s *Servers) startClickHouse(dir string) (stop func(), _ error) {
	if os.Getenv("TEST_OLDEST_CLICKHOUSE") != "" {
		return s.useOldestClickHouse(dir)
	}
	ports, err := FreePorts(2)
	if err != nil {
		return nil, err
	}
	server := &local.ClickHouse{Dir: dir, Port: ports[0], HTTPPort: ports[1]}
	if err := server.Start(context.Background()); err != nil {
		server.Kill()
		return nil, err
	}
	s.ClickHouse, s.ClickHouseHTTP = server.DSN, server.URL
	return server.Kill, nil
}

func (s *Servers) startKafka(dir string) (stop func(), _ error) {
	ports, err := FreePorts(2)
	if err != nil {
		return nil, err
	}
	server := &local.Kafka{Dir: dir, Port: ports[0], ControllerPort: ports[1]}
	if err := server.Start(context.Background()); err != nil {
		server.Kill()
		return nil, err
	}
	s.Brokers = server.Address()
	return server.Kill, nil
}

// FreePorts returns some that nothing listens on.
func FreePorts(n int) (ports []int, _ error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // Held until all are found, so that none comes up twice.
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

// Name returns a name that no other topic or database has.
func Name() string { return "t" + strings.ToLower(rand.Text()[:12]) }

// Client returns one for a topic that need not exist.
func (s *Servers) Client(t testing.TB, topic string) *kafka.Client {
	if s.Brokers == "" {
		t.Fatal("this package's tests have no Kafka\nTry: servers.MainWithKafka in its TestMain")
	}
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
	s.SetUp(t, db)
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

// Eventually waits for a condition. The limit is far above any honest wait. It asks less often the longer it has
// waited, or on a busy machine the asking would hold up what it waits for.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); {
		waited := time.Since(start)
		if waited > 4*time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(min(max(50*time.Millisecond, waited/20), 500*time.Millisecond))
	}
}
