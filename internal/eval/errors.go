package eval

import (
	"slices"
	"strings"

	"opine/schemas"
)

// Errors sorts wrong triplets as Table 4 of the BDTF paper does. Each is a share of all found.
type Errors struct {
	// Boundary is a triplet whose aspect and opinion both overlap a label's, but not exactly.
	Boundary float64 `json:"boundary"`
	// The spans are right and the sentiment is wrong, with both terms of one word or not.
	SingleWordSentiment float64 `json:"single_word_sentiment"`
	MultiWordSentiment  float64 `json:"multi_word_sentiment"`
	Other               float64 `json:"other"`

	found, boundary, single, multi, other int
}

func (e *Errors) add(want []triplet, found schemas.Finding) {
	k := key(found)
	rightPair := slices.ContainsFunc(want, func(w triplet) bool { return pair(w) == pair(k) })
	overlaps := func(w triplet) bool { return w.aspect.meets(k.aspect) && w.opinion.meets(k.opinion) }
	e.found++
	switch {
	case slices.Contains(want, k):
	case rightPair && len(strings.Fields(found.Aspect.Text+" "+found.Phrase.Text)) == 2:
		e.single++
	case rightPair:
		e.multi++
	case slices.ContainsFunc(want, overlaps):
		e.boundary++
	default:
		e.other++
	}
	e.Boundary, e.Other = percent(e.boundary, e.found), percent(e.other, e.found)
	e.SingleWordSentiment, e.MultiWordSentiment = percent(e.single, e.found), percent(e.multi, e.found)
}
