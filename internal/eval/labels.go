package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"opine/internal/source"
	"opine/schemas"
)

// ReadLabels reads labelled reviews, written as results are, one on each line.
// It stops at the first bad one, because skipping it would change the score.
func ReadLabels(file io.Reader) ([]schemas.Result, error) {
	var labelled []schemas.Result
	for line, err := range source.Lines(file) {
		if err != nil {
			return nil, err
		}
		result, err := readLabel(line.Text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line.Number, err)
		}
		labelled = append(labelled, result)
	}
	if len(labelled) == 0 {
		return nil, errors.New("it holds no labelled reviews")
	}
	return labelled, nil
}

func readLabel(line []byte) (schemas.Result, error) {
	var label struct {
		Text      string
		Sentences []schemas.Sentence
	}
	if !utf8.Valid(line) {
		return schemas.Result{}, errors.New("it is not UTF-8")
	}
	if err := json.Unmarshal(line, &label); err != nil {
		return schemas.Result{}, fmt.Errorf("it is not a result in JSON, as opine score --json writes them: %w", err)
	}
	result := schemas.Result{Review: schemas.Review{Text: label.Text}, Sentences: label.Sentences}
	if label.Sentences == nil {
		return result, errors.New(`it has no "sentences", so it is not labelled`)
	}
	text := []rune(label.Text)
	for _, sentence := range label.Sentences {
		for i := range sentence.Triplets {
			t := &sentence.Triplets[i]
			t.Sentiment = schemas.Sentiment(strings.ToLower(strings.TrimSpace(string(t.Sentiment))))
			if t.Sentiment != schemas.Positive && t.Sentiment != schemas.Neutral && t.Sentiment != schemas.Negative {
				return result, fmt.Errorf("sentiment must be positive, neutral or negative, not %q", t.Sentiment)
			}
			if err := errors.Join(checkSpan(text, t.Aspect.Span), checkSpan(text, t.Opinion)); err != nil {
				return result, err
			}
		}
	}
	return result, nil
}

func checkSpan(text []rune, span schemas.Span) error {
	if span.Start < 0 || span.Start >= span.End || span.End > len(text) {
		return fmt.Errorf("offsets %d to %d are no span of a text of %d code points", span.Start, span.End, len(text))
	}
	if sliced := string(text[span.Start:span.End]); span.Text != "" && sliced != span.Text {
		return fmt.Errorf("offsets %d to %d hold %q, not %q: they count code points, end exclusive", span.Start, span.End, sliced, span.Text)
	}
	return nil
}
