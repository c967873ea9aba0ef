package sink

import (
	"time"

	"opine/internal/record"
	"opine/schemas"
)

// reviewColumns returns a row's values in the order of sql/insert_reviews.sql.
func reviewColumns(version string, row record.Row) []any {
	r := row.Result
	var written *time.Time
	if r.Time.Precision != schemas.Undated {
		written = &r.Time.At
	}
	var asOf *time.Time
	if !r.AsOf.IsZero() {
		asOf = &r.AsOf
	}
	var body *string
	if row.Body != r.Text {
		body = &row.Body
	}

	var starts, ends []uint32
	var aspects aspectColumns
	var opinions, overall opinionColumns
	for i, s := range r.Sentences {
		starts, ends = append(starts, uint32(s.Start)), append(ends, uint32(s.End))
		for _, t := range s.Triplets {
			aspects.add(t.Aspect)
			opinions.add(i, t.Opinion, t.Sentiment, t.Confidence)
		}
		for _, o := range s.Overall {
			overall.add(i, o.Opinion, o.Sentiment, o.Confidence)
		}
	}
	var counted, sentiments []string
	var mentions []uint32
	for _, c := range row.Counts {
		counted, sentiments, mentions = append(counted, c.Aspect), append(sentiments, string(c.Sentiment)), append(mentions, c.Mentions)
	}

	return []any{
		version, row.ReviewKey().Topic, r.ID, row.Partition.Topic, row.Partition.ID, row.Offset, row.Watermark, row.ReceivedAt, asOf, r.Deleted, row.Erased, string(r.Status),
		r.Product, r.Source, r.Rating, r.Scale(), written, string(r.Time.Precision), r.Attributes, r.Title, body, r.Text, row.Columns,
		starts, ends,
		opinions.sentences, aspects.names, aspects.starts, aspects.ends,
		opinions.starts, opinions.ends, opinions.sentiments, opinions.confidences,
		overall.sentences, overall.starts, overall.ends, overall.sentiments, overall.confidences,
		counted, sentiments, mentions,
	}
}

type aspectColumns struct {
	names        []string
	starts, ends []uint32
}

func (c *aspectColumns) add(a schemas.Aspect) {
	c.names = append(c.names, a.Name)
	c.starts, c.ends = append(c.starts, uint32(a.Start)), append(c.ends, uint32(a.End))
}

type opinionColumns struct {
	sentences, starts, ends []uint32
	sentiments              []string
	confidences             []float64
}

func (c *opinionColumns) add(sentence int, opinion schemas.Span, sentiment schemas.Sentiment, confidence float64) {
	c.sentences = append(c.sentences, uint32(sentence))
	c.starts, c.ends = append(c.starts, uint32(opinion.Start)), append(c.ends, uint32(opinion.End))
	c.sentiments, c.confidences = append(c.sentiments, string(sentiment)), append(c.confidences, confidence)
}
