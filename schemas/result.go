package schemas

// Status says what became of a review.
type Status string

// The statuses of a Result.
const (
	Scored Status = "scored"
	// Empty is a review without words, such as a rating alone.
	Empty Status = "empty"
	// UnsupportedLanguage is a review in a language that the model does not read. It has no sentences.
	UnsupportedLanguage Status = "unsupported_language"
	// Failed is a review that can never be scored. Result.Reason says why.
	Failed Status = "failed"
)

// Sentiment is what a finding says of its subject. A request is neutral.
type Sentiment string

// The sentiments.
const (
	Positive Sentiment = "positive"
	Neutral  Sentiment = "neutral"
	Negative Sentiment = "negative"
)

// Result is a scored review.
//
// Its Text is the title, if any, a newline, and the body, with markup removed.
// All offsets count Unicode code points in that Text, end exclusive.
type Result struct {
	Review
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Language is a tag such as "en", or empty where it is not known.
	Language string `json:"language"`
	// Model is the bundle's name and id.
	Model string `json:"model"`
	// Sentences holds every sentence, with or without a finding.
	Sentences []Sentence `json:"sentences"`
}

// Sentence is one sentence and its findings, parted by whether they name an aspect.
// Findings gives them as one list.
type Sentence struct {
	Start    int              `json:"start"`
	End      int              `json:"end"`
	Overall  []OverallOpinion `json:"overall"`
	Triplets []Triplet        `json:"triplets"`
}

// Triplet is a Finding that names its aspect. Opinion is the finding's phrase.
type Triplet struct {
	Aspect     Aspect    `json:"aspect"`
	Opinion    Span      `json:"opinion"`
	Sentiment  Sentiment `json:"sentiment"`
	Kind       Kind      `json:"kind"`
	Category   string    `json:"category"`
	Confidence float64   `json:"confidence"`
}

// OverallOpinion is a Finding that names no aspect, as in "Broke after a week."
type OverallOpinion struct {
	Opinion    Span      `json:"opinion"`
	Sentiment  Sentiment `json:"sentiment"`
	Kind       Kind      `json:"kind"`
	Category   string    `json:"category"`
	Confidence float64   `json:"confidence"`
}

// Span is a stretch of a result's text.
type Span struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Aspect is the span that a finding is about.
type Aspect struct {
	Span
	// Name is what the aspect is counted under: lower-cased and singular.
	Name string `json:"name"`
}
