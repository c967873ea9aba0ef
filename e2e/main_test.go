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
	"strings"
	"sync"
	"syscall"
	"testing"

	"opine/internal/kafka"
	"opine/internal/native"
	"opine/internal/store"
	"opine/internal/testenv"
)

var (
	servers testenv.Servers
	binary  string
)

func TestMain(m *testing.M) {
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
	if output, err := exec.Command("go", "build", "-o", binary, "opine/cmd/opine").CombinedOutput(); err != nil {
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
	if err := errors.Join(err, os.Setenv("OPINE_NATIVE", filepath.Dir(jars)), os.Setenv("XDG_DATA_HOME", dir), os.Setenv("OPINE_DEVICE", "cpu")); err != nil {
		return err
	}

	local := exec.Command(binary, "local", "--dir", filepath.Join(dir, "servers"), "--free-ports", "--json")
	local.Stderr = os.Stderr
	stdout, err := local.StdoutPipe()
	if err := errors.Join(err, local.Start()); err != nil {
		return err
	}
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &servers.Addresses)
	}
	if err == nil && m.Run() != 0 {
		err = errors.New("tests failed")
	}
	return errors.Join(err, local.Process.Signal(syscall.SIGINT), local.Wait())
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

func start(t *testing.T, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), binary, args...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	testenv.Check(t, p.Start())
	return p
}

// exits waits for the process, and ends the test unless it has that exit code.
func (p *process) exits(t *testing.T, code int) *process {
	t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		t.Fatalf("%v: %v, want exit code %d\n%s", p.Args[1:], err, code, &p.stderr)
	}
	return p
}

func (p *process) signal(t *testing.T, signal os.Signal) *process {
	t.Helper()
	testenv.Check(t, p.Process.Signal(signal))
	return p
}

func (p *process) says(t *testing.T, parts ...string) {
	t.Helper()
	all := p.stdout.String() + p.stderr.String()
	for _, part := range parts {
		if !strings.Contains(all, part) {
			t.Errorf("%v does not say %q:\n%s", p.Args[1:], part, all)
		}
	}
}

// setup is a fresh topic and database, neither of which exists yet.
type setup struct {
	topic *kafka.Client
	db    *store.DB
	dsn   string
}

func newSetup(t *testing.T) setup {
	s := setup{topic: kafka.New([]string{servers.Brokers}, testenv.Name())}
	t.Cleanup(s.topic.Close)
	s.db, s.dsn = servers.Database(t)
	return s
}

func (s setup) start(t *testing.T, args ...string) *process {
	t.Helper()
	return start(t, append(args, "--brokers", servers.Brokers, "--topic", s.topic.Topic(), "--clickhouse", s.dsn)...)
}

func (s setup) run(t *testing.T, args ...string) *process {
	t.Helper()
	return s.start(t, args...).exits(t, 0)
}

// stored returns how many records lie before the checkpoints.
func (s setup) stored(t *testing.T) (n uint64) {
	// It stays 0 until the worker has made the table.
	_ = s.db.QueryRow(t.Context(), "SELECT sum(next_offset) FROM checkpoints FINAL").Scan(&n)
	return n
}

func writeLines[T any](t *testing.T, values []T) string {
	t.Helper()
	var content bytes.Buffer
	for _, value := range values {
		testenv.Check(t, json.NewEncoder(&content).Encode(value))
	}
	return writeFile(t, content.String())
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reviews.jsonl")
	testenv.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
