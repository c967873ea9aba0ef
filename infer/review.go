package infer

import (
	"math"
	"unicode/utf8"

	"opine/internal/record"
	"opine/internal/text"
	"opine/schemas"
)

// draft is a review on its way to becoming a result.
type draft struct {
	result    schemas.Result
	sentences []text.Span
	windows   [][]*window // For each sentence. One in another language has none.
}

// prepare cleans, splits and tokenises a review.
func (e encoder) prepare(review schemas.Review) draft {
	d := draft{result: schemas.Result{Review: review, Status: schemas.Scored}}
	if err := record.CheckText(review); err != nil {
		return d.failed(err)
	}
	reading := text.Read(review.Title, review.Text, e.languages)
	d.result.Text, d.sentences = reading.Text, reading.Sentences
	if reading.Unsupported {
		d.result.Status = schemas.UnsupportedLanguage
	} else if len(d.sentences) == 0 {
		d.result.Status = schemas.Empty
	}
	d.windows = make([][]*window, len(d.sentences))
	for i, s := range d.sentences {
		if reading.Foreign[i] {
			continue
		}
		var err error
		if d.windows[i], err = e.windows(text.Spaced(d.result.Text[s.Start:s.End])); err != nil {
			return d.failed(err)
		}
	}
	return d
}

func (d draft) failed(cause error) draft {
	d.result.Status, d.result.Reason, d.result.Title, d.result.Text = schemas.Failed, cause.Error(), "", ""
	return draft{result: d.result}
}

// finish builds the result once the model has seen every window.
func (d draft) finish(model string, overlapping bool) schemas.Result {
	for _, windows := range d.windows {
		for _, w := range windows {
			if w.err != nil {
				d = d.failed(w.err)
			}
		}
	}
	result := d.result
	result.Model = model
	result.Sentences = make([]schemas.Sentence, len(d.sentences))
	points := codePoints{text: result.Text}
	for i, s := range d.sentences {
		span := func(within text.Span) schemas.Span {
			start, end := s.Start+within.Start, s.Start+within.End
			return schemas.Span{Text: result.Text[start:end], Start: points.before(start), End: points.before(end)}
		}
		sentence := schemas.Sentence{
			Start:    points.before(s.Start),
			Overall:  []schemas.OverallOpinion{},
			Triplets: []schemas.Triplet{},
		}
		for _, c := range merge(d.windows[i], overlapping) {
			opinion, confidence := span(c.opinion), math.Round(c.confidence*1000)/1000
			if c.overall() {
				sentence.Overall = append(sentence.Overall, schemas.OverallOpinion{
					Opinion: opinion, Sentiment: c.sentiment, Confidence: confidence,
				})
				continue
			}
			aspect := span(c.aspect)
			sentence.Triplets = append(sentence.Triplets, schemas.Triplet{
				Aspect:  schemas.Aspect{Span: aspect, Name: text.AspectName(aspect.Text)},
				Opinion: opinion, Sentiment: c.sentiment, Confidence: confidence,
			})
		}
		sentence.End = points.before(s.End)
		result.Sentences[i] = sentence
	}
	return result
}

// codePoints converts byte offsets, counting only from the last one that it was asked for.
type codePoints struct {
	text          string
	offset, count int
}

func (c *codePoints) before(offset int) int {
	if offset >= c.offset {
		c.count += utf8.RuneCountInString(c.text[c.offset:offset])
	} else {
		c.count -= utf8.RuneCountInString(c.text[offset:c.offset])
	}
	c.offset = offset
	return c.count
}
