package corrections

import (
	"context"
	_ "embed"
	"fmt"

	"opine/internal/edits"
	"opine/internal/record"
	"opine/internal/store"
)

var (
	//go:embed sql/select_place.sql
	selectPlace string
	//go:embed sql/insert_place.sql
	insertPlace string
	//go:embed sql/insert_sentences.sql
	insertSentences string
)

// Apply is the step of upkeep that passes new corrections and undos on to the figures. Each sentence's row
// carries the number of the last entry that went into it, so a process that runs late changes nothing.
func Apply(ctx context.Context, db *store.DB) error {
	var place uint64
	if err := db.QueryRow(ctx, selectPlace).Scan(&place); err != nil {
		return fmt.Errorf("find the last correction that was applied: %w", err)
	}
	if last, err := edits.Revision(ctx, db, area); err != nil || last <= place {
		return err
	}
	entries, err := edits.Since(ctx, db, edits.Filter{Area: area}, 0)
	if err != nil {
		return err
	}
	latest, reached := map[sentenceKey]uint64{}, place
	var reviews []record.ReviewKey
	for _, e := range entries {
		if e.Sequence > place {
			latest[keyOf(e)], reached, reviews = e.Sequence, e.Sequence, append(reviews, keyOf(e).review)
		}
	}
	sentences, err := addUp(edits.StandingAmong(entries))
	if err != nil {
		return err
	}
	erased, err := db.Erased(ctx, reviews) // An erasure may be under way.
	if err != nil {
		return err
	}
	var rows [][]any
	for key, sequence := range latest {
		if s, stands := sentences[key]; !erased[key.review] {
			rows = append(rows, append([]any{key.review.Topic, key.review.ID, key.hash, sequence, !stands},
				findingColumns(s)...))
		}
	}
	if err := db.Insert(ctx, insertSentences, rows); err != nil {
		return fmt.Errorf("store %d corrected sentences: %w", len(rows), err)
	}
	return db.Insert(ctx, insertPlace, [][]any{{"", area, reached}})
}

// findingColumns are those of insert_sentences.sql.
func findingColumns(s checked) []any {
	var aspects, phrases, kinds, sentiments, categories []string
	var aspectStarts, aspectEnds, phraseStarts, phraseEnds []uint32
	var confidences []float64
	for _, f := range asSentence(s.text, s.points, 0).Findings() {
		aspects, phrases = append(aspects, f.Aspect.Name), append(phrases, store.Lowerer().String(f.Phrase.Text))
		aspectStarts, aspectEnds = append(
			aspectStarts,
			uint32(f.Aspect.Start),
		), append(
			aspectEnds,
			uint32(f.Aspect.End),
		)
		phraseStarts, phraseEnds = append(
			phraseStarts,
			uint32(f.Phrase.Start),
		), append(
			phraseEnds,
			uint32(f.Phrase.End),
		)
		kinds, sentiments = append(kinds, string(f.Kind)), append(sentiments, string(f.Sentiment))
		categories, confidences = append(categories, f.Category), append(confidences, f.Confidence)
	}
	return []any{
		aspects,
		aspectStarts,
		aspectEnds,
		phrases,
		phraseStarts,
		phraseEnds,
		kinds,
		sentiments,
		categories,
		confidences,
	}
}
