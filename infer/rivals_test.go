package infer

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"opine/internal/text"
	"opine/schemas"
)

// plainPool follows train/opine_train/network/rivals.py step by step, and takes no shortcut.
func plainPool(p pooling, all []*candidate, threshold float64) (kept []candidate) {
	support := func(c *candidate) (sum float64) {
		for _, other := range all {
			sum += other.confidence * agreement(c, other)
		}
		return sum
	}
	left := slices.Clone(all)
	slices.SortStableFunc(left, func(a, b *candidate) int { return cmp.Compare(support(b), support(a)) })
	for len(left) > 0 {
		best, total, votes := *left[0], 0.0, map[string]float64{}
		for _, other := range left {
			if rivals(&best, other) && other.sentiment == best.sentiment {
				total += other.confidence
				votes[other.category] += other.confidence
				if votes[other.category] > votes[best.category] {
					best.category = other.category
				}
			}
		}
		left = slices.DeleteFunc(left, func(other *candidate) bool { return rivals(&best, other) })
		if best.confidence = 1 / (1 + math.Exp(-p.Intercept)*math.Pow(total, -p.Slope)); best.confidence >= threshold {
			kept = append(kept, best)
		}
	}
	return kept
}

func TestShortcutsInPoolingChangeNoFinding(t *testing.T) {
	rng, p, found := rand.New(rand.NewPCG(1, 1)), pooling{Slope: 1.9, Intercept: 2.2}, 0
	span := func() text.Span {
		start := rng.IntN(8)
		return text.Span{Start: start, End: start + 1 + rng.IntN(4)}
	}
	for range 2000 {
		all := make([]*candidate, 1+rng.IntN(1+rng.IntN(40)))
		for i := range all {
			all[i] = &candidate{
				phrase: span(), aspect: []text.Span{{}, span()}[rng.IntN(2)],
				sentiment:  []schemas.Sentiment{schemas.Positive, schemas.Negative}[rng.IntN(2)],
				category:   schemas.Categories()[rng.IntN(12)],
				confidence: float64(1+rng.IntN(8)) / 40, // So few values give ties.
			}
		}
		threshold := []float64{rng.Float64(), p.chance(all[0].confidence)}[rng.IntN(2)]
		want := plainPool(p, all, threshold)
		if got := p.pool(nil, all, threshold); !slices.Equal(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		found += len(want)
	}
	if found < 1000 {
		t.Errorf("only %d findings were compared", found)
	}
}
