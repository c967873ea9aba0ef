package pipeline

import (
	"context"
	"slices"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// decode turns a batch's records into rows and dead letters, and returns the reviews to score:
// one for each row that has no status yet.
func (p *Pipeline) decode(ctx context.Context, d *decoder, batch *record.Batch) (toScore []schemas.Review, err error) {
	var readings []Reading
	err = flow.Retry(ctx, p.log, "cannot decode records", func() (err error) {
		readings, err = d.read(ctx, *batch)
		return err
	})
	for _, r := range readings {
		row, stored := r.row(d.topics[batch.Partition.Topic])
		switch {
		case r.Err != nil:
			batch.DeadLetters = append(batch.DeadLetters, record.DeadLetter{Record: r.Record, Review: row.Review(), Reason: r.Err.Error()})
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

// attach puts the results of what decode returned into their rows.
func attach(batch *record.Batch, results []schemas.Result) {
	for i := range batch.Rows {
		row := &batch.Rows[i]
		if row.Result.Status != "" {
			continue
		}
		row.Result, results = results[0], results[1:]
		row.Counts = aggregate.Count(row.Result)
		if row.Result.Status == schemas.Failed {
			row.Body = ""
			at := slices.IndexFunc(batch.Records, func(r record.Record) bool { return r.Offset == row.Offset })
			batch.DeadLetters = append(batch.DeadLetters,
				record.DeadLetter{Record: batch.Records[at], Review: row.Review(), Reason: row.Result.Reason})
		}
	}
}

// tally counts what this worker has stored.
type tally struct{ records, skipped, sentences, triplets, deadLetters int }

func (t *tally) add(batch record.Batch, log *zap.Logger) {
	t.records += len(batch.Records)
	t.skipped += batch.Skipped
	t.deadLetters += len(batch.DeadLetters)
	for _, row := range batch.Rows {
		t.sentences += len(row.Result.Sentences)
		for _, sentence := range row.Result.Sentences {
			t.triplets += len(sentence.Triplets)
		}
	}
	for _, letter := range batch.DeadLetters {
		log.Warn("stored a dead letter", zap.String("reason", letter.Reason),
			zap.Stringer("partition", letter.Partition), zap.Int64("offset", letter.Offset))
	}
}

func (t *tally) log(log *zap.Logger) {
	log.Info("stopped", zap.Int("records", t.records), zap.Int("skipped", t.skipped),
		zap.Int("sentences", t.sentences), zap.Int("triplets", t.triplets), zap.Int("dead_letters", t.deadLetters))
}
