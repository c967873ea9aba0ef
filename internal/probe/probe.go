// Package probe is what opine's benchmark may do to a scorer. It stands here so that package
// infer need not promise it to other programs.
package probe

import (
	"context"

	"opine/schemas"
)

// Key is what infer.Probe asks for. Other programs cannot make one.
type Key struct{ _ struct{} }

// Batch is ready to be run by the ONNX session alone.
type Batch struct {
	Sentences int
	Run       func() error
}

// Scorer is the inside of an infer.Scorer. Its methods are not for use while that scores.
type Scorer interface {
	// Workers is how many batches the scorer runs at once.
	Workers() int
	// Sentences returns how many of a review's sentences go to the model.
	Sentences(schemas.Review) int
	// Bucketed returns full batches of the reviews' sentences, as the scorer would make them, shortest first.
	Bucketed([]schemas.Review) []Batch
	// Unbucketed returns them in batches of a size as they come, each padded to its longest, shortest first.
	Unbucketed(reviews []schemas.Review, size int) []Batch
	// Record scores reviews, and keeps what the model put out.
	Record(context.Context, []schemas.Review) error
	// Playback puts what was recorded in the model's place, until stop is called.
	Playback() (stop func())
	// UseGPUGraph makes a scorer on a CPU take the graph and the shapes of a GPU.
	UseGPUGraph() error
	// Placement returns how many nodes of each operator run on each of ONNX Runtime's providers.
	Placement() (map[string]map[string]int, error)
}
