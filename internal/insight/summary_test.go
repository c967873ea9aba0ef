package insight

import (
	"fmt"
	"slices"
	"testing"

	"opine/internal/testenv"
)

func TestTheSummaryEqualsIndependentSQL(t *testing.T) {
	r, db := stored(t, mixed(200)...)
	setThemes(t, db, "hidden: [lid]")
	for where, scope := range map[string]Scope{
		"true":                             {},
		"source = 'app'":                   {Source: "app"},
		"source = 'app' AND product = 'a'": {Source: "app", Product: "a"},
	} {
		s := must(r.Summary(t.Context(), scope))
		var aspects []string
		for _, a := range s.Aspects {
			aspects = append(aspects,
				fmt.Sprintf("%s|%d|%d|%d|%d", a.Aspect, a.Mentions, a.Positive, a.Neutral, a.Negative))
		}
		slices.Sort(aspects)
		same(t, where, aspects, testenv.Lines(t, db, `
			SELECT aspect, count(), countIf(sentiment = 'positive'), countIf(sentiment = 'neutral'), countIf(sentiment = 'negative')
			FROM triplets WHERE aspect != 'lid' AND `+where+" GROUP BY aspect"))
		if scope.Product != "" {
			same(t, "a product's coverage", s.Coverage, (*Coverage)(nil))
			continue
		}
		c := s.Coverage
		coverage := fmt.Sprintf("%d|%d|%d|%d", c.Reviews, c.ReviewsWithoutTriplet, c.ReviewsFailed, c.Sentences)
		same(t, where, []string{coverage}, testenv.Lines(t, db,
			"SELECT count(), countIf(triplet_count = 0), countIf(status = 'failed'), "+
				"sum(sentence_count) FROM reviews WHERE "+where))
	}
}

func TestTheSummaryKeepsTheMostPraisedAndTheMostComplainedAbout(t *testing.T) {
	r, _ := stored(t, review{Says: "Good lid. Good lid. Good fan. Bad cord. Okay box. Okay box. Okay box."})
	same(t, "the top", must(r.Summary(t.Context(), Scope{Top: 1})).Aspects, []AspectTotal{
		{Aspect: "lid", Mentions: 2, Positive: 2}, {Aspect: "cord", Mentions: 1, Negative: 1},
	})
}
