package aggregate

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

// undated is the day under which reviews without one are filed: 1900-01-01, in days since 1970.
const undated = -25567

// Change is a review that a follower is told of.
type Change struct {
	Topic, ID string
	// Day is like 2026-03-04, and empty if the review is undated or gone. EarlierDay is the day that it had
	// before the change. That is also empty for a new review, and while history is gone through.
	Day, EarlierDay string
	// Gone is set once it is deleted or erased. New is set if it had no figures before, but never in history.
	Gone, New bool
}

// Changed is some reviews of one version, each once.
type Changed struct {
	Version string
	Reviews []Change
	// History is set while the follower goes through all reviews.
	History bool

	present []sought
}

func changesOf(last state, history bool, reviews []planned) Changed {
	spell := func(day int32, has bool) string {
		if !has || day == undated {
			return ""
		}
		return time.Unix(int64(day)*24*60*60, 0).UTC().Format(time.DateOnly)
	}
	c := Changed{Version: last.Version, History: history}
	for _, r := range reviews {
		had := r.EarlierSince > 0
		c.Reviews = append(c.Reviews,
			Change{r.Topic, r.ID, spell(r.Day, !r.Gone), spell(r.EarlierDay, had), r.Gone, !had && !history})
		if !r.Gone {
			c.present = append(c.present, sought{r.key, r.StoredAt})
		}
	}
	return c
}

// Each runs a query about the reviews that are not gone. It binds two values and sends the table changed, so that
// this reads little more than those reviews, from any view between winning_rows and live_figures:
//
//	WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
//	    AND stored_at >= fromUnixTimestamp64Milli(@stored_since)
func (c Changed) Each(ctx context.Context, db *store.DB, query string, args []any, read func(driver.Rows) error) error {
	ctx, since, err := seeking(ctx, c.present)
	if err != nil || len(c.present) == 0 {
		return err
	}
	return db.Each(ctx, query, append(named("version", c.Version, "stored_since", since), args...), read)
}

// Row is a review with its corrected findings.
type Row struct {
	Topic    string `ch:"topic"`
	ID       string `ch:"id"`
	Product  string `ch:"product"`
	Language string `ch:"language"`
	Excluded bool   `ch:"excluded"`
	store.TextColumns
	// Keys and Groups have an element for each finding, like the arrays of TextColumns. A group is 0 for none.
	Keys   []uint32 `ch:"findings.key"`
	Groups []uint64 `ch:"findings.group"`
}

// Rows reads the reviews that are not gone, as they are now.
func (c Changed) Rows(ctx context.Context, db *store.DB) (all []Row, _ error) {
	groups := [][]sought{c.present}
	if !c.History {
		groups = byAge(c.present, func(r sought) time.Time { return r.storedSince })
	}
	query := fmt.Sprintf(statement("select_rows"), store.ColumnsOf[Row]())
	for _, c.present = range groups {
		if err := c.Each(ctx, db, query, nil, func(rows driver.Rows) error {
			var row Row
			err := rows.ScanStruct(&row)
			all = append(all, row)
			return err
		}); err != nil {
			return nil, fmt.Errorf("read %d reviews that changed: %w", len(c.present), err)
		}
	}
	return all, nil
}

// Groups says which group each of a review's findings is in, by the findings' keys in [Row].
type Groups struct {
	Topic, ID string
	Keys      []uint32
	Groups    []uint64
}

// SetGroups replaces all the groups of some reviews. Their figures follow, and no follower is told.
func SetGroups(ctx context.Context, db *store.DB, version store.Version, reviews []Groups) error {
	rows := make([][]any, len(reviews))
	for i, r := range reviews {
		rows[i] = []any{version.ID, r.Topic, r.ID, r.Keys, r.Groups}
	}
	if err := db.Insert(ctx, statement("insert_groups"), rows); err != nil {
		return fmt.Errorf("store the groups of %d reviews: %w", len(reviews), err)
	}
	return nil
}
