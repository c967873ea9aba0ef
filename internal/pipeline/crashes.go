package pipeline

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

const (
	// startsBeforeSearch is how often workers may start from one checkpoint without moving it,
	// before the next one searches the partition for the cause.
	startsBeforeSearch = 2
	// batchesToSearch is more than a worker can have had in its queue when it crashed.
	batchesToSearch = 256
	// crashesBeforeSetAside on one record by itself keep that record from the model.
	crashesBeforeSetAside = 3
	// crashesBeforeNotDecoded keep it from the decoder too, which must then be what crashes.
	crashesBeforeNotDecoded = crashesBeforeSetAside + 2
)

// setAsideReason starts the reason in the dead letter of a record that was set aside. Stored letters have it too.
const setAsideReason = "workers died on this record"

// CrashesWorkers reports whether the letter's record was set aside, so that a retry is likely to end the process.
func CrashesWorkers(letter record.DeadLetter) bool {
	return strings.HasPrefix(letter.Reason, setAsideReason)
}

// crashFinder finds a record that ends one worker after another, by a crash or a hang that no error reports,
// and sets it aside as a dead letter.
//
// A worker that crashes can write nothing. So each saves an attempt before it tries something, and marks it as
// survived afterwards. The next worker looks at the attempts without that mark, and narrows the search:
// from a partition to one batch at a time, and from a batch to one record at a time.
type crashFinder struct {
	ledger  store.Ledger
	decoder *decoder
	scorer  *infer.Scorer
	// awaitIdleModel returns once the model has nothing else to do, so that a crash can have no other cause.
	awaitIdleModel func(context.Context) error
	log            *zap.Logger
	searches       map[record.Partition]*search
}

// search is what is known of the crashes in one partition.
type search struct {
	// crashes are the attempts that had not finished when this worker started on the partition.
	crashes []store.Attempt
	// batchesLeft is how many more batches to score one at a time. Normally it is zero from the start.
	batchesLeft int
}

func newCrashFinder(
	ledger store.Ledger,
	decoder *decoder,
	scorer *infer.Scorer,
	awaitIdleModel func(context.Context) error,
	log *zap.Logger,
) *crashFinder {
	return &crashFinder{
		ledger:         ledger,
		decoder:        decoder,
		scorer:         scorer,
		awaitIdleModel: awaitIdleModel,
		log:            log,
		searches:       map[record.Partition]*search{},
	}
}

// suspects reports whether a batch may be what earlier workers crashed on. Call it for every batch,
// since it also saves each start on a partition.
func (c *crashFinder) suspects(ctx context.Context, batch record.Batch) (bool, error) {
	if batch.StartsPartition {
		delete(c.searches, batch.Partition)
	}
	if len(batch.Records) == 0 {
		return false, nil
	}
	if c.searches[batch.Partition] == nil {
		if err := c.startPartition(ctx, batch.Partition, batch.From.Next); err != nil {
			return false, err
		}
	}
	s := c.searches[batch.Partition]
	return s.batchesLeft > 0 || s.crashedOn(batch), nil
}

// startPartition looks up how earlier starts from a checkpoint went, and saves this one.
func (c *crashFinder) startPartition(ctx context.Context, partition record.Partition, from int64) error {
	s := &search{}
	err := flow.Retry(ctx, c.log, "cannot read earlier attempts", func() (err error) {
		s.crashes, err = c.ledger.UnfinishedAttempts(ctx, partition, from)
		return err
	})
	if err != nil {
		return err
	}
	starts := s.count(store.OfPartition, from, from+1)
	if starts >= startsBeforeSearch {
		s.batchesLeft = batchesToSearch
		c.log.Warn("scoring a partition one batch at a time, because earlier starts stored nothing of it",
			zap.Stringer("partition", partition), zap.Int64("offset", from), zap.Int("starts", starts))
	}
	c.searches[partition] = s
	return c.save(ctx, partition, store.Attempt{ID: uuid.New(), Scope: store.OfPartition, From: from, To: from + 1})
}

