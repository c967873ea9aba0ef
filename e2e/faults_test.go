package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

const session = 2 * time.Second

var routine = regexp.MustCompile(".*stored a dead letter.*\n")

// storm is workers and servers of their own, under a workload and one fault after another.
type storm struct {
	t        testing.TB
	rng      *rand.Rand
	program  string
	env      []string
	kafka    *cluster
	database *database
	proxy    *proxy
	load     *workload
	workers  []*process
	backup   string
}

type fault struct {
	name   string
	inject func(*storm)
}

func faults() []fault {
	return []fault{
		{"a worker is killed", func(s *storm) { s.stopWorker(syscall.SIGKILL); s.startWorker() }},
		{"a worker leaves", func(s *storm) { s.stopWorker(syscall.SIGTERM); s.meanwhile(time.Second); s.startWorker() }},
		{"a worker joins", func(s *storm) { s.startWorker(); s.meanwhile(2 * time.Second); s.stopWorker(syscall.SIGKILL) }},
		{"a worker is paused past its session", (*storm).pauseWorker},
		{"workers are killed with rows in hand", (*storm).killBeforeInsert},
		{"ClickHouse is killed, and a worker starts without it", func(s *storm) { s.restart(s.database) }},
		{"a leader is killed", func(s *storm) { s.awaitReplicas(); s.restart(&s.kafka.brokers[1]) }},
		{"Kafka is killed, and a worker starts without it", (*storm).killKafka},
		{"connections to ClickHouse are cut", func(s *storm) { s.cut(s.proxy) }},
		{"connections to Kafka are cut", func(s *storm) { s.cut(s.kafka.proxies[:]...) }},
		{"ClickHouse stalls", func(s *storm) { s.stall(s.proxy) }},
		{"a broker stalls", func(s *storm) { s.stall(s.kafka.proxies[s.rng.IntN(2)]) }},
		{"an insert's reply is lost", (*storm).loseReply},
		{"ClickHouse is read-only", func(s *storm) {
			s.refuseRows("readonly", "MODIFY SETTING table_readonly = 1", "MODIFY SETTING table_readonly = 0")
		}},
		{"ClickHouse has too many parts", func(s *storm) { s.refuseRows("Too many parts", tooManyParts, fewParts) }},
		{"ClickHouse is out of memory", func(s *storm) {
			s.refuseRows("memory limit exceeded", "ADD CONSTRAINT greedy CHECK randomString(900000000 + kafka_partition) != ''", "DROP CONSTRAINT greedy")
		}},
		{"transactions are aborted", func(s *storm) { s.load.transact(s.t, s.kafka.direct) }},
		{"a partition is added", func(s *storm) { s.load.addPartition(s.t) }},
		{"the group's offsets expire", (*storm).forgetGroup},
		{"an older backup is restored", (*storm).restore},
	}
}

const (
	workerUser = `<clickhouse><profiles><worker><max_memory_usage>500000000</max_memory_usage></worker></profiles>
<users><worker><password>secret</password><profile>worker</profile></worker></users></clickhouse>`
	tooManyParts = "MODIFY SETTING max_parts_in_total = 0"
	fewParts     = "RESET SETTING max_parts_in_total"
)

func newStorm(t testing.TB, seed uint64, program string, env ...string) *storm {
	s := &storm{t: t, rng: rand.New(rand.NewPCG(seed, 0)), program: program, env: env, kafka: newCluster(t)}
	s.database = newDatabase(t, map[string]string{"users.d/worker.xml": workerUser})
	s.proxy, s.load = newProxy(t, listen(t), s.database.address()), newWorkload(t, s.rng, s.kafka.direct)
	for range 2 {
		s.startWorker()
	}
	s.workers[0].awaitSaying(t, "joined the consumer group")
	return s
}

