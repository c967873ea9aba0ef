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
	rows  map[string]outputRow
}

type outputRow struct {
	boxes         []int64
	probabilities []float32
}

func newRecording() *recording { return &recording{rows: map[string]outputRow{}} }

func (r *recording) keep(inputs, outputs []ort.Value) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for key, row := range eachRow(inputs, outputs) {
		r.rows[string(key)] = outputRow{slices.Clone(row.boxes), slices.Clone(row.probabilities)}
	}
}

func (r *recording) play(inputs, outputs []ort.Value) error {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	for key, row := range eachRow(inputs, outputs) {
		kept, ok := r.rows[string(key)]
		if !ok {
			return errors.New("the sentence was not recorded")
		}
		copy(row.boxes, kept.boxes)
		copy(row.probabilities, kept.probabilities)
	}
	return nil
}

// eachRow yields the input, without padding, and the outputs of each row that holds a window.
func eachRow(inputs, outputs []ort.Value) iter.Seq2[[]byte, outputRow] {
	tokenCounts, wordCounts := data[int64](inputs[1]), data[int64](inputs[3])
	return func(yield func([]byte, outputRow) bool) {
		var key []byte
		for row, rows := 0, len(tokenCounts); row < rows && tokenCounts[row] > 1; row++ {
			key = binary.AppendVarint(key[:0], tokenCounts[row])
			for _, part := range [][]int64{rowOf[int64](inputs[0], row, rows)[:tokenCounts[row]], rowOf[int64](inputs[2], row, rows)[:wordCounts[row]]} {
				for _, n := range part {
					key = binary.AppendVarint(key, n)
				}
			}
			if !yield(key, outputRow{rowOf[int64](outputs[0], row, rows), rowOf[float32](outputs[1], row, rows)}) {
				return
			}
		}
	}
}

func data[T int64 | float32](value ort.Value) []T { return value.(*ort.Tensor[T]).GetData() }

func rowOf[T int64 | float32](value ort.Value, row, rows int) []T {
	all := data[T](value)
	width := len(all) / rows
	return all[row*width:][:width]
}
