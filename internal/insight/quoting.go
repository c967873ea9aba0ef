package insight

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
	"opine/schemas"
)

const (
	quotesOfProblem = 3
	// Quotes are chosen from about quotableReviews in all, and from leastQuotable to mostQuotable for each problem.
	quotableReviews, leastQuotable, mostQuotable = 600, 4, 30
	// Quotes come from the latest enoughToQuote reviews, if those have one for everything that is listed.
	enoughToQuote = 50_000
	// quotedAtOnce is how many reviews one query reads.
	quotedAtOnce = 1000
)

// quotedRow is a row of the query "quoted_reviews".
type quotedRow struct {
	Topic     string   `ch:"topic"`
	ID        string   `ch:"id"`
	Product   string   `ch:"product"`
	Stars     *float64 `ch:"stars"`
	Date      string   `ch:"date"`
	Precision string   `ch:"time_precision"`
	store.TextColumns
	// Places has each finding's place among the things that are quoted, from 1, or 0.
	Places []uint32 `ch:"places"`
}

// quote gives the problems, the requests and what is loved their quotes. No suspect review is quoted.
func (q query) quote(ctx context.Context, p *Priorities) error {
	listed := slices.Concat(p.Problems, p.Requests)
	loved, cores := []string{}, []uint64{}
	for _, l := range p.Loved {
		loved = append(loved, l.Category)
	}
	for _, problem := range listed {
		cores = append(cores, problem.Groups[:min(len(problem.Groups), 3)]...)
	}
	if len(listed)+len(loved) == 0 {
		return nil
	}
	recent := lastDay
	if p.Now != nil {
		recent = p.Now.From
	}
	q.Suspects = cmp.Or(q.Suspects, WithoutSuspects)
	each := min(max(quotableReviews/(len(listed)+len(loved)), leastQuotable), mostQuotable)
	q = q.numbering(listed).with("loved", loved).with("listed", len(listed)).with("cores", cores).
		with("recent", string(recent)).with("each", each)
	var candidates map[uint32][]Quote
	var err error
	if days, fewer := latest(p.Spans, enoughToQuote); fewer {
		days = Period{max(days.From, q.chosen().From), min(days.To, q.chosen().To)}
		candidates, err = q.limitedTo(days).quotable(ctx)
	}
	if err == nil && len(candidates) < len(listed)+len(loved) {
		candidates, err = q.quotable(ctx)
	}
	if err != nil {
		return err
	}

	products, used := map[string]bool{}, map[string]bool{}
	choose := func(place int, name string, most int) []Quote {
		own := candidates[uint32(place+1)]
		for i, quote := range own {
			if used[quote.Text] { // One sentence can make two points, but should not be read twice.
				own[i].merit -= 2
			}
		}
		chosen := bestQuotes(own, name, most)
		for _, quote := range chosen {
			products[quote.Product], used[quote.Text] = true, true
		}
		return chosen
	}
	for i, problem := range p.Problems {
		p.Problems[i].Quotes = choose(i, problem.Name, quotesOfProblem)
	}
	for i, request := range p.Requests {
		p.Requests[i].Quotes = choose(len(p.Problems)+i, request.Name, 1)
	}
	for i := range p.Loved {
		p.Loved[i].Quotes = choose(len(listed)+i, "", 1)
	}
	p.SeveralProducts = len(products) > 1
	return nil
}

// latest returns the days of the last spans that have so many reviews, and whether those are fewer than all.
func latest(spans []TimeSpan, reviews uint64) (_ Period, fewer bool) {
	var sum uint64
	for i, span := range slices.Backward(spans) {
		if sum += span.Reviews; sum >= reviews {
			return Period{span.From, spans[len(spans)-1].To}, i > 0
		}
	}
	return Period{}, false
}

// quotable returns sentences to choose from, by the place of what they are about. The figures say which reviews are
// promising, so that the text of only those is read.
func (q query) quotable(ctx context.Context) (map[uint32][]Quote, error) {
	keys := map[key]bool{}
	var k key
	if err := q.each(ctx, "quotable_reviews", []any{&k.topic, &k.id}, func() { keys[k] = true }); err != nil {
		return nil, err
	}
	q.Live = true
	candidates := map[uint32][]Quote{}
	for some := range slices.Chunk(slices.Collect(maps.Keys(keys)), quotedAtOnce) {
		var topics, ids []string
		for _, k := range some {
			topics, ids = append(topics, k.topic), append(ids, k.id)
		}
		if err := q.with("topics", topics).with("ids", ids).run(ctx, "quoted_reviews", func(rows driver.Rows) error {
			var row quotedRow
			err := rows.ScanStruct(&row)
			for i, place := range row.Places {
				if place > 0 {
					candidates[place] = append(candidates[place], row.quote(i))
				}
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// quote returns the sentence of one finding.
func (row quotedRow) quote(i int) Quote {
	sentence, text := row.InSentence[i], []rune(row.Text)
	start := int(row.SentenceStarts[sentence])
	q := Quote{
		Text:   string(text[start:row.SentenceEnds[sentence]]),
		Phrase: Range{int(row.PhraseStarts[i]) - start, int(row.PhraseEnds[i]) - start},
		Topic:  row.Topic, ID: row.ID, Product: row.Product, Stars: row.Stars, Date: row.Date,
	}
	if row.Precision == string(schemas.Month) {
		q.Date = q.Date[:len("2006-01")]
	}
	q.words, q.point = stems(q.Text), stems(row.Aspects[i]+" "+row.LowerPhrases[i])
	q.merit = readability(q.Text) + 2*row.Confidences[i]
	if row.Stars != nil && row.Sentiments[i] == string(schemas.Negative) {
		q.merit -= 0.08 * *row.Stars // Those who rated low mean it.
	}
	// A sentence that makes other points too is less plainly about this one.
	for other, in := range row.InSentence {
		switch {
		case in != sentence || row.Places[other] == row.Places[i]:
		case row.Sentiments[other] != row.Sentiments[i]:
			q.merit -= 0.4
		default:
			q.merit -= 0.25
		}
	}
	return q
}
