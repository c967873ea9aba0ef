package infer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.uber.org/zap"

	"opine/internal/session"
)

// settle gives each of one bucket's windows its candidates, or the error that is its own fault.
// What it returns is the device's fault, and no review is blamed for it.
func (s *Scorer) settle(windows []*window) error {
	p := s.engine.current()
	if len(windows) > p.full(p.bucket(windows[0])).Rows { // The budget fell since the batch was cut.
		return s.settleHalves(windows)
	}
	padded := p.shape(windows)
	err := s.engine.run(windows, padded, s.decoder)
	switch {
	case err == nil:
		s.meter.add(windows, padded, p)
		return nil
	case errors.Is(err, session.ErrHung):
		return err
	case outOfMemory(err):
		if err := s.lowerBudget(padded, err); err != nil {
			return err
		}
		return s.settle(windows)
	case len(windows) > 1:
		return s.settleHalves(windows)
	}
	if canaryErr := s.checkCanaries(); canaryErr != nil {
		return fmt.Errorf("device %s is broken: %w", s.device, canaryErr)
	}
	// The first failure may have been a passing one.
	if err = s.engine.run(windows, padded, s.decoder); errors.Is(err, session.ErrHung) || outOfMemory(err) {
		return err
	}
	windows[0].err = err
	return nil
}

func (s *Scorer) settleHalves(windows []*window) error {
	if err := s.settle(windows[:len(windows)/2]); err != nil {
		return err
	}
	return s.settle(windows[len(windows)/2:])
}

// lowerBudget halves the batch for which memory ran out, for as long as the Scorer lives.
func (s *Scorer) lowerBudget(failed shape, cause error) error {
	if failed.Rows == 1 {
		return fmt.Errorf("device %s has no memory for a single sentence: %w", s.device, cause)
	}
	tokens := int64(failed.Rows * failed.Tokens / 2)
	for {
		before := s.engine.budget.Load()
		if before <= tokens || s.engine.budget.CompareAndSwap(before, tokens) {
			s.log.Warn("lowered the batch budget, because the device ran out of memory", zap.Int64("tokens", tokens))
			return nil
		}
	}
}

// outOfMemory goes by the wording of ONNX Runtime's arena, C++, CUDA, cuBLAS and cuDNN, since they share no error code.
func outOfMemory(err error) bool {
	return err != nil && slices.ContainsFunc(
		[]string{
			"Failed to allocate memory", "Available memory of", "bad_alloc", "out of memory", "_ALLOC_FAILED",
			"_ALLOCATION_FAILED",
		},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}

// fit starts an engine and warms it, with batches as large as the device's memory allows.
//
// Each smaller budget gets a new engine. A session on CUDA keeps all the memory that it ever took, in pieces that
// cannot be joined, so one that has run out would also fail on batches that fit.
func (s *Scorer) fit(p plan, start func(plan) (*engine, error)) (err error) {
	for {
		if s.engine, err = start(p); err != nil {
			return err
		}
		failed, err := s.warm()
		if err == nil {
			return nil
		}
		if outOfMemory(err) {
			err = s.lowerBudget(failed, err)
		}
		p = s.engine.current()
		if err := errors.Join(err, s.engine.close()); err != nil {
			return err
		}
	}
}

// warm has each worker run every shape of a plan that has few, so that no review waits for a first run and
// a lack of memory shows at the start. The largest go first, so the rest reuse their memory.
func (s *Scorer) warm() (failed shape, _ error) {
	p := s.engine.current()
	for size := 0; size < shapesPerBucket && p.fewShapes; size++ {
		for bucket := range slices.Backward(p.lengths) {
			shapes := p.shapes(bucket)
			if size >= len(shapes) {
				continue
			}
			if err := s.engine.warm(shapes[size]); err != nil {
				return shapes[size], err
			}
		}
	}
	return shape{}, nil
}
