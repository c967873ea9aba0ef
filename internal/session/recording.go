package session

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"sync"
)

// Recording holds a model's outputs for single sentences, and gives them again in any batch. The benchmark plays one
// in the model's place, to measure how fast the host could feed a device. The zero value is empty and ready to use.
type Recording struct {
	mutex sync.RWMutex
	rows  map[string]outputs
}

// outputs are those of one row of a batch.
type outputs struct {
	boxes, names  []int64
	probabilities []float32
}

// Record returns a session that runs s, and keeps what it puts out.
func (r *Recording) Record(s Session) Session { return recorder{s, r} }

// Play returns a session that gives what was recorded, without running s. It fails on any other sentence.
func (r *Recording) Play(s Session) Session { return player{s, r} }

type recorder struct {
	Session
	*Recording
}

func (r recorder) Run(batch *Batch) error {
	if err := r.Session.Run(batch); err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.rows == nil {
		r.rows = map[string]outputs{}
	}
	for key, row := range eachRow(batch) {
		r.rows[string(key)] = outputs{slices.Clone(row.boxes), slices.Clone(row.names), slices.Clone(row.probabilities)}
	}
	return nil
}

type player struct {
	Session
	*Recording
}

func (p player) Run(batch *Batch) error {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	for key, row := range eachRow(batch) {
		kept, ok := p.rows[string(key)]
		if !ok {
			return errors.New("the sentence was not recorded")
		}
		copy(row.boxes, kept.boxes)
		copy(row.names, kept.names)
		copy(row.probabilities, kept.probabilities)
	}
	return nil
}

// eachRow yields the input, without padding, and the outputs of each row that holds a sentence.
func eachRow(b *Batch) iter.Seq2[[]byte, outputs] {
	return func(yield func([]byte, outputs) bool) {
		var key []byte
		for row := range b.Used {
			key = binary.AppendVarint(key[:0], b.TokenCounts[row])
			tokens := Part(b.TokenIDs, row, b.Rows)[:b.TokenCounts[row]]
			wordTokens := Part(b.WordTokens, row, b.Rows)[:b.WordCounts[row]]
			for _, part := range [][]int64{tokens, wordTokens} {
				for _, n := range part {
					key = binary.AppendVarint(key, n)
				}
			}
			out := outputs{Part(b.Boxes, row, b.Rows), Part(b.Names, row, b.Rows), Part(b.Probabilities, row, b.Rows)}
			if !yield(key, out) {
				return
			}
		}
	}
}
