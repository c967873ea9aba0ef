package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/store"
)

var topicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

// settings are those that every command takes.
type settings struct {
	brokers           string
	topic             string
	clickHouse        string
	clickHouseCluster string
	model             string
	device            string
	workers           int
	gpuMiB            int64
	anyLanguage       bool
	logLevel          string
	modelTimeout      time.Duration
	security
}

func (s *settings) declare(flags *pflag.FlagSet) {
	flags.String("config", "", "YAML `FILE` of settings, keyed by flag name")
	flags.StringVar(&s.brokers, "brokers", "", "Kafka brokers as `HOST:PORT`, with commas between (default: the running opine local)")
	flags.StringVar(&s.topic, "topic", "reviews", "Kafka topic of the reviews; run takes several, with commas between")
	flags.StringVar(&s.clickHouse, "clickhouse", "", "ClickHouse `DSN`; the database is opine unless it names one (default: the running opine local)")
	flags.StringVar(&s.clickHouseCluster, "clickhouse-cluster", "", "`NAME` of the ClickHouse cluster to spread a new database over; the database remembers it")
	flags.StringVar(&s.model, "model", "", "`DIR` of a bundle (default: the built-in model)")
	flags.StringVar(&s.device, "device", "auto", "auto, cpu, cuda or cuda:N; cuda never falls back to the CPU")
	flags.IntVar(&s.workers, "workers", 0, "batches that the model runs at once (default: one per core, or two on a GPU)")
	flags.Int64Var(&s.gpuMiB, "gpu-memory-mib", 4096, "most memory to take on a GPU")
	flags.BoolVar(&s.anyLanguage, "any-language", false, "also score reviews in languages that the model does not declare")
	flags.DurationVar(&s.modelTimeout, "model-timeout", time.Minute, "how long one batch may take before the device counts as hung")
	flags.StringVar(&s.logLevel, "log-level", "info", "debug, info, warn or error")
	s.security.declare(flags)
}

func (s *settings) check() error {
	if s.workers < 0 || s.gpuMiB < 1 || s.modelTimeout <= 0 {
		return errors.New("--workers, --gpu-memory-mib and --model-timeout must be above 0")
	}
	for _, broker := range s.brokerList() {
		if strings.Contains(broker, "@") {
			return errors.New("--brokers takes no login: that is --kafka-user and --kafka-password")
		} else if _, _, err := net.SplitHostPort(broker); err != nil {
			return fmt.Errorf("--brokers must be like host:9092, not %q", broker)
		}
	}
	if len(splitList(s.topic)) == 0 {
		return checkTopic("--topic", s.topic)
	}
	for _, topic := range splitList(s.topic) {
		if err := checkTopic("--topic", topic); err != nil {
			return err
		}
	}
	return infer.Device(s.device).Validate()
}

func checkTopic(flag, topic string) error {
	if !topicName.MatchString(topic) {
		return misusef("%s must be 1 to 249 letters, digits, dots, _ and -, not %q", flag, topic)
	}
	return nil
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func (s *settings) brokerList() []string { return splitList(s.brokers) }

func discover(flag string) (local.Addresses, error) {
	addresses, err := local.Discover()
	if err != nil {
		err = fmt.Errorf("%s is not set, and %w\nTry: start opine local in another terminal, or set %s", flag, err, flag)
	}
	return addresses, err
}

// openKafka returns a client for a topic of the user's cluster, or of the running opine local.
func (s *settings) openKafka(topic string) (*kafka.Client, error) {
	if !topicName.MatchString(topic) {
		return nil, misusef("only run takes several topics, and --topic is %q", topic)
	}
	if len(s.brokerList()) == 0 {
		addresses, err := discover("--brokers")
		if err != nil {
			return nil, err
		}
		s.brokers = addresses.Brokers
	}
	cluster, err := s.cluster(s.brokerList())
	if err != nil {
		return nil, misuse{err}
	}
	return kafka.New(cluster, topic), nil
}

// openDB returns the user's database, or that of the running opine local.
func (s *settings) openDB() (*store.DB, error) {
	if s.clickHouse == "" {
		addresses, err := discover("--clickhouse")
		if err != nil {
			return nil, err
		}
		s.clickHouse = addresses.ClickHouse
	}
	password, passwordErr := readSecret("--clickhouse-password-file", s.clickHousePasswordFile)
	certificates, err := s.clickHouseFiles.load("--clickhouse")
	if err = cmp.Or(passwordErr, err); err != nil {
		return nil, misuse{err}
	}
	db, err := store.Open(store.Config{DSN: s.clickHouse, Cluster: s.clickHouseCluster, Password: password, TLS: certificates})
	if err != nil {
		return nil, misuse{err}
	}
	return db, nil
}

// openMigrated returns a database that is set up.
func (s *settings) openMigrated(ctx context.Context) (*store.DB, error) {
	db, err := s.openDB()
	if err != nil {
		return nil, err
	}
	if err := db.CheckMigrated(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// openActive returns a database on which a worker has run, and its active version.
func (s *settings) openActive(ctx context.Context) (db *store.DB, version store.Version, err error) {
	if db, err = s.openMigrated(ctx); err != nil {
		return nil, version, err
	}
	if version, err = db.ActiveVersion(ctx); errors.Is(err, store.ErrNoVersion) {
		err = fmt.Errorf("nothing has run on database %s yet\nTry: opine run, or name another in --clickhouse", db.Name())
	}
	if err != nil {
		return nil, version, errors.Join(err, db.Close())
	}
	return db, version, nil
}

// chosenBundle returns the bundle that --model names, or nil.
func (s *settings) chosenBundle() (bundle *infer.Bundle, err error) {
	if s.model != "" {
		if bundle, err = infer.OpenBundle(os.DirFS(s.model)); err != nil {
			err = fmt.Errorf("--model %s: %w\nTry: the folder of a bundle, as opine-train writes it", s.model, err)
		}
	}
	return bundle, err
}

func (a *app) inferConfig(maxWait time.Duration) infer.Config {
	return infer.Config{
		Device: infer.Device(a.device), Workers: a.workers, MaxWait: maxWait, GPUMemory: a.gpuMiB << 20,
		AnyLanguage: a.anyLanguage, CallTimeout: a.modelTimeout, Logger: a.log,
	}
}
