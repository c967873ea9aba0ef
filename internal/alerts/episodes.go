package alerts

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/insight"
	"opine/internal/insight/stats"
)

const (
	// recentDays are compared with the time before them.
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
	number uint32
	opened insight.Day
	closed bool
}

// episodes has the latest of each target.
type episodes map[stats.Target]episode

// rises returns the complaints that are worth an alert, if they are news.
func rises(all []stats.Complaints) (large []stats.Complaints) {
	found, _ := stats.Rises(all, alpha)
	for _, c := range found {
		if c.Ratio() >= leastRatio {
			large = append(large, c)
		}
	}
	return large
}

// next returns the episode that a rise would open, unless it is part of an open one. A rise
// across products and a rise in one product are the same news.
func (e episodes) next(target stats.Target, today insight.Day) (_ episode, isNews bool) {
	for _, open := range e {
		if !open.closed && open.By == target.By && open.Subject == target.Subject &&
			(open.Product == target.Product || open.Product == "" || target.Product == "") {
			return episode{}, false
		}
	}
	return episode{Target: target, number: e[target].number + 1, opened: today}, true
}

// ended returns the open episodes that are over, as closed ones.
func (e episodes) ended(all []stats.Complaints, today insight.Day) (over []episode) {
	high := map[stats.Target]bool{}
	for _, c := range all {
		if _, known := e[c.Target]; known {
			high[c.Target] = c.P() <= calmLevel
		}
	}
	for _, open := range e {
		if !open.closed && !high[open.Target] && open.opened.Add(recentDays) <= today {
			open.closed = true
			over = append(over, open)
		}
	}
	return over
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
	if err := w.db.Insert(ctx, insertEpisode,
		[][]any{{w.audience, e.By, e.Subject, e.Product, e.number, string(e.opened), e.closed}}); err != nil {
		return fmt.Errorf("store an episode: %w", err)
	}
	known[e.Target] = e
	return nil
}
