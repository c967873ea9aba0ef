package infer

// This file chooses among rectangles that say the same thing, as
// train/opine_train/network/rivals.py does.

import (
	"cmp"
	"math"
	"slices"

	"opine/internal/text"
)

// rivals reports whether at most one of two candidates can be kept. A phrase is about no aspect or
// about some, and about each of those only once.
func rivals(a, b *candidate) bool {
	return overlap(a.phrase, b.phrase) && (!a.hasAspect() || !b.hasAspect() || overlap(a.aspect, b.aspect))
}

func coincide(a, b *candidate) bool { return a.phrase == b.phrase && a.aspect == b.aspect }

func overlap(a, b text.Span) bool { return min(a.End, b.End) > max(a.Start, b.Start) }

// shared returns the share of their joint length that two spans have in common.
func shared(a, b text.Span) float64 {
	common := min(a.End, b.End) - max(a.Start, b.Start)
	if common <= 0 {
		return 0
	}
	return float64(common) / float64(max(a.End, b.End)-min(a.Start, b.Start))
}

// firstStretch takes candidates in the order of their phrases, and cuts them at the first gap that no phrase spans.
// Rivals are always in one stretch, so a sentence of thousands of words need not compare every pair.
func firstStretch(all []*candidate) (stretch, rest []*candidate) {
	next, end := 1, all[0].phrase.End
	for ; next < len(all) && all[next].phrase.Start < end; next++ {
		end = max(end, all[next].phrase.End)
	}
	return all[:next], all[next:]
}

// surest keeps each candidate that no surer one excludes. It reuses their memory.
func surest(all []*candidate, excludes func(a, b *candidate) bool) []*candidate {
	rank := func(c *candidate) float64 {
		if c.hasAspect() {
			return c.confidence
		}
		return c.confidence / 2 // It has less to get right.
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(rank(b), rank(a)) })
	kept := all[:0]
	for _, c := range all {
		if !slices.ContainsFunc(kept, func(k *candidate) bool { return excludes(c, k) }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// pooling makes one finding of rivals, as sure as all of them together. A long phrase can be cut in
// several ways, and the network splits its confidence among them, though a reader would accept any.
// The two numbers turn the sum into the chance of that.
type pooling struct{ Slope, Intercept float64 }

// pool adds to kept the findings that reach the threshold. It reuses the memory of all.
func (p pooling) pool(kept []candidate, all []*candidate, threshold float64) []candidate {
	if p.fallsShort(all, threshold) {
		return kept
	}
	sortBySupport(all)
	for left := all; len(left) > 0; {
		best, total := left[0], 0.0
		category, votes := best.category, make(categoryVotes, 0, 8)
		for _, other := range left {
			if rivals(best, other) && other.sentiment == best.sentiment {
				total += other.confidence
				if votes = votes.add(other.category, other.confidence); votes.of(other.category) > votes.of(category) {
					category = other.category
				}
			}
		}
		left = slices.DeleteFunc(left[1:], func(other *candidate) bool { return rivals(best, other) })
		if confidence := p.chance(total); confidence >= threshold {
			pooled := *best
			pooled.category, pooled.confidence = category, confidence
			kept = append(kept, pooled)
		}
	}
	return kept
}

// chance rises with the sum of a finding's rivals.
func (p pooling) chance(sum float64) float64 {
	return 1 / (1 + math.Exp(-p.Intercept)*math.Pow(sum, -p.Slope))
}

// fallsShort reports whether candidates would miss the threshold even if all added up to one finding, as many do.
func (p pooling) fallsShort(all []*candidate, threshold float64) bool {
	const rounding = 1e-9
	sum := rounding
	for _, c := range all {
		sum += c.confidence
	}
	return p.chance(sum) < threshold-rounding
}

// categoryVotes adds up confidences by category. Rivals name so few that a list is quicker than a map.
type categoryVotes []categoryVote

type categoryVote struct {
	category string
	sum      float64
}

func (v categoryVotes) add(category string, confidence float64) categoryVotes {
	for i := range v {
		if v[i].category == category {
			v[i].sum += confidence
			return v
		}
	}
	return append(v, categoryVote{category, confidence})
}

func (v categoryVotes) of(category string) float64 {
	for _, vote := range v {
		if vote.category == category {
			return vote.sum
		}
	}
	return 0
}

// sortBySupport puts first the candidate that agrees best with its rivals, each counted by its confidence.
func sortBySupport(all []*candidate) {
	type supported struct {
		*candidate
		support float64
	}
	ranked := make([]supported, 0, 32)
	for _, c := range all {
		ranked = append(ranked, supported{candidate: c})
	}
	for i, c := range all {
		ranked[i].support += c.confidence
		for j := i + 1; j < len(all); j++ {
			share := agreement(c, all[j])
			ranked[i].support += all[j].confidence * share
			ranked[j].support += c.confidence * share
		}
	}
	slices.SortStableFunc(ranked, func(a, b supported) int { return cmp.Compare(b.support, a.support) })
	for i, r := range ranked {
		all[i] = r.candidate
	}
}

// agreement is 1 for the same spans, 0 for candidates that are no rivals, and otherwise how much they share.
func agreement(a, b *candidate) float64 {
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
