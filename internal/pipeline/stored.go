package pipeline

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// copier is one process's part in a replay from stored rows.
type copier struct {
	*Pipeline
	source store.Version
	claims *claims
	queue  *queue
	// done counts the source's rows that the version is known to have.
	done  atomic.Int64
	total int64
}

// ScoreStored returns once the version has every row that source had at the call, scored anew and
// in its old place. Total is about how many those are. It passes over rows that are done, so it
// resumes and can be shared. It moves no checkpoint.
func (p *Pipeline) ScoreStored(ctx context.Context, source store.Version, total int64) error {
	c := &copier{Pipeline: p, source: source, total: total, queue: p.newQueue()}
	c.claims = &claims{ledger: p.ledger, owner: uuid.New(), lease: p.config.SessionTimeout, log: p.log}
	var renewer sync.WaitGroup
	defer renewer.Wait()
	renewing, stop := context.WithCancel(ctx)
	defer stop()
	renewer.Go(func() { c.claims.renew(renewing) })

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer c.queue.close()
		left, err := c.walk(ctx, record.ReviewKey{}, nil)
		for len(left) > 0 && err == nil { // Until their owners have stored them, or their leases have ended.
			var still, again []leftover
			err = flow.Sleep(ctx, idlePoll)
			for i := 0; i < len(left) && err == nil; i++ {
				c.done.Add(-left[i].counted)
				again, err = c.walk(ctx, left[i].after, &left[i].last)
				still = append(still, again...)
			}
			left = still
		}
		return err
	})
	c.queue.run(ctx, group, func(batch record.Batch) {
		c.claims.release()
		c.count(len(batch.Rows))
	})
	return group.Wait()
}

// leftover is the reviews after one and up to another, of which other processes had some in hand.
type leftover struct {
	after, last record.ReviewKey
	counted     int64
}

// walk sends on the rows after a review, up to another or else to the end. They count as done
// once they are stored or passed over, since those that others have will be so soon.
func (c *copier) walk(ctx context.Context, after record.ReviewKey, last *record.ReviewKey) (left []leftover, _ error) {
	for {
		var keys, lacking []store.Key
		if err := flow.Retry(ctx, c.log, "cannot list stored reviews", func() (err error) {
			if keys, err = c.db.Keys(ctx, c.source.ID, after, store.Offsets{}); err == nil {
				keys = slices.DeleteFunc(keys, func(key store.Key) bool { return last != nil && key.Compare(*last) > 0 })
				lacking, err = c.ledger.Lacking(ctx, keys)
			}
			return err
		}); err != nil || len(keys) == 0 {
			return left, err
		}
		page := leftover{after: after, last: keys[len(keys)-1].ReviewKey, counted: int64(len(keys))}
		c.count(len(keys) - len(lacking))
		busy := false
		for _, chunk := range store.Chunks(lacking) {
			others, err := c.send(ctx, chunk)
			if busy = busy || others; err != nil {
				return nil, err
			}
		}
		if after = page.last; busy {
			left = append(left, page)
		}
	}
}

// send reports whether it left some of a chunk to others.
func (c *copier) send(ctx context.Context, chunk []store.Key) (left bool, _ error) {
	var mine []store.Key
	var batch record.Batch
	if err := flow.Retry(ctx, c.log, "cannot claim stored reviews", func() (err error) {
		mine, left, err = c.claims.take(ctx, chunk)
		return err
	}); err != nil {
		return false, err
	}
	if c.count(len(chunk) - len(mine)); len(mine) == 0 {
		return left, nil
	}
	c.throttle.wait(ctx, len(mine))
	if err := flow.Retry(ctx, c.log, "cannot read stored reviews", func() (err error) {
		batch.Rows, err = c.db.Rows(ctx, c.source, store.Reviews(mine))
		return err
	}); err != nil {
		return false, err
	}
	var toScore []schemas.Review
	for i := range batch.Rows {
		row := &batch.Rows[i]
		batch.StoredBytes += record.Record{}.Size() + mine[min(i, len(mine)-1)].Bytes
		if !row.Result.Deleted && row.Result.Status != schemas.Failed { // A failed row has no text.
			row.Result = schemas.Result{Review: row.Original()}
			toScore = append(toScore, row.Result.Review)
		}
	}
	return left, c.queue.send(ctx, batch, toScore)
}

func (c *copier) count(rows int) {
	done := c.done.Add(int64(rows))
	c.progress(done, max(done, c.total))
}
