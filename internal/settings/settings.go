// Package settings reads what a user has set, from flags, variables and the --config file, and opens
// the servers and the model that those name.
package settings

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"opine/infer"
)

var topicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

// InvalidError is a wrong setting, as opposed to a failure of the work that the setting is for.
type InvalidError struct{ error }

func (e InvalidError) Unwrap() error { return e.error }

// Settings are those that every command takes. Call Declare, parse the flags, and then call Fill and Check.
type Settings struct {
	Brokers    string
	Topic      string
	ClickHouse string
	LogLevel   string

	clickHouseCluster string
	model             string
	device            string
	parallelBatches   int
	gpuMiB            int64
	anyLanguage       bool
	modelTimeout      time.Duration
	security

	file configFile
	// origins says where each setting that is not at its default came from.
	origins map[string]string
}

// Declare adds the flags that every command takes.
func (s *Settings) Declare(flags *pflag.FlagSet) {
	flags.String("config", "", "YAML `FILE` of settings, whose keys are the names of flags")
	flags.StringVar(&s.Brokers, "brokers", "",
		"Kafka brokers as `HOST:PORT`, with commas between (default: those of the running opine local)")
	flags.StringVar(&s.Topic, "topic", "reviews", "Kafka topic of the reviews; run takes several, with commas between")
	flags.StringVar(&s.ClickHouse, "clickhouse", "",
		"`URL` of the database, such as clickhouse://user@host:9000/opine (default: that of the running opine local)")
	flags.StringVar(&s.clickHouseCluster, "clickhouse-cluster", "",
		"`NAME` of the ClickHouse cluster to spread a new database over; the database remembers it")
	flags.StringVar(&s.model, "model", "",
		"builtin, multilingual, or a model's `DIR` (default: the database's active model, or else builtin)")
	flags.StringVar(&s.device, "device", "auto",
		"where the model runs: cpu, cuda, cuda:N, or auto for a GPU if one works and otherwise the CPU")
	flags.IntVar(&s.parallelBatches, "workers", 0,
		"how many batches this process gives the model at once (default: one per core, or two on a GPU)")
	flags.Int64Var(&s.gpuMiB, "gpu-memory-mib", 4096, "the most memory to take on a GPU, in MiB")
	flags.BoolVar(&s.anyLanguage, "any-language", false,
		"also score reviews in languages that the model was not made for")
	flags.DurationVar(&s.modelTimeout, "model-timeout", time.Minute,
		"exit if the model takes longer than this for one batch")
	flags.StringVar(&s.LogLevel, "log-level", "info", "debug, info, warn or error")
	s.declareSecurity(flags)
}

// Check refuses values that no command could use. It reaches no server.
func (s *Settings) Check() error {
	if s.parallelBatches < 0 || s.gpuMiB < 1 || s.modelTimeout <= 0 {
		return errors.New("--workers, --gpu-memory-mib and --model-timeout must be above 0")
	}
	for _, broker := range SplitList(s.Brokers) {
		if strings.Contains(broker, "@") {
			return errors.New("--brokers takes no login: that is --kafka-user and --kafka-password")
		}
		if _, _, err := net.SplitHostPort(broker); err != nil {
			return fmt.Errorf("--brokers must be like host:9092, not %q", broker)
		}
	}
	if len(SplitList(s.Topic)) == 0 {
		return checkTopic("--topic", s.Topic)
	}
	for _, topic := range SplitList(s.Topic) {
		if err := checkTopic("--topic", topic); err != nil {
			return err
		}
	}
	return infer.Device(s.device).Validate()
}

func checkTopic(flag, topic string) error {
	if !topicName.MatchString(topic) {
		return fmt.Errorf("%s must be 1 to 249 letters, digits, dots, _ and -, not %q", flag, topic)
	}
	return nil
}

// SplitList returns the items of a list that has commas or spaces between them.
func SplitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
