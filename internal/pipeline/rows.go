package pipeline

import (
	"slices"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/internal/record"
	"opine/schemas"
)

// decode turns a batch's records into rows and dead letters, and returns the reviews to score:
// one for each row that has no status yet.
func (p *Pipeline) decode(batch *record.Batch) []schemas.Review {
	var toScore []schemas.Review
	for _, r := range batch.Records {
		message, err := p.config.Mapping.Read(r)
		row := record.Row{Position: r.Position, ReceivedAt: r.Time, Result: schemas.Result{Review: message.Review}}
		switch {
		case err != nil:
			batch.DeadLetters = append(batch.DeadLetters, record.DeadLetter{Record: r, ReviewID: message.ID, Reason: err.Error()})
			if message.ID == "" {
				continue
			}
			// The row stops the triplets of the review's earlier text from counting.
			row.Result.Status, row.Result.Deleted, row.Result.Title, row.Result.Text = schemas.Failed, false, "", ""
		case message.Deleted:
			row.Result.Status = schemas.Empty
		default:
			row.Body = message.Text
			toScore = append(toScore, message.Review)
		}
		for _, unknown := range message.Unknown {
			p.log.Warn("stored a review without a field that could not be read", zap.Error(unknown),
				zap.Stringer("partition", r.Partition), zap.Int64("offset", r.Offset))
		}
		batch.Rows = append(batch.Rows, row)
	}
	return toScore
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
				record.DeadLetter{Record: batch.Records[at], ReviewID: row.Result.ID, Reason: row.Result.Reason})
		}
	}
}

// tally counts what this worker has stored.
type tally struct{ records, sentences, triplets, deadLetters int }

func (t *tally) add(batch record.Batch, log *zap.Logger) {
	t.records += len(batch.Records)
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
	log.Info("stopped", zap.Int("records", t.records), zap.Int("sentences", t.sentences),
		zap.Int("triplets", t.triplets), zap.Int("dead_letters", t.deadLetters))
}
