package insight

import (
	"slices"
	"testing"

	"opine/schemas"
)

func TestALanguageThatTheModelDoesNotReadIsNotComparedAsOneWithoutComplaints(t *testing.T) {
	t.Parallel()
	var reviews []review
	for _, language := range []string{"en", "de", "es", "fr", "it"} {
		reviews = append(reviews, times(20, review{Says: "No pool.", Language: language})...)
	}
	turnedAway := review{Says: "Ingen pool.", Language: "sv", Status: schemas.UnsupportedLanguage}
	r, _ := stored(t, slices.Concat(reviews, times(400, turnedAway))...)
	across := Sides{Across: "language"}
	same(t, "the columns", namesOf(must(r.Compare(t.Context(), Filter{}, across, 10)).Columns),
		[]string{"de", "en", "es", "fr", "it"})
	same(t, "what stands out", len(must(r.Standouts(t.Context(), Filter{}, across)).Standouts), 0)
	same(t, "Swedish is no reason to change the model", must(r.Unread(t.Context(), "")), "")
	same(t, "the filter finds them",
		must(r.Reviews(t.Context(), Filter{Languages: []string{"sv"}}, Search{}, 0, 1)).Total, uint64(400))
}
