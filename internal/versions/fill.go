package versions

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/pipeline"
	"opine/internal/record"
	"opine/internal/store"
)

//go:embed sql/count_rows.sql
var countRows string

// fill brings a version up to date, and then finishes its upkeep. If caughtUp is not nil, it is called
// between those, while the pipeline still runs. A drop of the version stops the work.
func (w Work) fill(
	ctx context.Context,
	active, v *store.State,
	scorer *infer.Scorer,
	caughtUp func(context.Context, *pipeline.Pipeline) error,
) error {
	if err := w.pinToFill(ctx, v); err != nil {
		return err
	}
	config := w.Pipeline
	// Only workers write to Kafka. They publish what a replay stored ahead of them.
	config.Version, config.OutputTopics, config.DeadLetterTopic = v.Version, nil, nil
	p := pipeline.New(config, w.DB, scorer, w.Log)
	from := FromTopic
	if v.FilledFrom == active.ID {
		from = FromStored
	}
	w.Log.Info("filling a version", zap.String("version", v.ID), zap.String("model", v.Model), zap.String("from", from),
		zap.String("device", string(scorer.Device())))

	var dropped error
	err := runWhile(ctx, func(ctx context.Context) bool {
		if h, err := w.DB.History(ctx); err == nil {
			_, dropped = find(h, v.ID)
		}
		return dropped == nil
	}, func(ctx context.Context) error {
		if from == FromStored {
			if err := w.fillFromStored(ctx, p, active.Version, v.ID); err != nil {
				return err
			}
		}
		return p.RunDuring(ctx, func(ctx context.Context) error {
			err := p.CatchUp(ctx)
			if err == nil && v.ID != active.ID {
				err = w.inheritJournal(ctx, active.ID, v.ID)
			}
			if err == nil {
				err = w.markComplete(ctx, v)
			}
			if err != nil || caughtUp == nil {
				return err
			}
			return caughtUp(ctx, p)
		})
	})
	if dropped != nil {
		if err := w.DB.Free(ctx, v.ID); err != nil {
			w.Log.Warn("cannot remove what was stored after the drop: drop the version again", zap.Error(err))
		}
		return dropped
	}
	if err != nil {
		return err
	}
	return p.FinishUpkeep(ctx)
}

// pinToFill leaves out a first version of release 0.1.0. Nothing says how that was read, and the command that
// goes back to it may well have the settings of the version after it. Its next worker pins it.
func (w Work) pinToFill(ctx context.Context, v *store.State) error {
	pins, err := w.pins(ctx, v.ID)
	if err == nil && (pins.Number > 0 || v.MappingHash != "") {
		_, err = w.pin(ctx, v.ID, false)
	}
	return err
}

// fillFromStored scores the rows of another version, and then takes over its checkpoints. It reads those before
// any row, so every row before them is copied. Rows from past them do no harm: their records give the same again.
func (w Work) fillFromStored(ctx context.Context, p *pipeline.Pipeline, from store.Version, version string) error {
	var noted map[record.Partition]store.Stored
	var total uint64
	if err := w.retryOutages(ctx, func() (err error) {
		if noted, err = w.DB.Ledger(from.ID).Checkpoints(ctx); err != nil {
			return err
		}
		return w.DB.QueryRow(ctx, countRows, clickhouse.Named("version", from.ID)).Scan(&total)
	}); err != nil {
		return err
	}
	if err := p.ScoreStored(ctx, from, int64(total)); err != nil {
		return err
	}
	h, err := w.history(ctx)
	if err != nil {
		return err
	}
	if _, err := find(h, from.ID); err != nil {
		return fmt.Errorf("the source of the replay is gone: %w", err)
	}
	return w.retryOutages(ctx, func() error {
		ledger := w.DB.Ledger(version)
		if err := ledger.InheritJournal(ctx, from.ID, nil); err != nil {
			return err
		}
		return ledger.Adopt(ctx, from.ID, noted)
	})
}

// markComplete records that a version has caught up once.
func (w Work) markComplete(ctx context.Context, v *store.State) error {
	_, err := w.appendEntry(ctx, func(h store.History) (*store.Entry, error) {
		if now, err := find(h, v.ID); err != nil || now.Complete {
			return nil, err
		}
		return &store.Entry{Action: store.Complete, Version: v.Version}, nil
	})
	return err
}

// find returns a version, with an error if it is unknown or was dropped. A dropped one is still returned.
func find(h store.History, id string) (*store.State, error) {
	v := h.Find(id)
	switch {
	case v == nil:
		return nil, fmt.Errorf("there is no version %q\nTry: opine versions list", id)
	case v.Dropped:
		return v, fmt.Errorf("version %s was dropped", v.ID)
	default:
		return v, nil
	}
}
