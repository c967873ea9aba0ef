// Package session is what stands between a scorer and the device that runs its model: the interface, the workers
// that call it, and a recording that can take the device's place.
package session

// Session is a model's graph, loaded on a device. Package infer has the one that calls ONNX Runtime.
type Session interface {
	// Run fills in the batch's outputs from its inputs.
	Run(*Batch) error
	// Close frees the graph, once every Run has returned.
	Close() error
}

// Shape is the size of a batch after padding: its sentences, the tokens of each, and the side of each one's table.
type Shape struct{ Rows, Tokens, Side int }

// Batch holds a graph's inputs and outputs. Each slice has an equal part for every row.
type Batch struct {
	Shape
	// Used is how many rows, from the first on, hold a sentence. The rest are padding.
	Used int

	TokenIDs, TokenCounts []int64
	// WordTokens has, for each row of a sentence's table, the position of its first token.
	WordTokens, WordCounts []int64

	Boxes         []int64
	Probabilities []float32
	Names         []int64 // Empty for a bundle of format 1.
}

// Part returns the i-th of n equal parts of all, such as one row of a batch's slice.
func Part[T any](all []T, i, n int) []T {
	size := len(all) / n
	return all[i*size:][:size]
}
