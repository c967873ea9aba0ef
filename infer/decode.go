package infer

import (
	"cmp"
	"fmt"
	"slices"

	"opine/internal/session"
	"opine/internal/text"
	"opine/schemas"
)

// Convention says whose idea of a finding a model follows.
type Convention string

// The conventions. A bundle of format 1 knows only SemEval's, and follows it under either.
const (
	// Findings are opinions, facts and requests, as docs/reference/findings.md defines them. It is the default.
	Findings Convention = "findings"
	// SemEval is what the papers measure: only opinions, and only on a part of the product.
	// "The laptop is terrible" has none.
	SemEval Convention = "semeval"
)

// Validate returns an error unless c is a convention, or empty.
func (c Convention) Validate() error {
	if c != "" && c != Findings && c != SemEval {
		return fmt.Errorf("the convention must be %s or %s, not %q", Findings, SemEval, c)
	}
	return nil
}

// The graph gives each rectangle four coordinates and four class probabilities.
// One of format 2 also gives two names: the index of a kind and of a category.
const (
	boxSize      = 4
	classCount   = 4
	invalidClass = 3
	nameCount    = 2
)

// pooledFloor is the least confidence of a rectangle that adds to a pool.
const pooledFloor = 0.01

// longestPhrase is in words and punctuation marks, under format 2. Labels have at most eight
// words, so more is a run-on.
const longestPhrase = 16

// outputs is what the graph gives for a batch, or for a part of one.
type outputs struct {
	boxes         []int64
	probabilities []float32
	names         []int64 // Empty under format 1.
}

// part returns the i-th of n equal parts: a window of a batch, or a rectangle of a window.
func (o outputs) part(i, n int) outputs {
	return outputs{session.Part(o.boxes, i, n), session.Part(o.probabilities, i, n), session.Part(o.names, i, n)}
}

// candidate is a rectangle that may become a finding. Spans are in the sentence.
type candidate struct {
	aspect, phrase text.Span
	sentiment      schemas.Sentiment
	kind           schemas.Kind
	category       string
	confidence     float64
}

func (c *candidate) hasAspect() bool { return c.aspect != text.Span{} }

// decoder turns the graph's outputs into findings, as train/opine_train/network/predict.py does.
type decoder struct {
	threshold  float64
	argmax     bool
	semeval    bool
	pooling    *pooling // Nil where only the surest of rival rectangles counts.
	categories []string
}

// newDecoder takes a threshold of 0 for the bundle's own.
func newDecoder(m *manifest, convention Convention, threshold float64) decoder {
	d := decoder{threshold: m.Threshold, argmax: m.Sizes.Argmax, pooling: m.Pooling, categories: m.Categories}
	if convention == SemEval && m.Format != opinionsFormat {
		// SemEval asks for exact boundaries, so rectangles that differ in theirs do not add up.
		d.threshold, d.semeval, d.pooling = m.SemEvalThreshold, true, nil
	}
	d.threshold = cmp.Or(threshold, d.threshold)
	return d
}

// candidates reads one window's rectangles.
func (d decoder) candidates(w *window, out outputs) []candidate {
	found := make([]candidate, 0, 64) // Most often enough, and then only the copy at the end is allocated.
	floor := d.threshold
	if d.pooling != nil {
		floor = pooledFloor
	}
	last, count := int64(len(w.words)), len(out.boxes)/boxSize
	for i := range count {
		classes := out.probabilities[i*classCount:][:classCount]
		confidence := 1 - float64(classes[invalidClass])
		if sure := confidence >= floor; !sure { // Also for NaN.
			continue
		}
		box, names := out.boxes[i*boxSize:][:boxSize], session.Part(out.names, i, count)
		top, left, bottom, right := box[0], box[1], box[2], box[3]
		inTable := 0 <= top && top <= bottom && bottom <= last && 1 <= left && left <= right && right <= last
		// A span at a cut may be part of a longer one, which the neighbouring window sees whole.
		atCut := w.cutBefore && (top == 1 || left == 1) || w.cutAfter && (bottom == last || right == last)
		runOn := len(names) > 0 && right-left >= longestPhrase
		if !inTable || atCut || runOn {
			continue
		}
		best := slices.Index(classes, slices.Max(classes[:invalidClass]))
		if d.argmax && classes[best] <= classes[invalidClass] {
			continue
		}
		c := candidate{
			phrase:     text.Span{Start: w.words[left-1].Start, End: w.words[right-1].End},
			sentiment:  [...]schemas.Sentiment{schemas.Positive, schemas.Neutral, schemas.Negative}[best],
			kind:       schemas.Opinion,
			confidence: confidence,
		}
		if top > 0 {
			c.aspect = text.Span{Start: w.words[top-1].Start, End: w.words[bottom-1].End}
		}
		found = append(found, d.named(c, names))
	}
	return slices.Clone(found)
}

// named gives a candidate its kind and category. A request is neutral, and a fact never is.
func (d decoder) named(c candidate, names []int64) candidate {
	if len(names) == 0 {
		return c
	}
	const fact, request = 1, 2
	kind, category := names[0], names[1]
	if 0 <= category && category < int64(len(d.categories)) { // A bundle's graph is not trusted.
		c.category = d.categories[category]
	}
	switch {
	case d.semeval:
	case kind == request:
		c.kind, c.sentiment = schemas.Request, schemas.Neutral
	case kind == fact && c.sentiment != schemas.Neutral:
		c.kind = schemas.Fact
	}
	return c
}

// findings chooses among the candidates of a sentence's windows, and returns them in reading order.
func (d decoder) findings(windows []*window) (kept []candidate) {
	all := make([]*candidate, 0, 64)
	for _, w := range windows {
		for i := range w.found {
			all = append(all, &w.found[i])
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return a.phrase.Start - b.phrase.Start })
	for len(all) > 0 {
		var stretch []*candidate
		stretch, all = firstStretch(all)
		switch {
		case d.pooling != nil:
			// What two windows both found must count once.
			kept = d.pooling.pool(kept, surest(stretch, coincide), d.threshold)
		case d.argmax:
			kept = appendCopies(kept, surest(stretch, coincide))
		default:
			kept = appendCopies(kept, surest(stretch, rivals))
		}
	}
	slices.SortFunc(kept, func(a, b candidate) int {
		return cmp.Or(a.aspect.Start-b.aspect.Start, a.phrase.Start-b.phrase.Start)
	})
	return kept
}

func appendCopies(kept []candidate, more []*candidate) []candidate {
	for _, c := range more {
		kept = append(kept, *c)
	}
	return kept
}
