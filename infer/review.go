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
	languages []string    // For each sentence.
	windows   [][]*window // For each sentence. One that is in another language or remembered has none.
	// remembered has, for each sentence, the findings that it gave when it was last scored.
	remembered [][]candidate
	recent     *recent
}

// prepare cleans, splits and tokenises a review.
func (e encoder) prepare(review schemas.Review) draft {
	d := draft{result: schemas.Result{Review: review, Status: schemas.Scored}, recent: e.recent}
	if err := record.CheckText(review); err != nil {
		return d.failed(err)
	}
	split := text.Read(review.Title, review.Text, e.languages)
	d.result.Text, d.result.Language = split.Text, split.Language
	d.sentences, d.languages = split.Sentences, split.Languages
	switch {
	case split.Unsupported:
		d.result.Status = schemas.UnsupportedLanguage
	case len(d.sentences) == 0:
		d.result.Status, d.result.Language = schemas.Empty, ""
	}
	d.windows, d.remembered = make([][]*window, len(d.sentences)), make([][]candidate, len(d.sentences))
	for i, s := range d.sentences {
		if split.Foreign[i] {
			continue
		}
		sentence := d.result.Text[s.Start:s.End]
		if found, known := e.recent.recall(sentence); known {
			d.remembered[i] = found
			continue
		}
		var err error
		if d.windows[i], err = e.windows(text.Spaced(sentence)); err != nil {
			return d.failed(err)
		}
	}
	return d
}

func (d draft) failed(cause error) draft {
	d.result.Status, d.result.Reason = schemas.Failed, cause.Error()
	d.result.Title, d.result.Text, d.result.Language = "", "", ""
	return draft{result: d.result}
}

// finish builds the result once the model has seen every window.
func (d draft) finish(model string, decoder decoder) schemas.Result {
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
		sentence := schemas.NewSentence(points.before(s.Start), 0)
		for _, c := range d.findings(i, decoder) {
			f := schemas.Finding{
				Phrase: span(c.phrase), Kind: c.kind, Sentiment: c.sentiment, Category: c.category,
				Confidence: math.Round(c.confidence*1000) / 1000,
			}
			if c.hasAspect() {
				aspect := span(c.aspect)
				f.Aspect = schemas.Aspect{Span: aspect, Name: text.AspectName(aspect.Text, d.languages[i])}
			}
			sentence.Add(f)
		}
		sentence.End = points.before(s.End)
		result.Sentences[i] = sentence
	}
	return result
}

// findings returns those of one sentence.
func (d draft) findings(sentence int, decoder decoder) []candidate {
	if len(d.windows[sentence]) == 0 {
		return d.remembered[sentence]
	}
	found, s := decoder.findings(d.windows[sentence]), d.sentences[sentence]
	d.recent.keep(d.result.Text[s.Start:s.End], found)
	return found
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
