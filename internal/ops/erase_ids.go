package ops

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

//go:embed sql/select_former_ids.sql
var selectFormerIDs string

// mostLookups bounds the search for a review's ids, which takes a query for each move.
const mostLookups = record.MostMoves + 1

// withLaterIDs adds to some ids those that their reviews have moved to, as when a file came again with --source.
func (e Eraser) withLaterIDs(ctx context.Context, topic string, ids []string) ([]string, error) {
	for next, moves := ids, 0; len(next) > 0 && moves < mostLookups; moves++ {
		rows, err := e.DB.Histories(ctx, e.Active.ID, reviewKeys(topic, next))
		if err != nil {
			return nil, fmt.Errorf("look up the reviews' later ids: %w", err)
		}
		next = nil
		for _, row := range rows {
			if row.IsMarker() {
				next = append(next, row.History.MovedTo)
			}
		}
		ids = sortedOnce(slices.Concat(ids, next))
	}
	return ids, nil
}

// formerIDs returns the ids that lead to some reviews, and for each whether ClickHouse still has text under it.
func (e Eraser) formerIDs(ctx context.Context, topic string, ids []string) (hasText map[string]bool, _ error) {
	hasText = map[string]bool{}
	for moves := 0; len(ids) > 0 && moves < mostLookups; moves++ {
		args := []any{
			clickhouse.Named("version", e.Active.ID), clickhouse.Named("topic", topic), clickhouse.Named("ids", ids),
		}
		ids = nil
		err := e.DB.Each(withRoomForIDs(ctx), selectFormerIDs, args, func(rows driver.Rows) error {
			var id string
			var has bool
			err := rows.Scan(&id, &has)
			ids, hasText[id] = append(ids, id), has
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("look up the reviews' former ids: %w", err)
		}
	}
	return hasText, nil
}

func reviewKeys(topic string, ids []string) []record.ReviewKey {
	keys := make([]record.ReviewKey, len(ids))
	for i, id := range ids {
		keys[i] = record.ReviewKey{Topic: topic, ID: id}
	}
	return keys
}
