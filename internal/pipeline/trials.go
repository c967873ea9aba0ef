package pipeline

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

const (
	// suspectStarts from one checkpoint, none of which moved it, put a partition on trial.
	suspectStarts = 2
	// trialBatches reach further than a worker can be ahead of its checkpoint with the model's queue.
	trialBatches = 256
	// guiltyDeaths on a record alone keep it from the model, and two more keep it from being decoded.
	guiltyDeaths    = 3
	undecodedDeaths = guiltyDeaths + 2
)

// killerReason starts the reason of a record that was found guilty.
const killerReason = "workers died on this record"

// trials finds a record that kills worker after worker, by a crash or a hang that no error reports.
// A worker that dies can write nothing, so each writes down what it is about to try, and narrows
// what its predecessors never came back from: a partition, a batch, a record.
type trials struct {
	*Pipeline
	// quiet returns once the model has nothing else to do, so that a death can have no other cause.
	quiet      func(context.Context) error
	partitions map[record.Partition]*suspicion
}

// suspicion is what is known against a partition since this worker started on it.
type suspicion struct {
	deaths []store.Attempt
	// batches is how many more are on trial.
	batches int
}

func newTrials(p *Pipeline, quiet func(context.Context) error) *trials {
	return &trials{Pipeline: p, quiet: quiet, partitions: map[record.Partition]*suspicion{}}
}

// decode is [Pipeline.decode], but scores a batch that is on trial itself.
func (t *trials) decode(ctx context.Context, batch *record.Batch) (_ []schemas.Review, err error) {
	if batch.StartsPartition {
		delete(t.partitions, batch.Partition)
	}
	if len(batch.Records) == 0 {
		return nil, nil
	}
	s := t.partitions[batch.Partition]
	if s == nil {
		if s, err = t.begin(ctx, batch.Partition, batch.From.Next); err != nil {
			return nil, err
		}
		t.partitions[batch.Partition] = s
	}
	from, to := batch.From.Next, batch.Checkpoint.Next
	narrowed := s.count(store.OfBatch, from, to)+s.count(store.OfRecord, from, to) > 0
	if s.batches == 0 && !narrowed {
		return t.Pipeline.decode(ctx, batch)
	}
	s.batches = max(0, s.batches-1)
	if err := t.quiet(ctx); err != nil {
		return nil, err
	}
	if !narrowed {
		return nil, t.try(ctx, batch.Partition, store.Attempt{Scope: store.OfBatch, From: from, To: to}, func() error { return t.score(ctx, batch) })
	}
	for _, r := range batch.Records {
		alone := record.Batch{Partition: batch.Partition, Records: []record.Record{r}}
		if err := t.try(ctx, batch.Partition, store.Attempt{Scope: store.OfRecord, From: r.Offset, To: r.Offset + 1}, func() error {
			return t.sentence(ctx, &alone, s.count(store.OfRecord, r.Offset, r.Offset+1))
		}); err != nil {
			return nil, err
		}
		batch.Rows, batch.DeadLetters = append(batch.Rows, alone.Rows...), append(batch.DeadLetters, alone.DeadLetters...)
		batch.Skipped += alone.Skipped
	}
	return nil, nil
}

// begin notes a start from a checkpoint, and looks up how the earlier ones went.
func (t *trials) begin(ctx context.Context, partition record.Partition, from int64) (*suspicion, error) {
	s := &suspicion{}
	if err := flow.Retry(ctx, t.log, "cannot read earlier attempts", func() (err error) {
		s.deaths, err = t.ledger.UnfinishedAttempts(ctx, partition, from)
		return err
	}); err != nil {
		return nil, err
	}
	if starts := s.count(store.OfPartition, from, from+1); starts >= suspectStarts {
		s.batches = trialBatches
		t.log.Warn("scoring a partition one batch at a time, because earlier starts stored nothing of it",
			zap.Stringer("partition", partition), zap.Int64("offset", from), zap.Int("starts", starts))
	}
	return s, t.note(ctx, partition, store.Attempt{ID: uuid.New(), Scope: store.OfPartition, From: from, To: from + 1})
}

// count returns the deaths of a scope that touch some offsets.
func (s *suspicion) count(scope string, from, to int64) (n int) {
	for _, death := range s.deaths {
		if death.Scope == scope && death.From < to && from < death.To {
			n++
		}
	}
	return n
}

func (t *trials) try(ctx context.Context, partition record.Partition, attempt store.Attempt, work func() error) error {
	attempt.ID = uuid.New()
	if err := t.note(ctx, partition, attempt); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	attempt.Survived = true
	return t.note(ctx, partition, attempt)
}

func (t *trials) note(ctx context.Context, partition record.Partition, attempt store.Attempt) error {
	return flow.Retry(ctx, t.log, "cannot note an attempt", func() error { return t.ledger.SaveAttempt(ctx, partition, attempt) })
}

// sentence scores a batch of one record, or makes a dead letter of it.
func (t *trials) sentence(ctx context.Context, alone *record.Batch, deaths int) error {
	if deaths < guiltyDeaths {
		return t.score(ctx, alone)
	}
	reason := fmt.Sprintf("%s %d times", killerReason, deaths)
	if deaths >= undecodedDeaths {
		row := record.Row{Position: alone.Records[0].Position, BackfillOf: t.decoder.topics[alone.Partition.Topic].BackfillOf}
		alone.DeadLetters = []record.DeadLetter{{Record: alone.Records[0], ReviewKey: row.ReviewKey(), Reason: reason}}
		return nil
	}
	toScore, err := t.Pipeline.decode(ctx, alone)
	if len(toScore) > 0 {
		toScore[0].Title, toScore[0].Text = "", ""
		attach(alone, []schemas.Result{{Review: toScore[0], Status: schemas.Failed, Reason: reason}})
	}
	return err
}
