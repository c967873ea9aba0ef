package upkeep

import (
	"context"
	"time"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/infer"
	"opine/internal/answers"
	"opine/internal/corrections"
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
	// It is called whenever sql/select_pulse.sql shows a change, at most every three seconds, and otherwise every
	// half minute. One process never calls it twice at once, but two processes may, and either may be killed halfway.
	Do func(ctx context.Context, version store.Version) (more bool, _ error)
	// Rest, if set, is how long it rests in place of three seconds. Such a step works in rounds, and reports no more
	// at the end of each, even if something has arrived meanwhile.
	Rest time.Duration
	// Unhurried makes a step that can lag rest after each piece, so that it takes a tenth of the time at most.
	Unhurried bool
	// Close, if set, releases what Do has loaded.
	Close func()
}

// steps lists them in the order in which [Loop.Finish] takes them. The figures are first, and are taken again after
// each of the others. A step that changes reviews or their findings comes before one that reads those.
// Making a step must start nothing.
func steps(t Tools) []Step {
	undoer := &versions.Undoer{DB: t.DB, Infer: t.Infer, OutputTopics: t.OutputTopics, Log: t.Log}
	grouper := problems.NewStep(t.DB)
	return []Step{
		{Name: "figures", Do: aggregate.New(t.DB).Step},
		{Name: "undo", Do: undoer.Do, Close: undoer.Close},
		{Name: "corrections", Do: func(ctx context.Context, _ store.Version) (bool, error) {
			return false, corrections.Apply(ctx, t.DB)
		}},
		{Name: "problems", Do: grouper.Do, Close: grouper.Close},
		{Name: "themes", Do: func(ctx context.Context, _ store.Version) (bool, error) {
			return false, themes.CatchUp(ctx, t.DB)
		}},
		// A search reads months of a product's counts, so it waits for more than a few reviews to have arrived.
		{Name: "suspects", Do: suspects.NewFlagger(t.DB).Step, Rest: 10 * time.Second},
		{Name: "exclusions", Do: suspects.NewTrust(t.DB).Step},
		{Name: "urgency", Do: answers.NewWeigher(t.DB).Step},
		{Name: "sums", Do: aggregate.New(t.DB).Sum},
		{Name: "turning-points", Do: turning.NewSearcher(t.DB).Do, Unhurried: true},
	}
}
