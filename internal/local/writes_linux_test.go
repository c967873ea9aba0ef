package local

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"opine/internal/kafka"
	"opine/internal/record"
)

// limitFiles makes a server's writes fail past a size, as those on a full disk do.
func limitFiles(t *testing.T, p *process, size uint64) {
	t.Helper()
	check(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}, nil))
}

func TestClickHouseStopsAtAFailedWriteAndStartsAgainWithItsData(t *testing.T) {
	c := newClickHouse(t, t.TempDir())
	check(t, c.Start(t.Context()))
	db := open(t, c.DSN+"/system")
	for _, statement := range []string{
		"CREATE DATABASE kept", "CREATE TABLE kept.t (s String) ENGINE = MergeTree ORDER BY ()",
		"INSERT INTO kept.t SELECT randomString(100000)", "INSERT INTO kept.t SELECT randomString(100000)",
	} {
		check(t, db.Exec(t.Context(), statement))
	}
	for _, statement := range []string{
		"INSERT INTO kept.t SELECT randomString(100000)", "OPTIMIZE TABLE kept.t FINAL",
		"ALTER TABLE kept.t MODIFY COMMENT '" + strings.Repeat("x", 100_000) + "'",
	} {
		limitFiles(t, c.process, 50_000)
		if err := db.Exec(t.Context(), statement); err == nil {
			t.Fatalf("%.40s was confirmed", statement)
		}
		<-c.exited
		if err := c.failure(); !strings.Contains(err.Error(), "free some space") {
			t.Errorf("%.40s: %v", statement, err)
		}
		check(t, c.Start(t.Context()))
		db = open(t, c.DSN+"/system")
		if got := value(t, db, "SELECT countIf(cityHash64(s) != 0) FROM kept.t"); got != "2" {
			t.Errorf("after %.40s there are %s rows", statement, got)
		}
	}
}

func TestASendThatFillsTheDiskSaysHowManyRecordsWereConfirmed(t *testing.T) {
	ports, err := reserve(make([]int, 1), true)
	check(t, err)
	broker := &Kafka{Dir: t.TempDir(), Port: ports[0], embedded: true}
	t.Cleanup(func() { broker.Kill() })
	check(t, broker.Start(t.Context()))
	client := kafka.New(kafka.Cluster{Brokers: []string{broker.Address()}}, "reviews")
	defer client.Close()
	check(t, client.EnsureTopic(t.Context(), 1))
	records := make([]record.Record, 5000)
	for i := range records {
		records[i] = record.Record{Key: fmt.Append(nil, i), Value: []byte(rand.Text() + rand.Text())}
	}
	limitFiles(t, broker.process, 200_000)
	partly, ok := errors.AsType[kafka.PartlySentError](client.Produce(t.Context(), records))
	if !ok || partly.Sent == 0 || partly.Sent >= len(records) {
		t.Fatalf("got %+v", partly)
	}

	broker.Kill()
	check(t, broker.Start(t.Context()))
	again := kafka.New(kafka.Cluster{Brokers: []string{broker.Address()}}, "reviews")
	defer again.Close()
	extents, err := again.Extents(t.Context())
	check(t, err)
	if kept := extents[record.Partition{Topic: "reviews"}].End; kept != int64(partly.Sent) {
		t.Errorf("%d were confirmed, and the topic has %d", partly.Sent, kept)
	}
}
