package infer

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"opine/internal/session"
)

// engine runs windows through a bundle's graph on one device. It is safe for concurrent use.
type engine struct {
	workers  *session.Workers
	plan     plan
	manifest *manifest
	place    placer
	budget   atomic.Int64 // The plan's tokens, or fewer since memory ran out.
	spare    sync.Pool    // Of batches, whose slices are used again.
}

// startEngine loads the plan's graph from an unpacked bundle, for some workers.
func startEngine(dir string, m *manifest, p plan, place placer, workers int, timeout time.Duration) (*engine, error) {
	var sessions []session.Session
	for len(sessions) < workers {
		s, err := openSession(dir, m, p.graph, place)
		if err != nil {
			for _, opened := range sessions {
				err = errors.Join(err, opened.Close())
			}
			return nil, err
		}
		sessions = append(sessions, s)
		if !p.ownSessions {
			sessions = slices.Repeat(sessions, workers)
		}
	}
	return newEngine(session.Start(sessions, timeout), m, p, place), nil
}

func newEngine(workers *session.Workers, m *manifest, p plan, place placer) *engine {
	e := &engine{workers: workers, plan: p, manifest: m, place: place}
	e.budget.Store(int64(p.tokens))
	e.spare.New = func() any { return &session.Batch{} }
	return e
}

// current returns the plan with today's budget. Cells fall in step with tokens, since tables take most of the memory.
func (e *engine) current() plan {
	p := e.plan
	p.tokens = int(e.budget.Load())
	p.cells = p.cells * p.tokens / e.plan.tokens
	return p
}

// run leaves the candidates in each window.
func (e *engine) run(windows []*window, padded shape, d decoder) error {
	return e.invoke(windows, padded, func(out outputs) {
		for row, w := range windows {
			w.found = d.candidates(w, out.part(row, padded.Rows))
		}
	})
}

// invoke pads windows to a shape and runs the graph. Its outputs last until read returns.
func (e *engine) invoke(windows []*window, padded shape, read func(outputs)) error {
	b := e.batch(windows, padded)
	if err := e.workers.Run(b); err != nil {
		return failedOn(padded, err) // The batch is not used again, since a hung call may still write to it.
	}
	read(outputs{b.Boxes, b.Probabilities, b.Names})
	e.spare.Put(b)
	return nil
}

// warm has every worker run a batch of padding.
func (e *engine) warm(padded shape) error {
	return failedOn(padded, e.workers.RunOnEach(func() *session.Batch { return e.batch(nil, padded) }))
}

func failedOn(padded shape, err error) error {
	if err == nil || errors.Is(err, session.ErrHung) {
		return err
	}
	return fmt.Errorf("run the model on %d sentences of %d tokens: %w", padded.Rows, padded.Tokens, err)
}

// batch returns windows, padded to a shape, with room for the graph's outputs.
func (e *engine) batch(windows []*window, padded shape) *session.Batch {
	b := e.spare.Get().(*session.Batch)
	b.Shape, b.Used = padded, len(windows)
	b.TokenIDs = filled(b.TokenIDs, b.Rows*b.Tokens, int64(e.manifest.Special.Pad))
	b.WordTokens = filled(b.WordTokens, b.Rows*b.Side, 0)
	// Attention needs a token even in a row of padding.
	b.TokenCounts, b.WordCounts = filled(b.TokenCounts, b.Rows, 1), filled(b.WordCounts, b.Rows, 1)
	for row, w := range windows {
		b.TokenCounts[row], b.WordCounts[row] = int64(len(w.tokens)), int64(len(w.wordTokens))
		for i, token := range w.tokens {
			b.TokenIDs[row*b.Tokens+i] = int64(token)
		}
		for i, position := range w.wordTokens {
			b.WordTokens[row*b.Side+i] = int64(position)
		}
	}
	rectangles := b.Rows * e.manifest.Sizes.Regions
	b.Boxes, b.Probabilities = resized(b.Boxes, rectangles*boxSize), resized(b.Probabilities, rectangles*classCount)
	if e.manifest.Format != opinionsFormat {
		b.Names = resized(b.Names, rectangles*nameCount)
	}
	return b
}

// resized returns n elements, in the array of old if they fit there.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

func filled(old []int64, n int, value int64) []int64 {
	all := resized(old, n)
	for i := range all {
		all[i] = value
	}
	return all
}

func (e *engine) close() error { return e.workers.Close() }
