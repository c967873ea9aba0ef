package settings

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/internal/source/wire"
	"opine/internal/worker"
)

// Worker holds the settings of a command that reads topics as `opine run` does.
// Declare some of its flags, and then pass it to PlanWorker and WorkerConfig.
type Worker struct {
	worker.Config
	registryURL, registryPasswordFile string
	queueMiB                          int64
}

// DefaultWorker returns the settings of a worker for which no flag is given.
func DefaultWorker() *Worker {
	config := worker.DefaultConfig()
	return &Worker{Config: config, queueMiB: config.Pipeline.QueueBytes >> 20}
}

// DeclareMapping adds the flags that say how records are read, and where their results go.
func (w *Worker) DeclareMapping(flags *pflag.FlagSet) {
	flags.AddFlagSet(topicFlags(&topicSettings{}))
	flags.StringVar(&w.registryURL, "schema-registry", "",
		"`URL` of a schema registry, with user:password@ if it needs them")
	flags.StringVar(&w.registryPasswordFile, "schema-registry-password-file", "",
		"`FILE` that holds the password of the user in --schema-registry")
}

// DeclareGroup adds the flag that names the consumer group.
func (w *Worker) DeclareGroup(flags *pflag.FlagSet) {
	flags.StringVar(&w.Pipeline.GroupPrefix, "group-prefix", w.Pipeline.GroupPrefix,
		"start of the consumer group's name")
}

// DeclareWaits adds the flags that trade throughput for delay.
func (w *Worker) DeclareWaits(flags *pflag.FlagSet) {
	flags.DurationVar(&w.Infer.MaxWait, "max-wait", w.Infer.MaxWait,
		"how long a sentence may wait to be scored in one batch with others of its length")
	flags.DurationVar(&w.Pipeline.FlushInterval, "flush-interval", w.Pipeline.FlushInterval,
		"how long results may wait to be stored in one insert with others")
}

// DeclareReplay adds the flags that a replay shares with a worker.
func (w *Worker) DeclareReplay(flags *pflag.FlagSet) {
	p := &w.Pipeline
	w.DeclareMapping(flags)
	w.DeclareGroup(flags)
	w.DeclareWaits(flags)
	flags.Int64Var(&w.queueMiB, "queue-mib", w.queueMiB,
		"how many MiB of records may wait in memory to be scored and stored")
	flags.IntVar(&p.PauseAfter, "pause-after", p.PauseAfter,
		"pause a partition when 95% of its last `N` records fail; 0 never pauses, even for misread ratings or dates")
	flags.StringSliceVar(&p.AcceptTopicIDs, "accept-topic-id", nil,
		"go on reading although the topic now has this `ID`, because it is a copy with the same offsets")
	flags.DurationVar(&p.SessionTimeout, "session-timeout", p.SessionTimeout,
		"how long after a worker dies its partitions go to other workers")
	flags.DurationVar(&p.DrainTimeout, "drain-timeout", p.DrainTimeout,
		"how long a stopping worker may take to store the records that it has fetched")
	flags.DurationVar(&w.StartTimeout, "start-timeout", w.StartTimeout, "how long to wait for the servers at the start")
}

// DeclareAll adds every flag of a worker.
func (w *Worker) DeclareAll(flags *pflag.FlagSet) {
	w.DeclareReplay(flags)
	flags.BoolVar(&w.Pipeline.UntilIdle, "until-idle", false,
		"exit once all records are stored and the figures are up to date")
	flags.BoolVar(&w.NoMigrate, "no-migrate", false,
		"do not create or update the database's tables, and fail if they are out of date")
	flags.StringVar(&w.DeadLetterTopic, "dead-letter-topic", "",
		"also send each record that cannot be read or scored to this topic")
	flags.StringVar(&w.Listen, "listen", "",
		"serve /metrics, /healthz and /readyz on `ADDR`: :9464 for this machine only, 0.0.0.0:9464 for all")
	flags.BoolVar(&w.Profiling, "pprof", false, "also serve Go's profiles at /debug/pprof/, on the address of --listen")
}

// PlanWorker checks a worker's settings, and fills in its topics with their mappings. It reaches no server.
func (s *Settings) PlanWorker(w *Worker, flags *pflag.FlagSet) error {
	if err := s.planWorker(w, flags); err != nil {
		return InvalidError{err}
	}
	return nil
}

func (s *Settings) planWorker(w *Worker, flags *pflag.FlagSet) error {
	if err := w.checkLimits(); err != nil {
		return err
	}
	w.Pipeline.QueueBytes = w.queueMiB << 20
	password, err := ReadSecret("--schema-registry-password-file", w.registryPasswordFile)
	if err == nil && w.registryURL != "" {
		w.Registry, err = wire.NewRegistry(w.registryURL, password)
	}
	if err == nil && w.DeadLetterTopic != "" {
		err = checkTopic("--dead-letter-topic", w.DeadLetterTopic)
	}
	if err == nil {
		w.Topics, err = s.planTopics(flags, w.Registry)
	}
	if err != nil {
		return err
	}
	return checkLoops(w.Topics, w.DeadLetterTopic)
}

func (w *Worker) checkLimits() error {
	for name, duration := range map[string]time.Duration{
		"max-wait":        w.Infer.MaxWait,
		"flush-interval":  w.Pipeline.FlushInterval,
		"session-timeout": w.Pipeline.SessionTimeout,
		"drain-timeout":   w.Pipeline.DrainTimeout,
		"start-timeout":   w.StartTimeout,
	} {
		if duration < time.Millisecond {
			return fmt.Errorf("--%s must be at least 1ms", name)
		}
	}
	switch {
	case w.queueMiB < 1 || w.queueMiB > 1<<20:
		return errors.New("--queue-mib must be from 1 to 1048576")
	case w.Pipeline.PauseAfter < 0 || w.Pipeline.PauseAfter > 100_000:
		return errors.New("--pause-after must be from 0 to 100000")
	case w.Profiling && w.Listen == "":
		return errors.New("--pprof needs --listen")
	}
	return nil
}

// WorkerConfig completes a worker's own settings with the cluster and the device, which every command takes.
func (s *Settings) WorkerConfig(w *Worker, log *zap.Logger) (worker.Config, error) {
	cluster, err := s.Cluster()
	config := w.Config
	config.Cluster = cluster
	config.Infer = s.InferConfig(log)
	config.Infer.MaxWait = w.Infer.MaxWait
	return config, err
}
