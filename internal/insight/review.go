package insight

import (
	"context"
	"slices"

	"opine/internal/insight/themes"
	"opine/schemas"
)

// Range is a stretch of a review's text in code points, end exclusive. An empty one is nowhere.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Mark is a triplet, an overall opinion or a theme's phrase.
type Mark struct {
	Name       string  `json:"name" doc:"The aspect's name. Empty where there is no aspect"`
	Sentence   Range   `json:"sentence"`
	Aspect     Range   `json:"aspect"`
	Opinion    Range   `json:"opinion"`
	Sentiment  string  `json:"sentiment" enum:"positive,neutral,negative"`
	Confidence float64 `json:"confidence" doc:"1 for a phrase"`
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
	Text       string            `json:"text"`
	Marks      []Mark            `json:"marks"`
}

// Quotes returns the sentences that a search hit.
func (r Review) Quotes() (quotes []string) {
	text := []rune(r.Text)
	for _, m := range r.Marks {
		if quote := string(text[m.Sentence.Start:m.Sentence.End]); m.Hit && !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}

// FromResult returns a review that was scored but not stored.
func FromResult(result schemas.Result) Review {
	r := Review{Status: string(result.Status), Text: result.Text, Attributes: map[string]string{}, Marks: []Mark{}}
	at := func(s schemas.Span) Range { return Range{s.Start, s.End} }
	for _, s := range result.Sentences {
		for _, t := range s.Triplets {
			r.Marks = append(r.Marks, Mark{t.Aspect.Name, Range{s.Start, s.End}, at(t.Aspect.Span), at(t.Opinion), string(t.Sentiment), t.Confidence, false})
		}
		for _, o := range s.Overall {
			r.Marks = append(r.Marks, Mark{"", Range{s.Start, s.End}, Range{}, at(o.Opinion), string(o.Sentiment), o.Confidence, false})
		}
	}
	return r
}

type key struct{ topic, id string }

// mentions are the arrays of one review's row.
type mentions struct {
	sentenceStarts, sentenceEnds                                    []uint32
	hits                                                            []bool
	members, sentiments                                             []string
	sentences, aspectStarts, aspectEnds, opinionStarts, opinionEnds []uint32
	confidences                                                     []float64
}

// fetch reads some reviews once for each kind of mention. One that was deleted meanwhile is left out.
func (q query) fetch(ctx context.Context, keys []key) (map[key]Review, error) {
	var topics, ids []string
	for _, k := range keys {
		topics, ids = append(topics, k.topic), append(ids, k.id)
	}
	kinds := []Kind{Aspect, Overall}
	if q.By == Theme {
		kinds = append(kinds, Theme)
	}
	reviews := map[key]Review{}
	for _, kind := range kinds {
		var r Review
		var m mentions
		var precision string
		searched := kind == q.By && q.Search.OfMentions() || !q.Search.OfMentions() && q.Search.Sentiment != ""
		err := q.by(kind).with("topics", topics).with("ids", ids).each(ctx, "reviews", []any{
			&r.Topic, &r.ID, &r.Product, &r.Source, &r.Stars, &r.Date, &precision, &r.Attributes, &r.Status, &r.Text, &m.sentenceStarts, &m.sentenceEnds,
			&m.hits, &m.members, &m.sentences, &m.aspectStarts, &m.aspectEnds, &m.opinionStarts, &m.opinionEnds, &m.sentiments, &m.confidences,
		}, func() {
			if precision == string(schemas.Month) {
				r.Date = r.Date[:len("2006-01")]
			}
			if r.Marks = []Mark{}; reviews[key{r.Topic, r.ID}].Text == r.Text { // An edit between two reads voids the earlier offsets.
				r.Marks = append(r.Marks, reviews[key{r.Topic, r.ID}].Marks...)
			}
			for i := range m.members {
				r.add(m.mark(i, kind, searched, r.Text))
			}
			slices.SortStableFunc(r.Marks, func(a, b Mark) int { return a.Sentence.Start - b.Sentence.Start })
			reviews[key{r.Topic, r.ID}], r = r, Review{}
		})
		if err != nil {
			return nil, err
		}
	}
	return reviews, nil
}

func (m mentions) mark(i int, kind Kind, searched bool, text string) Mark {
	at := func(starts, ends []uint32, i int) Range { return Range{int(starts[i]), int(ends[i])} }
	mark := Mark{
		Sentence: at(m.sentenceStarts, m.sentenceEnds, int(m.sentences[i])), Aspect: at(m.aspectStarts, m.aspectEnds, i),
		Opinion: at(m.opinionStarts, m.opinionEnds, i), Sentiment: m.sentiments[i], Confidence: m.confidences[i], Hit: searched && m.hits[i],
	}
	if mark.Aspect != (Range{}) {
		mark.Name = m.members[i]
	} else if s := mark.Sentence; kind == Theme && mark.Hit {
		found := themes.Locate(m.members[i], string([]rune(text)[s.Start:s.End]))
		mark.Opinion = Range{s.Start + found.Start, s.Start + found.End}
	}
	return mark
}

// add keeps one mark for a triplet that is also a theme's mention, and none for a phrase that was not searched for.
func (r *Review) add(mark Mark) {
	same := slices.IndexFunc(r.Marks, func(m Mark) bool { return m.Aspect == mark.Aspect && m.Opinion == mark.Opinion })
	if same >= 0 {
		r.Marks[same].Hit = r.Marks[same].Hit || mark.Hit
	} else if mark.Opinion != (Range{}) || mark.Hit {
		r.Marks = append(r.Marks, mark)
	}
}
