package worker

import (
	"context"

	"go.uber.org/zap"

	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/store"
)

// rubOutErased returns what to do with each stored batch, before next, which may be nil. An erased review
// comes again whenever its export is published again, and opine's own Kafka would then keep its text for ever.
func (w *Worker) rubOutErased(ctx context.Context, next func(record.Batch)) func(record.Batch) {
	return func(batch record.Batch) {
		var offsets []int64
		for _, row := range batch.Rows {
			if row.Erased {
				offsets = append(offsets, row.Offset)
			}
		}
		if len(offsets) > 0 {
			// Batches are still stored while the worker drains.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.QueryTimeout)
			defer cancel()
			if err := ops.RubOut(ctx, w.clients[batch.Partition.Topic], batch.Partition, offsets); err != nil {
				w.log.Warn("an erased review was published again, and stays in Kafka until opine erase --again",
					zap.Error(err))
			}
		}
		if next != nil {
			next(batch)
		}
	}
}
