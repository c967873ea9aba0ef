package pipeline

import (
	"context"
	"slices"
	"time"

	"opine/internal/record"
	"opine/schemas"
)

// Retry reads dead letters of one partition again, with today's mapping, and counts those that
// still fail. Each keeps its position, and so its order: it never overwrites a later edit.
func (p *Pipeline) Retry(ctx context.Context, letters []record.DeadLetter) (failing int, _ error) {
	batch := record.Batch{Partition: letters[0].Partition}
	var reviews []record.ReviewKey
	for _, letter := range letters {
		batch.Records, reviews = append(batch.Records, letter.Record), append(reviews, letter.ReviewKey)
	}
	if err := decodeAndScore(ctx, p.decoder, p.scorer, &batch); err != nil {
		return 0, err
	}
	defer p.decoder.forget(batch)
	orders, err := p.db.Orders(ctx, p.config.Version.ID, reviews)
	if err != nil {
		return 0, err
	}
	mended := record.Batch{Partition: batch.Partition}
	for _, letter := range letters {
		// One that still fails gets only its new reason, since today's mapping may be the wrong one.
		if at := slices.IndexFunc(batch.DeadLetters, func(l record.DeadLetter) bool { return l.Offset == letter.Offset }); at >= 0 {
			letter.Reason = batch.DeadLetters[at].Reason
			mended.DeadLetters, failing = append(mended.DeadLetters, letter), failing+1
			continue
		}
		resolved := record.DeadLetter{Record: record.Record{Position: letter.Position, Time: letter.Time}, Resolved: true}
		stands := letter.IsPositionOf(orders[letter.ReviewKey]) // The failed row that the record left is its review's latest.
		if at := slices.IndexFunc(batch.Rows, func(row record.Row) bool { return row.Offset == letter.Offset }); at >= 0 {
			row := batch.Rows[at]
			if stands && row.ReviewKey() == letter.ReviewKey && row.Order().Cmp(orders[letter.ReviewKey]) < 0 {
				row.Result.AsOf = time.Time{} // It could not be read before, and would lose to that row.
			}
			mended.Rows, resolved.ReviewKey = append(mended.Rows, row), row.ReviewKey()
		}
		if stands && resolved.ReviewKey != letter.ReviewKey { // The record is another review's now, or none's.
			withdrawal := record.Row{
				Position: letter.Position, BackfillOf: p.decoder.backfillOf(letter.Partition), ReceivedAt: letter.Time,
				Result: schemas.Result{Review: schemas.Review{ID: letter.ReviewKey.ID}},
			}.Erasure()
			withdrawal.Erased = false
			mended.Rows = append(mended.Rows, withdrawal)
		}
		mended.DeadLetters = append(mended.DeadLetters, resolved)
	}
	return failing, p.writer().Mend(ctx, mended)
}
