package versions

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/infer"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// sampleGroup is how many chunks are scored in one call, so that the batches are as full as a replay's.
const sampleGroup = 8

//go:embed sql/select_text_bytes.sql
var selectTextBytes string

// Diff compares two versions on all the reviews that they have in the same state, or on a sample
// of that many. An empty a is the active version.
func (w Work) Diff(ctx context.Context, a, b string, sample int) (*Comparison, error) {
	h, err := w.DB.History(ctx)
	if err != nil {
		return nil, err
	}
	first, firstErr := find(h, cmp.Or(a, h.Active().ID))
	second, secondErr := find(h, b)
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return nil, err
	}
	c := newComparison(first.Version, second.Version)
	var done int64
	var total uint64
	var keys []store.Key
	if sample > 0 {
		keys, err = w.DB.Sample(ctx, first.ID, sample)
		total = uint64(len(keys))
	} else {
		if err := w.DB.QueryRow(ctx, countRows, clickhouse.Named("version", first.ID)).Scan(&total); err != nil {
			return nil, err
		}
		keys, err = w.DB.Keys(ctx, first.ID, record.ReviewKey{}, store.Offsets{})
	}
	for err == nil && len(keys) > 0 {
		for _, chunk := range store.Chunks(keys) {
			if err := w.compareStored(ctx, c, first.Version, second.Version, store.Reviews(chunk)); err != nil {
				return nil, err
			}
			done += int64(len(chunk))
			w.Pipeline.Progress(done, int64(total))
		}
		if sample > 0 {
			break
		}
		keys, err = w.DB.Keys(ctx, first.ID, keys[len(keys)-1].ReviewKey, store.Offsets{})
	}
	return c, err
}

func (w Work) compareStored(ctx context.Context, c *Comparison, a, b store.Version, reviews []record.ReviewKey) error {
	rows, err := w.DB.Rows(ctx, a, reviews)
	others, otherErr := w.DB.Rows(ctx, b, reviews)
	byReview := map[record.ReviewKey]record.Row{}
	for _, other := range others {
		byReview[other.ReviewKey()] = other
	}
	for _, row := range rows {
		other, has := byReview[row.ReviewKey()]
		switch {
		case row.Result.Deleted:
		case has && !other.Result.Deleted && other.Partition == row.Partition && other.Offset == row.Offset:
			c.add(row.Result, other.Result)
		default:
			c.LeftOut++
		}
	}
	return cmp.Or(err, otherErr)
}

// Sample scores n stored reviews with a bundle, or with the active one if that is nil. It compares
// them with what is stored, estimates a whole replay on this machine, and stores nothing.
func (w Work) Sample(ctx context.Context, bundle *infer.Bundle, n int, gate *Gate) (*Comparison, error) {
	active, err := w.DB.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	model, err := w.loadCandidate(ctx, bundle, active)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	keys, err := w.DB.Sample(ctx, active.ID, n)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, errors.New("there is no stored review to take a sample of\nTry: opine eval FILE --model DIR")
	}

	c := newComparison(active, store.Version{Model: model.Bundle.Name()})
	var took time.Duration
	var scoredBytes int
	for group := range slices.Chunk(store.Chunks(keys), sampleGroup) {
		rows, err := w.DB.Rows(ctx, active, store.Reviews(slices.Concat(group...)))
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row record.Row) bool { return row.Result.Deleted })
		reviews := make([]schemas.Review, len(rows))
		for i, row := range rows {
			reviews[i], scoredBytes = row.Original(), scoredBytes+len(row.Result.Text)
		}
		began := time.Now()
		results, err := model.Score(ctx, reviews...)
		took += time.Since(began)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			c.add(row.Result, results[i])
		}
		w.Pipeline.Progress(int64(c.Reviews), int64(len(keys)))
	}

	var bytes uint64
	c.Estimate = &Estimate{}
	if err := w.DB.QueryRow(ctx, selectTextBytes, clickhouse.Named("version", active.ID)).
		Scan(&c.Estimate.Reviews, &bytes); err != nil {
		return nil, fmt.Errorf("measure version %s: %w", active.ID, err)
	}
	c.Estimate.Seconds = took.Seconds() * float64(bytes) / float64(max(1, scoredBytes))
	if rate := w.Pipeline.Rate; rate > 0 {
		c.Estimate.Seconds = max(c.Estimate.Seconds, float64(c.Estimate.Reviews)/rate)
	}
	c.Eval, err = w.runGate(ctx, gate, active, model)
	return c, err
}
