package pipeline

import (
	"context"
	"math/big"
	"slices"

	"opine/internal/record"
)

// Retry reads dead letters of one partition again, with today's mapping, and counts those that
// still fail. Each keeps its position, and so its order: it never overwrites a later edit.
func (p *Pipeline) Retry(ctx context.Context, letters []record.DeadLetter) (failing int, _ error) {
	retried := record.Batch{Partition: letters[0].Partition}
	var keys []record.ReviewKey
	for _, letter := range letters {
		retried.Records = append(retried.Records, letter.Record)
		keys = append(keys, letter.ReviewKey)
	}
	if err := decodeAndScore(ctx, p.decoder, p.scorer, &retried); err != nil {
		return 0, err
	}
	defer p.decoder.forget(retried)
	latestOrders, err := p.db.Orders(ctx, p.config.Version.ID, keys)
	if err != nil {
		return 0, err
	}

	changes := record.Batch{Partition: retried.Partition}
	for _, letter := range letters {
		at := slices.IndexFunc(retried.DeadLetters, func(l record.DeadLetter) bool { return l.Offset == letter.Offset })
		if at < 0 {
			p.resolve(&changes, letter, retried.Rows, latestOrders[letter.ReviewKey])
			continue
		}
		// A letter that still fails gets its new reason and no row, since today's mapping may be the wrong one.
		letter.Reason = retried.DeadLetters[at].Reason
		changes.DeadLetters = append(changes.DeadLetters, letter)
		failing++
	}
	return failing, p.writer().Mend(ctx, changes)
}

// resolve adds to changes what must be stored for a letter that could now be read: its row from among the
// retried ones, unless it was skipped, and the mark that it is resolved. latest is the order of the latest
// row of the review that the letter named.
func (p *Pipeline) resolve(changes *record.Batch, letter record.DeadLetter, retried []record.Row, latest *big.Int) {
	resolved := record.DeadLetter{Record: record.Record{Position: letter.Position, Time: letter.Time}, Resolved: true}
	// When the record failed, it left a row with the status failed. That row shows only if no other record came.
	failureShows := letter.IsPositionOf(latest)

	at := slices.IndexFunc(retried, func(row record.Row) bool { return row.Offset == letter.Offset })
	if at >= 0 {
		row := retried[at]
		changes.Rows = append(changes.Rows, row)
		resolved.ReviewKey = row.ReviewKey()
	}
	if failureShows && resolved.ReviewKey != letter.ReviewKey {
		// Today's mapping skips the record, or reads another id from it. So delete the failed row under the old id.
		failure := record.Row{
			Position: letter.Position, BackfillOf: p.decoder.backfillOf(letter.Partition), ReceivedAt: letter.Time,
		}
		changes.Rows = append(changes.Rows, failure.DeleteOf(letter.ReviewKey.ID))
	}
	changes.DeadLetters = append(changes.DeadLetters, resolved)
}
