package versions

import (
	"context"
	"math"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
	"opine/sink"
)

// Undoer applies the undos of imports to versions. It loads a version's model only for a review that comes back
// and that the version has never scored. The caller must close it.
type Undoer struct {
	DB    *store.DB
	Infer infer.Config
	// OutputTopics are told of the active version's changes. They are keyed by the topic that is read.
	OutputTopics map[string]*kafka.Client
	Log          *zap.Logger

	config sink.Config
	undoer *sink.Undoer
	scorer *infer.Scorer
}

// Do does a piece of the work for a version, and reports whether more is waiting.
func (u *Undoer) Do(ctx context.Context, version store.Version) (more bool, _ error) {
	config := sink.Config{Version: version}
	if len(u.OutputTopics) > 0 {
		active, err := u.DB.ActiveVersion(ctx)
		if err != nil {
			return false, err
		}
		if active.ID == version.ID {
			config.OutputTopics = u.OutputTopics
		}
	}
	if u.undoer == nil || u.config.Version != version || len(u.config.OutputTopics) != len(config.OutputTopics) {
		u.Close()
		u.config, u.undoer = config, sink.NewUndoer(config, u.DB, u.score, u.Log)
	}
	more, err := u.undoer.Do(ctx)
	if !more {
		u.Close()
	}
	return more, err
}

// Close releases the model, if one is loaded.
func (u *Undoer) Close() {
	if u.scorer != nil {
		u.scorer.Close()
		u.scorer = nil
	}
}

func (u *Undoer) score(ctx context.Context, rows []record.Row) error {
	var reviews []schemas.Review
	for _, row := range rows {
		if row.Result.Status == "" {
			reviews = append(reviews, row.Result.Review)
		}
	}
	var results []schemas.Result
	if len(reviews) > 0 {
		err := u.load(ctx)
		if err == nil {
			results, err = u.scorer.Score(ctx, reviews...)
		}
		if err != nil {
			return err
		}
	}
	for i := range rows {
		if rows[i].Result.Status == "" {
			rows[i].Result, results = results[0], results[1:]
		}
	}
	return nil
}

func (u *Undoer) load(ctx context.Context) error {
	if u.scorer != nil {
		return nil
	}
	pins, err := ReadPins(ctx, u.DB, u.config.Version.ID)
	if err != nil {
		return err
	}
	config := u.Infer
	if pins.Number > 0 {
		config.AnyLanguage = pins.AnyLanguage
	}
	model, err := Load(ctx, u.DB, u.config.Version, config)
	u.scorer = model.Scorer
	return err
}

// applyUndos returns once some versions have applied every undo, so that they can be compared.
func (w Work) applyUndos(ctx context.Context, versions ...store.Version) error {
	undoer := &Undoer{DB: w.DB, Infer: w.Infer, Log: w.Log}
	defer undoer.Close()
	for _, version := range versions {
		for more := true; more; {
			if err := w.retryOutages(ctx, func() (err error) {
				more, err = undoer.Do(ctx, version)
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// inheritJournal gives a version that reads the topics those of the active one's entries that it cannot get there.
// So an undo brings back what an import replaced, however long ago Kafka dropped that.
func (w Work) inheritJournal(ctx context.Context, active, version string) error {
	return w.retryOutages(ctx, func() error {
		readsFrom := map[record.Partition]int64{}
		for _, topic := range w.Pipeline.Topics {
			extents, err := topic.Client.Extents(ctx)
			if err != nil {
				return err
			}
			retention, err := topic.Client.Retention(ctx)
			if err != nil && !kafka.Withheld(err) && !kafka.Refused(err) {
				return err
			}
			for partition, extent := range extents {
				if readsFrom[partition] = extent.Start; retention.Compacted || err != nil {
					readsFrom[partition] = math.MaxInt64 // Any record may be missing.
				}
			}
		}
		return w.DB.Ledger(version).InheritJournal(ctx, active, readsFrom)
	})
}
