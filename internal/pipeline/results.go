package pipeline

import (
	"context"
	"encoding/json"
	"slices"

	"opine/infer"
	"opine/internal/record"
	"opine/schemas"
)

// awaitsScoring reports whether a row's review must go through the model. A deleted or failed one has a status already.
func awaitsScoring(row record.Row) bool { return row.Result.Status == "" }

// unscoredReviews returns the reviews of a batch that must go through the model, in the order of their rows.
func unscoredReviews(batch record.Batch) []schemas.Review {
	reviews := make([]schemas.Review, 0, len(batch.Rows))
	for _, row := range batch.Rows {
		if awaitsScoring(row) {
			reviews = append(reviews, row.Result.Review)
		}
	}
	return reviews
}

// attachResults takes a result for each of unscoredReviews, and puts it into its row.
// A review that the model failed on also becomes a dead letter.
func attachResults(batch *record.Batch, results []schemas.Result) {
	for i := range batch.Rows {
		row := &batch.Rows[i]
		if !awaitsScoring(*row) {
			continue
		}
		sent := row.Result.Review
		row.Result, results = results[0], results[1:]
		if row.Result.Status == schemas.Failed {
			row.Body = ""
			batch.DeadLetters = append(batch.DeadLetters, record.DeadLetter{
				Record:    recordOf(*row, sent, batch.Records),
				ReviewKey: row.ReviewKey(),
				Reason:    row.Result.Reason,
			})
		}
	}
}

// recordOf returns the record that gave a row. A replay from stored rows has no records, so it gets
// one made from the review.
func recordOf(row record.Row, sent schemas.Review, records []record.Record) record.Record {
	at := slices.IndexFunc(records, func(r record.Record) bool { return r.Offset == row.Offset })
	if at >= 0 {
		return records[at]
	}
	value, _ := json.Marshal(sent) // A review holds nothing that JSON cannot encode.
	return record.Record{Position: row.Position, Time: row.ReceivedAt, Key: []byte(sent.ID), Value: value}
}

// decodeAndScore does both for one batch at once, outside the stages. It is for the crash finder and for retries.
func decodeAndScore(ctx context.Context, decoder *decoder, scorer *infer.Scorer, batch *record.Batch) error {
	if err := decoder.decode(ctx, batch); err != nil {
		return err
	}
	results, err := scorer.Score(ctx, unscoredReviews(*batch)...)
	if err != nil {
		return err
	}
	attachResults(batch, results)
	return nil
}
