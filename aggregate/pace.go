package aggregate

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"opine/internal/store"
)

var (
	//go:embed sql/select_longest_refresh.sql
	selectLongestRefresh string
	//go:embed sql/select_schedules.sql
	selectSchedules string
	//go:embed sql/modify_refresh.sql
	modifyRefresh string
)

// intervals are those that Pace chooses from. They are few, so that the choice seldom changes.
var intervals = []time.Duration{
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 20 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 12 * time.Hour,
}

// Pace sets how often the roll-ups refresh, so that refreshing takes at most a share of the time. At a
// share of 0.2, a refresh that took 84 seconds runs every 10 minutes. All roll-ups on all servers get
// the same interval, so they show the same moment. A schedule that is none of the intervals above was
// set by an operator, and stays.
func (r Rollups) Pace(ctx context.Context, share float64) error {
	took, err := store.Gather[*uint64](ctx, r.db, selectLongestRefresh)
	if err != nil {
		return fmt.Errorf("read how long the roll-ups take: %w", err)
	}
	if slices.Contains(took, nil) {
		return nil
	}
	var longest time.Duration
	for _, milliseconds := range took {
		longest = max(longest, time.Duration(*milliseconds)*time.Millisecond)
	}
	wanted := schedule(intervalFor(longest, share))
	if err := r.db.EachServer(ctx, func(server *store.DB) error {
		return reschedule(ctx, server, wanted)
	}); err != nil {
		return fmt.Errorf("make the roll-ups refresh %s: %w", strings.ToLower(wanted), err)
	}
	return nil
}

func reschedule(ctx context.Context, server *store.DB, wanted string) error {
	var schedules map[string]string
	err := server.QueryRow(ctx, selectSchedules).Scan(&schedules)
	for view, current := range schedules {
		ours := slices.ContainsFunc(intervals, func(interval time.Duration) bool {
			return schedule(interval) == current
		})
		if err == nil && ours && current != wanted {
			err = server.Exec(ctx, fmt.Sprintf(modifyRefresh, view, wanted))
		}
	}
	return err
}

func intervalFor(refresh time.Duration, share float64) time.Duration {
	for _, interval := range intervals {
		if refresh.Seconds() <= share*interval.Seconds() {
			return interval
		}
	}
	return intervals[len(intervals)-1]
}

// schedule spells an interval as ClickHouse does.
func schedule(interval time.Duration) string {
	if interval < time.Hour {
		return fmt.Sprintf("EVERY %d MINUTE", interval/time.Minute)
	}
	return fmt.Sprintf("EVERY %d HOUR", interval/time.Hour)
}
