// Package insighttest stores reviews whose findings a test dictates, so that no model is needed.
package insighttest

import (
	"cmp"
	"crypto/rand"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
	"opine/sink"
)

// Review is one to store.
type Review struct {
	// Says has sentences, each ending in a full stop. "Bad X." is a triplet, and "Bad." an overall
	// opinion. Good and Okay give the other sentiments, and Poor a complaint at a confidence of 0.5.
	// "No X." is a fact in the category facilities, and "Add X." a request in the category features.
	// "Late X." is a fact in delivery, and "Never X." one in loyalty. Their phrases take in the aspect.
	// After ", but " a sentence may have a second finding.
	Says string
	// Sentences, if set, are those of Says, which can then be any text.
	Sentences []schemas.Sentence
	// Day is a day, a month, an instant, or empty.
	Day                 string
	ID, Product, Source string
	Stars               float64
	Attributes          map[string]string
	Status              schemas.Status
	// Language is by default en.
	Language string
	// Received is by default when it was written.
	Received time.Time
	// Reply is the day or instant of the answer, "yes", "no", or empty where that is not known.
	Reply string
	Votes int
	Link  string
}

// Store writes reviews as a worker does, and brings the version's figures up to date.
func Store(t testing.TB, db *store.DB, version string, reviews ...Review) {
	t.Helper()
	var batch record.Batch
	for _, r := range reviews {
		result := r.result(t)
		position := record.Position{Partition: record.Partition{Topic: "reviews"}, Watermark: time.Now().UnixMilli()}
		batch.Rows = append(batch.Rows, record.Row{
			Position:   position,
			ReceivedAt: cmp.Or(r.Received, result.Time.At, time.Now()),
			Body:       r.Says,
			Result:     result,
		})
	}
	batches := make(chan record.Batch, 1)
	batches <- batch
	close(batches)
	testenv.Check(t, sink.New(sink.Config{Version: store.Version{ID: version}}, db, zap.NewNop()).
		Run(t.Context(), batches, func(record.Batch) {}))
	Count(t, db, version)
}

// Count brings a version's figures up to date.
func Count(t testing.TB, db *store.DB, version string) {
	t.Helper()
	testenv.Check(t, aggregate.New(db).RefreshVersion(t.Context(), store.Version{ID: version}))
}

// Promote makes a new version the active one, and returns its id.
func Promote(t testing.TB, db *store.DB) (id string) {
	t.Helper()
	_, err := db.Append(t.Context(), func(h store.History) (*store.Entry, error) {
		id = cmp.Or(id, h.NextID("stand-in"))
		switch {
		case h.Find(id) == nil:
			return &store.Entry{Action: store.Register, Version: store.Version{ID: id, Bundle: "stand-in"}}, nil
		case h.Active().ID != id:
			return &store.Entry{Action: store.Promote, Version: h.Find(id).Version}, nil
		}
		return nil, nil
	})
	testenv.Check(t, err)
	return id
}

func (r Review) result(t testing.TB) schemas.Result {
	result := schemas.Result{Status: cmp.Or(r.Status, schemas.Scored), Review: schemas.Review{
		ID:         cmp.Or(r.ID, rand.Text()),
		Text:       r.Says,
		Product:    r.Product,
		Source:     r.Source,
		Attributes: r.Attributes,
		Time:       schemas.Time{Precision: schemas.Undated},
	}}
	result.Language = cmp.Or(r.Language, "en")
	if r.Stars > 0 {
		result.Rating = &r.Stars
	}
	if r.Day != "" {
		testenv.Check(t, result.Time.UnmarshalJSON([]byte(`"`+r.Day+`"`)))
	}
	result.HelpfulVotes, result.Link = r.Votes, r.Link
	if r.Reply != "" {
		result.Replied = new(r.Reply != "no")
	}
	if r.Reply != "" && r.Reply != "no" && r.Reply != "yes" {
		testenv.Check(t, result.RepliedAt.UnmarshalJSON([]byte(`"`+r.Reply+`"`)))
	}
	if result.Sentences = r.Sentences; r.Sentences != nil {
		return result
	}
	start := 0
	for text := range strings.SplitAfterSeq(r.Says, ". ") {
		if text != "" {
			result.Sentences = append(result.Sentences, sentence(strings.TrimSpace(text), start))
		}
		start += utf8.RuneCountInString(text)
	}
	return result
}

func sentence(text string, start int) schemas.Sentence {
	s := schemas.NewSentence(start, start+utf8.RuneCountInString(text))
	for words := range strings.SplitSeq(strings.TrimSuffix(text, "."), ", but ") {
		if f, found := finding(words, start); found {
			s.Add(f)
		}
		start += utf8.RuneCountInString(words + ", but ")
	}
	return s
}

func finding(words string, start int) (schemas.Finding, bool) {
	first, aspect, _ := strings.Cut(words, " ")
	byFirstWord := map[string]schemas.Finding{
		"Good":  {Kind: schemas.Opinion, Sentiment: schemas.Positive, Confidence: 0.9},
		"Okay":  {Kind: schemas.Opinion, Sentiment: schemas.Neutral, Confidence: 0.9},
		"Bad":   {Kind: schemas.Opinion, Sentiment: schemas.Negative, Confidence: 0.9},
		"Poor":  {Kind: schemas.Opinion, Sentiment: schemas.Negative, Confidence: 0.5},
		"No":    {Kind: schemas.Fact, Sentiment: schemas.Negative, Category: "facilities", Confidence: 0.9},
		"Add":   {Kind: schemas.Request, Sentiment: schemas.Neutral, Category: "features", Confidence: 0.9},
		"Late":  {Kind: schemas.Fact, Sentiment: schemas.Negative, Category: "delivery", Confidence: 0.9},
		"Never": {Kind: schemas.Fact, Sentiment: schemas.Negative, Category: "loyalty", Confidence: 0.9},
	}
	f, found := byFirstWord[first]
	if !found {
		return f, false
	}
	f.Phrase = span(words, start)
	if f.Kind == schemas.Opinion {
		f.Phrase = span(first, start)
	}
	if aspect != "" {
		f.Aspect = schemas.Aspect{Span: span(aspect, start+len(first)+1), Name: aspect}
	}
	return f, true
}

func span(text string, start int) schemas.Span {
	return schemas.Span{Text: text, Start: start, End: start + utf8.RuneCountInString(text)}
}
