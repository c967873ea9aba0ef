package store

import (
	"context"
	"fmt"
)

// Now returns the server's time in nanoseconds. Take it before reading, and store it with what is made of that:
// of two processes' rows, the one from the later data then wins, whatever their own clocks say.
func (db *DB) Now(ctx context.Context) (nanoseconds uint64, _ error) {
	if err := db.QueryRow(ctx, "SELECT toUInt64(toUnixTimestamp64Nano(now64(9)))").Scan(&nanoseconds); err != nil {
		return 0, fmt.Errorf("ask ClickHouse for the time: %w", err)
	}
	return nanoseconds, nil
}
