package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/schemas"
)

func (s setup) expect(t testing.TB, query string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(slices.Sorted(slices.Values(want)), "\n"),
		strings.Join(testenv.Lines(t, s.db, query), "\n")); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", query, diff)
	}
}

func join(values ...any) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = fmt.Sprint(value)
	}
	return strings.Join(parts, "|")
}

// sums adds up figures by key.
type sums map[string][]int

func (s sums) add(key string, figures ...int) {
	if s[key] == nil {
		s[key] = make([]int, len(figures))
	}
	for i, figure := range figures {
		s[key][i] += figure
	}
}

func (s sums) lines() (lines []string) {
	for line, figures := range s {
		for _, figure := range figures {
			line = join(line, figure)
		}
		lines = append(lines, line)
	}
	return lines
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// expectScored checks the views against what `opine score` makes of the reviews, row for row.
// Of the failed ones it needs only the id and the time.
func (s setup) expectScored(t testing.TB, current []schemas.Review, failed ...schemas.Review) {
	t.Helper()
	scored := start(t, "score", "--json", "--model", s.activeModel(t), writeLines(t, current)).exits(t, 0)
	var reviews, sentences, findings, triplets, overall []string
	daily, monthly, categories, coverage := sums{}, sums{}, sums{}, sums{}
	for i, r := range testenv.JSONLines[schemas.Result](t, writeFile(t, scored.stdout.String())) {
		if r.ID != current[i].ID {
			t.Fatalf("result %d is of %s, want %s", i, r.ID, current[i].ID)
		}
		day, month := "NULL", "NULL"
		if r.Time.Precision != schemas.Undated {
			day, month = r.Time.At.Format(time.DateOnly), r.Time.At.Format("2006-01")+"-01"
		}
		reviews = append(reviews, join(r.ID, r.Product, r.Source, r.Status, r.Text))
		text, mentioned, categorised, without := []rune(r.Text), map[string]bool{}, map[string]bool{}, 0
		for n, sentence := range r.Sentences {
			sentences = append(sentences,
				join(r.ID, n, string(text[sentence.Start:sentence.End]), len(sentence.Triplets)))
			without += count(len(sentence.Triplets) == 0)
			for _, f := range sentence.Findings() {
				findings = append(findings,
					join(r.ID, n, r.Language, f.Aspect.Name, f.Phrase.Text, f.Kind, f.Sentiment, f.Category))
				if key := join(day, r.Source, f.Category, f.Sentiment); f.Category != "" {
					categories.add(key, 1, count(!categorised[key]))
					categorised[key] = true
				}
			}
			for _, x := range sentence.Triplets {
				triplets = append(triplets, join(r.ID, n, x.Aspect.Name, x.Aspect.Text, x.Aspect.Start, x.Opinion.Text,
					x.Opinion.Start, x.Sentiment, x.Confidence))
				key := join(r.Source, x.Aspect.Name, x.Sentiment)
				daily.add(join(day, key), 1, count(!mentioned[key]))
				monthly.add(join(month, r.Product, key), 1, count(!mentioned[key]))
				mentioned[key] = true
			}
			for _, x := range sentence.Overall {
				overall = append(overall, join(r.ID, n, x.Opinion.Text, x.Sentiment, x.Confidence))
			}
		}
		coverage.add(join(day, r.Source), 1, count(len(mentioned) == 0), len(r.Sentences), without)
	}
	if len(reviews) != len(current) || len(triplets) == 0 {
		t.Fatalf("score gave %d results of %d, with %d triplets", len(reviews), len(current), len(triplets))
	}
	for _, r := range failed {
		reviews = append(reviews, join(r.ID, "", "", schemas.Failed, ""))
		coverage.add(join(r.Time.At.UTC().Format(time.DateOnly), ""), 1, 1, 0, 0)
	}
	s.expect(t, "SELECT id, product, source, status, text FROM reviews", reviews...)
	s.expect(t, "SELECT review_id, sentence, text, triplet_count FROM sentences", sentences...)
	s.expect(t, "SELECT review_id, sentence, language, aspect, phrase, kind, sentiment, category FROM findings",
		findings...)
	s.expect(t, "SELECT review_id, sentence, aspect, aspect_text, aspect_start, opinion_text, opinion_start, "+
		"sentiment, confidence FROM triplets", triplets...)
	s.expect(t, "SELECT review_id, sentence, opinion_text, sentiment, confidence FROM overall_opinions", overall...)
	s.expect(t, "SELECT day, source, aspect, sentiment, mentions, reviews FROM aspect_daily", daily.lines()...)
	s.expect(t, "SELECT day, source, category, sentiment, mentions, reviews FROM category_daily", categories.lines()...)
	s.expect(t, "SELECT month, product, source, aspect, sentiment, mentions, reviews FROM product_aspect_monthly",
		monthly.lines()...)
	s.expect(t, "SELECT day, source, reviews, reviews_without_triplet, sentences, "+
		"sentences_without_triplet FROM coverage_daily", coverage.lines()...)
}
