package insight

import (
	"cmp"
	"context"
	"iter"
	"time"
)

// Each fetch reads much of a large table, so it takes as many reviews as memory allows.
const (
	fetchedBytes = 48 << 20
	// fewReviews always fit in fetchedBytes, so their sizes need not be asked for.
	fewReviews = 100
)

const sentenceWithoutAspect = "sentence_without_triplet"

// Search narrows a filter down to the reviews behind a number.
type Search struct {
	Subject   string   `query:"subject" doc:"An aspect, a category, a problem, a theme or an overall opinion, as by says"`
	Except    []string `query:"except,explode" maxItems:"100" doc:"Asks for any subject but these"`
	Sentiment string   `query:"sentiment" enum:"positive,neutral,negative" doc:"On the subject, or else of any finding"`
	Opinion   string   `query:"opinion" doc:"A finding's phrase, in lower case"`
	Member    string   `query:"member" doc:"One member of the theme, as its details name it, or an aspect of the category or problem"`
	Text      string   `query:"q" maxLength:"500" doc:"Whole words that the text must all have, whatever the letter case, accents and apostrophes. One that ends in * is the start of a word, and quotes keep words together"`
	Holding   string   `query:"holding" enum:"triplet,no_triplet,sentence_without_triplet,overall,empty,failed,unsupported_language"`
	Rated     bool     `query:"rated"`
	Group     string   `query:"group" maxLength:"100" doc:"A group of suspect reviews, with those of it that are excluded"`
	// ReceivedAfter is compared with the Kafka record's timestamp.
	ReceivedAfter time.Time
}

// OfMentions reports whether the search asks about a review's subjects.
func (s Search) OfMentions() bool {
	return s.Subject != "" || len(s.Except) > 0 || s.Opinion != "" || s.Member != ""
}

// Found is a page of reviews, the latest first.
type Found struct {
	Total   uint64   `json:"total"`
	Reviews []Review `json:"reviews"`
	// Sentences is 0 unless the search is for sentences that name no aspect.
	Sentences uint64 `json:"sentences" doc:"With holding=sentence_without_triplet, how many such sentences all those reviews have"`
}

// Reviews returns a page of those that a search finds.
func (r Reader) Reviews(ctx context.Context, f Filter, s Search, offset, limit int) (Found, error) {
	q, err := r.searching(ctx, f, s)
	if err != nil {
		return Found{}, err
	}
	return q.page(ctx, offset, limit)
}

func (q query) page(ctx context.Context, offset, limit int) (Found, error) {
	found := Found{Reviews: []Review{}}
	if q.Search.Holding == sentenceWithoutAspect {
		if err := q.each(ctx, "count_sentences", []any{&found.Sentences}, func() {}); err != nil {
			return found, err
		}
	}
	reviews, total, err := q.find(ctx, offset, limit)
	if found.Total = total; err != nil {
		return found, err
	}
	for review, err := range reviews {
		if err != nil {
			return found, err
		}
		found.Reviews = append(found.Reviews, review)
	}
	return found, nil
}

// Reviews are read a few at a time. An error ends them.
type Reviews = iter.Seq2[Review, error]

// AllReviews returns the latest reviews that a search finds.
func (r Reader) AllReviews(ctx context.Context, f Filter, s Search, limit int) (Reviews, error) {
	q, err := r.searching(ctx, f, s)
	if err != nil {
		return nil, err
	}
	reviews, _, err := q.find(ctx, 0, limit)
	return reviews, err
}

func (r Reader) searching(ctx context.Context, f Filter, s Search) (query, error) {
	if !s.OfMentions() {
		f.By = ByAspect
	}
	if s.Group != "" {
		f.Suspects = cmp.Or(f.Suspects, evenExcluded)
	}
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return q, err
	}
	q.Search = s
	q, err = q.withTerms(ctx, s.Text)
	return q.about(s.Subject).with("except", s.Except).with("sentiment", s.Sentiment).
		with("opinion", s.Opinion).with("suspect_group", s.Group).
		with("member", s.Member).with("holding", s.Holding).with("received_after", s.ReceivedAfter.UnixMilli()), err
}

// find returns a page of the reviews, and how many there are in all.
func (q query) find(ctx context.Context, offset, limit int) (_ Reviews, total uint64, err error) {
	var fetches [][]key
	if q.ReadsText() { // That is slow, so one query both counts and sorts.
		fetches, total, err = q.keys(ctx, Period{firstDay, lastDay}, offset, limit)
	}
	if err == nil && (!q.ReadsText() || total == 0 && (offset > 0 || limit == 0)) {
		var days Period
		if days, offset, total, err = q.daysOfPage(ctx, offset, limit); err == nil && days.From != "" {
			fetches, _, err = q.keys(ctx, days, offset, limit)
		}
	}
	return func(yield func(Review, error) bool) {
		for _, some := range fetches {
			reviews, err := q.fetch(ctx, some)
			if err != nil {
				yield(Review{}, err)
				return
			}
			for _, k := range some {
				if review, remains := reviews[k]; remains && !yield(review, nil) {
					return
				}
			}
		}
	}, total, err
}

// daysOfPage counts by day, so that only the days which a page lies in need sorting. It returns those, or none for
// an empty page, and the page's offset within them.
func (q query) daysOfPage(ctx context.Context, offset, limit int) (days Period, within int, total uint64, _ error) {
	var day Day
	var count uint64
	err := q.each(ctx, "count", []any{(*string)(&day), &count}, func() {
		if total <= uint64(offset) {
			days.To, within = day, offset-int(total)
		}
		if total < uint64(offset+limit) {
			days.From = day
		}
		total += count
	})
	if total <= uint64(offset) || limit == 0 {
		days = Period{}
	}
	return days, within, total, err
}

// keys returns those of a page of some days' reviews, in groups that can each be fetched at once.
// The total is 0 unless the query ReadsText.
func (q query) keys(ctx context.Context, days Period, offset, limit int) (fetches [][]key, total uint64, _ error) {
	var k key
	var size, room int64
	q.WithSizes = limit > fewReviews
	q = q.with("oldest", string(days.From)).with("newest", string(days.To)).with("offset", offset).with("limit", limit)
	err := q.each(ctx, "keys", []any{&k.topic, &k.id, &size, &total}, func() {
		// Ids go into the text of the query, where each byte costs far more memory than in a row.
		size += 2<<10 + 64*int64(len(k.topic)+len(k.id))
		room -= size
		if room < 0 {
			fetches, room = append(fetches, nil), fetchedBytes-size
		}
		fetches[len(fetches)-1] = append(fetches[len(fetches)-1], k)
	})
	return fetches, total, err
}
