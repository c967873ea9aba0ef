// Package local runs Kafka and ClickHouse as child processes, on loopback.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

// Addresses says how to reach running servers. `opine local --json` prints it.
type Addresses struct {
	Brokers string `json:"brokers"`
	// ClickHouse is a DSN that names no database.
	ClickHouse string `json:"clickhouse"`
	// ClickHouseHTTP is a URL that carries the user and the password.
	ClickHouseHTTP string `json:"clickhouse_http"`
}

// Config holds the servers' settings.
type Config struct {
	// Dir holds their data and logs, and is made if need be.
	Dir string
	// FreePorts picks unused ports in place of the usual 9092, 9093, 9000 and 8123.
	FreePorts bool
	Broker    Broker
}

// Servers are a running Kafka and ClickHouse.
type Servers struct {
	Addresses
	// WhyEmbedded says why the broker is the embedded one. It is empty for Apache Kafka.
	WhyEmbedded string
	kafka       Kafka
	clickHouse  ClickHouse
	held        []io.Closer // Released once the servers have stopped.
}

// Start returns once both servers answer. The program's main must call ServeIfChild first.
func Start(ctx context.Context, config Config) (_ *Servers, err error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	s := &Servers{}
	defer func() {
		if err != nil {
			if diskIsFull(dir) { // Any step can fail of that, and no log can say so.
				err = cannotWrite("opine", dir)
			}
			s.Close()
		}
	}()
	if err := s.lock(filepath.Join(dir, lockFile)); err != nil {
		return nil, fmt.Errorf("use the data folder %s: %w", dir, err)
	}
	ports, err := reserve([]int{9092, 9093, 9000, 8123}, config.FreePorts)
	if err != nil {
		return nil, err
	}
	s.kafka = Kafka{Dir: filepath.Join(dir, "kafka"), Port: ports[0], ControllerPort: ports[1]}
	if s.WhyEmbedded, err = chooseBroker(ctx, s.kafka.Dir, config.Broker); err != nil {
		return nil, err
	}
	s.kafka.embedded = s.WhyEmbedded != ""
	if err := s.kafka.allowErasing(ctx); err != nil {
		return nil, err
	}
	s.clickHouse = ClickHouse{Dir: filepath.Join(dir, "clickhouse"), Port: ports[2], HTTPPort: ports[3]}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.kafka.Start(ctx) })
	group.Go(func() error { return s.clickHouse.Start(ctx) })
	err = group.Wait()
	s.Addresses = Addresses{Brokers: s.kafka.Address(), ClickHouse: s.clickHouse.DSN, ClickHouseHTTP: s.clickHouse.URL}
	return s, err
}

// Wait returns nil when ctx ends, or an error if a server exits first.
func (s *Servers) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.kafka.exited:
		return s.kafka.failure()
	case <-s.clickHouse.exited:
		return s.clickHouse.failure()
	}
}

// Close stops the servers. Their data stays.
func (s *Servers) Close() {
	s.clickHouse.Stop()
	s.kafka.Stop()
	for _, held := range s.held {
		_ = held.Close() // The end of the process would release it too.
	}
}

const lockFile = "lock"

// lock holds a file's lock until Close.
func (s *Servers) lock(path string) error {
	lock := flock.New(path)
	held, err := lock.TryLock()
	if err == nil && !held {
		err = errors.New("another opine is using it\nTry: stop that one, or name another folder with --dir")
	}
	s.held = append(s.held, lock)
	return err
}

// reserve checks that the usual ports are unused, or finds as many that are.
func reserve(usual []int, free bool) ([]int, error) {
	ports := make([]int, len(usual))
	for i, port := range usual {
		if free {
			port = 0
		}
		listener, err := net.Listen("tcp", loopback(port))
		if err != nil {
			return nil, fmt.Errorf("%w\nTry: opine local --free-ports", err)
		}
		defer listener.Close() // Held until all are found, so that none comes up twice.
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
