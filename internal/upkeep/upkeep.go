// Package upkeep is the one loop that keeps all that is worked out from the stored reviews up to date.
// Workers and dashboards both host it. To add a job, add a step to the list in steps.go.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/store"
)

const (
	// interval is how long a step rests once it has nothing to do. It then sleeps on until something changes.
	interval = 3 * time.Second
	// longestPause is how long a step rests once it has failed many times in a row.
	longestPause = time.Minute
	// pieceTimeout ends a piece of work on a connection that has stalled.
	pieceTimeout = 10 * time.Minute
)

// Loop runs the steps on one database, which need not exist yet.
type Loop struct {
	db    *store.DB
	steps []*task
	log   *zap.Logger
	// Failures counts those of each step. A host with metrics registers it.
	Failures *prometheus.CounterVec
}

// task is a step that one goroutine at a time may run.
type task struct {
	Step
	running sync.Mutex
}

// New starts nothing. The caller must close the loop.
func New(tools Tools) *Loop { return newLoop(tools, steps(tools)) }

func newLoop(tools Tools, steps []Step) *Loop {
	l := &Loop{db: tools.DB, log: tools.Log, Failures: prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "opine_upkeep_failures_total", Help: "Failures of a step of the upkeep, which is then tried again.",
	}, []string{"step"})}
	for _, step := range steps {
		l.steps = append(l.steps, &task{Step: step})
		l.Failures.WithLabelValues(step.Name) // A rate over a series that appears later would miss its first count.
	}
	return l
}

// Close releases what the steps have loaded. Call it once nothing runs.
func (l *Loop) Close() {
	for _, t := range l.steps {
		if t.Close != nil {
			t.Close()
		}
	}
}

// Start keeps the active version up to date until stop is called, which waits for the steps to end.
// Each step runs by itself, so one that fails or is slow holds up no other.
func (l *Loop) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for l.db.CheckMigrated(ctx) != nil { // The host says why, or is migrating it.
			if flow.Sleep(ctx, interval) != nil {
				return
			}
		}
		pulse := newPulse()
		running.Go(func() { pulse.watch(ctx, l.db) })
		for _, t := range l.steps {
			running.Go(func() { l.repeat(ctx, t, pulse) })
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// repeat runs a step until ctx ends, or until the database turns out to be one that this process may only read.
func (l *Loop) repeat(ctx context.Context, t *task, pulse *pulse) {
	afterFailure, changed, idle := interval, pulse.next(), false
	for pause := time.Duration(0); flow.Sleep(ctx, pause) == nil; {
		if idle {
			await(ctx, changed)
			changed = pulse.next() // What changes from here on, the step may miss in this round.
		}
		pause, idle = interval, false
		version, err := l.db.ActiveVersion(ctx)
		if err != nil { // No worker has run yet, or there is an outage, which the host reports.
			continue
		}
		start := time.Now()
		more, err := l.do(ctx, t, version)
		idle = !more && err == nil
		switch {
		case ctx.Err() != nil:
			return
		case store.Forbidden(err):
			l.log.Warn("leaving a step of the upkeep to the workers, since this database user may not write",
				zap.String("step", t.Name), zap.Error(err))
			return
		case err != nil:
			l.log.Warn("a step of the upkeep failed", zap.String("step", t.Name), zap.Error(err),
				zap.Duration("retry_in", afterFailure))
			if pause = afterFailure; !outage(err) { // After an outage the figures should be back at once.
				afterFailure = min(2*afterFailure, longestPause)
			}
		case t.Unhurried:
			pause, afterFailure = max(interval, 9*time.Since(start)), interval
		case more:
			pause, afterFailure = 0, interval
		default:
			pause, afterFailure = max(interval, t.Rest, l.makingRoom(t, time.Since(start))), interval
		}
	}
}

// makingRoom is the rest by which a step that has caught up leaves a slow database to the workers and the pages.
// It only counts where a piece of work takes seconds. The figures rest least, since every page waits for them.
func (l *Loop) makingRoom(t *task, took time.Duration) time.Duration {
	if t == l.steps[0] {
		return min(took, longestSleep)
	}
	return min(4*took, longestSleep)
}

// Finish returns once every step has done all that was waiting for a version, active or not. It waits out an
// outage. After any other failure it still finishes the other steps, and then returns that.
func (l *Loop) Finish(ctx context.Context, version store.Version) error {
	var errs []error
	for _, t := range l.steps {
		err := l.finish(ctx, t, version)
		if err == nil && t.Rest > 0 { // That may only have ended work which it had begun before this call.
			err = l.finish(ctx, t, version)
		}
		errs = append(errs, err)
		// The first step counts, and each of the others may change what there is to count.
		if first := l.steps[0]; t != first && errs[0] == nil {
			errs[0] = l.finish(ctx, first, version)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(errs...)
}

func (l *Loop) finish(ctx context.Context, t *task, version store.Version) error {
	for more := true; more; {
		if err := flow.Retry(ctx, l.log, "cannot finish the upkeep", func() (err error) {
			if more, err = l.do(ctx, t, version); err != nil && !outage(err) {
				return flow.Permanent(err)
			}
			return err
		}); err != nil {
			return fmt.Errorf("upkeep of %s: %w", t.Name, err)
		}
	}
	return nil
}

// do runs one piece of a step, and counts its failure.
func (l *Loop) do(ctx context.Context, t *task, version store.Version) (more bool, _ error) {
	t.running.Lock()
	defer t.running.Unlock()
	piece, cancel := context.WithTimeout(ctx, pieceTimeout)
	defer cancel()
	more, err := t.Do(piece, version)
	if err != nil && ctx.Err() == nil {
		l.Failures.WithLabelValues(t.Name).Inc()
	}
	return more, err
}

func outage(err error) bool { return store.Outage(err) || kafka.Outage(err) }
