package infer

import (
	"context"
	"slices"
	"time"
)

// waiter is a window in a bucket.
type waiter struct {
	window *window
	job    *job
	since  time.Time
}

// buckets gathers windows of one length, from any number of reviews, into batches.
type buckets struct {
	plan    plan
	current func() plan // Its budget can fall.
	maxWait time.Duration
	queues  [][]waiter // For each bucket, oldest first.
	// hurried is the last moment at which no more windows could come. Those from before it are due.
	hurried time.Time
}

func newBuckets(current func() plan, maxWait time.Duration) *buckets {
	p := current()
	return &buckets{plan: p, current: current, maxWait: maxWait, queues: make([][]waiter, len(p.lengths))}
}

// run sorts the windows of jobs into buckets, and offers a batch whenever one is due.
// A batch is cut only when a runner takes it, so batches grow while the runners are busy.
// A nil job says that nothing more will come until some windows are done.
func (b *buckets) run(ctx context.Context, jobs <-chan *job, batches chan<- []waiter) error {
	defer close(batches)
	timer := time.NewTimer(b.maxWait)
	defer timer.Stop()
	for {
		var (
			offer chan<- []waiter
			batch []waiter
			alarm <-chan time.Time
		)
		b.plan = b.current()
		bucket, wait := b.next(time.Now())
		switch {
		case bucket < 0 && jobs == nil:
			return nil
		case bucket >= 0 && wait == 0:
			queue := b.queues[bucket]
			offer, batch = batches, slices.Clip(queue[:min(len(queue), b.plan.full(bucket).Rows)])
		case bucket >= 0:
			timer.Reset(wait)
			alarm = timer.C
		}
		select {
		case j, open := <-jobs:
			if !open {
				jobs = nil
			}
			if j == nil {
				b.hurried = time.Now()
			} else {
				b.add(j, time.Now())
			}
		case offer <- batch:
			// A copy, so that the queue's array does not keep finished jobs alive.
			b.queues[bucket] = slices.Clone(b.queues[bucket][len(batch):])
		case <-alarm:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (b *buckets) add(j *job, now time.Time) {
	for _, w := range j.windows {
		bucket := b.plan.bucket(w)
		b.queues[bucket] = append(b.queues[bucket], waiter{window: w, job: j, since: now})
	}
}

// next returns the bucket that is due first and the time until then, or -1 if all are empty.
// A bucket is due when it is full, hurried or past its deadline. Of those, the oldest goes first.
func (b *buckets) next(now time.Time) (bucket int, wait time.Duration) {
	bucket = -1
	for i, queue := range b.queues {
		if len(queue) == 0 {
			continue
		}
		due := max(0, b.maxWait-now.Sub(queue[0].since))
		if !queue[0].since.After(b.hurried) || len(queue) >= b.plan.full(i).Rows {
			due = 0
		}
		if bucket < 0 || due < wait || due == wait && queue[0].since.Before(b.queues[bucket][0].since) {
			bucket, wait = i, due
		}
	}
	return bucket, wait
}
