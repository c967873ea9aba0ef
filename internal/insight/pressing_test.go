package insight

import (
	"slices"
	"testing"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/stats"
)

func TestSpecificCostlyAndRisingProblemsGoBeforeLargerOnes(t *testing.T) {
	problem := func(id string, reviews uint64) Priority {
		return Priority{Problem: catalogue.Problem{ID: id, Category: id}, Reviews: reviews}
	}
	vague, plain, falling, rising, costly := problem("vague", 300), problem("plain", 100), problem("falling", 110),
		problem("rising", 80), problem("costly", 70)
	vague.Vagueness, falling.Trend, rising.Trend = 0.8, Falling, Rising
	costly.Cost = &Effect{PerReview: stats.Estimate{Stars: -2, High: -1.5}}
	var got []string
	for _, p := range mostPressing([]Priority{vague, falling, plain, rising, costly}, nil, 9) {
		got = append(got, p.ID)
	}
	if want := []string{"rising", "costly", "plain", "falling", "vague"}; !slices.Equal(got, want) {
		t.Errorf("the order is %q, want %q", got, want)
	}
}

func TestQuotesReadWellAloneAndComeFromDifferentReviews(t *testing.T) {
	quote := func(id, text string) Quote {
		return Quote{ID: id, Text: text, words: stems(text), point: stems("no refund"), merit: readability(text)}
	}
	want := []string{
		"Six weeks after they signed for my return, there is still no refund.",
		"I cancelled within the hour, and no refund has come since.",
	}
	var got []string
	for _, q := range bestQuotes([]Quote{
		quote("a", "and no refund"), quote("b", "No refund yet, so call me on 0161 496 0000 about it."),
		quote("c", "STILL NO REFUND AFTER ALL THIS TIME, WHAT A JOKE!!!"),
		quote("d", want[0]), quote("d", "But a second letter brought me no refund either, of course."),
		quote("copy", want[0]), quote("e", want[1]),
	}, "still no refund", 2) {
		got = append(got, q.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the quotes are %q", got)
	}
}
