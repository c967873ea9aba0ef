package e2e

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"opine/internal/testenv"
)

// quick are variables, which a command without that flag ignores.
var quick = []string{"OPINE_FLUSH_INTERVAL=200ms", "OPINE_SESSION_TIMEOUT=6s", "OPINE_START_TIMEOUT=5m"}

var routine = regexp.MustCompile(".*stored a dead letter.*\n")

// storm is workers and servers of their own, under a workload and one fault after another.
type storm struct {
	t        testing.TB
	rng      *rand.Rand
	program  string
	env      []string
	kafka    *cluster
	session  time.Duration
	database *database
	proxy    *proxy
	load     *workload
	workers  []*process
	backup   string
}

func newStorm(t testing.TB, seed uint64) *storm {
	s := &storm{t: t, program: binary, kafka: newCluster(t), session: 2 * time.Second}
	return s.begin(seed, len(s.kafka.brokers))
}

// newSabotagedStorm has workers with one of the saboteur's faults. It uses the Kafka that all tests share,
// so it cannot break that, and its sessions are the shortest that Kafka allows by default.
func newSabotagedStorm(t testing.TB, sabotage string) *storm {
	s := &storm{
		t: t, program: saboteur(t), env: []string{"SABOTAGE=" + sabotage},
		kafka: &cluster{direct: servers.Brokers, proxied: servers.Brokers}, session: 6 * time.Second,
	}
	return s.begin(1, 1)
}

// begin starts ClickHouse and two workers, on topics with that many replicas.
func (s *storm) begin(seed uint64, replicas int) *storm {
	t := s.t
	s.rng, s.env = rand.New(rand.NewPCG(seed, 0)), append(s.env, bareRegistry(t))
	s.database = newDatabase(t, map[string]string{"users.d/worker.xml": workerUser})
	s.proxy, s.load = newProxy(t, listen(t), s.database.address()), newWorkload(t, s.rng, s.kafka.direct, replicas)
	for range 2 {
		s.startWorker()
	}
	s.workers[0].awaitSaying(t, "joined the consumer group")
	return s
}

func (s *storm) run(args ...string) *process { return s.command(append([]string{"run"}, args...)...) }

func (s *storm) command(args ...string) *process {
	return startProgram(s.t, s.program, slices.Concat(s.env, quick, []string{
		"OPINE_SESSION_TIMEOUT=" + s.session.String(),
	}), append(args, "--topic", s.load.topics(), "--brokers", s.kafka.proxied,
		"--clickhouse", "clickhouse://worker:secret@"+s.proxy.address(), "--workers", "1")...)
}

func (s *storm) startWorker() { s.workers = append(s.workers, s.run()) }

// stopWorker also fails the test if the worker had given up by itself.
func (s *storm) stopWorker(signal syscall.Signal) {
	i := s.rng.IntN(len(s.workers))
	worker := s.workers[i].signal(s.t, signal)
	s.workers = slices.Delete(s.workers, i, i+1)
	_ = worker.Wait()
	if status := worker.ProcessState.Sys().(syscall.WaitStatus); status.ExitStatus() != 0 && status.Signal() != signal {
		s.t.Fatalf("a worker ended with %s:\n%s", worker.ProcessState, &worker.stderr)
	}
}

func (s *storm) replaceWorkers(signal syscall.Signal, between func()) {
	n := len(s.workers)
	for range n {
		s.stopWorker(signal)
	}
	between()
	for range n {
		s.startWorker()
	}
}

// meanwhile keeps the workload going for a time.
func (s *storm) meanwhile(d time.Duration) {
	for range 4 {
		s.load.send(s.t, 20)
		time.Sleep(d / 4)
	}
}

// loadUntil feeds the workers for as long as it takes, from a seed of its own so that the rest stays the same.
func (s *storm) loadUntil(what string, holds func() bool) {
	s.load.rng = rand.New(rand.NewPCG(s.rng.Uint64(), 1))
	defer func() { s.load.rng = s.rng }()
	defer func() {
		for _, worker := range s.workers {
			if s.t.Failed() {
				s.t.Logf("a worker's log:\n%s", routine.ReplaceAllString(worker.stderr.String(), ""))
			}
		}
	}()
	testenv.Eventually(s.t, what, func() bool {
		s.load.send(s.t, 4)
		time.Sleep(100 * time.Millisecond)
		return holds()
	})
}

// awaitProgress keeps one fault from only ever hitting workers that the last has left idle.
func (s *storm) awaitProgress() {
	stored := setup{db: s.database.db}.stored
	before := stored(s.t)
	s.loadUntil("more is stored", func() bool { return stored(s.t) > before })
}

// A fault that changes the model replays every record so far, which takes minutes. If each round had those, 200
// faults would take over three hours.
const roundsPerReplay = 5

// blow injects n faults, in rounds that have each kind once, and then lets the workers catch up.
func (s *storm) blow(kinds []fault, n int) {
	var order []fault
	for round := 0; len(order) < n; round++ {
		for _, i := range s.rng.Perm(len(kinds)) {
			if round%roundsPerReplay == 0 || !kinds[i].replays() {
				order = append(order, kinds[i])
			}
		}
	}
	for i, next := range order[:n] {
		s.awaitProgress()
		s.load.send(s.t, 100)
		time.Sleep(time.Duration(s.rng.IntN(500)) * time.Millisecond)
		s.t.Logf("%s fault %d: %s", time.Now().Format(time.TimeOnly), i+1, next.name)
		next.inject(s)
	}
	s.load.send(s.t, 100)
	s.run("--until-idle").exits(s.t, 0)
	for len(s.workers) > 0 {
		s.stopWorker(syscall.SIGTERM)
	}
}

func (s *storm) direct() setup { return setup{db: s.database.db, dsn: s.database.DSN} }

// soakSetting returns a number that `make soak` sets, or the one for a short run.
func soakSetting(name string, short int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return short
}
