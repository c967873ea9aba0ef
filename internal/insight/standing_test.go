package insight

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"opine/aggregate"
	"opine/internal/answers"
	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

func TestPagesOnRepliesAndSuspectsAreTheSameFromSumsAsFromReviews(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(22, 3))
	reviews := mixed(600)
	for i := range reviews {
		r := &reviews[i]
		r.ID, r.Votes, r.Reply = fmt.Sprint(i), rng.IntN(40)*rng.IntN(2), []string{"", "no", "yes"}[rng.IntN(3)]
		if written, err := time.Parse(time.DateOnly, r.Day); err == nil && r.Reply == "yes" {
			r.Day += []string{"", "T10:00:00Z"}[rng.IntN(2)]
			r.Reply = written.Add(10*time.Hour + time.Minute<<rng.IntN(16)).Format(time.RFC3339)
		}
		if r.Says != "" {
			r.Says += []string{"", "", " I want a refund.", " My lawyer will write."}[rng.IntN(4)]
		}
	}
	r, db := stored(t, reviews...)
	ctx, version := t.Context(), must(db.ActiveVersion(t.Context()))
	flag := func(sequence int, which string) {
		testenv.Check(t, db.Exec(ctx, "INSERT INTO review_trust SELECT topic, id, if("+which+", 'g', ''), "+
			"id LIKE '%77', $1 FROM current_rows", sequence))
	}
	addUp := func() { // A sweep's days are added up at once.
		insighttest.Count(t, db, version.ID)
		testenv.Check(t, aggregate.New(db).Recount(ctx))
		insighttest.Count(t, db, version.ID)
	}
	flag(1, "id LIKE '%1' OR id LIKE '%2'")
	addUp()
	flag(2, "id LIKE '%2' OR id LIKE '%3'")
	addUp()
	reviews[2].Day, reviews[5].Reply = "2025-03-30", "yes"
	insighttest.Store(t, db, version.ID, reviews[:8]...)
	insighttest.Finish(t, version, answers.NewWeigher(db).Step)
	for _, u := range must(r.AnswerFirst(ctx, Filter{}, false, 0, 2)).Reviews {
		must(answers.Handle(ctx, db, answers.Handling{Topic: "reviews", ID: u.Review.ID, Handled: true}, ""))
	}
	same(t, "copies that no longer count", testenv.Lines(t, db,
		"SELECT countIf(id LIKE '%1'), countIf(id LIKE '%3') FROM suspect_figures FINAL WHERE suspect_group != ''"),
		[]string{"0|60"})

	filters := []Filter{
		{}, {From: "2025-02-01", To: "2025-02-20", Sources: []string{"app"}, By: ByCategory},
		{From: "2025-02-01", Suspects: "only", Confidence: 0.7},
		{Products: []string{"a", hostile}, Stars: []int{1, 5}, Languages: []string{"en"}},
		{Attributes: []string{"country=" + hostile, "size=9"}}, {Attributes: []string{"country=" + hostile}},
	}
	pages := func(limit int) (all []any) {
		for _, f := range filters {
			list := must(r.AnswerFirst(ctx, f, false, 1, limit))
			list.Reviews = list.Reviews[:min(len(list.Reviews), 3)]
			all = append(all, list, must(r.Replies(ctx, f)), must(r.Sway(ctx, f, "")),
				must(r.Suspects(ctx, f, 0, 1)).Excluded)
		}
		return all
	}
	// A short page reads a few days, and a long one all.
	fromSums := pages(3)
	testenv.Check(t, db.Exec(ctx, "TRUNCATE TABLE standing_sums"))
	same(t, "the pages", fromSums, pages(100))
	if list, sway := fromSums[0].(Unanswered), fromSums[2].(Sway); list.Total < 200 || len(sway.Products) != 3 {
		t.Errorf("%d to answer, and %+v", list.Total, sway)
	}
}