func (s *storm) run(args ...string) *process {
	return startProgram(s.t, s.program, s.env, append([]string{"run", "--topic", "plain,compacted", "--brokers", s.kafka.proxied,
		"--clickhouse", "clickhouse://worker:secret@"+s.proxy.address(), "--workers", "1", "--flush-interval", "200ms",
		"--session-timeout", session.String(), "--start-timeout", "5m"}, args...)...)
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

func (s *storm) pauseWorker() {
	worker := s.workers[s.rng.IntN(len(s.workers))].signal(s.t, syscall.SIGSTOP)
	s.meanwhile(2 * session)
	s.awaitProgress()
	worker.signal(s.t, syscall.SIGCONT)
}

// refuseRows alters the table until a worker has logged the symptom, which shows that the fault has hit.
func (s *storm) refuseRows(symptom, change, undo string, meanwhile ...func()) {
	said := func() (n int) {
		for _, worker := range s.workers {
			n += strings.Count(worker.stderr.String(), symptom)
		}
		return n
	}
	before := said()
	s.database.exec(s.t, "ALTER TABLE review_rows "+change)
	s.loadUntil("a worker logs "+symptom, func() bool { return said() > before })
	for _, step := range meanwhile {
		step()
	}
	s.database.exec(s.t, "ALTER TABLE review_rows "+undo)
}

func (s *storm) killBeforeInsert() {
	s.refuseRows("Too many parts", tooManyParts, fewParts, func() { s.replaceWorkers(syscall.SIGKILL, func() {}) })
}

type server interface {
	Start(context.Context) error
	Kill()
}

func (s *storm) restart(server server) {
	server.Kill()
	s.stopWorker(syscall.SIGKILL)
	s.startWorker()
	s.meanwhile(time.Second)
	testenv.Check(s.t, server.Start(s.t.Context()))
}

func (s *storm) killKafka() {
	s.awaitReplicas()
	for i := range s.kafka.brokers {
		s.kafka.brokers[i].Kill()
	}
	s.stopWorker(syscall.SIGKILL)
	s.startWorker()
	s.kafka.start(s.t)
}

// awaitReplicas waits until either broker could take over from the other.
func (s *storm) awaitReplicas() {
	testenv.Eventually(s.t, "both brokers are in sync", func() bool {
		metadata, err := s.load.client.Metadata(s.t.Context(), &kafkago.MetadataRequest{})
		return err == nil && !slices.ContainsFunc(metadata.Topics, func(topic kafkago.Topic) bool {
			return slices.ContainsFunc(topic.Partitions, func(p kafkago.Partition) bool { return len(p.Isr) < len(p.Replicas) })
		})
	})
}

func (s *storm) cut(proxies ...*proxy) {
	for range 3 {
		for _, proxy := range proxies {
			proxy.cut()
		}
		s.meanwhile(time.Duration(s.rng.IntN(400)) * time.Millisecond)
	}
}

func (s *storm) stall(proxy *proxy) {
	proxy.stall.Lock()
	defer proxy.stall.Unlock()
	s.meanwhile(time.Second + time.Duration(s.rng.Int64N(int64(session))))
}

func (s *storm) loseReply() {
	s.proxy.lose.Store(true)
	s.loadUntil("a reply is lost", func() bool { return !s.proxy.lose.Load() })
}

func (s *storm) forgetGroup() {
	version, err := s.database.db.ActiveVersion(s.t.Context())
	testenv.Check(s.t, err)
	group := version.Group("opine")
	s.replaceWorkers(syscall.SIGTERM, func() {
		testenv.Eventually(s.t, "the group is deleted", func() bool {
			response, err := s.load.client.DeleteGroups(s.t.Context(), &kafkago.DeleteGroupsRequest{GroupIDs: []string{group}})
			return err == nil && (response.Errors[group] == nil || errors.Is(response.Errors[group], kafkago.GroupIdNotFound))
		})
	})
}

// restore puts back the server's folder as it was a few seconds, or one restore, earlier.
func (s *storm) restore() {
	data := filepath.Join(s.database.Dir, "data")
	swap := func(change func() error) {
		s.database.Kill()
		testenv.Check(s.t, change())
		testenv.Check(s.t, s.database.Start(s.t.Context()))
		s.database.exec(s.t, "SELECT 1")
	}
	if s.backup == "" {
		s.backup = filepath.Join(s.t.TempDir(), "backup")
		swap(func() error { return os.CopyFS(s.backup, os.DirFS(data)) })
		s.meanwhile(time.Second)
		s.awaitProgress()
	}
	swap(func() error {
		return cmp.Or(os.RemoveAll(data), os.Rename(s.backup, data), os.CopyFS(s.backup, os.DirFS(data)))
	})
	if s.rng.IntN(2) == 0 {
		s.backup = ""
	}
}

// blow injects n faults, each kind as often as any other, and then lets the workers catch up.
func (s *storm) blow(kinds []fault, n int) {
	var order []int
	for i := range n {
		if len(order) == 0 {
			order = s.rng.Perm(len(kinds))
		}
		next := kinds[order[0]]
		order = order[1:]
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

func TestNothingIsLostOrDoubledUnderAnyFault(t *testing.T) {
	t.Parallel()
	seed, n := soakSetting("SOAK_SEED", 1), soakSetting("SOAK_FAULTS", len(faults()))
	t.Logf("to repeat this run: make soak SEED=%d FAULTS=%d", seed, n)
	s := newStorm(t, uint64(seed), binary)
	s.blow(faults(), n)
	s.load.compare(t, s.direct())
}

// witness notes what a comparison finds, without failing the test.
type witness struct {
	testing.TB
	found []string
}

func (w *witness) Errorf(format string, args ...any) {
	w.found = append(w.found, fmt.Sprintf(format, args...))
}

func TestTheFaultsCatchCommittingBeforeTheInsert(t *testing.T) {
	t.Parallel()
	s := newStorm(t, 1, saboteur(t), "SABOTAGE=commit first")
	s.blow(slices.DeleteFunc(faults(), func(f fault) bool { return !strings.Contains(f.name, "rows in hand") }), 1)
	w := &witness{TB: t}
	s.load.compare(w, s.direct())
	if !slices.ContainsFunc(w.found, func(found string) bool { return strings.Contains(found, "FROM reviews") }) {
		t.Errorf("the comparison missed the lost reviews, and found %q", w.found)
	}
}
