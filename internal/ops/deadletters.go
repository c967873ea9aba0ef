package ops

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/pipeline"
	"opine/internal/record"
	"opine/internal/store"
)

// letterPage bounds memory, since one letter can hold a megabyte.
const letterPage = 200

//go:embed sql/select_dead_letters.sql
var selectDeadLetters string

// Letter is a stored dead letter that no retry has mended.
type Letter struct {
	record.DeadLetter
	// Shortened is set if the record was too large to keep whole.
	Shortened bool
}

// Letters picks dead letters of a version. An empty field stands for all.
type Letters struct {
	Version string
	Topics  []string
	// Positions are spelt as reviews-0@17.
	Positions []string
	// Reason is text that their reason must hold, in any letter case.
	Reason string
}

// Each calls visit with one page after another, in the order of their positions.
func (l Letters) Each(ctx context.Context, db *store.DB, visit func([]Letter) error) error {
	for after := (record.Position{Offset: -1}); ; {
		var page []Letter
		if err := db.Each(ctx, selectDeadLetters, []any{
			clickhouse.Named("version", l.Version), clickhouse.Named("topics", l.Topics),
			clickhouse.Named("positions", l.Positions),
			clickhouse.Named("reason", l.Reason), clickhouse.Named("most", letterPage),
			clickhouse.Named("topic", after.Partition.Topic),
			clickhouse.Named("partition", after.Partition.ID), clickhouse.Named("offset", after.Offset),
		}, func(rows driver.Rows) error {
			letter, err := scanLetter(rows)
			page = append(page, letter)
			return err
		}); err != nil {
			return fmt.Errorf("read the dead letters: %w", err)
		}
		if len(page) == 0 {
			return nil
		}
		if err := visit(page); err != nil {
			return err
		}
		after = page[len(page)-1].Position
	}
}

func scanLetter(rows driver.Rows) (l Letter, _ error) {
	var key, value *string
	var names, values []string
	err := rows.Scan(&l.Partition.Topic, &l.Partition.ID, &l.Offset, &l.Watermark, &l.Time, &l.ReviewKey.Topic,
		&l.ReviewKey.ID,
		&l.Reason, &key, &value, &names, &values, &l.Shortened)
	if key != nil {
		l.Key = append([]byte{}, *key...)
	}
	if value != nil {
		l.Value = append([]byte{}, *value...)
	}
	for i, name := range names {
		l.Headers = append(l.Headers, record.Header{Key: name, Value: []byte(values[i])})
	}
	return l, err
}

// Retried counts how a retry went.
type Retried struct {
	Mended  int `json:"mended"`
	Failing int `json:"failing"`
	// Shortened letters were too large to keep whole, and cannot be read again.
	Shortened int `json:"shortened"`
	// SetAside letters crashed workers, and are retried only when named by their position.
	SetAside int `json:"killers"`
}

// Retry passes the letters through a pipeline that has their topics.
func (l Letters) Retry(ctx context.Context, db *store.DB, p *pipeline.Pipeline) (r Retried, _ error) {
	err := l.Each(ctx, db, func(page []Letter) error {
		partitions := map[record.Partition][]record.DeadLetter{}
		for _, letter := range page {
			switch {
			case letter.Shortened:
				r.Shortened++
			case pipeline.CrashesWorkers(letter.DeadLetter) && len(l.Positions) == 0:
				r.SetAside++
			default:
				partitions[letter.Partition] = append(partitions[letter.Partition], letter.DeadLetter)
			}
		}
		for _, letters := range partitions {
			failing, err := p.Retry(ctx, letters)
			if err != nil {
				return err
			}
			r.Mended, r.Failing = r.Mended+len(letters)-failing, r.Failing+failing
		}
		return nil
	})
	return r, err
}
