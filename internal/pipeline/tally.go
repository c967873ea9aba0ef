package pipeline

import (
	"go.uber.org/zap"

	"opine/internal/record"
)

// tally counts what this worker has stored.
type tally struct{ records, skipped, deletes, sentences, triplets, deadLetters int }

func (t *tally) add(batch record.Batch, log *zap.Logger) {
	t.records += len(batch.Records)
	t.skipped += batch.Skipped
	t.deadLetters += len(batch.DeadLetters)
	for _, row := range batch.Rows {
		if row.Result.Deleted {
			t.deletes++
		}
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
		zap.Int("sentences", t.sentences), zap.Int("triplets", t.triplets), zap.Int("dead_letters", t.deadLetters),
		zap.Int("deletes", t.deletes))
}

// logIncidents logs a batch's incidents before they are stored, since ClickHouse may be down.
func logIncidents(batch record.Batch, log *zap.Logger) {
	for _, i := range batch.Incidents {
		log.Error(i.Type.Summary(), zap.Stringer("partition", batch.Partition), zap.Int64("from", i.From),
			zap.Int64("to", i.To),
			zap.String("detail", i.Detail), zap.String("try", i.Type.Remedy()))
	}
}
