package alerts

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/insight"
	"opine/internal/insight/stats"
)

const (
	// recentDays make the first window, by which an episode ends.
	recentDays = 7
	// alpha is stricter than the page's, because the test is run over and over.
	alpha = 0.005
	// leastRatio keeps a large business from hearing of every rise that is certain but slight.
	leastRatio = 1.25
	// calmLevel is the p-value above which a rise is over. It is far from alpha, so that a rise
	// which wavers around that stays one episode.
	calmLevel = 0.2
)

var (
	//go:embed sql/select_episodes.sql
	selectEpisodes string
	//go:embed sql/insert_episode.sql
	insertEpisode string
)

// episode is a time for which the complaints on a target stay high.
type episode struct {
	stats.Target
	// storedAs is the subject in its row, if [episodes.underIDs] gave it another: a problem that was merged since, or a theme's name.
	storedAs string
	number   uint32
	opened   insight.Day
	closed   bool
}

// episodes has the latest of each target.
type episodes map[stats.Target]episode

// windowsUpTo returns those that are tested. The longer ones find a rise in a product with few reviews.
func windowsUpTo(today insight.Day) []insight.Window {
	return []insight.Window{
		insight.LastDays(recentDays, today),
		insight.LastDays(14, today),
		insight.LastDays(30, today),
	}
}

// inLastWeek returns the complaints of the first window.
func inLastWeek(all []stats.Complaints) map[stats.Target]stats.Complaints {
	week := map[stats.Target]stats.Complaints{}
	for _, c := range all {
		if c.Window == 0 {
			week[c.Target] = c
		}
	}
	return week
}

// rises returns those that are worth an alert, if they are news: they are large, and the last week still shows them.
func rises(all []stats.Complaints) (large []stats.Rise) {
	found, _ := stats.Rises(all, alpha)
	week := inLastWeek(all)
	for _, rise := range found {
		lately := rise
		lately.Now = week[rise.Target].Now
		if rise.Times() >= leastRatio && lately.Times() >= leastRatio {
			large = append(large, rise)
		}
	}
	return large
}

// next returns the episode that a rise would open, unless it is part of an open one. A rise across products and a
// rise in one product are the same news. So is an episode that has ended, while a longer window still shows it.
func (e episodes) next(rise stats.Rise, windows []insight.Window) (_ episode, isNews bool) {
	w := windows[rise.Window]
	for _, known := range e {
		counts := !known.closed || rise.Window > 0 && known.opened >= w.Before.From
		if counts && known.By == rise.By && known.Subject == rise.Subject &&
			(known.Product == rise.Product || known.Product == "" || rise.Product == "") {
			return episode{}, false
		}
	}
	return episode{Target: rise.Target, number: e[rise.Target].number + 1, opened: w.Now.To}, true
}

// ended returns the open episodes that are over, as closed ones.
func (e episodes) ended(all []stats.Complaints, today insight.Day) (over []episode) {
	week, high := inLastWeek(all), map[stats.Target]bool{}
	for target := range e {
		// A new product is never above its own past, but keeps the share of all products up.
		own, general := week[target], week[stats.Target{By: target.By, Subject: target.Subject}]
		high[target] = own.P() <= calmLevel ||
			general.P() <= calmLevel && (stats.Complaints{Now: own.Now, Before: general.Before}).P() <= alpha
	}
	for _, open := range e {
		if !open.closed && !high[open.Target] && open.opened.Add(recentDays) <= today {
			open.closed = true
			over = append(over, open)
		}
	}
	return over
}

// underIDs returns the episodes under the ids that their subjects have now. Of those of two problems that were
// merged, an open one counts, or else the later.
func (e episodes) underIDs(c check) episodes {
	now := episodes{}
	for _, one := range e {
		one.storedAs, one.Subject = one.Subject, c.title(one.Target).ID
		if other, twice := now[one.Target]; !twice || other.closed && (!one.closed || one.number > other.number) {
			now[one.Target] = one
		}
	}
	return now
}

func (w *Watcher) episodes(ctx context.Context) (episodes, error) {
	all := episodes{}
	err := w.db.Each(ctx, selectEpisodes, []any{clickhouse.Named("audience", w.audience)},
		func(rows driver.Rows) error {
			var e episode
			err := rows.Scan(&e.By, &e.Subject, &e.Product, &e.number, (*string)(&e.opened), &e.closed)
			all[e.Target] = e
			return err
		})
	if err != nil {
		return nil, fmt.Errorf("read the episodes: %w", err)
	}
	return all, nil
}

func (w *Watcher) record(ctx context.Context, known episodes, e episode) error {
	row := []any{w.audience, e.By, cmp.Or(e.storedAs, e.Subject), e.Product, e.number, string(e.opened), e.closed}
	if err := w.db.Insert(ctx, insertEpisode, [][]any{row}); err != nil {
		return fmt.Errorf("store an episode: %w", err)
	}
	known[e.Target] = e
	return nil
}
