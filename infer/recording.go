package infer

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// recording holds the graph's outputs for single windows, and gives them again in any batch.
type recording struct {
	mutex sync.RWMutex
	rows  map[string]outputs
}

func newRecording() *recording { return &recording{rows: map[string]outputs{}} }

func (r *recording) keep(inputs, results []ort.Value) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for key, row := range eachRow(inputs, results) {
		r.rows[string(key)] = outputs{slices.Clone(row.boxes), slices.Clone(row.probabilities), slices.Clone(row.names)}
	}
}

func (r *recording) play(inputs, results []ort.Value) error {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	for key, row := range eachRow(inputs, results) {
		kept, ok := r.rows[string(key)]
		if !ok {
			return errors.New("the sentence was not recorded")
		}
		copy(row.boxes, kept.boxes)
		copy(row.probabilities, kept.probabilities)
		copy(row.names, kept.names)
	}
	return nil
}

// eachRow yields the input, without padding, and the outputs of each row that holds a window.
func eachRow(inputs, results []ort.Value) iter.Seq2[[]byte, outputs] {
	tokenCounts, wordCounts := data[int64](inputs[1]), data[int64](inputs[3])
	batch := outputs{boxes: data[int64](results[0]), probabilities: data[float32](results[1])}
	if len(results) > 2 {
		batch.names = data[int64](results[2])
	}
	return func(yield func([]byte, outputs) bool) {
		var key []byte
		for row, rows := 0, len(tokenCounts); row < rows && tokenCounts[row] > 1; row++ {
			key = binary.AppendVarint(key[:0], tokenCounts[row])
			tokens := partOf(data[int64](inputs[0]), row, rows)[:tokenCounts[row]]
			wordTokens := partOf(data[int64](inputs[2]), row, rows)[:wordCounts[row]]
			for _, part := range [][]int64{tokens, wordTokens} {
				for _, n := range part {
					key = binary.AppendVarint(key, n)
				}
			}
			if !yield(key, batch.part(row, rows)) {
				return
			}
		}
	}
}

func data[T int64 | float32](value ort.Value) []T { return value.(*ort.Tensor[T]).GetData() }
