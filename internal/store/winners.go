package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/select_histories.sql
	selectHistories string
	//go:embed sql/select_keyed.sql
	selectKeyed string
)

// Histories returns a version's winning rows of some reviews, with only their positions, flags and histories.
func (db *DB) Histories(ctx context.Context, version string, reviews []record.ReviewKey) (found []record.Row, _ error) {
	err := db.eachReview(ctx, selectHistories, version, reviews, func(rows driver.Rows) error {
		var columns rowColumns
		err := rows.ScanStruct(&columns)
		found = append(found, columns.decode())
		return err
	})
	return found, err
}

// Keyed returns the reviews of a version that have had one of some [record.KeyHash].
func (db *DB) Keyed(ctx context.Context, version string, hashes []uint64) (found []record.ReviewKey, _ error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	wanted := make([][]any, len(hashes))
	for i, hash := range hashes {
		wanted[i] = []any{hash}
	}
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	ctx, err := WithTable(ctx, "wanted", wanted, "key_hash UInt64")
	if err == nil {
		err = db.Each(ctx, selectKeyed, []any{clickhouse.Named("version", version)}, func(rows driver.Rows) error {
			var review record.ReviewKey
			err := rows.Scan(&review.Topic, &review.ID)
			found = append(found, review)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("look up the reviews of %d keys: %w", len(hashes), err)
	}
	return found, nil
}

// storedHistory is the column history. The row's rank takes the column as_of, so the message's own is here.
type storedHistory struct {
	record.History
	AsOf time.Time `json:"as_of,omitzero"`
}

func (c *rowColumns) encodeHistory(row record.Row) {
	asOf := row.Result.AsOf
	if h := row.History; h != nil {
		encoded, _ := json.Marshal(storedHistory{*h, asOf}) // It holds only numbers, strings and a time.
		c.History, c.KeyHash, asOf = string(encoded), h.Key, time.UnixMilli(h.Rank)
	}
	if !asOf.IsZero() {
		c.AsOf = &asOf
	}
}

func (c *rowColumns) decodeHistory(row *record.Row) {
	if c.AsOf == nil {
		return
	}
	var stored storedHistory
	if json.Unmarshal([]byte(c.History), &stored) != nil { // Release 0.1.0 wrote none.
		row.Result.AsOf = *c.AsOf
		return
	}
	stored.Rank, stored.Key = c.AsOf.UnixMilli(), c.KeyHash
	row.History, row.Result.AsOf = &stored.History, stored.AsOf
}
