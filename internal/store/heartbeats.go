package store

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"
)

const (
	// HeartbeatInterval is how often a worker says that it is alive.
	HeartbeatInterval = 5 * time.Second
	// silenceUntilDead is how long a worker that was killed still counts as alive.
	silenceUntilDead = 4 * HeartbeatInterval
)

var (
	//go:embed sql/insert_heartbeat.sql
	insertHeartbeat string
	//go:embed sql/select_heartbeats.sql
	selectHeartbeats string
)

// Worker is what one `opine run` last said of itself.
type Worker struct {
	ID         uuid.UUID `json:"id"`
	Host       string    `json:"host"`
	Topics     []string  `json:"topics" doc:"Those that it reads, or waits for"`
	StoredRate float64   `json:"stored_per_second" doc:"Records, over the last minute"`
	Blocked    string    `json:"blocked" doc:"Why it may write nothing, such as other settings than the version's. Otherwise empty"`
}

// Workers are those that are alive.
type Workers []Worker

// Score reports whether one of them would score what is sent to a topic.
func (workers Workers) Score(topic string) bool {
	return slices.ContainsFunc(
		workers,
		func(w Worker) bool { return w.Blocked == "" && slices.Contains(w.Topics, topic) },
	)
}

// SaveHeartbeat notes that a worker is alive, or that it has stopped.
func (db *DB) SaveHeartbeat(ctx context.Context, w Worker, stopped bool) error {
	row := []any{w.ID, w.Host, w.Topics, w.StoredRate, w.Blocked, stopped}
	if err := db.Insert(ctx, insertHeartbeat, [][]any{row}); err != nil {
		return fmt.Errorf("store a heartbeat: %w", err)
	}
	return nil
}

// Workers returns those that are alive. There are none where no worker has made their table yet.
func (db *DB) Workers(ctx context.Context) (Workers, error) {
	workers := Workers{}
	args := []any{clickhouse.Named("seconds", int64(silenceUntilDead.Seconds()))}
	err := db.Each(ctx, selectHeartbeats, args, func(rows driver.Rows) error {
		var w Worker
		err := rows.Scan(&w.ID, &w.Host, &w.Topics, &w.StoredRate, &w.Blocked)
		workers = append(workers, w)
		return err
	})
	if err != nil && !hasCode(err, unknownDatabase, unknownTable) {
		return nil, fmt.Errorf("read the workers' heartbeats: %w", err)
	}
	return workers, nil
}
