package corrections

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"

	"github.com/google/uuid"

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

// Apply is the step of upkeep that passes new corrections, undos and moves on to the figures. Each sentence's row
// carries the number of the last entry that went into it, so a process that runs late changes nothing.
func Apply(ctx context.Context, db *store.DB) error {
	var place uint64
	if err := db.QueryRow(ctx, selectPlace).Scan(&place); err != nil {
		return fmt.Errorf("find the last correction that was applied: %w", err)
	}
	if last, err := edits.Revision(ctx, db, area); err != nil || last <= place {
		return err
	}
	entries, err := edits.Entries(ctx, db, area)
	if err != nil {
		return err
	}
	latest, reached := touchedAfter(place, entries)
	var reviews []record.ReviewKey
	for key := range latest {
		reviews = append(reviews, key.review)
	}
	standing, err := edits.Standing(ctx, db, edits.Filter{Area: area})
	if err != nil {
		return err
	}
	sentences, err := addUp(standing)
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

// touchedAfter returns the last entry past a place in the log for each sentence that has one, and the last of all.
// An entry touches its edit's sentence under every id that the review has had.
func touchedAfter(place uint64, entries []edits.Edit) (latest map[sentenceKey]uint64, reached uint64) {
	latest, reached = map[sentenceKey]uint64{}, place
	keys := map[uuid.UUID][]sentenceKey{}
	for _, e := range entries {
		edit := cmp.Or(e.RefersTo, e.ID)
		if len(e.Reviews) > 0 {
			keys[edit] = append(keys[edit], keyOf(e))
		}
		if e.Sequence > place {
			reached = e.Sequence
			for _, key := range keys[edit] {
				latest[key] = e.Sequence
			}
		}
	}
	return latest, reached
}

// findingColumns are those of insert_sentences.sql.
func findingColumns(s checked) []any {
	var aspects, phrases, kinds, sentiments, categories []string
	var aspectStarts, aspectEnds, phraseStarts, phraseEnds []uint32
	var confidences []float64
	for _, f := range asSentence(s.text, s.points, s.names, 0).Findings() {
		aspects, phrases = append(aspects, f.Aspect.Name), append(phrases, store.Lowerer().String(f.Phrase.Text))
		aspectStarts = append(aspectStarts, uint32(f.Aspect.Start))
		aspectEnds = append(aspectEnds, uint32(f.Aspect.End))
		phraseStarts = append(phraseStarts, uint32(f.Phrase.Start))
		phraseEnds = append(phraseEnds, uint32(f.Phrase.End))
		kinds, sentiments = append(kinds, string(f.Kind)), append(sentiments, string(f.Sentiment))
		categories, confidences = append(categories, f.Category), append(confidences, f.Confidence)
	}
	return []any{
		aspects, aspectStarts, aspectEnds, phrases, phraseStarts, phraseEnds,
		kinds, sentiments, categories, confidences,
	}
}
