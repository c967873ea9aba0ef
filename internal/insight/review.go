package insight

import (
	"slices"

	"opine/schemas"
)

// Range is a stretch of a review's text in code points, end exclusive. An empty one is nowhere.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Mark is a finding, or the place where a sentence holds a theme's phrase.
type Mark struct {
	Name       string  `json:"name" doc:"The aspect's name. Empty where there is no aspect"`
	Sentence   Range   `json:"sentence"`
	Aspect     Range   `json:"aspect"`
	Opinion    Range   `json:"opinion" doc:"The finding's phrase, which may overlap the aspect"`
	Kind       string  `json:"kind" doc:"opinion, fact or request. Empty for a theme's phrase"`
	Sentiment  string  `json:"sentiment" enum:"positive,neutral,negative" doc:"A request is neutral"`
	Category   string  `json:"category" doc:"Empty if the model has no categories, and for a theme's phrase"`
	Confidence float64 `json:"confidence" doc:"1 for a theme's phrase"`
	Hit        bool    `json:"hit" doc:"It is what the search asked for"`
}

// Review is one with all that was found in it.
type Review struct {
	Topic      string            `json:"topic"`
	ID         string            `json:"id"`
	Product    string            `json:"product"`
	Source     string            `json:"source"`
	Stars      *float64          `json:"stars"`
	Date       string            `json:"date" doc:"A day, a month, or empty"`
	Attributes map[string]string `json:"attributes"`
	Status     string            `json:"status"`
	Language   string            `json:"language" doc:"A tag such as en. Empty where it is not known"`
	Text       string            `json:"text"`
	Marks      []Mark            `json:"marks"`
	Corrected  bool              `json:"corrected" doc:"A user has corrected or confirmed one of its sentences"`
	Standing

	WithoutAspect []Range `json:"without_aspect,omitempty" doc:"The sentences that name no aspect, if the search asks for those"`
}

// Standing is what others have made of a review.
type Standing struct {
	Link         string `json:"link" ch:"link" doc:"Its own page, http or https, or empty"`
	HelpfulVotes uint32 `json:"helpful_votes" ch:"helpful_votes"`
	Replied      *bool  `json:"replied" ch:"replied" doc:"Null where that is not known"`
	RepliedOn    string `json:"replied_on" ch:"replied_on" doc:"The reply's day in UTC, or empty"`
	SuspectGroup string `json:"suspect_group" ch:"suspect_group" doc:"Empty unless it is suspect"`
	Excluded     bool   `json:"excluded" ch:"excluded"`
}

// Quotes returns the sentences that a search hit.
func (r Review) Quotes() (quotes []string) {
	text := []rune(r.Text)
	for _, m := range r.Marks {
		quote := string(text[m.Sentence.Start:m.Sentence.End])
		if m.Hit && !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	for _, sentence := range r.WithoutAspect {
		quotes = append(quotes, string(text[sentence.Start:sentence.End]))
	}
	return quotes
}

// FromResult returns a review that was scored but not stored.
func FromResult(result schemas.Result) Review {
	return Review{
		Status: string(result.Status), Language: result.Language, Text: result.Text,
		Attributes: map[string]string{}, Marks: marksOf(result.Sentences, 0),
	}
}

// marksOf returns a mark for each finding of at least some confidence.
func marksOf(sentences []schemas.Sentence, confidence float64) []Mark {
	marks := []Mark{}
	for _, s := range sentences {
		for _, f := range s.Findings() {
			if f.Confidence < confidence {
				continue
			}
			marks = append(marks, Mark{
				Name: f.Aspect.Name, Sentence: Range{s.Start, s.End},
				Aspect: Range{f.Aspect.Start, f.Aspect.End}, Opinion: Range{f.Phrase.Start, f.Phrase.End},
				Kind: string(f.Kind), Sentiment: string(f.Sentiment), Category: f.Category, Confidence: f.Confidence,
			})
		}
	}
	return marks
}
