// Package eval scores a model on labelled reviews.
package eval

import (
	"context"
	"fmt"
	"html"

	"opine/infer"
	"opine/schemas"
)

// Scores are exact-match figures for triplets: both spans and the sentiment must be right.
// Shares are percentages.
type Scores struct {
	Reviews   int     `json:"reviews"`
	Labelled  int     `json:"labelled"`
	Found     int     `json:"found"`
	Right     int     `json:"right"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// FalseAlarms is the share of labelled sentences without a triplet that were given one.
	FalseAlarms float64 `json:"false_alarms"`
}

// Evaluate scores the labelled reviews' texts as the pipeline would, sentence splitting included.
func Evaluate(ctx context.Context, scorer *infer.Scorer, labelled []schemas.Result) (Scores, error) {
	reviews := make([]schemas.Review, len(labelled))
	for i, l := range labelled {
		// A result's text is already clean. Escaped, it comes through cleaning unchanged.
		reviews[i].Text = html.EscapeString(l.Text)
	}
	results, err := scorer.Score(ctx, reviews...)
	if err != nil {
		return Scores{}, fmt.Errorf("score the labelled reviews: %w", err)
	}
	return compare(labelled, results), nil
}

type triplet struct {
	aspectStart, aspectEnd, opinionStart, opinionEnd int
	sentiment                                        schemas.Sentiment
}

func triplets(result schemas.Result) map[triplet]bool {
	all := map[triplet]bool{}
	for _, sentence := range result.Sentences {
		for _, t := range sentence.Triplets {
			all[triplet{t.Aspect.Start, t.Aspect.End, t.Opinion.Start, t.Opinion.End, t.Sentiment}] = true
		}
	}
	return all
}

func compare(labelled, results []schemas.Result) Scores {
	s := Scores{Reviews: len(labelled)}
	var quiet, alarms int
	for i, gold := range labelled {
		want, got := triplets(gold), triplets(results[i])
		s.Labelled += len(want)
		s.Found += len(got)
		for t := range got {
			if want[t] {
				s.Right++
			}
		}
		for _, sentence := range gold.Sentences {
			if len(sentence.Triplets) > 0 {
				continue
			}
			quiet++
			for t := range got {
				if sentence.Start <= t.aspectStart && t.aspectStart < sentence.End {
					alarms++
					break
				}
			}
		}
	}
	s.Precision, s.Recall = percent(s.Right, s.Found), percent(s.Right, s.Labelled)
	s.F1, s.FalseAlarms = percent(2*s.Right, s.Found+s.Labelled), percent(alarms, quiet)
	return s
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
