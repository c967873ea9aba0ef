package infer

// This file chooses among rectangles that say the same thing, as
// train/opine_train/network/rivals.py does.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"opine/internal/text"
)

// rivals reports whether at most one of two candidates can be kept. A phrase is about no aspect or
// about some, and about each of those only once.
func rivals(a, b candidate) bool {
	return shared(a.phrase, b.phrase) > 0 && (!a.hasAspect() || !b.hasAspect() || shared(a.aspect, b.aspect) > 0)
}

func coincide(a, b candidate) bool { return a.phrase == b.phrase && a.aspect == b.aspect }

// shared returns the share of their joint length that two spans have in common.
func shared(a, b text.Span) float64 {
	common := min(a.End, b.End) - max(a.Start, b.Start)
	if common <= 0 {
		return 0
	}
	return float64(common) / float64(max(a.End, b.End)-min(a.Start, b.Start))
}

// stretches sorts candidates, and parts them wherever no phrase spans the gap. Rivals are always in
// one stretch, so a sentence of thousands of words need not compare every pair.
func stretches(all []candidate) iter.Seq[[]candidate] {
	slices.SortStableFunc(all, func(a, b candidate) int { return a.phrase.Start - b.phrase.Start })
	return func(yield func([]candidate) bool) {
		for first, next := 0, 0; first < len(all); first = next {
			end := all[first].phrase.End
			for next = first + 1; next < len(all) && all[next].phrase.Start < end; next++ {
				end = max(end, all[next].phrase.End)
			}
			if !yield(all[first:next]) {
				return
			}
		}
	}
}

// surest keeps each candidate that no surer one excludes. It reuses their memory.
func surest(all []candidate, excludes func(a, b candidate) bool) []candidate {
	rank := func(c candidate) float64 {
		if c.hasAspect() {
			return c.confidence
		}
		return c.confidence / 2 // It has less to get right.
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(rank(b), rank(a)) })
	kept := all[:0]
	for _, c := range all {
		if !slices.ContainsFunc(kept, func(k candidate) bool { return excludes(c, k) }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// pooling makes one finding of rivals, as sure as all of them together. A long phrase can be cut in
// several ways, and the network splits its confidence among them, though a reader would accept any.
// The two numbers turn the sum into the chance of that.
type pooling struct{ Slope, Intercept float64 }

// pool returns the findings that reach the threshold.
func (p pooling) pool(all []candidate, threshold float64) (kept []candidate) {
	left := bySupport(all)
	for len(left) > 0 {
		best, total, votes := left[0], 0.0, map[string]float64{}
		category := best.category
		for _, other := range left {
			if rivals(best, other) && other.sentiment == best.sentiment {
				total += other.confidence
				votes[other.category] += other.confidence
				if votes[other.category] > votes[category] {
					category = other.category
				}
			}
		}
		left = slices.DeleteFunc(left[1:], func(other candidate) bool { return rivals(best, other) })
		best.category, best.confidence = category, 1/(1+math.Exp(-p.Intercept)*math.Pow(total, -p.Slope))
		if best.confidence >= threshold {
			kept = append(kept, best)
		}
	}
	return kept
}

// bySupport puts first the candidate that agrees best with its rivals, each counted by its confidence.
func bySupport(all []candidate) []candidate {
	support, order := make([]float64, len(all)), make([]int, len(all))
	for i, c := range all {
		order[i] = i
		for _, other := range all {
			support[i] += other.confidence * agreement(c, other)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(support[j], support[i]) })
	sorted := make([]candidate, len(all))
	for place, i := range order {
		sorted[place] = all[i]
	}
	return sorted
}

// agreement is 1 for the same spans, 0 for candidates that are no rivals, and otherwise how much they share.
func agreement(a, b candidate) float64 {
	const withAndWithoutAspect = 0.3
	phrases := shared(a.phrase, b.phrase)
	switch {
	case a.aspect == b.aspect:
		return phrases
	case a.hasAspect() && b.hasAspect():
		return phrases * shared(a.aspect, b.aspect)
	}
	return phrases * withAndWithoutAspect
}
