package upkeep

import (
	"context"
	"time"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/infer"
	"opine/internal/answers"
	"opine/internal/corrections"
	"opine/internal/edits"
	"opine/internal/insight/themes"
	"opine/internal/insight/turning"
	"opine/internal/kafka"
	"opine/internal/problems"
	"opine/internal/store"
	"opine/internal/suspects"
	"opine/internal/versions"
)

// Tools are what steps may work with.
type Tools struct {
	DB *store.DB
	// Infer is for a step that runs a graph of the version's bundle.
	Infer infer.Config
	// OutputTopics are a worker's, by the topic that it reads. Other hosts have none.
	OutputTopics map[string]*kafka.Client
	Log          *zap.Logger
}

// Step is one job of the loop.
type Step struct {
	// Name is one word, for logs and metrics.
	Name string
	// Do does a piece of the work for a version, of a few seconds at most, and reports whether more is waiting.
	// A step that works in rounds reports no more at the end of each, even if something has arrived meanwhile.
	// One process never calls it twice at once, but two processes may, and either may be killed halfway.
	Do func(ctx context.Context, version store.Version) (more bool, _ error)
	// Reads is what wakes the step. It also wakes for another version, and otherwise every half minute.
	Reads Input
	// Recounts is set if it changes what the figures count.
	Recounts bool
	// LongestRest, if set, takes the place of usualLongestRest. It is about how far the step may lag.
	LongestRest time.Duration
	// Close, if set, releases what Do has loaded.
	Close func()
}

// steps lists the figures, and then the others in the order in which [Loop.Finish] takes them. A step that changes
// reviews or their findings comes before one that reads those. Making a step must start nothing.
func steps(t Tools) []Step {
	figures := aggregate.New(t.DB)
	undoer := &versions.Undoer{DB: t.DB, Infer: t.Infer, OutputTopics: t.OutputTopics, Log: t.Log}
	grouper := problems.NewStep(t.DB)
	return []Step{
		// A stored review is in the totals within ten seconds.
		{Name: "figures", Do: figures.Step, Reads: Reviews | Basis, LongestRest: 4 * time.Second},
		{Name: "undo", Do: undoer.Do, Reads: Edits | Reviews, Recounts: true, Close: undoer.Close},
		{Name: "moves", Do: edits.NewMover(t.DB).Step, Reads: Reviews},
		{Name: "corrections", Do: inOnePiece(corrections.Apply, t.DB), Reads: Edits, Recounts: true},
		{Name: "themes", Do: inOnePiece(themes.CatchUp, t.DB), Reads: Edits, Recounts: true},
		// A search reads months of a product's counts, so it waits for more than a few reviews to have arrived.
		{Name: "suspects", Do: suspects.NewFlagger(t.DB).Step, Reads: Figures, LongestRest: 30 * time.Second},
		{Name: "exclusions", Do: suspects.NewTrust(t.DB).Step, Reads: Suspects | Edits, Recounts: true},
		{Name: "problems", Do: grouper.Do, Reads: Figures, Recounts: true, Close: grouper.Close},
		{Name: "urgency", Do: answers.NewWeigher(t.DB).Step, Reads: Figures},
		{Name: "sums", Do: figures.Sum, Reads: Figures},
		{Name: "turning-points", Do: turning.NewSearcher(t.DB).Do, Reads: Figures, LongestRest: 10 * time.Minute},
	}
}

// inOnePiece makes the Do of work that is short, and the same for every version.
func inOnePiece(
	work func(context.Context, *store.DB) error, db *store.DB,
) func(context.Context, store.Version) (bool, error) {
	return func(ctx context.Context, _ store.Version) (bool, error) { return false, work(ctx, db) }
}
