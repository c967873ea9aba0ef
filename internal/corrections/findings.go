package corrections

import (
	"slices"

	"opine/internal/insight"
	"opine/internal/text"
	"opine/schemas"
)

// pointsOf returns a scored sentence's findings, in the order of their phrases.
func pointsOf(s schemas.Sentence) []SentenceFinding {
	points := []SentenceFinding{}
	for _, f := range s.Findings() {
		p := SentenceFinding{
			Phrase: insight.Range{Start: f.Phrase.Start - s.Start, End: f.Phrase.End - s.Start},
			Kind:   f.Kind, Sentiment: f.Sentiment, Category: f.Category,
		}
		if f.HasAspect() {
			p.Aspect = insight.Range{Start: f.Aspect.Start - s.Start, End: f.Aspect.End - s.Start}
		}
		points = append(points, p)
	}
	slices.SortStableFunc(points, func(a, b SentenceFinding) int { return a.Phrase.Start - b.Phrase.Start })
	return points
}

// aspectNames has the name that an aspect is counted under, by its words as the sentence spells them. The name depends
// on the language of the whole review, so it cannot be worked out again from the sentence.
type aspectNames map[string]string

// namesIn returns the names that the model gave.
func namesIn(s schemas.Sentence) aspectNames {
	names := aspectNames{}
	for _, f := range s.Findings() {
		if f.HasAspect() {
			names[f.Aspect.Text] = f.Aspect.Name
		}
	}
	return names
}

// nameAspect gives a name to an aspect that a user has selected, unless it has one.
func (s OpenSentence) nameAspect(aspect insight.Range) {
	if spelt := string([]rune(s.Text)[aspect.Start:aspect.End]); spelt != "" && s.names[spelt] == "" {
		s.names[spelt] = text.AspectName(spelt, text.LanguageWithin(s.Text, s.reviewLanguage))
	}
}

// asSentence spells points out as findings, for a sentence that begins at some offset of its review.
// A person has checked them, so they are certain.
func asSentence(sentence string, points []SentenceFinding, names aspectNames, start int) schemas.Sentence {
	characters := []rune(sentence)
	span := func(r insight.Range) schemas.Span {
		return schemas.Span{Text: string(characters[r.Start:r.End]), Start: start + r.Start, End: start + r.End}
	}
	s := schemas.NewSentence(start, start+len(characters))
	for _, p := range points {
		f := schemas.Finding{
			Phrase: span(p.Phrase), Kind: p.Kind, Sentiment: p.Sentiment, Category: p.Category, Confidence: 1,
		}
		if p.Aspect.End > 0 {
			aspect := span(p.Aspect)
			f.Aspect = schemas.Aspect{Span: aspect, Name: names[aspect.Text]}
		}
		s.Add(f)
	}
	return s
}

// wordsOf returns where a sentence's words and punctuation marks stand.
func wordsOf(sentence string) []insight.Range {
	place, count := make([]int, len(sentence)+1), 0
	for at := range sentence {
		place[at], count = count, count+1
	}
	place[len(sentence)] = count
	words := []insight.Range{}
	for _, w := range text.Words(sentence) {
		words = append(words, insight.Range{Start: place[w.Start], End: place[w.End]})
	}
	return words
}

// wholeWords widens a selection to the words that it touches. It is empty if there are none.
func wholeWords(selected insight.Range, words []insight.Range) (whole insight.Range) {
	for _, w := range words {
		if w.Start < selected.End && selected.Start < w.End {
			if whole.End == 0 {
				whole.Start = w.Start
			}
			whole.End = w.End
		}
	}
	return whole
}
