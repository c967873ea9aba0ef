package infer

import (
	"cmp"
	"slices"

	"opine/internal/text"
	"opine/schemas"
)

// The graph gives each rectangle four coordinates and four class probabilities.
const (
	boxSize      = 4
	classCount   = 4
	invalidClass = 3
)

// candidate is a triplet, or with an empty aspect an overall opinion. Spans are in the sentence.
type candidate struct {
	aspect, opinion text.Span
	sentiment       schemas.Sentiment
	confidence      float64
}

func (c candidate) overall() bool { return c.aspect == text.Span{} }

// rank halves an overall opinion's confidence, since a triplet has more to get right.
func (c candidate) rank() float64 {
	if c.overall() {
		return c.confidence / 2
	}
	return c.confidence
}

// decode reads one window's rectangles, as train/opine_train/network/predict.py does.
func decode(w *window, boxes []int64, probabilities []float32, threshold float64, argmax bool) []candidate {
	var found []candidate
	last := int64(len(w.words))
	for i := range len(boxes) / boxSize {
		classes := probabilities[i*classCount:][:classCount]
		confidence := 1 - float64(classes[invalidClass])
		box := boxes[i*boxSize:][:boxSize]
		top, left, bottom, right := box[0], box[1], box[2], box[3]
		inTable := 0 <= top && top <= bottom && bottom <= last && 1 <= left && left <= right && right <= last
		// A span at a cut may be part of a longer one, which the neighbouring window sees whole.
		atCut := w.cutBefore && (top == 1 || left == 1) || w.cutAfter && (bottom == last || right == last)
		if sure := confidence >= threshold; !sure || !inTable || atCut {
			continue
		}
		best := slices.Index(classes, slices.Max(classes[:invalidClass]))
		if argmax && classes[best] <= classes[invalidClass] {
			continue
		}
		c := candidate{
			opinion:    text.Span{Start: w.words[left-1].Start, End: w.words[right-1].End},
			sentiment:  [...]schemas.Sentiment{schemas.Positive, schemas.Neutral, schemas.Negative}[best],
			confidence: confidence,
		}
		if top > 0 {
			c.aspect = text.Span{Start: w.words[top-1].Start, End: w.words[bottom-1].End}
		}
		found = append(found, c)
	}
	return found
}

// merge returns the candidates of a sentence's windows in reading order. Of those that overlap
// it keeps the surest, and an opinion is either overall or about aspects. With overlapping, it
// drops only those that two windows both found.
func merge(windows []*window, overlapping bool) []candidate {
	var all []candidate
	for _, w := range windows {
		all = append(all, w.found...)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.rank(), a.rank()) })
	meet := func(a, b text.Span) bool { return a.Start < b.End && b.Start < a.End }
	kept := all[:0]
	for _, c := range all {
		if !slices.ContainsFunc(kept, func(k candidate) bool {
			if overlapping {
				return c.opinion == k.opinion && c.aspect == k.aspect
			}
			return meet(c.opinion, k.opinion) && (c.overall() || k.overall() || meet(c.aspect, k.aspect))
		}) {
			kept = append(kept, c)
		}
	}
	slices.SortFunc(kept, func(a, b candidate) int {
		return cmp.Or(a.aspect.Start-b.aspect.Start, a.opinion.Start-b.opinion.Start)
	})
	return kept
}
