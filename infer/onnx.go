package infer

import (
	"errors"
	"fmt"
	"path/filepath"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/session"
)

// placer sets a session's options, such as its device. With a nil one, the session runs on the CPU.
type placer func(*ort.SessionOptions) error

// onnxSession is one of a bundle's graphs in ONNX Runtime. It is safe for concurrent use.
type onnxSession struct {
	graph   *ort.DynamicAdvancedSession
	regions int
}

// openSession loads a graph, such as "int8", from an unpacked bundle.
func openSession(dir string, m *manifest, graph string, place placer) (session.Session, error) {
	file, ok := m.Graphs[graph]
	if !ok {
		return nil, fmt.Errorf("the bundle has no %s graph", graph)
	}
	outputNames := []string{"boxes", "probabilities"}
	if m.Format != opinionsFormat {
		outputNames = append(outputNames, "names")
	}
	inputNames := []string{"token_ids", "token_counts", "word_tokens", "word_counts"}
	loaded, err := loadGraph(filepath.Join(dir, file), inputNames, outputNames, place)
	if err != nil {
		return nil, err
	}
	return &onnxSession{graph: loaded, regions: m.Sizes.Regions}, nil
}

func loadGraph(path string, inputs, outputs []string, place placer) (*ort.DynamicAdvancedSession, error) {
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

func (s *onnxSession) Run(b *session.Batch) error {
	var t tensors
	defer t.destroy()
	add(&t, b.TokenIDs, b.Rows, b.Tokens)
	add(&t, b.TokenCounts, b.Rows)
	add(&t, b.WordTokens, b.Rows, b.Side)
	add(&t, b.WordCounts, b.Rows)
	inputs := len(t.values)
	add(&t, b.Boxes, b.Rows, s.regions, boxSize)
	add(&t, b.Probabilities, b.Rows, s.regions, classCount)
	if len(b.Names) > 0 {
		add(&t, b.Names, b.Rows, s.regions, nameCount)
	}
	if t.err != nil {
		return fmt.Errorf("make tensors: %w", t.err)
	}
	return s.graph.Run(t.values[:inputs], t.values[inputs:])
}

func (s *onnxSession) Close() error { return s.graph.Destroy() }

// tensors holds the tensors of one run. They have no finalizers, so each must be destroyed.
type tensors struct {
	values []ort.Value
	err    error
}

// add makes a tensor that reads and writes data in place, and returns data.
func add[T int64 | float32](t *tensors, data []T, dimensions ...int) []T {
	size := make(ort.Shape, len(dimensions))
	for i, d := range dimensions {
		size[i] = int64(d)
	}
	tensor, err := ort.NewTensor(size, data)
	if err != nil {
		t.err = err
		return nil
	}
	t.values = append(t.values, tensor)
	return data
}

func (t *tensors) destroy() {
	for _, value := range t.values {
		_ = value.Destroy() // It only frees memory, and cannot fail.
	}
}
