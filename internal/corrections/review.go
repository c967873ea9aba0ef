package corrections

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/insight"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// OpenReview is a review as someone who corrects it needs it.
type OpenReview struct {
	Topic     string         `json:"topic"`
	ID        string         `json:"id"`
	Product   string         `json:"product"`
	Stars     *float64       `json:"stars"`
	Sentences []OpenSentence `json:"sentences" doc:"One that occurs twice is here once"`
}

// OpenSentence is a sentence with the findings that hold now.
type OpenSentence struct {
	Hash     string            `json:"hash" doc:"What a correction calls it"`
	Text     string            `json:"text"`
	Words    []insight.Range   `json:"words"`
	Findings []SentenceFinding `json:"findings"`
	Checked  bool              `json:"checked" doc:"A user has confirmed or corrected it"`
	Changed  bool              `json:"changed" doc:"Its findings are not those that the user began with"`
	LastEdit uuid.UUID         `json:"last_edit" doc:"The latest change to it that stands, if it is checked"`

	// review is what an edit says of its review.
	review         edits.Review
	reviewLanguage string
	// names has those of the model's aspects, and of any that users have added.
	names aspectNames
	// start is what the first user to check it began with, or else the model's findings.
	start []SentenceFinding
	// scored is the model's own answer.
	scored schemas.Sentence
}

// Open returns a review of the active version, with its corrections as of this moment.
func Open(ctx context.Context, db *store.DB, review record.ReviewKey) (OpenReview, error) {
	standing, err := edits.Standing(ctx, db, edits.Filter{Area: area, Review: review})
	if err != nil {
		return OpenReview{}, err
	}
	found, err := openAll(ctx, db, []record.ReviewKey{review}, standing)
	if err != nil {
		return OpenReview{}, err
	}
	if len(found) == 0 {
		return OpenReview{}, edits.Conflict("that review is not stored, or has been deleted")
	}
	return found[0], nil
}

// openAll leaves out the reviews that the active version does not have.
func openAll(
	ctx context.Context, db *store.DB, reviews []record.ReviewKey, standing []edits.Edit,
) (found []OpenReview, _ error) {
	sentences, err := addUp(standing)
	if err != nil {
		return nil, err
	}
	version, err := db.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	const rowsAtOnce = 256
	for some := range slices.Chunk(reviews, rowsAtOnce) {
		rows, err := db.Rows(ctx, version, some)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if !row.Result.Deleted {
				found = append(found, opened(row, sentences))
			}
		}
	}
	return found, nil
}

func opened(row record.Row, sentences map[sentenceKey]checked) OpenReview {
	key, result, review := row.ReviewKey(), row.Result, edits.ReviewOf(row)
	r := OpenReview{Topic: key.Topic, ID: key.ID, Product: result.Product, Sentences: []OpenSentence{}}
	if result.Rating != nil {
		r.Stars = new(*result.Rating * 5 / result.Scale())
	}
	characters, seen := []rune(result.Text), map[string]bool{}
	for _, scored := range result.Sentences {
		text := string(characters[scored.Start:scored.End])
		if seen[text] {
			continue
		}
		seen[text] = true
		s := OpenSentence{Hash: hashOf(text), Text: text, Words: wordsOf(text), scored: scored, start: pointsOf(scored)}
		s.review, s.reviewLanguage, s.Findings, s.names = review, result.Language, s.start, namesIn(scored)
		if c, known := sentences[sentenceKey{key, s.Hash}]; known {
			s.start, s.Findings, s.LastEdit = c.start, append([]SentenceFinding{}, c.points...), c.lastEdit
			s.Checked, s.Changed = true, !slices.Equal(c.start, c.points)
			maps.Copy(s.names, c.names)
		}
		r.Sentences = append(r.Sentences, s)
	}
	return r
}
