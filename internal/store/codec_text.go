package store

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"opine/schemas"
)

// TextColumns are the part of a stored review that holds its text, its sentences and its one list of
// findings. Embed it in a struct to scan those columns.
type TextColumns struct {
	Text           string   `ch:"text"`
	SentenceStarts []uint32 `ch:"sentences.start"`
	SentenceEnds   []uint32 `ch:"sentences.end"`

	// The rest have an element for each finding.
	InSentence   []uint32  `ch:"findings.sentence"`
	Aspects      []string  `ch:"findings.aspect"`
	AspectStarts []uint32  `ch:"findings.aspect_start"`
	AspectEnds   []uint32  `ch:"findings.aspect_end"`
	LowerPhrases []string  `ch:"findings.lower_phrase"`
	PhraseStarts []uint32  `ch:"findings.phrase_start"`
	PhraseEnds   []uint32  `ch:"findings.phrase_end"`
	Kinds        []string  `ch:"findings.kind"`
	Sentiments   []string  `ch:"findings.sentiment"`
	Categories   []string  `ch:"findings.category"`
	Confidences  []float64 `ch:"findings.confidence"`
}

// Lowerer gives the column findings.lower_phrase. Unlike strings.ToLower, it gives what ClickHouse's lowerUTF8
// gave for rows of release 0.1.0. It is for one goroutine.
func Lowerer() cases.Caser { return cases.Lower(language.Und) }

// lowerPhrase is quick for ASCII, in which the two ways agree.
func lowerPhrase(phrase string) string {
	if !strings.ContainsFunc(phrase, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(phrase)
	}
	return Lowerer().String(phrase)
}

// encode replaces the columns' content. It keeps their memory, which saves most of the garbage of an insert.
func (c *TextColumns) encode(text string, sentences []schemas.Sentence) {
	*c = TextColumns{
		Text: text, SentenceStarts: c.SentenceStarts[:0], SentenceEnds: c.SentenceEnds[:0],
		InSentence: c.InSentence[:0], Aspects: c.Aspects[:0], AspectStarts: c.AspectStarts[:0],
		AspectEnds: c.AspectEnds[:0], LowerPhrases: c.LowerPhrases[:0], PhraseStarts: c.PhraseStarts[:0],
		PhraseEnds: c.PhraseEnds[:0], Kinds: c.Kinds[:0], Sentiments: c.Sentiments[:0], Categories: c.Categories[:0],
		Confidences: c.Confidences[:0],
	}
	for i, s := range sentences {
		c.SentenceStarts = append(c.SentenceStarts, uint32(s.Start))
		c.SentenceEnds = append(c.SentenceEnds, uint32(s.End))
		for _, f := range s.Findings() {
			c.InSentence = append(c.InSentence, uint32(i))
			c.Aspects = append(c.Aspects, f.Aspect.Name)
			c.AspectStarts = append(c.AspectStarts, uint32(f.Aspect.Start))
			c.AspectEnds = append(c.AspectEnds, uint32(f.Aspect.End))
			c.LowerPhrases = append(c.LowerPhrases, lowerPhrase(f.Phrase.Text))
			c.PhraseStarts = append(c.PhraseStarts, uint32(f.Phrase.Start))
			c.PhraseEnds = append(c.PhraseEnds, uint32(f.Phrase.End))
			c.Kinds = append(c.Kinds, string(f.Kind))
			c.Sentiments = append(c.Sentiments, string(f.Sentiment))
			c.Categories = append(c.Categories, f.Category)
			c.Confidences = append(c.Confidences, f.Confidence)
		}
	}
}

// Sentences returns them with their findings, as in the result that was stored.
func (c TextColumns) Sentences() []schemas.Sentence {
	sentences := make([]schemas.Sentence, len(c.SentenceStarts))
	for i := range sentences {
		sentences[i] = schemas.NewSentence(int(c.SentenceStarts[i]), int(c.SentenceEnds[i]))
	}
	for i, f := range c.Findings() {
		sentences[c.InSentence[i]].Add(f)
	}
	return sentences
}

// Findings returns them in the order of the columns.
func (c TextColumns) Findings() []schemas.Finding {
	text := []rune(c.Text)
	span := func(start, end uint32) schemas.Span {
		last := min(int(end), len(text)) // A row that was changed by hand must not crash its reader.
		return schemas.Span{Text: string(text[min(int(start), last):last]), Start: int(start), End: int(end)}
	}
	findings := make([]schemas.Finding, len(c.InSentence))
	for i := range findings {
		findings[i] = schemas.Finding{
			Aspect:     schemas.Aspect{Span: span(c.AspectStarts[i], c.AspectEnds[i]), Name: c.Aspects[i]},
			Phrase:     span(c.PhraseStarts[i], c.PhraseEnds[i]),
			Kind:       schemas.Kind(c.Kinds[i]),
			Sentiment:  schemas.Sentiment(c.Sentiments[i]),
			Category:   c.Categories[i],
			Confidence: c.Confidences[i],
		}
	}
	return findings
}
