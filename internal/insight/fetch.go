package insight

import (
	"context"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/insight/themes"
	"opine/internal/store"
	"opine/schemas"
)

type key struct{ topic, id string }

// fetchedRow is a row of the query "reviews" in search.sql.
type fetchedRow struct {
	Topic      string            `ch:"topic"`
	ID         string            `ch:"id"`
	Product    string            `ch:"product"`
	Source     string            `ch:"source"`
	Stars      *float64          `ch:"stars"`
	Date       string            `ch:"date"`
	Precision  string            `ch:"time_precision"`
	Attributes map[string]string `ch:"attributes"`
	Status     string            `ch:"status"`
	Language   string            `ch:"language"`
	Corrected  bool              `ch:"corrected"`
	store.TextColumns
	Standing

	// The rest have an element for each mention of a subject. Hits says which the search asks for.
	Hits                 []bool   `ch:"hits"`
	Members              []string `ch:"members"`
	MentionSentences     []uint32 `ch:"in_sentences"`
	MentionAspectStarts  []uint32 `ch:"aspect_starts"`
	MentionAspectEnds    []uint32 `ch:"aspect_ends"`
	MentionOpinionStarts []uint32 `ch:"opinion_starts"`
	MentionOpinionEnds   []uint32 `ch:"opinion_ends"`
	MentionSentiments    []string `ch:"sentiments"`
}

// fetch reads some reviews whole. One that was deleted meanwhile is left out.
func (q query) fetch(ctx context.Context, keys []key) (map[key]Review, error) {
	var topics, ids []string
	for _, k := range keys {
		topics, ids = append(topics, k.topic), append(ids, k.id)
	}
	reviews := map[key]Review{}
	q.Live = true
	err := q.with("topics", topics).with("ids", ids).run(ctx, "reviews", func(rows driver.Rows) error {
		var row fetchedRow
		if err := rows.ScanStruct(&row); err != nil {
			return err
		}
		reviews[key{row.Topic, row.ID}] = row.review(q.Search, q.Confidence)
		return nil
	})
	return reviews, err
}

func (row fetchedRow) review(search Search, confidence float64) Review {
	r := Review{
		Topic: row.Topic, ID: row.ID, Product: row.Product, Source: row.Source, Stars: row.Stars, Date: row.Date,
		Attributes: row.Attributes, Status: row.Status, Language: row.Language, Text: row.Text,
		Marks: marksOf(row.Sentences(), confidence), Corrected: row.Corrected, Standing: row.Standing,
	}
	if row.Precision == string(schemas.Month) {
		r.Date = r.Date[:len("2006-01")]
	}
	if search.Holding == sentenceWithoutAspect {
		r.WithoutAspect = withoutAspect(row.Sentences(), confidence)
	}
	if !search.OfMentions() {
		for i, mark := range r.Marks {
			r.Marks[i].Hit = mark.Sentiment == search.Sentiment
		}
		return r
	}
	for i, hit := range row.Hits {
		if hit {
			r.addHit(row.mention(i))
		}
	}
	slices.SortStableFunc(r.Marks, func(a, b Mark) int { return a.Sentence.Start - b.Sentence.Start })
	return r
}

// withoutAspect returns the sentences in which no finding of at least some confidence names an aspect.
func withoutAspect(sentences []schemas.Sentence, confidence float64) (ranges []Range) {
	for _, s := range sentences {
		if !slices.ContainsFunc(s.Triplets, func(t schemas.Triplet) bool { return t.Confidence >= confidence }) {
			ranges = append(ranges, Range{s.Start, s.End})
		}
	}
	return ranges
}

// mention returns where a mention stands. One of a theme's phrase has no offsets, so it is looked for here.
func (row fetchedRow) mention(i int) Mark {
	sentence := row.MentionSentences[i]
	mark := Mark{
		Sentence:  Range{int(row.SentenceStarts[sentence]), int(row.SentenceEnds[sentence])},
		Aspect:    Range{int(row.MentionAspectStarts[i]), int(row.MentionAspectEnds[i])},
		Opinion:   Range{int(row.MentionOpinionStarts[i]), int(row.MentionOpinionEnds[i])},
		Sentiment: row.MentionSentiments[i], Confidence: 1, Hit: true,
	}
	if mark.Opinion == (Range{}) {
		s := mark.Sentence
		found := themes.Locate(row.Members[i], string([]rune(row.Text)[s.Start:s.End]))
		mark.Opinion = Range{s.Start + found.Start, s.Start + found.End}
	}
	return mark
}

// addHit marks the finding on a mention's words as a hit. A theme's phrase that is no finding gets its own mark.
func (r *Review) addHit(mention Mark) {
	i := slices.IndexFunc(r.Marks, func(m Mark) bool {
		return m.Aspect == mention.Aspect && m.Opinion == mention.Opinion
	})
	if i < 0 {
		r.Marks = append(r.Marks, mention)
		return
	}
	r.Marks[i].Hit = true
}
