package pipeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"opine/internal/record"
	"opine/schemas"
)

// KillsWorkers reports whether a retry of the letter is likely to end the process.
func KillsWorkers(letter record.DeadLetter) bool {
	return strings.HasPrefix(letter.Reason, killerReason)
}

// Retry reads dead letters of one partition again, with today's mapping, and returns those that
// still fail. Each keeps its position, and so its order: it never overwrites a later edit.
func (p *Pipeline) Retry(ctx context.Context, letters []record.DeadLetter) (failing []record.DeadLetter, _ error) {
	batch := record.Batch{Partition: letters[0].Partition}
	var reviews []record.Review
	for _, letter := range letters {
		batch.Records, reviews = append(batch.Records, letter.Record), append(reviews, letter.Review)
	}
	if err := p.score(ctx, &batch); err != nil {
		return nil, err
	}
	defer p.decoder.forget(batch)
	orders, err := p.db.Orders(ctx, p.config.Version.ID, reviews)
	if err != nil {
		return nil, err
	}
	failing = slices.Clone(batch.DeadLetters)
	for _, letter := range letters {
		at := slices.IndexFunc(batch.Rows, func(row record.Row) bool { return row.Offset == letter.Offset })
		mended := !slices.ContainsFunc(failing, func(f record.DeadLetter) bool { return f.Offset == letter.Offset })
		// The failed row that the record left may still stand for its review.
		switch stands := letter.Gave(orders[letter.Review]); {
		case stands && at >= 0 && batch.Rows[at].Review() == letter.Review:
			if batch.Rows[at].Order().Cmp(orders[letter.Review]) < 0 { // It has an as_of that could not be read before.
				batch.Rows[at].Result.AsOf = time.Time{}
			}
		case stands && mended: // It is another review's now, or none's.
			withdrawal := record.Row{
				Position: letter.Position, BackfillOf: p.decoder.topics[letter.Partition.Topic].BackfillOf, ReceivedAt: letter.Time,
				Result: schemas.Result{Review: schemas.Review{ID: letter.Review.ID}},
			}.Erasure()
			withdrawal.Erased = false
			batch.Rows = append(batch.Rows, withdrawal)
		}
		if mended {
			resolved := record.DeadLetter{Record: record.Record{Position: letter.Position, Time: letter.Time}, Review: letter.Review, Resolved: true}
			if at >= 0 {
				resolved.Review = batch.Rows[at].Review()
			}
			batch.DeadLetters = append(batch.DeadLetters, resolved)
		}
	}
	return failing, p.writer().Mend(ctx, batch)
}
