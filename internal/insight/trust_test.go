package insight

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"opine/internal/answers"
	"opine/internal/edits"
	"opine/internal/insight/insighttest"
	"opine/internal/suspects"
)

func TestPagesLearnHowFarSuspectReviewsMoveThemUntilThoseAreExcluded(t *testing.T) {
	t.Parallel()
	reader, db := stored(t, slices.Concat(insighttest.Ordinary(hostile, 60), insighttest.Ordinary("kettle", 60),
		insighttest.Campaign(hostile, "2026-02-03", 40))...)
	insighttest.Judge(t, db)
	ctx := t.Context()
	spell := func(s Swayed) string {
		return fmt.Sprint(s.With.Reviews, s.With.StarsSum, s.Without.Reviews, s.Without.StarsSum)
	}
	sway := must(reader.Sway(ctx, Filter{}, ""))
	expect(t, []string{"280 920 240 720", hostile, "160 560 120 360"},
		[]string{spell(*sway.Chosen), sway.Products[0].Product, spell(sway.Products[0].Swayed)})
	expect(t, []SwayedSubject{{"loan", Tally{Reviews: 40, Positive: 40, Mentions: 40}}}, sway.Subjects)

	// They are in none of these reviews, but in the period that those are compared with.
	later := must(reader.Sway(ctx, Filter{From: "2026-02-10", To: "2026-02-20"}, ""))
	if later.Chosen != nil || len(later.Periods) != 1 || later.Periods[0].Suspect() != 40 {
		t.Errorf("the days after them: %+v", later)
	}
	if other := must(reader.Sway(ctx, Filter{Products: []string{"kettle"}}, "")); other.Chosen != nil {
		t.Errorf("another product: %+v", other)
	}
	expect(t, 0, must(reader.Suspects(ctx, Filter{From: "2026-02-10"}, 0, 10)).Total)

	group := must(reader.Suspects(ctx, Filter{}, 0, 10)).Groups[0]
	must(suspects.Exclude(ctx, db, suspects.Exclusion{Group: group.ID, Excluded: true}, ""))
	insighttest.Judge(t, db)
	group.Excluded = 40
	expect(
		t,
		Suspects{Groups: []SuspectGroup{group}, Total: 1, Excluded: 40},
		must(reader.Suspects(ctx, Filter{}, 0, 10)),
	)
	if after := must(reader.Sway(ctx, Filter{}, "")); after.Chosen != nil || len(after.Periods) > 0 {
		t.Errorf("once they are excluded: %+v", after)
	}
	expect(t, uint64(240), must(reader.Reviews(ctx, Filter{}, Search{}, 0, 1)).Total)
	listed := must(reader.Reviews(ctx, Filter{}, Search{Group: group.ID}, 0, 1))
	if listed.Total != 40 || !listed.Reviews[0].Excluded || listed.Reviews[0].SuspectGroup != group.ID {
		t.Errorf("the group's own list: %+v", listed)
	}
}

func TestTheMostUrgentUnansweredReviewComesFirstUntilItIsHandledOrAnswered(t *testing.T) {
	t.Parallel()
	const day = "2020-03-04"
	lately := time.Now().AddDate(0, 0, -9).UTC().Format(time.DateOnly)
	legal := review{
		ID:    hostile,
		Says:  "Bad. My lawyer will write.",
		Stars: 2,
		Day:   day,
		Reply: "no",
		Link:  "https://example.com/1",
	}
	refund := review{ID: "refund", Says: "Bad. I want a refund.", Stars: 1, Day: day, Reply: "no"}
	reader, db := stored(t, legal, refund,
		review{ID: "voted", Says: "Bad. I want a refund.", Stars: 1, Day: day, Votes: 11},
		review{ID: "dead", Says: "Bad.", Stars: 1, Day: day},
		review{ID: "recent", Says: "Bad.", Stars: 1, Day: lately},
		review{ID: "unrated", Says: "Bad."},
		review{ID: "glad", Says: "Good.", Stars: 5, Day: day},
		review{ID: "answered", Says: "Bad. It caught fire.", Stars: 1, Day: day, Reply: "yes"})
	insighttest.Judge(t, db)
	ctx := t.Context()
	listed := func(handled bool) (ids []string) {
		for _, u := range must(reader.AnswerFirst(ctx, Filter{}, handled, 0, 20)).Reviews {
			ids = append(ids, u.Review.ID)
		}
		return ids
	}
	expect(t, []string{"voted", hostile, "refund", "recent", "dead", "unrated", "glad"}, listed(false))
	page := must(reader.AnswerFirst(ctx, Filter{}, false, 1, 3))
	expect(t, fmt.Sprint(7, []Sign{{"legal", "My lawyer"}}, legal.Link, int64(9)),
		fmt.Sprint(page.Total, page.Reviews[0].Signs, page.Reviews[0].Review.Link, *page.Reviews[2].Waiting))

	// One is handled, one gains a reply, and one is edited to say less.
	edit := must(answers.Handle(ctx, db, answers.Handling{Topic: "reviews", ID: "voted", Handled: true}, "ann"))
	refund.Reply, legal.Says = "2020-03-06", "Bad."
	insighttest.Store(t, db, must(db.ActiveVersion(ctx)).ID, refund, legal)
	insighttest.Judge(t, db)
	expect(t, []string{"recent", "dead", hostile, "unrated", "glad"}, listed(false))
	expect(t, []string{"voted"}, listed(true))
	must(edits.Undo(ctx, db, edit.ID, "bob"))
	expect(t, "voted", listed(false)[0])
}

func TestTheShareAnsweredAndTheTimeToAnAnswerComeByWeekAndByStars(t *testing.T) {
	t.Parallel()
	reader, _ := stored(t,
		review{Stars: 1, Day: "2026-03-02T10:00:00Z", Reply: "2026-03-02T13:00:00Z"},
		review{Stars: 1, Day: "2026-03-08T10:00:00Z", Reply: "no"},
		review{Stars: 1, Day: "2026-03-08T10:00:00Z", Reply: "2026-03-01T10:00:00Z"}, // It was edited since.
		review{Stars: 5, Day: "2026-03-09", Reply: "2026-03-11T23:00:00Z"},
		review{Day: "2026-03", Reply: "2026-03-20"},
		review{Stars: 3, Day: "2026-03-20"})
	replies := must(reader.Replies(t.Context(), Filter{}))
	expect(t, []AnsweredInWeek{
		{Period{"2026-03-02", "2026-03-08"}, Answered{3, 2, new(3.0), false}},
		{Period{"2026-03-09", "2026-03-15"}, Answered{1, 1, new(48.0), true}},
	}, replies.Weeks)
	expect(t, []AnsweredByStars{
		{0, Answered{1, 1, nil, false}}, {1, Answered{3, 2, new(3.0), false}}, {5, Answered{1, 1, new(48.0), true}},
	}, replies.Stars)
	expect(t, "5 4 1", fmt.Sprint(replies.All.Reviews, replies.All.Answered, replies.Unknown))
}

func expect(t *testing.T, want, got any) {
	t.Helper()
	same(t, "the answer", got, want)
}
