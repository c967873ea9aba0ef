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
	// Match is for exact triplets: both spans and the sentiment must be right.
	Match
	// Overlap also takes an opinion that overlaps the labelled one. Each label is matched once.
	Overlap  Match `json:"overlap"`
	Pairs    Match `json:"pairs"`
	Aspects  Match `json:"aspects"`
	Opinions Match `json:"opinions"`
	// SentimentGivenPair counts only pairs that are right, so its three shares are equal.
	SentimentGivenPair Match `json:"sentiment_given_pair"`
	// AspectSentiment is what the roll-ups count.
	AspectSentiment Match `json:"aspect_sentiment"`
	// Overall and OverallOverlap count only sentences whose labels have an "overall" list.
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
	var quiet, alarms int
	for i, gold := range labelled {
		want, got := triplets(gold), triplets(results[i])
		s.addExact(want, got, whole)
		s.Overlap.addOverlapping(want, got)
		s.Pairs.addExact(want, got, pair)
		s.Aspects.addExact(want, got, func(t triplet) triplet { return triplet{aspect: t.aspect} })
		s.Opinions.addExact(want, got, func(t triplet) triplet { return triplet{opinion: t.opinion} })
		s.AspectSentiment.addExact(want, got, func(t triplet) triplet { return triplet{aspect: t.aspect, sentiment: t.sentiment} })
		s.Errors.add(want, results[i])
		s.Calibration.add(want, results[i])

		wantOverall, gotOverall := overall(gold), overall(results[i])
		for _, sentence := range gold.Sentences {
			if sentence.Overall != nil {
				s.Overall.addExact(within(sentence, wantOverall), within(sentence, gotOverall), whole)
				s.OverallOverlap.addOverlapping(within(sentence, wantOverall), within(sentence, gotOverall))
			}
			if len(sentence.Triplets) == 0 {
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

// Mistake is a labelled sentence whose triplets were not found exactly.
type Mistake struct {
	ID       string            `json:"id"`
	Sentence string            `json:"sentence"`
	Missed   []schemas.Triplet `json:"missed"`
	Extra    []schemas.Triplet `json:"extra"`
}

// mistakes lists the sentences where results differ from the labels.
func mistakes(labelled, results []schemas.Result) []Mistake {
	only := func(sentence schemas.Sentence, in, other schemas.Result) []schemas.Triplet {
		found, others := []schemas.Triplet{}, triplets(other)
		for _, s := range in.Sentences {
			for _, t := range s.Triplets {
				if k := key(t); k.in(sentence) && !slices.Contains(others, k) {
					found = append(found, t)
				}
			}
		}
		return found
	}
	var all []Mistake
	for i, gold := range labelled {
		text := []rune(gold.Text)
		for _, s := range gold.Sentences {
			m := Mistake{gold.ID, string(text[s.Start:s.End]), only(s, gold, results[i]), only(s, results[i], gold)}
			if len(m.Missed)+len(m.Extra) > 0 {
				all = append(all, m)
			}
		}
	}
	return all
}
