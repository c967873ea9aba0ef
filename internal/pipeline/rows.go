package pipeline

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// decode turns a batch's records into rows and dead letters, and returns the reviews to score:
// one for each row that has no status yet.
func (p *Pipeline) decode(ctx context.Context, batch *record.Batch) (toScore []schemas.Review, err error) {
	defer func(began time.Time) { p.monitor.timer("decode")(time.Since(began)) }(time.Now())
	var readings []Decoded
	err = flow.Retry(ctx, p.log, "cannot decode records", func() (err error) {
		readings, err = p.decoder.read(ctx, *batch)
		return err
	})
	for _, r := range readings {
		row, stored := r.row(p.decoder.topics[batch.Partition.Topic])
		switch {
		case r.Err != nil:
			batch.DeadLetters = append(batch.DeadLetters, record.DeadLetter{Record: r.Record, ReviewKey: row.ReviewKey(), Reason: r.Err.Error()})
		case r.Message.Skipped:
			batch.Skipped++
		case !r.Message.Deleted:
			toScore = append(toScore, r.Message.Review)
			for _, unknown := range r.Message.Unknown {
				p.log.Warn("stored a review without a field that could not be read", zap.Error(unknown),
					zap.Stringer("partition", row.Partition), zap.Int64("offset", row.Offset))
			}
		}
		if stored {
			batch.Rows = append(batch.Rows, row)
		}
	}
	return toScore, err
}

// score decodes and scores a batch by itself.
func (p *Pipeline) score(ctx context.Context, batch *record.Batch) error {
	toScore, err := p.decode(ctx, batch)
	if err != nil {
		return err
	}
	results, err := p.scorer.Score(ctx, toScore...)
	if err == nil {
		attach(batch, results)
	}
	return err
}

// attach puts the results of what decode returned into their rows.
func attach(batch *record.Batch, results []schemas.Result) {
	for i := range batch.Rows {
		row := &batch.Rows[i]
		if row.Result.Status != "" {
			continue
		}
		sent := row.Result.Review
		row.Result, results = results[0], results[1:]
		row.Counts = aggregate.Count(row.Result)
		if row.Result.Status == schemas.Failed {
			row.Body = ""
			batch.DeadLetters = append(batch.DeadLetters,
				record.DeadLetter{Record: recordOf(*row, sent, batch.Records), ReviewKey: row.ReviewKey(), Reason: row.Result.Reason})
		}
	}
}

// recordOf returns the record that gave a row. For a stored row, it makes up the message.
func recordOf(row record.Row, sent schemas.Review, records []record.Record) record.Record {
	if at := slices.IndexFunc(records, func(r record.Record) bool { return r.Offset == row.Offset }); at >= 0 {
		return records[at]
	}
	value, _ := json.Marshal(sent) // It holds nothing that JSON cannot spell.
	return record.Record{Position: row.Position, Time: row.ReceivedAt, Key: []byte(sent.ID), Value: value}
}
