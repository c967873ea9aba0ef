package pipeline

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// ScoreStored fills the version from the rows of another, in place of the topics. It returns once every row that
// the other had at the call is scored anew and stored at its old position. total is about how many those are.
// It passes over rows that are done, so it resumes after a kill and processes can share it. It moves no checkpoint.
func (p *Pipeline) ScoreStored(ctx context.Context, from store.Version, total int64) error {
	reader := &rowReader{
		db:       p.db,
		from:     from,
		ledger:   p.ledger,
		claims:   &claims{ledger: p.ledger, owner: uuid.New(), lease: p.config.SessionTimeout, log: p.log},
		throttle: p.throttle,
		out:      newQueue(p.config.QueueBytes, p.monitor.queue),
		progress: func(done int64) { p.progress(done, max(done, total)) },
		log:      p.log,
	}
	var renewer sync.WaitGroup
	defer renewer.Wait()
	renewing, stop := context.WithCancel(ctx)
	defer stop()
	renewer.Go(func() { reader.claims.renew(renewing) })

	scored := make(chan record.Batch)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return reader.run(ctx) })
	group.Go(func() error { return p.score(ctx, reader.out, scored) })
	group.Go(func() error { return p.store(ctx, scored, reader.stored) })
	return group.Wait()
}

// rowReader takes the place of fetching and decoding in a replay from stored rows.
type rowReader struct {
	db *store.DB
	// from is the version that is read, and ledger belongs to the one that is filled.
	from     store.Version
	ledger   store.Ledger
	claims   *claims
	throttle *throttle
	out      *queue
	// done counts the rows that are stored or were passed over, and progress is told each new count.
	done     atomic.Int64
	progress func(done int64)
	log      *zap.Logger
}

// page is a run of reviews in key order: those past after, up to and with last.
type page struct {
	after, last record.ReviewKey
	rows        int64
}

// run sends every row that the version lacks and no other process has claimed. It then comes back to the pages
// with claimed rows, until their owners have stored them or the claims have expired.
func (r *rowReader) run(ctx context.Context) error {
	defer r.out.close()
	contested, err := r.sendPages(ctx, record.ReviewKey{}, nil)
	if err != nil {
		return err
	}
	for len(contested) > 0 {
		if err := flow.Sleep(ctx, idlePoll); err != nil {
			return err
		}
		var still []page
		for _, p := range contested {
			r.done.Add(-p.rows) // They are about to be counted again.
			again, err := r.sendPages(ctx, p.after, &p.last)
			if err != nil {
				return err
			}
			still = append(still, again...)
		}
		contested = still
	}
	return nil
}

// sendPages sends the rows past after, up to last or else to the end.
// It returns the pages in which it left rows to other processes.
func (r *rowReader) sendPages(
	ctx context.Context, after record.ReviewKey, last *record.ReviewKey,
) (contested []page, _ error) {
	for {
		keys, lacking, err := r.listPage(ctx, after, last)
		if err != nil || len(keys) == 0 {
			return contested, err
		}
		current := page{after: after, last: keys[len(keys)-1].ReviewKey, rows: int64(len(keys))}
		r.count(len(keys) - len(lacking))
		leftAny := false
		for _, chunk := range store.Chunks(lacking) {
			left, err := r.sendChunk(ctx, chunk)
			if err != nil {
				return nil, err
			}
			leftAny = leftAny || left
		}
		if leftAny {
			contested = append(contested, current)
		}
		after = current.last
	}
}

// listPage returns the keys of the next page, and those of them that the version lacks.
func (r *rowReader) listPage(
	ctx context.Context, after record.ReviewKey, last *record.ReviewKey,
) (keys, lacking []store.Key, err error) {
	err = flow.Retry(ctx, r.log, "cannot list stored reviews", func() (err error) {
		keys, err = r.db.Keys(ctx, r.from.ID, after, store.Offsets{})
		if err != nil {
			return err
		}
		if last != nil {
			keys = slices.DeleteFunc(keys, func(key store.Key) bool { return key.Compare(*last) > 0 })
		}
		lacking, err = r.ledger.Lacking(ctx, keys)
		return err
	})
	return keys, lacking, err
}

// sendChunk claims what it can of a chunk, and sends that on as one batch.
// It reports whether it left rows to other processes.
func (r *rowReader) sendChunk(ctx context.Context, chunk []store.Key) (left bool, _ error) {
	var mine []store.Key
	err := flow.Retry(ctx, r.log, "cannot claim stored reviews", func() (err error) {
		mine, left, err = r.claims.take(ctx, chunk)
		return err
	})
	if err != nil {
		return false, err
	}
	r.count(len(chunk) - len(mine))
	if len(mine) == 0 {
		return left, nil
	}
	r.throttle.wait(ctx, len(mine))
	var batch record.Batch
	err = flow.Retry(ctx, r.log, "cannot read stored reviews", func() (err error) {
		batch.Rows, err = r.db.Rows(ctx, r.from, store.Reviews(mine))
		return err
	})
	if err != nil {
		return false, err
	}
	for i := range batch.Rows {
		row := &batch.Rows[i]
		batch.StoredBytes += record.Record{}.Size() + mine[min(i, len(mine)-1)].Bytes
		// A deleted or failed row has no text, and is copied as it is.
		if !row.Result.Deleted && row.Result.Status != schemas.Failed {
			row.Result = schemas.Result{Review: row.Original()}
		}
	}
	return left, r.out.send(ctx, batch)
}

// stored ends the claim on a batch that sendChunk sent.
func (r *rowReader) stored(batch record.Batch) {
	r.claims.release()
	r.count(len(batch.Rows))
}

func (r *rowReader) count(rows int) { r.progress(r.done.Add(int64(rows))) }
