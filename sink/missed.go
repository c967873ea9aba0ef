package sink

import (
	"context"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// publishMissed sends the stored results that an output topic lacks, of each partition that this
// worker starts on. A replay stores them without publishing, and may get further than the workers
// of the version that it replaces.
func (w *Writer) publishMissed(ctx context.Context, batches []record.Batch) error {
	for _, b := range batches {
		output := w.config.OutputTopics[b.Partition.Topic]
		if !b.StartsPartition || output == nil {
			continue
		}
		var after record.ReviewKey // After an outage, publishing goes on from here.
		if err := flow.Retry(ctx, w.log, "cannot publish stored results", func() error {
			published, err := w.db.Published(ctx, output.Topic())
			missed := store.Offsets{Partition: b.Partition, From: published[b.Partition], To: b.Checkpoint.Next}
			for more := missed.From < missed.To; more && err == nil; {
				more, err = w.publishPage(ctx, output, missed, &after)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) publishPage(
	ctx context.Context, output *kafka.Client, missed store.Offsets, after *record.ReviewKey,
) (more bool, _ error) {
	keys, err := w.db.Keys(ctx, w.config.Version.ID, *after, missed)
	for _, chunk := range store.Chunks(keys) {
		rows, err := w.db.Rows(ctx, w.config.Version, store.Reviews(chunk))
		if err != nil {
			return false, err
		}
		results := make([]record.Record, len(rows))
		for i, row := range rows {
			if row.Result.Status == schemas.Failed {
				row.Result.Reason = "see its dead letter, " + row.Name()
			}
			if results[i], err = outputRecord(w.config.Version.ID, row); err != nil {
				return false, flow.Permanent(err)
			}
		}
		if err := output.Produce(ctx, results); err != nil {
			return false, err
		}
		*after = chunk[len(chunk)-1].ReviewKey
	}
	return len(keys) > 0, err
}

// notePublished comes before the checkpoints, so that a crash leaves publishMissed nothing to look for.
func (w *Writer) notePublished(ctx context.Context, batches []record.Batch) error {
	published := map[*kafka.Client]map[record.Partition]int64{}
	for _, b := range batches {
		if output := w.config.OutputTopics[b.Partition.Topic]; output != nil {
			if published[output] == nil {
				published[output] = map[record.Partition]int64{}
			}
			published[output][b.Partition] = b.Checkpoint.Next
		}
	}
	for output, next := range published {
		if err := w.db.SetPublished(ctx, output.Topic(), next); err != nil {
			return err
		}
	}
	return nil
}
