package infer

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	ort "github.com/yalue/onnxruntime_go"
)

// session is one of a bundle's graphs, loaded on a device. It is safe for concurrent use.
type session struct {
	onnx     *ort.DynamicAdvancedSession
	call     func(inputs, outputs []ort.Value) error
	place    func(*ort.SessionOptions) error
	plan     plan
	manifest *manifest
	timeout  time.Duration
	budget   atomic.Int64 // The plan's tokens, or fewer since memory ran out.
	hung     atomic.Bool
}

var errHung = errors.New("the model did not answer")

// openSession loads the plan's graph from an unpacked bundle. place picks a device other than the CPU.
func openSession(
	dir string, m *manifest, p plan, timeout time.Duration, place func(*ort.SessionOptions) error,
) (*session, error) {
	graph, ok := m.Graphs[p.graph]
	if !ok {
		return nil, fmt.Errorf("the bundle has no %s graph", p.graph)
	}
	outputNames := []string{"boxes", "probabilities"}
	if m.Format != opinionsFormat {
		outputNames = append(outputNames, "names")
	}
	inputNames := []string{"token_ids", "token_counts", "word_tokens", "word_counts"}
	onnx, err := loadGraph(filepath.Join(dir, graph), inputNames, outputNames, place)
	if err != nil {
		return nil, err
	}
	s := &session{onnx: onnx, call: onnx.Run, place: place, plan: p, manifest: m, timeout: timeout}
	s.budget.Store(int64(p.tokens))
	return s, nil
}

func loadGraph(
	path string, inputs, outputs []string, place func(*ort.SessionOptions) error,
) (*ort.DynamicAdvancedSession, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy()
	// Each batch gets one thread, and several batches run at once. A memory pattern
	// would be kept for each of the thousands of shapes that a CPU sees.
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false))
	if err == nil && place != nil {
		err = place(options)
	}
	if err != nil {
		return nil, err
	}
	onnx, err := ort.NewDynamicAdvancedSession(path, inputs, outputs, options)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", filepath.Base(path), err)
	}
	return onnx, nil
}

// current returns the plan with today's budget.
func (s *session) current() plan {
	p := s.plan
	p.tokens = int(s.budget.Load())
	return p
}

// run leaves the candidates in each window, under a watchdog. Nothing can end a call that hangs, so it is left behind.
func (s *session) run(windows []*window, padded shape, d decoder) error {
	done := make(chan error, 1)
	go func() {
		done <- s.invoke(windows, padded, func(out outputs) {
			for row, w := range windows {
				w.found = d.candidates(w, out.part(row, padded.rows))
			}
		})
	}()
	// Ticks are counted in place of time, so a process that was suspended does not blame the device.
	const ticks = 10
	ticker := time.NewTicker(max(s.timeout/ticks, time.Millisecond))
	defer ticker.Stop()
	for range ticks {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
	}
	s.hung.Store(true)
	return fmt.Errorf("%w within %s, on %d sentences of %d tokens", errHung, s.timeout, padded.rows, padded.tokens)
}

// invoke pads windows to a shape and runs the graph. Its outputs last until read returns.
func (s *session) invoke(windows []*window, padded shape, read func(outputs)) error {
	var tensors tensors
	defer tensors.destroy()
	rows, regions := padded.rows, s.manifest.Sizes.Regions
	tokens, tokenCounts := add[int64](&tensors, rows, padded.tokens), add[int64](&tensors, rows)
	wordTokens, wordCounts := add[int64](&tensors, rows, padded.side), add[int64](&tensors, rows)
	out := outputs{
		boxes:         add[int64](&tensors, rows, regions, boxSize),
		probabilities: add[float32](&tensors, rows, regions, classCount),
	}
	if s.manifest.Format != opinionsFormat {
		out.names = add[int64](&tensors, rows, regions, nameCount)
	}
	if tensors.err != nil {
		return fmt.Errorf("make tensors: %w", tensors.err)
	}

	for i := range tokens {
		tokens[i] = int64(s.manifest.Special.Pad)
	}
	for row := range rows {
		tokenCounts[row], wordCounts[row] = 1, 1 // Attention needs a token even in a row of padding.
	}
	for row, w := range windows {
		tokenCounts[row], wordCounts[row] = int64(len(w.tokens)), int64(len(w.wordTokens))
		for i, token := range w.tokens {
			tokens[row*padded.tokens+i] = int64(token)
		}
		for i, position := range w.wordTokens {
			wordTokens[row*padded.side+i] = int64(position)
		}
	}
	if err := s.call(tensors.values[:4], tensors.values[4:]); err != nil {
		return fmt.Errorf("run the model on %d sentences of %d tokens: %w", rows, padded.tokens, err)
	}
	read(out)
	return nil
}

// close leaves a session alone that a hung call may still be using.
func (s *session) close() error {
	if s.hung.Load() {
		return nil
	}
	return s.onnx.Destroy()
}

// tensors holds the tensors of one run. They have no finalizers, so each must be destroyed.
type tensors struct {
	values []ort.Value
	err    error
}

// add makes a tensor of zeros and returns its data.
func add[T int64 | float32](t *tensors, dimensions ...int) []T {
	size := make(ort.Shape, len(dimensions))
	for i, d := range dimensions {
		size[i] = int64(d)
	}
	tensor, err := ort.NewEmptyTensor[T](size)
	if err != nil {
		t.err = err
		return nil
	}
	t.values = append(t.values, tensor)
	return tensor.GetData()
}

func (t *tensors) destroy() {
	for _, value := range t.values {
		_ = value.Destroy() // It only frees memory, and cannot fail.
	}
}
