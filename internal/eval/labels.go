package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"opine/internal/source/table"
	"opine/internal/text"
	"opine/schemas"
)

// ReadLabels reads labelled reviews: a sheet, or results as JSON. One bad label fails the whole
// file, because skipping it would change the score.
func ReadLabels(
	ctx context.Context, name string, file io.Reader, encoding string,
) (labelled []schemas.Result, err error) {
	names := func(name string) table.Familiarity {
		switch columnNamed(name) {
		case -1:
			return table.Unfamiliar
		case sentenceColumn:
			return table.Essential
		}
		return table.Familiar
	}
	t, err := table.Open(ctx, name, file, table.Options{Encoding: encoding, Names: names, ByName: true})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if t.Format == table.JSON {
		labelled, err = readResults(t)
	} else {
		labelled, err = readSheet(t)
	}
	if err == nil && len(labelled) == 0 {
		err = errors.New("it holds no labelled reviews")
	}
	return labelled, err
}

// faults collects bad labels, so that one run names many.
type faults struct {
	shown []error
	count int
}

func (f *faults) add(line int, err error) {
	const mostShown = 20
	if err == nil {
		return
	}
	f.count++
	if f.count <= mostShown {
		f.shown = append(f.shown, fmt.Errorf("line %d: %w", line, err))
	}
}

func (f *faults) err() error {
	if more := f.count - len(f.shown); more > 0 {
		return errors.Join(append(f.shown, fmt.Errorf("and %d more", more))...)
	}
	return errors.Join(f.shown...)
}

func readResults(t *table.Table) (labelled []schemas.Result, err error) {
	var faults faults
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		result := schemas.Result{Status: schemas.Scored}
		if row.Err == nil {
			row.Err = readResult(row.Raw, &result)
		}
		faults.add(row.Line, row.Err)
		if result.ID == "" {
			result.ID = fmt.Sprint("line ", row.Line)
		}
		labelled = append(labelled, result)
	}
	return labelled, faults.err()
}

func readResult(line []byte, result *schemas.Result) error {
	var label struct {
		ID        any
		Text      string
		Sentences []schemas.Sentence
	}
	if err := json.Unmarshal(line, &label); err != nil {
		return fmt.Errorf("it is not a result in JSON, as opine score --json writes them: %w", err)
	}
	if label.Sentences == nil {
		return errors.New(`it has no "sentences", so it is not labelled`)
	}
	result.ID, _ = label.ID.(string)
	result.Text, result.Sentences = label.Text, label.Sentences
	characters := []rune(label.Text)
	for i := range result.Sentences {
		if err := checkSentence(characters, &result.Sentences[i]); err != nil {
			return err
		}
	}
	return nil
}

// checkSentence also spells out each label's names and terms, and makes it certain.
func checkSentence(characters []rune, s *schemas.Sentence) error {
	if s.Start < 0 || s.Start > s.End || s.End > len(characters) {
		return fmt.Errorf("offsets %d to %d are no sentence of a text of %d code points",
			s.Start, s.End, len(characters))
	}
	checked := schemas.NewSentence(s.Start, s.End)
	if s.Overall == nil { // The labels do not say whether there are findings without an aspect.
		checked.Overall = nil
	}
	for i, given := range s.Findings() {
		f, err := readNames(string(given.Sentiment), string(given.Kind), given.Category)
		if err != nil {
			return err
		}
		f.Phrase = given.Phrase
		if err := checkSpan(characters, *s, &f.Phrase); err != nil {
			return err
		}
		if i < len(s.Triplets) {
			if err := checkSpan(characters, *s, &given.Aspect.Span); err != nil {
				return err
			}
			f.Aspect = named(given.Aspect.Span)
		}
		checked.Add(f)
	}
	*s = checked
	return nil
}

func named(aspect schemas.Span) schemas.Aspect {
	return schemas.Aspect{Span: aspect, Name: text.AspectName(aspect.Text, "")}
}

func checkSpan(characters []rune, s schemas.Sentence, span *schemas.Span) error {
	if span.Start < s.Start || span.Start >= span.End || span.End > s.End {
		return fmt.Errorf("offsets %d to %d are no span of the sentence from %d to %d",
			span.Start, span.End, s.Start, s.End)
	}
	sliced := string(characters[span.Start:span.End])
	if span.Text != "" && sliced != span.Text {
		return fmt.Errorf("offsets %d to %d hold %q, not %q: they count code points, end exclusive",
			span.Start, span.End, sliced, span.Text)
	}
	span.Text = sliced
	return nil
}