// isolate decodes and scores a suspect batch while the model does nothing else. If a worker has crashed
// on the batch even so, it takes one record at a time.
func (c *crashFinder) isolate(ctx context.Context, batch *record.Batch) error {
	s := c.searches[batch.Partition]
	s.batchesLeft = max(0, s.batchesLeft-1)
	if err := c.awaitIdleModel(ctx); err != nil {
		return err
	}
	if !s.crashedOn(*batch) {
		attempt := store.Attempt{Scope: store.OfBatch, From: batch.From.Next, To: batch.Checkpoint.Next}
		return c.try(ctx, attempt, batch, 0)
	}
	for _, r := range batch.Records {
		alone := record.Batch{Partition: batch.Partition, Records: []record.Record{r}}
		attempt := store.Attempt{Scope: store.OfRecord, From: r.Offset, To: r.Offset + 1}
		if err := c.try(ctx, attempt, &alone, s.count(store.OfRecord, attempt.From, attempt.To)); err != nil {
			return err
		}
		batch.Rows = append(batch.Rows, alone.Rows...)
		batch.DeadLetters = append(batch.DeadLetters, alone.DeadLetters...)
		batch.Skipped += alone.Skipped
	}
	return nil
}

// try saves an attempt, scores the batch or sets it aside, and marks the attempt as survived.
// crashes is how many workers have crashed on exactly this batch.
func (c *crashFinder) try(ctx context.Context, attempt store.Attempt, batch *record.Batch, crashes int) error {
	attempt.ID = uuid.New()
	err := c.save(ctx, batch.Partition, attempt)
	if err != nil {
		return err
	}
	if crashes < crashesBeforeSetAside {
		err = decodeAndScore(ctx, c.decoder, c.scorer, batch)
	} else {
		err = c.setAside(ctx, batch, crashes)
	}
	if err != nil {
		return err
	}
	attempt.Survived = true
	return c.save(ctx, batch.Partition, attempt)
}

// setAside makes a dead letter of a batch's one record, without the model. It still decodes the record if it can,
// so that the letter names its review.
func (c *crashFinder) setAside(ctx context.Context, alone *record.Batch, crashes int) error {
	reason := fmt.Sprintf("%s %d times", setAsideReason, crashes)
	if crashes >= crashesBeforeNotDecoded {
		withoutID := record.Row{Position: alone.Records[0].Position, BackfillOf: c.decoder.backfillOf(alone.Partition)}
		alone.DeadLetters = []record.DeadLetter{
			{Record: alone.Records[0], ReviewKey: withoutID.ReviewKey(), Reason: reason},
		}
		return nil
	}
	if err := c.decoder.decode(ctx, alone); err != nil {
		return err
	}
	var failures []schemas.Result
	for _, review := range unscoredReviews(*alone) {
		review.Title, review.Text = "", ""
		failures = append(failures, schemas.Result{Review: review, Status: schemas.Failed, Reason: reason})
	}
	attachResults(alone, failures)
	return nil
}

func (c *crashFinder) save(ctx context.Context, partition record.Partition, attempt store.Attempt) error {
	return flow.Retry(ctx, c.log, "cannot note an attempt", func() error {
		return c.ledger.SaveAttempt(ctx, partition, attempt)
	})
}

// crashedOn reports whether a worker has crashed while it had only records of this batch in the model.
func (s *search) crashedOn(batch record.Batch) bool {
	from, to := batch.From.Next, batch.Checkpoint.Next
	return s.count(store.OfBatch, from, to)+s.count(store.OfRecord, from, to) > 0
}

// count returns how many crashes of a scope overlap some offsets.
func (s *search) count(scope string, from, to int64) (n int) {
	for _, crash := range s.crashes {
		if crash.Scope == scope && crash.From < to && from < crash.To {
			n++
		}
	}
	return n
}
