package corrections

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/insight"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

const (
	// longestPhrase is in words and punctuation marks. The model gives none that is longer.
	longestPhrase = 16
	mostFindings  = 100
)

// Correction is one thing that a user does to a sentence.
type Correction struct {
	Topic    string          `json:"topic"`
	ID       string          `json:"id" minLength:"1"`
	Sentence string          `json:"sentence" doc:"Its hash"`
	Action   string          `json:"action" enum:"confirm,add,change,remove" doc:"confirm says that the findings are right"`
	Finding  SentenceFinding `json:"finding" required:"false" doc:"A change leaves alone the names that are empty"`
}

// Correct adds a correction to the log, and returns the edit's id. The figures follow once [Apply] has run.
func Correct(ctx context.Context, db *store.DB, c Correction, author string) (uuid.UUID, error) {
	sentence, err := c.target(ctx, db)
	if err != nil {
		return uuid.Nil, err
	}
	if c.Action == add {
		if c.Finding, err = newPoint(c.Finding, sentence); err != nil {
			return uuid.Nil, err
		}
		sentence.nameAspect(c.Finding.Aspect)
	}
	if err := checkNames(c.Finding); err != nil {
		return uuid.Nil, err
	}
	e := edits.Edit{Author: author, Area: area, Action: c.Action, Target: c.Sentence}
	e.Reviews = []edits.Review{sentence.review}
	e = e.With(operation{sentence.Text, sentence.start, c.Finding, sentence.names})
	e, err = edits.Append(ctx, db, e, func() error {
		now, err := c.target(ctx, db)
		if err == nil && (c.Action == change || c.Action == remove) &&
			!slices.ContainsFunc(now.Findings, c.Finding.samePlace) {
			return edits.Conflict("the sentence does not have that finding any more")
		}
		return err
	})
	return e.ID, err
}

func (c Correction) target(ctx context.Context, db *store.DB) (OpenSentence, error) {
	review, err := Open(ctx, db, record.ReviewKey{Topic: c.Topic, ID: c.ID})
	if err != nil {
		return OpenSentence{}, err
	}
	for _, s := range review.Sentences {
		if s.Hash == c.Sentence {
			return s, nil
		}
	}
	return OpenSentence{}, edits.Conflict("the review does not have that sentence any more")
}

// newPoint widens a user's selections to whole words, and checks them.
func newPoint(p SentenceFinding, s OpenSentence) (SentenceFinding, error) {
	selectedAspect := p.Aspect.End > p.Aspect.Start
	p.Phrase, p.Aspect = wholeWords(p.Phrase, s.Words), wholeWords(p.Aspect, s.Words)
	tooLong := func(r insight.Range) bool {
		first := slices.IndexFunc(s.Words, func(w insight.Range) bool { return w.Start == r.Start })
		return r.End > 0 && first+longestPhrase < len(s.Words) && s.Words[first+longestPhrase].End <= r.End
	}
	switch {
	case p.Phrase.End == 0 || selectedAspect && p.Aspect.End == 0:
		return p, edits.Invalid("select some words of the sentence")
	case tooLong(p.Phrase) || tooLong(p.Aspect):
		return p, edits.Invalid("select only the words that carry the point, at most %d", longestPhrase)
	case p.Sentiment == "" && p.Kind != schemas.Request:
		return p, edits.Invalid("say whether it is a complaint, praise or a request")
	case len(s.Findings) >= mostFindings:
		return p, edits.Invalid("a sentence can have at most %d findings", mostFindings)
	}
	return p, nil
}

func checkNames(p SentenceFinding) error {
	switch {
	case p.Category != "" && !slices.Contains(schemas.Categories(), p.Category):
		return edits.Invalid("%.40q is no category", p.Category)
	case p.Kind == schemas.Request && p.Sentiment != "" && p.Sentiment != schemas.Neutral:
		return edits.Invalid("a request is neutral")
	}
	return nil
}
