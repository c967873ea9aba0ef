package infer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/session"
)

const (
	vectorsGraph = "vectors"
	// maxVectorTokens is where train/opine_train/network/embedder.py cuts a text too.
	maxVectorTokens = 32
	vectorBatch     = 64
)

// ErrNoVectors is NewEmbedder's error for a bundle without a graph of vectors, such as one of format 1.
var ErrNoVectors = errors.New("the bundle gives no vectors")

// Embedder gives findings that mean the same similar vectors, so that they can be grouped.
// It runs on the CPU, and is safe for concurrent use.
type Embedder struct {
	manifest  *manifest
	tokenizer *tokenizer
	onnx      *ort.DynamicAdvancedSession
}

// NewEmbedder loads a bundle's graph of vectors.
func NewEmbedder(bundle *Bundle) (*Embedder, error) {
	graph, ok := bundle.manifest.Graphs[vectorsGraph]
	if !ok {
		return nil, ErrNoVectors
	}
	if err := startRuntime(); err != nil {
		return nil, err
	}
	e := &Embedder{manifest: &bundle.manifest}
	err := bundle.unpacked(func(dir string) (err error) {
		if e.tokenizer, err = loadTokenizer(dir); err != nil {
			return err
		}
		e.onnx, err = loadGraph(filepath.Join(dir, graph), []string{"token_ids", "token_counts"}, []string{"vectors"},
			nil)
		if err != nil {
			return errors.Join(err, e.tokenizer.Close())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// SameProblem is the mean cosine from which two groups of complaints in one category mean the same.
func (e *Embedder) SameProblem() float64 { return e.manifest.Vectors.SameProblem }

// Vectors returns a vector of length 1 for each text, so that a dot product is a cosine. Give it each
// finding's Wording. A vector depends on its text alone, whatever else is in the call.
func (e *Embedder) Vectors(ctx context.Context, texts ...string) ([][]float32, error) {
	tokens, byLength := make([][]uint32, len(texts)), map[int][]int{}
	for i, text := range texts {
		pieces, err := e.tokenizer.append(nil, strings.ToValidUTF8(text, " "))
		if err != nil {
			return nil, err
		}
		tokens[i] = []uint32{e.manifest.Special.Start}
		for _, piece := range pieces[:min(len(pieces), maxVectorTokens-2)] {
			tokens[i] = append(tokens[i], piece.id)
		}
		tokens[i] = append(tokens[i], e.manifest.Special.End)
		byLength[len(tokens[i])] = append(byLength[len(tokens[i])], i)
	}
	vectors := make([][]float32, len(texts))
	for _, same := range byLength {
		for batch := range slices.Chunk(same, vectorBatch) {
			if err := errors.Join(ctx.Err(), e.run(batch, tokens, vectors)); err != nil {
				return nil, err
			}
		}
	}
	return vectors, nil
}

// run fills in the vectors at the batch's indexes, whose tokens all have one length.
func (e *Embedder) run(batch []int, tokens [][]uint32, vectors [][]float32) error {
	var tensors tensors
	defer tensors.destroy()
	rows, length, width := len(batch), len(tokens[batch[0]]), e.manifest.Vectors.Width
	ids := add(&tensors, make([]int64, rows*length), rows, length)
	counts := add(&tensors, make([]int64, rows), rows)
	out := add(&tensors, make([]float32, rows*width), rows, width)
	if tensors.err != nil {
		return fmt.Errorf("make tensors: %w", tensors.err)
	}
	for row, i := range batch {
		counts[row] = int64(length)
		for place, token := range tokens[i] {
			ids[row*length+place] = int64(token)
		}
	}
	if err := e.onnx.Run(tensors.values[:2], tensors.values[2:]); err != nil {
		return fmt.Errorf("compute the vectors of %d texts: %w", rows, err)
	}
	for row, i := range batch {
		vectors[i] = slices.Clone(session.Part(out, row, rows))
	}
	return nil
}

// Close frees the graph. Call it once every Vectors has returned.
func (e *Embedder) Close() error { return errors.Join(e.onnx.Destroy(), e.tokenizer.Close()) }
