package aggregate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"opine/internal/store"
)

// daysAtOnce is how many days one call of Sum adds up.
const daysAtOnce = 62

// Sum adds up some of the days whose reviews have stopped changing, and reports whether more are waiting.
// A page reads those sums in place of the days' reviews where it can. It gets the same figures either way.
func (f Figures) Sum(ctx context.Context, version store.Version) (more bool, _ error) {
	last, err := f.lastState(ctx, version.ID)
	if err != nil || last.LacksThemes {
		return false, err
	}
	var days []string
	err = f.db.QueryRow(ctx, statement("select_quiet_days"), named("version", version.ID, "stamp", last.Stamp,
		"floor", last.Floor, "at_once", last.afterSweep(), "quiet", f.quietSeconds,
		"most", daysAtOnce)...).Scan(&days)
	// The volumes go last, since with them a day counts as summed. The standing sums vouch for the suspects' figures.
	for _, name := range []string{
		"insert_suspect_figures", "insert_standing_sums", "insert_suspect_blanks",
		"insert_mention_sums", "insert_volume_sums",
	} {
		if err == nil && len(days) > 0 {
			err = f.db.Exec(ctx, statement(name),
				named("version", version.ID, "stamp", last.Stamp, "floor", last.Floor, "days", days)...)
		}
	}
	if err != nil {
		return false, fmt.Errorf("add up the days of version %s: %w", version.ID, err)
	}
	return len(days) == daysAtOnce, nil
}

// noteDays says which days a pass is about to change, so that no page takes their sums any more.
func (f Figures) noteDays(ctx context.Context, p *pass) error {
	days := map[int32][]any{}
	note := func(day int32) { days[day] = []any{p.outcome.Version, day, p.outcome.Stamp} }
	for _, r := range p.reviews {
		if !r.Gone {
			note(r.Day)
		}
		if r.EarlierSince > 0 {
			note(r.EarlierDay)
		}
	}
	return f.db.Insert(ctx, statement("insert_days"), slices.Collect(maps.Values(days)))
}
