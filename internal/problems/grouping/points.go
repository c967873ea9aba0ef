package grouping

import (
	"slices"
	"strings"
	"unicode"

	"opine/schemas"
)

// Point is a complaint or a request, as grouping sees it.
type Point struct {
	Request  bool
	Category string
	// Wording is what its vector must be made of.
	Wording string
	// Vague marks a judgement that does not say what is wrong: "terrible customer service".
	Vague bool
	Label
}

// Review is what a finding's words are taken from.
type Review struct {
	Topic, ID, Product string
	Text               []rune
	// Language is a tag such as "en", or empty.
	Language string
}

// NewPoint returns a finding's point, without its vector. It returns false for a finding that is not grouped: praise,
// an outcome such as "never again", and a feeling about nothing in particular, such as "so annoying".
func NewPoint(r Review, f schemas.Finding) (Point, bool) {
	request := f.Kind == schemas.Request
	if !request && f.Sentiment != schemas.Negative || slices.Contains([]string{"", "overall", "loyalty"}, f.Category) {
		return Point{}, false
	}
	v := vocabularyOf(r.Language)
	p := Point{Request: request, Category: f.Category, Wording: strings.ToLower(f.Wording())}
	namesThing := f.HasAspect() && !v.isTheWhole(f.Aspect, r.Product)
	if !namesThing {
		// The business's own name would pull unlike complaints together, and part "hotel expensive" from "expensive".
		p.Wording = strings.ToLower(f.Phrase.Text)
	}
	p.Vague = v.isVague(f)
	if p.Vague && !namesThing {
		return Point{}, false
	}
	p.Vague = p.Vague && !request // "A dark mode would be nice" says it all.
	p.Label = v.newLabel(r, f, namesThing, p.Vague)
	return p, true
}

// isVague reports whether a finding's phrase says nothing but that its aspect is bad.
func (v *vocabulary) isVague(f schemas.Finding) bool {
	aspect, phrase := v.wordsOf(f.Aspect.Text), v.wordsOf(f.Phrase.Text)
	// Other languages have one word for "no" and "not", and "pas de réponse" says more than "pas bon".
	if v.language != "en" && f.HasAspect() && v.negations.hasAny(phrase) && !v.judgements.hasAny(phrase) {
		return false
	}
	return !slices.ContainsFunc(phrase, func(word string) bool {
		return !v.judgements[word] && !v.fillers[word] && !slices.Contains(aspect, word)
	})
}

// isTheWhole reports whether an aspect is the business or the product itself, by its kind or by its name.
func (v *vocabulary) isTheWhole(aspect schemas.Aspect, product string) bool {
	words, name := v.wordsOf(aspect.Text), v.wordsOf(product)
	return v.wholes[aspect.Name] ||
		len(words) > 0 && len(name) > 0 && words[0] == name[0] && len(words) <= 2 && startsUpper(aspect.Text)
}

func startsUpper(text string) bool {
	return strings.IndexFunc(text, unicode.IsUpper) == 0
}
