package record

import "time"

// Filter picks what a Summary covers. An empty product or source stands for all.
type Filter struct {
	Product string
	Source  string
	// Top keeps that many of the most praised aspects and of the most complained about. Zero keeps all.
	Top int
}

// Summary is what the roll-ups say. `opine report --json` prints it.
type Summary struct {
	// RefreshedAt is nil while the roll-ups are empty.
	RefreshedAt *time.Time `json:"refreshed_at"`
	// Coverage is nil for a single product, since it is not rolled up by product.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Aspects has the most mentioned first.
	Aspects []AspectTotal `json:"aspects"`
}

// Coverage says how much of the text holds a triplet.
type Coverage struct {
	Reviews                    uint64 `json:"reviews"`
	ReviewsWithoutTriplet      uint64 `json:"reviews_without_triplet"`
	ReviewsFailed              uint64 `json:"reviews_failed"`
	ReviewsUnsupportedLanguage uint64 `json:"reviews_unsupported_language"`
	Sentences                  uint64 `json:"sentences"`
	SentencesWithoutTriplet    uint64 `json:"sentences_without_triplet"`
}

// AspectTotal counts an aspect's triplets.
type AspectTotal struct {
	Aspect   string `json:"aspect"`
	Mentions uint64 `json:"mentions"`
	Positive uint64 `json:"positive"`
	Neutral  uint64 `json:"neutral"`
	Negative uint64 `json:"negative"`
}
