package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/source"
	"opine/internal/source/wire"
)

// runOptions are the settings of the pipeline.
type runOptions struct {
	pipeline.Config
	registryURL, registryPasswordFile string
	deadLetterTopic                   string
	noMigrate, profiling              bool
	listen                            string
	queueMiB                          int64
	maxWait, startTimeout             time.Duration

	// planRun fills these in. topics is empty for --topic alone, in opine's own messages.
	topics   []topicPlan
	registry *wire.Registry
}

func defaultRunOptions() runOptions {
	return runOptions{
		Config: pipeline.Config{
			GroupPrefix: "opine", FlushInterval: time.Second, DrainTimeout: time.Minute, SessionTimeout: 10 * time.Second, PauseAfter: 100,
		},
		queueMiB:     32,
		maxWait:      200 * time.Millisecond,
		startTimeout: time.Minute,
	}
}

// declareReading adds the flags that say how records are read, and where their results go.
func (o *runOptions) declareReading(flags *pflag.FlagSet) {
	flags.AddFlagSet(topicFlags(&topicSettings{}))
	flags.StringVar(&o.registryURL, "schema-registry", "", "`URL` of a schema registry, with user:password@ if it needs them")
	flags.StringVar(&o.registryPasswordFile, "schema-registry-password-file", "", "`FILE` that holds the password of that URL's user")
}

// declareAll adds all that a worker can be set to.
func (o *runOptions) declareAll(flags *pflag.FlagSet) {
	o.declareFilling(flags)
	flags.BoolVar(&o.UntilIdle, "until-idle", false, "exit once the topics are drained and the roll-ups are refreshed")
	flags.BoolVar(&o.noMigrate, "no-migrate", false, "leave the database's schema as it is, and fail if it is behind")
	flags.StringVar(&o.deadLetterTopic, "dead-letter-topic", "", "topic that also gets each dead letter")
	flags.StringVar(&o.listen, "listen", "", "serve /metrics, /healthz and /readyz on `ADDR`; :9464 is loopback, and 0.0.0.0:9464 every interface")
	flags.BoolVar(&o.profiling, "pprof", false, "also serve /debug/pprof/ there")
}

func (o *runOptions) declareGroup(flags *pflag.FlagSet) {
	flags.StringVar(&o.GroupPrefix, "group-prefix", o.GroupPrefix, "start of the consumer group's name")
}

// declareWaits adds the flags that trade throughput for delay.
func (o *runOptions) declareWaits(flags *pflag.FlagSet) {
	flags.DurationVar(&o.maxWait, "max-wait", o.maxWait, "how long a sentence waits for others of its length")
	flags.DurationVar(&o.FlushInterval, "flush-interval", o.FlushInterval, "how long rows wait for others before an insert")
}

// declareFilling adds the flags that a worker shares with a replay.
func (o *runOptions) declareFilling(flags *pflag.FlagSet) {
	o.declareReading(flags)
	o.declareGroup(flags)
	flags.Int64Var(&o.queueMiB, "queue-mib", o.queueMiB, "most records to hold between decoding and storing")
	flags.IntVar(&o.PauseAfter, "pause-after", o.PauseAfter, "pause a partition when 95% of its last `N` records fail; 0 for never")
	flags.StringSliceVar(&o.AcceptTopicIDs, "accept-topic-id", nil, "go on from the checkpoints in a topic of this `ID`, which is a copy with the same offsets")
	o.declareWaits(flags)
	flags.DurationVar(&o.SessionTimeout, "session-timeout", o.SessionTimeout, "how long the partitions of a killed worker wait for another")
	flags.DurationVar(&o.DrainTimeout, "drain-timeout", o.DrainTimeout, "how long a stop waits for fetched records to be stored")
	flags.DurationVar(&o.startTimeout, "start-timeout", o.startTimeout, "how long to wait for the servers at the start")
}

// planRun checks the settings. Its error is a misuse.
func (a *app) planRun(o *runOptions, flags *pflag.FlagSet) (err error) {
	defer func() {
		if err != nil {
			err = misuse{err}
		}
	}()
	for name, d := range map[string]time.Duration{
		"max-wait": o.maxWait, "flush-interval": o.FlushInterval, "session-timeout": o.SessionTimeout,
		"drain-timeout": o.DrainTimeout, "start-timeout": o.startTimeout,
	} {
		if d < time.Millisecond {
			return fmt.Errorf("--%s must be at least 1ms", name)
		}
	}
	switch {
	case o.queueMiB < 1 || o.queueMiB > 1<<20:
		return errors.New("--queue-mib must be from 1 to 1048576")
	case o.PauseAfter < 0 || o.PauseAfter > 100_000:
		return errors.New("--pause-after must be from 0 to 100000")
	case o.profiling && o.listen == "":
		return errors.New("--pprof needs --listen")
	}
	password, err := readSecret("--schema-registry-password-file", o.registryPasswordFile)
	if err == nil && o.registryURL != "" {
		o.registry, err = wire.NewRegistry(o.registryURL, password)
	}
	if err == nil && o.deadLetterTopic != "" {
		err = checkTopic("--dead-letter-topic", o.deadLetterTopic)
	}
	if err == nil {
		o.topics, err = a.planTopics(flags, o.registry)
	}
	if err != nil {
		return err
	}
	return checkLoops(o.topics, o.deadLetterTopic)
}

// clients are those of several topics, by name.
type clients map[string]*kafka.Client

func (c clients) close() {
	for _, client := range c {
		client.Close()
	}
}

// openClients connects to nothing yet, so after an error there is nothing to close.
func (a *app) openClients(topics ...string) (clients, error) {
	opened := clients{}
	for _, name := range slices.DeleteFunc(topics, func(name string) bool { return name == "" }) {
		var err error
		if opened[name], err = a.openKafka(name); err != nil {
			return nil, err
		}
	}
	return opened, nil
}

// openTopics gives the pipeline its clients, and returns them all.
func (a *app) openTopics(o *runOptions) (clients, error) {
	if len(o.topics) == 0 {
		o.topics = []topicPlan{{name: a.topic, mapping: &source.Mapping{}}}
	}
	names := []string{o.deadLetterTopic}
	for _, plan := range o.topics {
		names = append(names, plan.name, plan.backfillOf, plan.output)
	}
	clients, err := a.openClients(names...)
	if err != nil {
		return nil, err
	}
	o.DeadLetterTopic, o.OutputTopics = clients[o.deadLetterTopic], map[string]*kafka.Client{}
	feeds := map[string]string{} // A topic whose ids each output topic has.
	for _, plan := range o.topics {
		o.Topics = append(o.Topics, pipeline.Topic{Client: clients[plan.name], Mapping: plan.mapping, BackfillOf: plan.backfillOf})
		if plan.output == "" {
			continue
		}
		if other, fed := feeds[plan.output]; fed && other != plan.idsOf() {
			a.log.Warn("two topics share an output topic, so an id that both have is one key there", zap.Strings("topics", []string{other, plan.idsOf()}))
		}
		o.OutputTopics[plan.name], feeds[plan.output] = clients[plan.output], plan.idsOf()
	}
	return clients, nil
}
