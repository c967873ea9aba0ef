package ops

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/internal/source"
	"opine/schemas"
)

var (
	//go:embed sql/select_spare_ids.sql
	selectSpareIDs string
	//go:embed sql/select_former_ids.sql
	selectFormerIDs string
)

// formerIDs returns the other ids under which ClickHouse or opine's own Kafka still has the text of some reviews.
func (e Eraser) formerIDs(ctx context.Context, topic string, ids []string) ([]string, error) {
	hasText := map[string]bool{}
	args := []any{clickhouse.Named("topic", topic), clickhouse.Named("ids", ids)}
	err := e.DB.Each(withRoomForIDs(ctx), selectFormerIDs, args, func(rows driver.Rows) error {
		var id string
		var has bool
		err := rows.Scan(&id, &has)
		hasText[id] = has
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("look up the reviews' former ids: %w", err)
	}
	former := slices.Sorted(maps.Keys(hasText))
	if len(former) == 0 {
		return nil, nil
	}
	inKafka, _ := e.searchKafka(ctx, topic, former, nil) // The search for the reviews themselves reports a failure.
	return slices.DeleteFunc(former, func(id string) bool {
		return !hasText[id] && !slices.Contains(inKafka.ids, id)
	}), nil
}

// spareIDs returns those that the active version gave out beside some ids, or among them.
func (e Eraser) spareIDs(ctx context.Context, topic string, ids []string) (spare []string, err error) {
	err = e.DB.QueryRow(withRoomForIDs(ctx), selectSpareIDs, clickhouse.Named("version", e.Active.ID),
		clickhouse.Named("topic", topic), clickhouse.Named("ids", ids)).Scan(&spare)
	return spare, err
}

// storedID returns the id of a message's review: one of the spare ones, or else its own.
func storedID(m source.Message, spare []string) string {
	for _, id := range (record.Row{Result: schemas.Result{Review: m.Review}, Origin: m.Origin}).SpareIDs() {
		if slices.Contains(spare, id) {
			return id
		}
	}
	return m.ID
}
