// Package e2e tests bin/opine as a user runs it, against the servers of `opine local`.
package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/native"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
)

var (
	servers testenv.Servers
	binary  string
)

func TestMain(m *testing.M) {
	local.ServeIfChild()
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	dir, err := os.MkdirTemp("", "opine-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "bin", "opine")
	// A binary with the race detector ends at its first race, and so fails the test that started it.
	raced := fmt.Sprint("-race=", os.Getenv("TEST_RACED_BINARY") != "")
	if output, err := exec.Command("go", "build", raced, "-o", binary, "opine/cmd/opine").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	jars, err := native.Kafka.Find()
	if err != nil {
		return err
	}
	// The developer's own settings and servers stay out of it.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OPINE_") && name != "OPINE_DATA" {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	if err := errors.Join(err, os.Setenv("OPINE_NATIVE", filepath.Dir(jars)), os.Setenv("XDG_DATA_HOME", dir),
		os.Setenv("OPINE_DEVICE", "cpu"), os.Setenv("GORACE", "halt_on_error=1"),
		os.Setenv("OPINE_LOCAL_KAFKA", "apache")); err != nil {
		return err
	}

	shared := exec.Command(binary, "local", "--dir", filepath.Join(dir, "servers"), "--free-ports", "--json")
	shared.Stderr = os.Stderr
	stdout, err := shared.StdoutPipe()
	if err := errors.Join(err, shared.Start()); err != nil {
		return err
	}
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &servers.Addresses)
	}
	if err == nil && m.Run() != 0 {
		err = errors.New("tests failed")
	}
	return errors.Join(err, shared.Process.Signal(syscall.SIGINT), shared.Wait())
}

// process is a run of the binary.
type process struct {
	*exec.Cmd
	stdout, stderr output
}

type output struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

func start(t testing.TB, args ...string) *process {
	t.Helper()
	return startProgram(t, binary, nil, args...)
}

func startProgram(t testing.TB, program string, variables []string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), program, args...)}
	p.Env = append(os.Environ(), variables...)
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	testenv.Check(t, p.Start())
	return p
}

// exits waits for the process, and ends the test unless it has that exit code.
func (p *process) exits(t testing.TB, code int) *process {
	t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		t.Fatalf("%.60q: %v, want exit code %d\n%s", p.Args[1:min(len(p.Args), 30)], err, code, &p.stderr)
	}
	return p
}

func (p *process) signal(t testing.TB, signal os.Signal) *process {
	t.Helper()
	testenv.Check(t, p.Process.Signal(signal))
	return p
}

func (p *process) says(t testing.TB, parts ...string) {
	t.Helper()
	all := p.stdout.String() + p.stderr.String()
	for _, part := range parts {
		if !strings.Contains(all, part) {
			t.Errorf("%v does not say %q:\n%s", p.Args[1:], part, all)
		}
	}
}

// awaitSaying waits until the process has logged something.
func (p *process) awaitSaying(t testing.TB, part string) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("%v:\n%s", p.Args[1:], &p.stderr)
		}
	}()
	testenv.Eventually(t, "it says "+part, func() bool { return strings.Contains(p.stderr.String(), part) })
}

// setup is a fresh topic and database, neither of which exists yet.
type setup struct {
	topic        *kafka.Client
	db           *store.DB
	dsn, brokers string
}

func newSetup(t testing.TB) setup {
	s := setup{topic: servers.Client(t, testenv.Name()), brokers: servers.Brokers}
	s.db, s.dsn = servers.Database(t)
	return s
}

func (s setup) start(t testing.TB, args ...string) *process {
	t.Helper()
	return start(t, s.flags(args...)...)
}

func (s setup) flags(args ...string) []string {
	return slices.Concat(args, []string{"--brokers", s.brokers, "--topic", s.topic.Topic(), "--clickhouse", s.dsn})
}

// produce sends values as they are, and creates a topic of one partition if need be.
func (s setup) produce(t testing.TB, values ...string) {
	t.Helper()
	records := make([]record.Record, len(values))
	for i, value := range values {
		records[i].Value = []byte(value)
	}
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 1))
	testenv.Check(t, s.topic.Produce(t.Context(), records))
}

// admin returns a client for what opine never does to a cluster.
func admin(t testing.TB, brokers string) *kafkago.Client {
	transport := &kafkago.Transport{MetadataTTL: 250 * time.Millisecond}
	t.Cleanup(transport.CloseIdleConnections)
	return &kafkago.Client{
		Addr: kafkago.TCP(strings.Split(brokers, ",")...), Transport: transport, Timeout: 10 * time.Second,
	}
}

// createTopic takes settings as NAME=VALUE.
func createTopic(t testing.TB, brokers, name string, partitions, replicas int, settings ...string) {
	t.Helper()
	topic := kafkago.TopicConfig{Topic: name, NumPartitions: partitions, ReplicationFactor: replicas}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		topic.ConfigEntries = append(topic.ConfigEntries, kafkago.ConfigEntry{ConfigName: name, ConfigValue: value})
	}
	client := admin(t, brokers)
	testenv.Eventually(t, "the topic is created", func() bool { // A broker may have yet to join.
		response, err := client.CreateTopics(t.Context(),
			&kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{topic}})
		return err == nil && response.Errors[name] == nil
	})
}

func (s setup) run(t testing.TB, args ...string) *process {
	t.Helper()
	return s.start(t, args...).exits(t, 0)
}

// stored returns how many records lie before the checkpoints.
func (s setup) stored(t testing.TB) (n uint64) {
	// It stays 0 until the worker has made the table.
	_ = s.db.QueryRow(t.Context(), "SELECT sum(next_offset) FROM checkpoints FINAL").Scan(&n)
	return n
}

func writeLines[T any](t testing.TB, values []T) string {
	t.Helper()
	var content bytes.Buffer
	for _, value := range values {
		testenv.Check(t, json.NewEncoder(&content).Encode(value))
	}
	return writeFile(t, content.String())
}

func writeFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reviews.jsonl")
	testenv.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func readText(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	testenv.Check(t, err)
	return string(content)
}

func repositoryFile(t testing.TB, path string) string {
	t.Helper()
	return readText(t, testenv.Root(), path)
}
