package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

type fault struct {
	name   string
	inject func(*storm)
}

func (f fault) replays() bool {
	return strings.Contains(f.name, "replay") || strings.Contains(f.name, "rollback")
}

func faults() []fault {
	return append(brokerFaults(), []fault{
		{"a worker is killed", func(s *storm) { s.stopWorker(syscall.SIGKILL); s.startWorker() }},
		{"a worker leaves", func(s *storm) {
			s.stopWorker(syscall.SIGTERM)
			s.meanwhile(time.Second)
			s.startWorker()
		}},
		{"a worker joins", func(s *storm) {
			s.startWorker()
			s.meanwhile(2 * time.Second)
			s.stopWorker(syscall.SIGKILL)
		}},
		{"a worker is paused past its session", (*storm).pauseWorker},
		{"workers are killed with rows in hand", (*storm).killBeforeInsert},
		{"workers are killed halfway through counting", (*storm).killDuringPasses},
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
			s.refuseRows("memory limit exceeded",
				"ADD CONSTRAINT greedy CHECK randomString(900000000 + kafka_partition) != ''", "DROP CONSTRAINT greedy")
		}},
		{"transactions are aborted", func(s *storm) { s.load.transact(s.t, s.kafka.direct) }},
		{"a partition is added", func(s *storm) { s.load.addPartition(s.t) }},
		{"the group's offsets expire", (*storm).forgetGroup},
		{"an older backup is restored", (*storm).restore},
		{"a replay from the topics and its promotion are killed", func(s *storm) { s.update("topic") }},
		{"a replay from stored text, its promotion and a rollback are killed", func(s *storm) {
			s.update("stored")
			s.killOnce("filling", "versions", "rollback")
		}},
		{"a rollback over three versions is killed, and repeated", (*storm).rollBackOverThree},
	}...)
}

const (
	workerUser = `<clickhouse><profiles><worker><max_memory_usage>500000000</max_memory_usage></worker></profiles>
<users><worker><password>secret</password><profile>worker</profile></worker></users></clickhouse>`
	tooManyParts = "MODIFY SETTING max_parts_in_total = 0"
	fewParts     = "RESET SETTING max_parts_in_total"
)

func (s *storm) pauseWorker() {
	worker := s.workers[s.rng.IntN(len(s.workers))].signal(s.t, syscall.SIGSTOP)
	s.meanwhile(2 * s.session)
	s.awaitProgress()
	worker.signal(s.t, syscall.SIGCONT)
}

func (s *storm) refuseRows(symptom, change, undo string, meanwhile ...func()) {
	s.refuse("review_rows", symptom, change, undo, meanwhile...)
}

// refuse alters a table until a worker has logged the symptom, which shows that the fault has hit.
func (s *storm) refuse(table, symptom, change, undo string, meanwhile ...func()) {
	said := func() (n int) {
		for _, worker := range s.workers {
			n += strings.Count(worker.stderr.String(), symptom)
		}
		return n
	}
	before := said()
	s.database.exec(s.t, "ALTER TABLE "+table+" "+change)
	s.loadUntil("a worker logs "+symptom, func() bool { return said() > before })
	for _, step := range meanwhile {
		step()
	}
	s.database.exec(s.t, "ALTER TABLE "+table+" "+undo)
}

func (s *storm) killBeforeInsert() {
	s.refuseRows("Too many parts", tooManyParts, fewParts, func() { s.replaceWorkers(syscall.SIGKILL, func() {}) })
}

// killDuringPasses stops a pass before its figures are written, and another just after. Reviews go on changing.
func (s *storm) killDuringPasses() {
	for _, table := range []string{"review_figures", "review_words"} {
		s.refuse(table, "."+table+" (", tooManyParts, fewParts, func() {
			s.load.send(s.t, 100)
			s.meanwhile(4 * time.Second)
			s.replaceWorkers(syscall.SIGKILL, func() {})
		})
	}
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
			return slices.ContainsFunc(topic.Partitions, func(p kafkago.Partition) bool {
				return len(p.Isr) < len(p.Replicas)
			})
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
	s.meanwhile(time.Second + time.Duration(s.rng.Int64N(int64(s.session))))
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
			response, err := s.load.client.DeleteGroups(s.t.Context(),
				&kafkago.DeleteGroupsRequest{GroupIDs: []string{group}})
			return err == nil &&
				(response.Errors[group] == nil || errors.Is(response.Errors[group], kafkago.GroupIdNotFound))
		})
	})
}

// update changes to the other model, and drops all versions but those two.
func (s *storm) update(from string) {
	model := contrarian(s.t)
	if s.direct().activeModel(s.t) == model {
		model = builtin()
	}
	var filled struct{ ID string }
	testenv.Check(s.t, json.Unmarshal([]byte(s.killOnce("filling", "replay", "--model", model, "--from", from,
		"--json").stdout.String()), &filled))
	s.killOnce([]string{"filling", "switched"}[s.rng.IntN(2)], "versions", "promote", filled.ID)
	for _, v := range s.direct().versions(s.t) {
		if v.State == "retired" {
			s.command("versions", "drop", v.ID).exits(s.t, 0)
		}
	}
}

// killOnce kills a command some time after it has logged something, and then runs it to its end.
func (s *storm) killOnce(after string, args ...string) *process {
	first := s.command(args...)
	first.awaitSaying(s.t, after)
	if after == "filling" {
		s.meanwhile(time.Duration(s.rng.IntN(3000)) * time.Millisecond)
	}
	_, _ = first.Process.Kill(), first.Wait() // It may have ended by itself.
	s.load.rng = rand.New(rand.NewPCG(s.rng.Uint64(), 1))
	defer func() { s.load.rng = s.rng }()
	// Five inserts a second gave the kill more to hit. They would only slow this run down.
	return s.load.until(s.t, s.command(append(args, "--flush-interval", "1s")...))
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

func TestNothingIsLostOrDoubledUnderAnyFault(t *testing.T) {
	t.Parallel()
	seed, n := soakSetting("SOAK_SEED", 1), soakSetting("SOAK_FAULTS", len(faults()))
	t.Logf("to repeat this run: make soak SEED=%d FAULTS=%d", seed, n)
	s := newStorm(t, uint64(seed))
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
	s := newSabotagedStorm(t, "commit first")
	s.load.noEdits = true
	s.blow(slices.DeleteFunc(faults(), func(f fault) bool { return !strings.Contains(f.name, "rows in hand") }), 3)
	w := &witness{TB: t}
	s.load.compare(w, s.direct())
	if !slices.ContainsFunc(w.found, func(found string) bool { return strings.Contains(found, "FROM reviews") }) {
		t.Errorf("the comparison missed the lost reviews, and found %q", w.found)
	}
}

func TestTheFaultsCatchAPassThatIsLoggedBeforeItsWork(t *testing.T) {
	t.Parallel()
	s := newSabotagedStorm(t, "log the pass first")
	s.blow(slices.DeleteFunc(faults(), func(f fault) bool { return !strings.Contains(f.name, "counting") }), 1)
	w := &witness{TB: t}
	s.load.compare(w, s.direct())
	if found := strings.Join(w.found, "\n"); !strings.Contains(found, "FROM coverage_daily") ||
		strings.Contains(found, "FROM reviews") {
		t.Errorf("the comparison should find wrong figures of right rows, and found %q", w.found)
	}
}
