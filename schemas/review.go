// Package schemas defines what goes into opine and what comes out: a review and its result.
package schemas

import "time"

// Review is one message of the topic. Only Text is required.
type Review struct {
	// ID identifies the review within its topic. A later review with the same ID replaces it.
	ID string `json:"id,omitempty"`
	// Text and Title may hold HTML.
	Text    string `json:"text"`
	Title   string `json:"title,omitempty"`
	Product string `json:"product,omitempty"`
	Source  string `json:"source,omitempty"`
	// Rating is out of RatingMax, or nil for an unrated review.
	Rating *float64 `json:"rating,omitempty"`
	// RatingMax is the best possible rating. Zero means 5.
	RatingMax  float64           `json:"rating_max,omitempty"`
	Time       Time              `json:"time,omitzero"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// Replied says whether the business has answered the review, and is nil where that is not known.
	// RepliedAt is when, if that is known. The answer's text is no part of a review.
	Replied   *bool `json:"replied,omitempty"`
	RepliedAt Time  `json:"replied_at,omitzero"`
	// HelpfulVotes is how many readers marked the review as helpful.
	HelpfulVotes int `json:"helpful_votes,omitempty"`
	// Link is the review's own page. One that is not http or https is left out.
	Link string `json:"link,omitempty"`
	// AsOf is when this state of the review was current, if that is earlier than its sending.
	// Of two messages with one ID the later state wins. One that is over a day in the future counts as none.
	AsOf time.Time `json:"as_of,omitzero"`
	// Deleted removes the review with this ID, as a tombstone does.
	Deleted bool `json:"deleted,omitempty"`
}

// Scale returns the best possible rating.
func (r Review) Scale() float64 {
	if r.RatingMax == 0 {
		return 5
	}
	return r.RatingMax
}
