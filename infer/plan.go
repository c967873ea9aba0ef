package infer

import (
	"slices"

	"opine/internal/session"
)

// shapesPerBucket is how many batch sizes a bucket has under fewShapes.
const shapesPerBucket = 3

// shape is the size of a batch after padding.
type shape = session.Shape

// plan is how one kind of device wants its batches.
//
// A window is always padded to the length of its bucket, never to that of its batch mates,
// so that the arithmetic on it is the same in any batch.
type plan struct {
	graph   string
	lengths []int // Of the buckets, in tokens, ascending.
	tokens  int   // Budget of a batch.
	cells   int   // Budget of a batch, in table cells.
	waiting int   // Bytes of reviews that may wait in the buckets.
	// fewShapes also pads rows and tables, because a GPU's first run of each shape is slow.
	fewShapes bool
	// ownSessions gives each worker a session of its own. A session on CUDA lends each call any of its streams, and
	// the plans of attention are kept by stream as well as by thread, so a shared one would lose its warm-up.
	ownSessions bool
	sizes       sizes
}

// cpuPlan wastes almost nothing on padding, and keeps a batch small enough for a core's cache.
func cpuPlan(s sizes) plan {
	p := plan{graph: "int8", tokens: 512, cells: 8 << 10, waiting: 256 << 10, sizes: s}
	for length := 3; length < s.MaxTokens; length += 1 + length/32 {
		p.lengths = append(p.lengths, length)
	}
	p.lengths = append(p.lengths, s.MaxTokens)
	return p
}

func cudaPlan(s sizes) plan {
	p := plan{
		graph: "fp16", tokens: 16 << 10, cells: 512 << 10, waiting: 4 << 20, fewShapes: true, ownSessions: true,
		sizes: s,
	}
	for length := 16; length < s.MaxTokens; length += 8 * (1 + length/32) {
		p.lengths = append(p.lengths, length)
	}
	p.lengths = append(p.lengths, s.MaxTokens)
	return p
}

// bucket returns the index of the shortest bucket that holds w.
func (p plan) bucket(w *window) int {
	i, _ := slices.BinarySearch(p.lengths, len(w.tokens))
	return i
}

// full returns the shape of a bucket's largest batch.
func (p plan) full(bucket int) shape {
	tokens := p.lengths[bucket]
	side := max(min(tokens-1, p.sizes.MaxWords+1), p.minSide())
	return shape{Rows: max(1, min(p.tokens/tokens, p.cells/(side*side))), Tokens: tokens, Side: side}
}

// minSide is the smallest table that has a cell for every corner that the graph picks.
func (p plan) minSide() int {
	side := 2
	for side*side < p.sizes.Corners {
		side++
	}
	return side
}

// shapes lists what shape can return for a bucket under fewShapes, largest first.
func (p plan) shapes(bucket int) []shape {
	var shapes []shape
	for s := p.full(bucket); s.Rows > 0 && len(shapes) < shapesPerBucket; s.Rows /= 8 {
		shapes = append(shapes, s)
	}
	return shapes
}

// shape returns the shape for a batch of one bucket's windows.
func (p plan) shape(windows []*window) shape {
	bucket := p.bucket(windows[0])
	if p.fewShapes {
		fitting := slices.DeleteFunc(p.shapes(bucket), func(s shape) bool { return s.Rows < len(windows) })
		return fitting[len(fitting)-1]
	}
	s := shape{Rows: len(windows), Tokens: p.lengths[bucket], Side: p.minSide()}
	for _, w := range windows {
		s.Side = max(s.Side, len(w.wordTokens))
	}
	return s
}
