// Package sink writes scored batches to ClickHouse. It is a stage of opine's pipeline, and not
// meant for other programs.
package sink

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

// flushBytes is how many bytes of records are inserted without waiting for more, which bounds memory.
const flushBytes = 4 << 20

// Config holds a Writer's settings.
type Config struct {
	// Version is the version that the rows belong to.
	Version store.Version
	// FlushInterval is how long rows wait for others. Each insert makes a part that ClickHouse
	// must merge, so about a second suits it. Zero inserts every batch by itself.
	FlushInterval time.Duration
	// DeadLetterTopic, if not nil, gets a copy of each dead letter, at least once.
	DeadLetterTopic *kafka.Client
	// OutputTopics get each result at least once. They are keyed by the topic that is read.
	OutputTopics map[string]*kafka.Client
	// Took, if not nil, is told how long each write took.
	Took func(time.Duration)
}

// Writer stores batches, and then their checkpoints.
type Writer struct {
	config Config
	db     *store.DB
	log    *zap.Logger
}

// New returns a Writer to a migrated database.
func New(config Config, db *store.DB, log *zap.Logger) *Writer {
	return &Writer{config: config, db: db, log: log}
}

// Run stores the batches from in until it is closed, and calls stored for each, in order, once
// ClickHouse has confirmed its rows and its checkpoint. It waits out an outage, and takes no
// batches meanwhile. A replay of stored rows sends batches without a partition, which move no checkpoint.
func (w *Writer) Run(ctx context.Context, in <-chan record.Batch, stored func(record.Batch)) error {
	for open := true; open; {
		var batches []record.Batch
		batches, open = w.gather(ctx, in)
		if err := ctx.Err(); err != nil {
			return err
		}
		began := time.Now()
		if err := w.write(ctx, batches); err != nil {
			return err
		}
		if w.config.Took != nil {
			w.config.Took(time.Since(began))
		}
		for _, b := range batches {
			stored(b)
		}
	}
	return nil
}

// gather returns the batches for one insert, and whether more can follow.
func (w *Writer) gather(ctx context.Context, in <-chan record.Batch) (batches []record.Batch, open bool) {
	var due <-chan time.Time
	for size := 0; size < flushBytes; {
		select {
		case b, open := <-in:
			if !open {
				return batches, false
			}
			batches = append(batches, b)
			if due == nil {
				due = time.After(w.config.FlushInterval)
			}
			size += b.Size()
			for _, row := range b.Rows {
				size += len(row.Columns) // These may come from an earlier record, which b.Size does not count.
			}
		case <-due:
			return batches, true
		case <-ctx.Done():
			return nil, false
		}
	}
	return batches, true
}

// write stores the checkpoints last, so a crash at any point only repeats work. Every step can
// be repeated too, which is the only answer to an insert whose reply was lost.
//
// The rows come just before, because a record that is delivered again may be passed over once a
// later row of its review is stored.
func (w *Writer) write(ctx context.Context, batches []record.Batch) error {
	if err := w.publishMissed(ctx, batches); err != nil {
		return err
	}
	if err := w.settle(ctx, batches); err != nil {
		return err
	}
	ledger := w.db.Ledger(w.config.Version.ID)
	return w.persist(ctx, batches, ledger.SaveIncidents, w.insertLetters, w.copyLetters, w.insertJournal,
		w.publish, w.insertRows, w.notePublished, ledger.Advance)
}

// Mend stores what a retry made of dead letters, and moves no checkpoint. The letters go last,
// so that none is marked as resolved before its row is there.
func (w *Writer) Mend(ctx context.Context, batch record.Batch) error {
	batches := []record.Batch{batch}
	if err := w.settle(ctx, batches); err != nil {
		return err
	}
	return w.persist(ctx, batches, w.insertJournal, w.publish, w.insertRows, w.insertLetters)
}

// persist takes each step until it succeeds. Erasures are looked up before every try, however long an outage lasts.
func (w *Writer) persist(
	ctx context.Context, batches []record.Batch, steps ...func(context.Context, []record.Batch) error,
) error {
	return flow.Retry(ctx, w.log, "cannot store results", func() error {
		attempt, cancel := context.WithTimeout(ctx, store.QueryTimeout)
		defer cancel()
		err := w.honourErasures(attempt, batches)
		for err == nil && len(steps) > 0 {
			err = steps[0](attempt, batches)
			if err == nil {
				steps = steps[1:]
			}
		}
		if errors.Is(err, store.ErrBadRow) {
			return flow.Permanent(err)
		}
		return err
	})
}

// honourErasures empties the rows of erased reviews, and drops their dead letters and journal entries.
func (w *Writer) honourErasures(ctx context.Context, batches []record.Batch) error {
	var reviews []record.ReviewKey
	for _, b := range batches {
		for _, row := range b.Rows {
			reviews = append(reviews, row.ReviewKey())
		}
		for _, e := range b.Journal {
			reviews = append(reviews, e.OwnerKey())
		}
		for _, letter := range b.DeadLetters {
			reviews = append(reviews, letter.ErasureKeys()...)
		}
	}
	erased, err := w.db.Erased(ctx, reviews)
	if err != nil || len(erased) == 0 {
		return err
	}
	for i, b := range batches {
		for j, row := range b.Rows {
			if erased[row.ReviewKey()] {
				b.Rows[j] = row.Erasure()
			}
		}
		batches[i].Journal = slices.DeleteFunc(b.Journal, func(e record.Entry) bool { return erased[e.OwnerKey()] })
		batches[i].DeadLetters = slices.DeleteFunc(slices.Clone(b.DeadLetters), func(letter record.DeadLetter) bool {
			return slices.ContainsFunc(letter.ErasureKeys(), func(name record.ReviewKey) bool { return erased[name] })
		})
	}
	return nil
}

func (w *Writer) insertRows(ctx context.Context, batches []record.Batch) error {
	return w.db.InsertRows(ctx, w.config.Version.ID, rowsOf(batches))
}

func rowsOf(batches []record.Batch) []record.Row {
	count := 0
	for _, b := range batches {
		count += len(b.Rows) + len(b.Implied)
	}
	rows := make([]record.Row, 0, count)
	for _, b := range batches {
		rows = append(append(rows, b.Rows...), b.Implied...)
	}
	return rows
}
