// Package ops is what operators do: status, doctor, dead letters, and erasing.
package ops

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/aggregate"
	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/store"
)

//go:embed sql/count_dead_letters.sql
var countDeadLetters string

// Status is how the active version is doing. `opine status --json` prints it.
type Status struct {
	Version    string            `json:"version"`
	Partitions []PartitionStatus `json:"partitions"`
	LagRecords int64             `json:"lag_records"`
	Workers    store.Workers     `json:"workers" doc:"Those that are alive"`
	Outlook    Outlook           `json:"outlook" enum:"no_worker,unread,caught_up,paused,catching_up,falling_behind,nothing_stored_yet"`
	// StoredRate and ArrivalRate are records per second.
	StoredRate  float64 `json:"stored_per_second"`
	ArrivalRate float64 `json:"arriving_per_second"`
	// CatchUpSeconds is nil while the lag does not shrink.
	CatchUpSeconds *float64 `json:"catch_up_seconds"`
	DeadLetters    uint64   `json:"dead_letters"`
	// RollupAgeSeconds is how long the oldest uncounted change has waited. It is nil until the figures hold a review.
	RollupAgeSeconds *float64         `json:"rollup_age_seconds"`
	Incidents        []IncidentStatus `json:"incidents"`
}

// PartitionStatus is one partition's lag.
type PartitionStatus struct {
	Topic      string  `json:"topic"`
	Partition  int32   `json:"partition"`
	Checkpoint int64   `json:"checkpoint"`
	End        int64   `json:"end"`
	LagRecords int64   `json:"lag_records"`
	LagSeconds float64 `json:"lag_seconds"`
}

// IncidentStatus is a pause that holds, or a partition's recent incidents of another type.
type IncidentStatus struct {
	Topic     string    `json:"topic"`
	Partition int32     `json:"partition"`
	Type      string    `json:"kind"`
	From      int64     `json:"from_offset"`
	To        int64     `json:"to_offset"`
	Detail    string    `json:"detail"`
	At        time.Time `json:"at"`
}

// TopicsRead returns those in which a version has a checkpoint, in order.
func TopicsRead(ctx context.Context, db *store.DB, version string) (topics []string, _ error) {
	checkpoints, err := db.Ledger(version).Checkpoints(ctx)
	for partition := range checkpoints {
		topics = append(topics, partition.Topic)
	}
	slices.Sort(topics)
	return slices.Compact(topics), err
}

// ReadStatus looks twice, a sample's time apart, to measure the rates. A busy worker may store nothing for
// longer than that, so where workers report a rate of their own, that is taken.
func ReadStatus(
	ctx context.Context, db *store.DB, version string, clients []*kafka.Client, sample time.Duration,
) (Status, error) {
	s, ledger := Status{Version: version, Partitions: []PartitionStatus{}, Incidents: []IncidentStatus{}},
		db.Ledger(version)
	began := time.Now()
	before, err := pipeline.Lags(ctx, ledger, clients)
	if err == nil {
		err = flow.Sleep(ctx, sample)
	}
	if err != nil {
		return s, err
	}
	seconds := time.Since(began).Seconds()
	lags, err := pipeline.Lags(ctx, ledger, clients)
	if err != nil {
		return s, err
	}
	var stored, arrived int64
	for _, lag := range before {
		stored, arrived = stored-lag.Next, arrived-lag.End
	}
	for _, lag := range lags {
		age, err := lag.Age(ctx)
		if err != nil {
			return s, err
		}
		stored, arrived, s.LagRecords = stored+lag.Next, arrived+lag.End, s.LagRecords+lag.Records()
		s.Partitions = append(s.Partitions, PartitionStatus{
			lag.Partition.Topic, lag.Partition.ID, lag.Next, lag.End, lag.Records(), age.Seconds(),
		})
	}
	s.StoredRate, s.ArrivalRate = float64(max(0, stored))/seconds, float64(max(0, arrived))/seconds
	if s.Workers, err = db.Workers(ctx); err != nil {
		return s, err
	}
	var reported float64
	for _, w := range s.Workers {
		reported += w.StoredRate
	}
	s.StoredRate = cmp.Or(reported, s.StoredRate)
	if s.LagRecords == 0 {
		s.CatchUpSeconds = new(0.0)
	} else if s.StoredRate > s.ArrivalRate {
		s.CatchUpSeconds = new(float64(s.LagRecords) / (s.StoredRate - s.ArrivalRate))
	}

	if err := db.QueryRow(ctx, countDeadLetters, clickhouse.Named("version", version)).
		Scan(&s.DeadLetters); err != nil {
		return s, fmt.Errorf("count the dead letters: %w", err)
	}
	refreshed, err := aggregate.New(db).RefreshedAt(ctx)
	if err != nil {
		return s, err
	}
	if refreshed != nil {
		s.RollupAgeSeconds = new(max(0, time.Since(*refreshed).Seconds()))
	}
	incidents, err := ledger.Incidents(ctx, pipeline.IncidentPeriod)
	for _, i := range incidents {
		s.Incidents = append(s.Incidents, IncidentStatus{
			i.Partition.Topic, i.Partition.ID, string(i.Type), i.From, i.To, i.Detail, i.At,
		})
	}
	s.Outlook = s.outlook()
	return s, err
}
