package aggregate

import (
	"context"
	"fmt"
	"time"

	"opine/internal/store"
)

// mostPasses is how many a follower is told of at once.
const mostPasses = 1000

// follower is a row of follower_places.
type follower struct {
	key
	Sequence  uint64 `ch:"sequence"`
	InHistory bool   `ch:"in_history"`
}

// Follow tells a step of the upkeep about the reviews of a version that changed since its last call, at a cost
// of what changed. It calls handle with up to most reviews, and once that succeeds, saves its place under the
// step's name. It reports whether more are waiting.
//
// A step first gets all of history, in the order of the ids. Then it gets each review that was stored, edited,
// moved, deleted, corrected, marked as suspect or excluded, once the figures hold that. It starts over after a
// recount, a change of the time zone, or a week without a call. A review can come twice, and to two processes.
func Follow(
	ctx context.Context, db *store.DB, version store.Version, name string, most int,
	handle func(context.Context, Changed) error,
) (more bool, _ error) {
	f := New(db)
	last, err := f.lastState(ctx, version.ID)
	if err != nil || last.LacksRows {
		return false, err
	}
	from, err := f.followerPlace(ctx, last, name)
	if err != nil || !from.InHistory && from.Sequence >= last.Sequence {
		return false, err
	}
	next := f.nextNews
	if from.InHistory {
		next = f.nextHistory
	}
	reviews, to, err := next(ctx, last, from, most)
	if err != nil {
		return false, fmt.Errorf("list the reviews that changed: %w", err)
	}
	if len(reviews) > 0 {
		if err := handle(ctx, changesOf(last, from.InHistory, reviews)); err != nil {
			return false, err
		}
	}
	err = db.Insert(ctx, statement("insert_follower"),
		[][]any{{version.ID, name, to.Sequence, to.InHistory, to.Topic, to.ID}})
	return to.InHistory || to.Sequence < last.Sequence, err
}

// followerPlace returns the saved one, or the start of history if the news since are not all kept.
func (f Figures) followerPlace(ctx context.Context, last state, name string) (follower, error) {
	start := follower{Sequence: last.Sequence, InHistory: true}
	saved, err := selectAll[follower](ctx, f.db, "select_follower", "version", last.Version, "name", name)
	switch {
	case err != nil || len(saved) == 0 || saved[0].Sequence < last.Rebuilt:
		return start, err
	case saved[0].InHistory || saved[0].Sequence >= last.Sequence:
		return saved[0], nil
	}
	missed, err := f.winningClaim(ctx, last.Version, saved[0].Sequence+1)
	if missed == nil || missed.age > newsLifetime-time.Hour {
		return start, err
	}
	return saved[0], err
}

func (f Figures) nextHistory(ctx context.Context, last state, from follower, most int) ([]planned, follower, error) {
	reviews, err := selectAll[planned](ctx, f.db, "select_next_places", "version", last.Version,
		"topic", from.Topic, "id", from.ID, "most", most)
	to := follower{Sequence: from.Sequence}
	if len(reviews) == most {
		to.InHistory, to.key = true, reviews[most-1].key
	}
	return reviews, to, err
}

func (f Figures) nextNews(ctx context.Context, last state, from follower, most int) ([]planned, follower, error) {
	to := follower{Sequence: min(last.Sequence, from.Sequence+mostPasses)}
	news, err := selectAll[struct {
		planned
		Sequence uint64 `ch:"sequence"`
	}](ctx, f.db, "select_news", "version", last.Version, "first", from.Sequence+1, "last", to.Sequence,
		"topic", from.Topic, "id", from.ID, "most", most+1)
	var reviews []planned
	seen := map[key]bool{}
	for i, r := range news {
		if i == most || seen[r.key] { // The rest waits for the next call, so that no call has a review twice.
			to = follower{key: news[i-1].key, Sequence: news[i-1].Sequence - 1}
			break
		}
		reviews, seen[r.key] = append(reviews, r.planned), true
	}
	return reviews, to, err
}
