// Package eval scores a model on labelled reviews, and reads and writes the labels.
package eval

import (
	"context"
	"fmt"
	"html"
	"slices"

	"opine/infer"
	"opine/schemas"
)

// Scores says how results compare with labels. Shares are percentages.
type Scores struct {
	Reviews int `json:"reviews"`
	// Findings is nil unless the labels have kinds.
	Findings *FindingScores `json:"findings,omitempty"`
	// Match is for the papers' triplets, which are the opinions that name an aspect.
	// Both spans and the sentiment must be right.
	Match
	// Overlap also takes an opinion that overlaps the labelled one. Each label is matched once.
	Overlap  Match `json:"overlap"`
	Pairs    Match `json:"pairs"`
	Aspects  Match `json:"aspects"`
	Opinions Match `json:"opinions"`
	// SentimentGivenPair counts only pairs that are right, so its three shares are equal.
	SentimentGivenPair Match `json:"sentiment_given_pair"`
	AspectSentiment    Match `json:"aspect_sentiment"`
	// Overall and OverallOverlap are for findings without an aspect.
	// They count only sentences whose labels have an "overall" list.
	Overall        Match `json:"overall"`
	OverallOverlap Match `json:"overall_overlap"`
	// FalseAlarms is the share of labelled sentences without a triplet that were given one.
	FalseAlarms float64     `json:"false_alarms"`
	Errors      Errors      `json:"errors"`
	Calibration Calibration `json:"calibration"`
}

// Score runs the labelled reviews' texts as the pipeline would, sentence splitting included.
func Score(ctx context.Context, scorer *infer.Scorer, labelled []schemas.Result) ([]schemas.Result, error) {
	reviews := make([]schemas.Review, len(labelled))
	for i, l := range labelled {
		// A result's text is already clean. Escaped, it comes through cleaning unchanged.
		reviews[i].Text = html.EscapeString(l.Text)
	}
	results, err := scorer.Score(ctx, reviews...)
	if err != nil {
		return nil, fmt.Errorf("score the labelled reviews: %w", err)
	}
	return results, nil
}

// Compare returns the scores of results, each of which answers the labelled review at its index.
func Compare(labelled, results []schemas.Result) Scores {
	s := Scores{Reviews: len(labelled)}
	if haveKinds(labelled) {
		s.Findings = new(CompareFindings(labelled, results))
	}
	var quiet, alarms int
	for i, gold := range labelled {
		want, got := triplets(findings(gold)), triplets(findings(results[i]))
		s.addExact(want, got, whole)
		s.Overlap.addOverlapping(want, got)
		s.Pairs.addExact(want, got, pair)
		s.Aspects.addExact(want, got, func(t triplet) triplet { return triplet{aspect: t.aspect} })
		s.Opinions.addExact(want, got, func(t triplet) triplet { return triplet{opinion: t.opinion} })
		s.AspectSentiment.addExact(want, got, func(t triplet) triplet {
			return triplet{aspect: t.aspect, sentiment: t.sentiment}
		})
		for _, f := range findings(results[i]) {
			if isTriplet(f) {
				s.Errors.add(want, f)
				s.Calibration.add(f.Confidence, slices.Contains(want, key(f)))
			}
		}

		wantOverall, gotOverall := overall(gold), overall(results[i])
		for _, sentence := range gold.Sentences {
			if sentence.Overall != nil {
				s.Overall.addExact(within(sentence, wantOverall), within(sentence, gotOverall), whole)
				s.OverallOverlap.addOverlapping(within(sentence, wantOverall), within(sentence, gotOverall))
			}
			if len(within(sentence, want)) == 0 {
				quiet++
				alarms += min(1, len(within(sentence, got)))
			}
		}
	}
	s.SentimentGivenPair.add(s.Pairs.Right, s.Pairs.Right, min(s.Right, s.Pairs.Right))
	s.FalseAlarms = percent(alarms, quiet)
	s.Calibration.finish()
	return s
}
