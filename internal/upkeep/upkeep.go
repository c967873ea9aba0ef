// Package upkeep is the one loop that keeps all that is worked out from the stored reviews up to date.
// Workers and dashboards both host it. To add a job, add a step to the list in steps.go.
package upkeep

import (
	"cmp"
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
	// A step that has caught up rests restPerWork times as long as that took, so it uses a tenth of the time and
	// leaves a slow database to the workers and the pages. The rest is within these bounds.
	// Five steps wake after every pass of the figures. Each of those rests longer, so that they share a tenth.
	restPerWork          = 9
	restPerWorkOnFigures = 49
	shortestRest         = 3 * time.Second
	usualLongestRest     = 15 * time.Second
	// longestSleep wakes a step although nothing has changed, for work that falls due with time alone.
	longestSleep = 30 * time.Second
	// longestPause is how long a step rests once it has failed many times in a row.
	longestPause = time.Minute
	// forbiddenPause is how long a step rests that lacks a grant, which may yet be given.
	forbiddenPause = 5 * time.Minute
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
	// woken holds a value once an input has changed.
	woken   chan struct{}
	running sync.Mutex
	// underWay is set between the pieces of one round of work.
	underWay bool
}

// New starts nothing. The caller must close the loop.
func New(tools Tools) *Loop { return newLoop(tools, steps(tools)) }

func newLoop(tools Tools, steps []Step) *Loop {
	l := &Loop{db: tools.DB, log: tools.Log, Failures: prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "opine_upkeep_failures_total", Help: "Failures of a step of the upkeep, which is then tried again.",
	}, []string{"step"})}
	for _, step := range steps {
		l.steps = append(l.steps, &task{Step: step, woken: make(chan struct{}, 1)})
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

// Start keeps the active version up to date, from after a delay until stop is called, which waits for the steps to
// end. Each step runs by itself, so one that fails or is slow holds up no other.
func (l *Loop) Start(ctx context.Context, delay time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		// If it is not migrated, the host says why, or is migrating it.
		for pause := delay; flow.Sleep(ctx, pause) == nil && l.db.CheckMigrated(ctx) != nil; {
			pause = shortestRest
		}
		pulse := &pulse{db: l.db}
		for _, t := range l.steps {
			running.Go(func() { l.repeat(ctx, t, pulse) })
		}
		for ; ctx.Err() == nil; _ = flow.Sleep(ctx, pulseInterval) {
			l.wake(pulse.take(ctx))
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// wake tells the steps that read what has changed. One that is at work hears of it afterwards.
func (l *Loop) wake(changed Input) {
	for _, t := range l.steps {
		if changed&(t.Reads|versionLog) != 0 {
			select {
			case t.woken <- struct{}{}:
			default:
			}
		}
	}
}

// repeat runs a step until ctx ends.
func (l *Loop) repeat(ctx context.Context, t *task, pulse *pulse) {
	afterFailure := shortestRest
	var err error
	for pause := time.Duration(0); flow.Sleep(ctx, pause) == nil; {
		if err == nil {
			select {
			case <-t.woken:
			case <-time.After(longestSleep):
			case <-ctx.Done():
				return
			}
		}
		start := time.Now()
		switch err = l.catchUp(ctx, t, pulse); {
		case ctx.Err() != nil:
			return
		case store.Forbidden(err):
			if pause != forbiddenPause {
				l.log.Warn("leaving a step of the upkeep to the workers, since this database user may not write",
					zap.String("step", t.Name), zap.Error(err))
			}
			pause = forbiddenPause
		case err != nil:
			l.log.Warn("a step of the upkeep failed", zap.String("step", t.Name), zap.Error(err),
				zap.Duration("retry_in", afterFailure))
			if pause = afterFailure; !outage(err) { // After an outage the figures should be back at once.
				afterFailure = min(2*afterFailure, longestPause)
			}
		default:
			pause, afterFailure = t.rest(time.Since(start)), shortestRest
		}
	}
}

// rest returns how long a step rests that took some time to catch up.
func (s Step) rest(took time.Duration) time.Duration {
	rest := restPerWork * took
	if s.Reads == Figures {
		rest = restPerWorkOnFigures * took
	}
	return min(max(rest, shortestRest), cmp.Or(s.LongestRest, usualLongestRest))
}

// catchUp runs a step until no more is waiting for the active version, or the pulse knows of none.
func (l *Loop) catchUp(ctx context.Context, t *task, pulse *pulse) error {
	for version := pulse.active.Load(); version != nil && ctx.Err() == nil; version = pulse.active.Load() {
		if more, _, err := l.do(ctx, t, *version); !more || err != nil {
			return err
		}
	}
	return nil
}

// Finish returns once every step has done all that was waiting for a version, active or not. It waits out an
// outage. After any other failure it still finishes the other steps, and then returns that.
func (l *Loop) Finish(ctx context.Context, version store.Version) error {
	var errs []error
	var countErr error
	stale := true
	count := func() {
		if stale && countErr == nil {
			countErr, stale = l.finish(ctx, l.steps[0], version), false
		}
	}
	for _, t := range l.steps[1:] {
		if t.Reads&Figures != 0 {
			count()
		}
		errs = append(errs, l.finish(ctx, t, version))
		stale = stale || t.Recounts
	}
	if count(); ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(countErr, errors.Join(errs...))
}

// finish runs a step to the end of a round that began during this call.
func (l *Loop) finish(ctx context.Context, t *task, version store.Version) error {
	for more, begun := true, false; more || !begun; {
		if err := flow.Retry(ctx, l.log, "cannot finish the upkeep", func() (err error) {
			var first bool
			more, first, err = l.do(ctx, t, version)
			if begun = begun || first; err != nil && !outage(err) {
				return flow.Permanent(err)
			}
			return err
		}); err != nil {
			return fmt.Errorf("upkeep of %s: %w", t.Name, err)
		}
	}
	return nil
}

// do runs one piece of a step, and counts its failure. It also reports whether the piece was the first of a round.
func (l *Loop) do(ctx context.Context, t *task, version store.Version) (more, first bool, _ error) {
	t.running.Lock()
	defer t.running.Unlock()
	piece, cancel := context.WithTimeout(ctx, pieceTimeout)
	defer cancel()
	more, err := t.Do(piece, version)
	if err != nil && ctx.Err() == nil {
		l.Failures.WithLabelValues(t.Name).Inc()
	}
	first, t.underWay = !t.underWay, more || err != nil
	return more, first, err
}

func outage(err error) bool { return store.Outage(err) || kafka.Outage(err) }
