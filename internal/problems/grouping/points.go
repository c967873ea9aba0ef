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
}

// NewPoint returns a finding's point, without its vector. It returns false for a finding that is not grouped: praise,
// an outcome such as "never again", and a feeling about nothing in particular, such as "so annoying".
func NewPoint(r Review, f schemas.Finding) (Point, bool) {
	request := f.Kind == schemas.Request
	if !request && f.Sentiment != schemas.Negative || slices.Contains([]string{"", "overall", "loyalty"}, f.Category) {
		return Point{}, false
	}
	p := Point{Request: request, Category: f.Category, Wording: strings.ToLower(f.Wording())}
	namesThing := f.HasAspect() && !isTheWhole(f.Aspect, r.Product)
	if !namesThing {
		// The business's own name would pull unlike complaints together, and part "hotel expensive" from "expensive".
		p.Wording = strings.ToLower(f.Phrase.Text)
	}
	aspect := wordsOf(f.Aspect.Text)
	p.Vague = !slices.ContainsFunc(wordsOf(f.Phrase.Text), func(word string) bool {
		return !judgements[word] && !fillers[word] && !slices.Contains(aspect, word)
	})
	if p.Vague && !namesThing {
		return Point{}, false
	}
	p.Vague = p.Vague && !request // "A dark mode would be nice" says it all.
	p.Label = newLabel(r, f, namesThing, p.Vague)
	return p, true
}

// isTheWhole reports whether an aspect is the business or the product itself, by its kind or by its name.
func isTheWhole(aspect schemas.Aspect, product string) bool {
	words, name := wordsOf(aspect.Text), wordsOf(product)
	return wholes[aspect.Name] ||
		len(words) > 0 && len(name) > 0 && words[0] == name[0] && len(words) <= 2 && startsUpper(aspect.Text)
}

func startsUpper(text string) bool {
	return strings.IndexFunc(text, unicode.IsUpper) == 0
}

// wordsOf returns a text's words in lower case, without apostrophes.
func wordsOf(text string) []string {
	text = strings.NewReplacer("'", "", "’", "", "‘", "").Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
