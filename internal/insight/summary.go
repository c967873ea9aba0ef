package insight

import (
	"context"
	"errors"
	"time"

	"opine/internal/store"
)

// Scope picks what a report covers. An empty product, source or day stands for all.
type Scope struct {
	Product  string
	Source   string
	From, To Day
	// Top keeps that many of the most praised aspects and of the most complained about. Zero keeps all.
	Top int
}

// Filter picks the scope's reviews.
func (s Scope) Filter() Filter { return Filter{From: s.From, To: s.To}.Only(s.Product, s.Source) }

// Summary is the active version's totals. `opine report --json` prints it.
type Summary struct {
	// RefreshedAt is nil until the figures hold a review.
	RefreshedAt *time.Time `json:"refreshed_at"`
	// Coverage is nil for a single product.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Aspects has the most mentioned first.
	Aspects []AspectTotal `json:"aspects"`
}

// Coverage is the part of a [Volume] that says how much of the text holds a triplet.
type Coverage struct {
	Reviews                    uint64 `json:"reviews"`
	ReviewsWithoutTriplet      uint64 `json:"reviews_without_triplet"`
	ReviewsFailed              uint64 `json:"reviews_failed"`
	ReviewsUnsupportedLanguage uint64 `json:"reviews_unsupported_language"`
	Sentences                  uint64 `json:"sentences"`
	SentencesWithoutTriplet    uint64 `json:"sentences_without_triplet"`
}

// AspectTotal counts an aspect's triplets, where a [Tally] counts reviews.
type AspectTotal struct {
	Aspect   string `json:"aspect"`
	Mentions uint64 `json:"mentions"`
	Positive uint64 `json:"positive"`
	Neutral  uint64 `json:"neutral"`
	Negative uint64 `json:"negative"`
}

// Summary returns the totals by aspect. They are empty if no worker has run yet.
func (r Reader) Summary(ctx context.Context, scope Scope) (Summary, error) {
	s := Summary{Aspects: []AspectTotal{}}
	if scope.Product == "" {
		s.Coverage = &Coverage{}
	}
	q, err := r.newQuery(ctx, scope.Filter())
	if errors.Is(err, store.ErrNoVersion) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	// The time is read before the figures, so that they are never older than it says.
	s.RefreshedAt = q.state.RefreshedAt

	var a AspectTotal
	fields := []any{&a.Aspect, &a.Positive, &a.Neutral, &a.Negative}
	err = q.withoutHidden().with("top", scope.Top).each(ctx, "mentions.sql", fields, func() {
		a.Mentions = a.Positive + a.Neutral + a.Negative
		s.Aspects = append(s.Aspects, a)
	})
	if err != nil || s.Coverage == nil {
		return s, err
	}
	c, err := q.calendar(ctx)
	v := c.chosen()
	s.Coverage = &Coverage{
		Reviews: v.Reviews, ReviewsWithoutTriplet: v.WithoutTriplet,
		ReviewsFailed: v.Failed, ReviewsUnsupportedLanguage: v.UnsupportedLanguage,
		Sentences: v.Sentences, SentencesWithoutTriplet: v.SentencesWithoutTriplet,
	}
	return s, err
}
