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

// fill brings a version up to date, and then the roll-ups. Between those it calls then, if that is
// not nil, while the version is still being kept up to date.
func (w Work) fill(ctx context.Context, active, v *store.State, scorer *infer.Scorer, then func(context.Context, *pipeline.Pipeline) error) error {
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

	var gone error
	err := during(ctx, func(ctx context.Context) bool {
		if h, err := w.DB.History(ctx); err == nil {
			_, gone = find(h, v.ID)
		}
		return gone == nil
	}, func(ctx context.Context) error {
		if from == FromStored {
			if err := w.copy(ctx, p, active.Version, v.ID); err != nil {
				return err
			}
		}
		return p.RunDuring(ctx, func(ctx context.Context) error {
			err := p.CatchUp(ctx)
			if err == nil {
				err = w.complete(ctx, v)
			}
			if err != nil || then == nil {
				return err
			}
			return then(ctx, p)
		})
	})
	if gone != nil {
		if err := w.DB.Free(ctx, v.ID); err != nil {
			w.Log.Warn("cannot remove what was stored after the drop: drop the version again", zap.Error(err))
		}
		return gone
	} else if err != nil {
		return err
	}
	return p.Refresh(ctx)
}

// copy notes the source's checkpoints before it reads a row, so it has all before them when it
// adopts them. Rows from past them do no harm: their records give the same rows again.
func (w Work) copy(ctx context.Context, p *pipeline.Pipeline, source store.Version, version string) error {
	var noted map[record.Partition]store.Stored
	var total uint64
	if err := w.persist(ctx, func() (err error) {
		if noted, err = w.DB.Ledger(source.ID).Checkpoints(ctx); err != nil {
			return err
		}
		return w.DB.QueryRow(ctx, countRows, clickhouse.Named("version", source.ID)).Scan(&total)
	}); err != nil {
		return err
	}
	if err := p.ScoreStored(ctx, source, int64(total)); err != nil {
		return err
	}
	h, err := w.history(ctx)
	if err != nil {
		return err
	} else if _, err := find(h, source.ID); err != nil {
		return fmt.Errorf("the source of the replay is gone: %w", err)
	}
	return w.persist(ctx, func() error { return w.DB.Ledger(version).Adopt(ctx, source.ID, noted) })
}

func (w Work) complete(ctx context.Context, v *store.State) error {
	_, err := w.append(ctx, func(h store.History) (*store.Entry, error) {
		if now, err := find(h, v.ID); err != nil || now.Complete {
			return nil, err
		}
		return &store.Entry{Action: store.Complete, Version: v.Version}, nil
	})
	return err
}

// find returns a version that is there.
func find(h store.History, id string) (*store.State, error) {
	switch v := h.Find(id); {
	case v == nil:
		return nil, fmt.Errorf("there is no version %q\nTry: opine versions list", id)
	case v.Dropped:
		return v, fmt.Errorf("version %s was dropped", v.ID)
	default:
		return v, nil
	}
}
