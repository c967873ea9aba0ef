package store

import (
	"context"
	_ "embed"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/insert_incidents.sql
	insertIncidents string
	//go:embed sql/select_incidents.sql
	selectIncidents string
)

// Incident sums up a partition's incidents of one type.
type Incident struct {
	record.Incident
	Partition record.Partition
	// At is the time of the latest.
	At time.Time
}

// SaveIncidents stores those that the batches carry.
func (l Ledger) SaveIncidents(ctx context.Context, batches []record.Batch) error {
	var rows [][]any
	for _, b := range batches {
		for _, i := range b.Incidents {
			rows = append(rows, []any{b.Partition.Topic, b.Partition.ID, string(i.Type), i.From, i.To, i.Detail})
		}
	}
	return l.insert(ctx, "incidents", insertIncidents, rows...)
}

// Incidents returns the pauses that still hold, and the other incidents of a recent period.
func (l Ledger) Incidents(ctx context.Context, period time.Duration) (incidents []Incident, err error) {
	err = l.each(ctx, "the incidents", selectIncidents, func(rows driver.Rows) error {
		var i Incident
		err := rows.Scan(&i.Partition.Topic, &i.Partition.ID, (*string)(&i.Type), &i.From, &i.To, &i.Detail, &i.At)
		incidents = append(incidents, i)
		return err
	}, clickhouse.Named("seconds", int64(period.Seconds())))
	return incidents, err
}
