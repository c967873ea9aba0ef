// Package corrections lets users change the findings of a sentence.
//
// A correction is an operation in the log of edits, on one review's sentence. It names the sentence by a hash of its
// text, so it holds in every version, and lapses when the customer rewrites that sentence. [Apply] copies what the
// operations add up to into the table that the figures read. The model's own findings stay as they were stored.
package corrections

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/insight"
	"opine/internal/record"
	"opine/schemas"
)

const area = "corrections"

// What a user can do to a sentence. Each also says that the sentence has been checked.
const (
	confirm = "confirm"
	add     = "add"
	change  = "change"
	remove  = "remove"
)

// SentenceFinding is a finding within its sentence. Offsets count code points from the sentence's start.
type SentenceFinding struct {
	Aspect    insight.Range     `json:"aspect" required:"false" doc:"What the finding is about. It may be empty"`
	Phrase    insight.Range     `json:"phrase" doc:"With the aspect, this tells the finding from the sentence's others"`
	Kind      schemas.Kind      `json:"kind" required:"false" enum:",opinion,fact,request"`
	Sentiment schemas.Sentiment `json:"sentiment" required:"false" enum:",positive,neutral,negative"`
	Category  string            `json:"category" required:"false" maxLength:"100"`
}

func (p SentenceFinding) samePlace(other SentenceFinding) bool {
	return p.Aspect == other.Aspect && p.Phrase == other.Phrase
}

// changedBy takes the names that are set in another point. As in the model's findings, a request is neutral,
// and a fact never is.
func (p SentenceFinding) changedBy(to SentenceFinding) SentenceFinding {
	p.Kind, p.Sentiment = cmp.Or(to.Kind, p.Kind), cmp.Or(to.Sentiment, p.Sentiment)
	p.Category = cmp.Or(to.Category, p.Category)
	switch {
	case to.Kind == schemas.Request:
		p.Sentiment = schemas.Neutral
	case p.Kind == schemas.Request && p.Sentiment != schemas.Neutral,
		p.Kind == schemas.Fact && p.Sentiment == schemas.Neutral,
		p.Kind == "":
		p.Kind = schemas.Opinion
	}
	return p
}

// operation is the detail of an edit. It is whole in itself, since any edit before it may be undone.
type operation struct {
	// Sentence is the text, and Start the findings that the user began with, which are a model's.
	Sentence string            `json:"sentence"`
	Start    []SentenceFinding `json:"start"`
	Point    SentenceFinding   `json:"point"`
	Names    aspectNames       `json:"names"`
}

// sentenceKey names a review's sentence.
type sentenceKey struct {
	review record.ReviewKey
	hash   string
}

func keyOf(e edits.Edit) sentenceKey {
	return sentenceKey{e.Reviews[0].Key(), e.Target}
}

func hashOf(sentence string) string {
	sum := sha256.Sum256([]byte(sentence))
	return hex.EncodeToString(sum[:])
}

// checked is what the standing edits of one sentence add up to.
type checked struct {
	text          string
	start, points []SentenceFinding
	names         aspectNames
	lastEdit      uuid.UUID
}

// addUp applies standing edits in order.
func addUp(standing []edits.Edit) (map[sentenceKey]checked, error) {
	sentences := map[sentenceKey]checked{}
	for _, e := range standing {
		var op operation
		if err := e.Decode(&op); err != nil {
			return nil, err
		}
		s, known := sentences[keyOf(e)]
		if !known {
			s = checked{text: op.Sentence, start: op.Start, points: op.Start, names: aspectNames{}}
		}
		maps.Copy(s.names, op.Names)
		s.points, s.lastEdit = applied(s.points, e.Action, op.Point), e.ID
		sentences[keyOf(e)] = s
	}
	return sentences, nil
}

// applied returns points after one operation. Changing or removing one that is not there does nothing.
func applied(points []SentenceFinding, action string, p SentenceFinding) []SentenceFinding {
	points = slices.Clone(points)
	at := slices.IndexFunc(points, p.samePlace)
	switch {
	case action == add && at < 0:
		points = append(points, SentenceFinding{Aspect: p.Aspect, Phrase: p.Phrase}.changedBy(p))
		slices.SortStableFunc(points, func(a, b SentenceFinding) int { return a.Phrase.Start - b.Phrase.Start })
	case (action == add || action == change) && at >= 0:
		points[at] = points[at].changedBy(p)
	case action == remove && at >= 0:
		points = slices.Delete(points, at, at+1)
	}
	return points
}
